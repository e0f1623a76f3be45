"""How many uniformly drawn positions `possible` decides on random drawn boards of 30 to 45 fields.

python tests/bench/bench_drawn_boards.py [--boards 20] [--count 100] [--timeout 30]
"""

import argparse
import random
import time
from collections import Counter

from bench_possible import line

from malpy.board.field import DIRECTIONS
from malpy.board.tokens import Token
from malpy.deduction.counting import grey_counts
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.possible import possible


def random_rules(chance):
    """A blob, round or ragged, with gaps, up to six stones and 12 to 16 start fields."""
    points, gaps, roundness = [(0, 0)], chance.randint(0, 3), chance.choice([1, 3, 3])
    size = chance.randint(30, 45) + gaps
    while len(points) < size:
        around = Counter((r + down, q + right) for r, q in points for down, right in DIRECTIONS)
        free = [point for point in around if point not in points and abs(point[0]) <= 6]
        points += chance.choices(free, [around[point] ** roundness for point in free])
    for gap in chance.sample(points[: size // 2], gaps):
        points.remove(gap)
    marks = "@" * chance.randint(0, 6) + "s" * chance.choice([12, 12, 14, 16])
    # The points are in the order in which the blob grew, so the first are in its middle.
    marked = chance.sample(points[: chance.choice([len(marks) + 4, len(points)])], len(marks))
    signs = dict.fromkeys(points, ".") | dict(zip(marked, marks, strict=True))
    columns = {(r, 2 * q + r): sign for (r, q), sign in signs.items()}
    rows = ("".join(columns.get((r, column), " ") for column in range(-30, 30)) for r in range(-6, 7))
    rules = load_rules(board="\n".join(row for row in rows if row.strip()))
    listed = [str(field) for field in chance.sample(rules.layout.monkey_fields, chance.randint(2, 8))]
    return rules.changed(grey_fields=chance.choice(["any", "any", "rim", "start", listed]))


def uniform(chance, rules):
    escapes = chance.randint(0, 10)
    greys = chance.choice(grey_counts(escapes, False, 2, rules))
    tokens = [Token.GREY] * greys + [Token.FACE_DOWN] * (12 - escapes)
    standing = dict(zip(chance.sample(rules.layout.monkey_fields, len(tokens)), tokens, strict=True))
    return Pattern(rules.layout.bare_board().put_all(standing), usual_seats(2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first board")
    parser.add_argument("--count", type=int, default=100, help="positions on each board")
    parser.add_argument("--timeout", type=float, default=30)
    args = parser.parse_args()
    every_time, every_verdict = [], Counter()
    for seed in range(args.first, args.first + args.boards):
        chance, seconds, verdicts = random.Random(seed), [], Counter()
        rules = random_rules(chance)
        for pattern in (uniform(chance, rules) for _ in range(args.count)):
            began = time.process_time()
            verdicts[possible(pattern, rules, timeout=args.timeout).verdict.value] += 1
            seconds.append((time.process_time() - began, str(pattern)))
        print(line(f"{seed} {rules.grey_fields}"[:20], seconds, verdicts), flush=True)
        every_time, every_verdict = every_time + seconds, every_verdict + verdicts
    print(line("all", every_time, every_verdict))


if __name__ == "__main__":
    main()
