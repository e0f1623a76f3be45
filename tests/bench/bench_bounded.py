"""How many random conditions with a shortest game of at most six moves `possible --shortest` proves in 30 s.

python tests/bench/bench_bounded.py [CONDITIONS [SECONDS]]

A condition counts unless it is impossible, is met by a set-up, or is shown to need more than six moves. So
one that is left open counts as missed, though its shortest game may be longer.
"""

import random
import statistics
import sys
import time
from collections import Counter

from bench_question import conditions

from malpy.reach.possible import possible

LONGEST, TARGET = 6, 0.95


def main(number=100, seconds=30):
    lengths, times, missed = Counter(), [], 0
    for asked in conditions(random.Random(0)):
        if len(times) == number:
            break
        # Deciding first keeps the run short, since most random conditions are met at once or never.
        first = possible(**asked, timeout=seconds)
        if first.verdict == "impossible" or (first.game and not first.game.moves):
            continue
        began = time.process_time()
        answer = possible(**asked, shortest=True, timeout=seconds)
        bound, spent = answer.lower_bound or 0, time.process_time() - began
        if bound > LONGEST or (answer.shortest and not bound):
            continue
        times.append(spent)
        lengths[bound] += answer.shortest
        missed += not answer.shortest
        best = answer.game and len(answer.game.moves)
        print(f"{spent:.1f} s, at least {bound}, best {best}: {answer.where[:100]}", flush=True)
    print(f"proved {number - missed} of {number}, by length {dict(sorted(lengths.items()))}")
    print(f"CPU time: median {statistics.median(times):.2f} s, worst {max(times):.1f} s")
    return number - missed >= TARGET * number


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
