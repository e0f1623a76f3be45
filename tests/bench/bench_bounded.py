"""How long the bounded formula takes to prove the shortest game of a random condition, up to six moves.

python tests/bench/bench_bounded.py [--count 100] [--timeout 30]
"""

import argparse
import random
import time

from malpy.checker.lengths import games_by_length
from malpy.checker.question import Question
from malpy.conditions.evaluation import holds
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.notation.rule_files import load_rules
from malpy.search.playouts import playout, random_set_up
from malpy.support.budget import Budget, OutOfBudgetError

RULES, MOST_MOVES = load_rules(), 6


def conditions(chance):
    """Those that sampled games first meet after three to six moves. Most others hold at the set-up."""
    set_ups = (random_set_up(RULES, chance.randint(2, 6), chance) for _ in range(30))
    trails = sorted(
        (each for first in set_ups for each in playout(first, chance, MOST_MOVES)), key=lambda t: len(t.moves)
    )
    while True:
        text = " and ".join(random_condition(chance, RULES) for _ in range(chance.randint(1, 3)))
        condition = read_condition(text, RULES)
        if next((len(each.moves) for each in trails if holds(condition, each.position, RULES)), 0) >= 3:
            yield condition


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--timeout", type=float, default=30)
    args, seconds, lengths = parser.parse_args(), [], []
    for _, condition in zip(range(args.count), conditions(random.Random(0)), strict=False):
        began, games = (
            time.process_time(),
            games_by_length(Question(RULES, None, condition), MOST_MOVES, Budget(args.timeout)),
        )
        try:
            lengths.append(len(next(filter(None, games)).moves))
        except OutOfBudgetError:
            print(f"  not proved: {condition}")
        seconds.append(time.process_time() - began)
    seconds.sort()
    print(f"{len(lengths)} of {args.count} proved, with lengths {sorted(lengths)}")
    print(f"median {seconds[len(seconds) // 2]:.1f} s, worst {seconds[-1]:.1f} s")


if __name__ == "__main__":
    main()
