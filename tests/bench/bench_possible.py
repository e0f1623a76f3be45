"""How much CPU time `possible` takes, with its JSON, and how often it gives up.

python tests/bench/bench_possible.py [--count 10000] [--rules wide] [--set KEY=VALUE]
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

from malpy.bitboard import geometry
from malpy.explore.pieces import results_of
from malpy.model.board import Board, Token, bare_board
from malpy.model.field import fields, symmetries
from malpy.model.position import Pattern, usual_seats
from malpy.notation.positions import read_pattern
from malpy.notation.rule_files import load_rules, read_settings
from malpy.reach.possible import possible

CASES = Path(__file__).parent.parent / "data" / "possible.tsv"


def uniform(chance, rules, tokens):
    return chance.sample([field for field in fields(rules.radius) if field.distance], tokens)


def empty_class(chance, rules, tokens):
    """Nearly all that lies outside the large component: one parity class has no token."""
    empty = chance.choice([(0, 1), (1, 0), (1, 1)])
    usable = [f for f in fields(rules.radius) if f.distance and (f.r % 2, f.q % 2) != empty]
    return chance.sample(usable, tokens)


def island(chance, rules, tokens):
    """The rest is too rare to draw, and the slowest: a walk inside a known island, turned at random."""
    rows = [line.split("\t") for line in CASES.read_text().splitlines()]
    board = read_pattern(chance.choice([text for kind, text, _ in rows if kind.endswith("island")]), 3).board
    shape = geometry(3)
    taken = shape.pack(board)
    for _ in range(100):
        taken ^= sum(chance.choice(shape.jumps(taken) or [()]))
    turned = chance.choice(symmetries(3))
    return chance.sample([turned[field] for field in shape.unpack(taken ^ shape.stone)], tokens)


def measure(rules, piece):
    draw, escapes, count = piece
    chance, seconds, verdicts = random.Random(f"{draw.__name__} {escapes}"), [], Counter()
    greys = min(escapes, rules.greys)
    for _ in range(count):
        taken = draw(chance, rules, rules.monkeys_placed(2) - escapes + greys)
        tokens = {field: Token.GREY if n < greys else Token.FACE_DOWN for n, field in enumerate(taken)}
        text = str(Pattern(Board(rules.radius, {**bare_board(rules.radius), **tokens}), usual_seats(2)))
        began = time.process_time()
        answer = possible(text, rules)
        json.dumps(answer.to_json())
        seconds.append((time.process_time() - began, text))
        verdicts[answer.verdict.value] += 1
    return (
        draw.__name__,
        escapes,
        seconds,
        verdicts,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )


def line(label, seconds, verdicts):
    seconds = sorted(seconds)
    median, p99, worst = (seconds[int(share * (len(seconds) - 1))] for share in (0.5, 0.99, 1))
    times = f"median {median[0] * 1e3:.1f} ms, p99 {p99[0] * 1e3:.0f} ms, worst {worst[0]:.2f} s"
    return f"{label:20} {times}  {dict(verdicts)}  {worst[1]}"


def whole_process():
    command = [sys.executable, "-m", "malpy", "possible", CASES.read_text().split("\t")[1]]
    seconds = []
    for _ in range(9):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="positions for each number of escapes")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    rules = load_rules(args.rules, **read_settings(args.set))
    draws = {uniform: args.count}
    if rules == load_rules():
        draws |= {empty_class: args.count, island: max(1, args.count // 100)}
    pieces = [(draw, n, count) for draw, count in draws.items() for n in range(rules.monkeys_placed(2) - 1)]
    totals, peak = {}, 0
    with results_of(partial(measure, rules), pieces, jobs=args.jobs) as results:
        for name, escapes, seconds, verdicts, memory in results:
            print(line(f"{name} {escapes}", seconds, verdicts), flush=True)
            so_far = totals.get(name, ([], Counter()))
            totals[name], peak = (so_far[0] + seconds, so_far[1] + verdicts), max(peak, memory)
    for name, total in totals.items():
        print(line(f"{name}, all", *total))
    print(f"peak memory {peak:.0f} MiB; one query as a whole process {whole_process():.2f} s")


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent))
    import bench_possible  # by name, so that worker processes can find `measure`

    bench_possible.main()
