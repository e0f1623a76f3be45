"""Random conditions about matches: python tests/bench/bench_matches.py [--conditions N] [--seed N] [RULES…]

It prints the share that `possible` decides within 5 s of CPU time, and each condition that it does not.
"""

import argparse
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import malpy
from malpy.notation.rule_files import load_rules

sys.path.insert(0, str(Path(__file__).parents[1]))
from match_conditions import random_match_condition

LIMIT = 5.0


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("rules", nargs="*", default=["standard", "standard crazy=true"])
    parser.add_argument("--conditions", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for rules in map(load_rules, options.rules):
        chance, verdicts, times = random.Random(f"{options.seed} {rules}"), Counter(), []
        for _ in range(options.conditions):
            where, began = random_match_condition(chance, rules), time.process_time()
            verdict = malpy.possible(rules=rules, where=where, timeout=4 * LIMIT).verdict.value
            times.append(time.process_time() - began)
            verdicts[verdict if times[-1] <= LIMIT else "slow"] += 1
            if verdict == "unknown" or times[-1] > LIMIT:
                print(f"  {verdict} after {times[-1]:.1f} s: {where}", flush=True)
        share = (verdicts["possible"] + verdicts["impossible"]) / options.conditions
        print(
            f"{rules}: {share:.1%} (target: 99%), median {statistics.median(times):.2f} s, {dict(verdicts)}"
        )


if __name__ == "__main__":
    main()
