"""How much CPU time `possible` takes, with its JSON, and how often it gives up.

python tests/bench/bench_possible.py [--count 10000] [--rules wide] [--set KEY=VALUE]      (needs Linux)
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import cache, partial
from pathlib import Path

from process_memory import mebibytes

from malpy.board.field import bits_of
from malpy.board.tokens import Token
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules, read_settings
from malpy.reach.possible import possible
from malpy.search.offers import offers_of
from malpy.support.work_units import results_of

CASES = Path(__file__).parent.parent / "data" / "possible.tsv"
LAYOUT = load_rules().layout
CUT_OFF = 9_652_408  # the size of each of the three components in which a parity class is empty


def uniform(chance, rules, tokens):
    return chance.sample(rules.layout.monkey_fields, tokens)


@cache
def islands():
    """Every standard arrangement that is neither in the large component nor in a cut-off one."""
    from malpy.kernel.components import Components  # the measured processes must not load it

    offers, found = offers_of(load_rules(), usual_seats(2), LAYOUT.stone_bits), Components(LAYOUT, 12)
    met = {
        bits_of(found.example(n)) | LAYOUT.stone_bits for n, size in enumerate(found.sizes) if size < CUT_OFF
    }
    waiting = list(met)
    for taken in waiting:
        fresh = {taken ^ origin ^ landing for origin, landing in offers.ahead(taken).jumps} - met
        met |= fresh
        waiting += fresh
    return sorted(met), met


def island(chance, rules, tokens):
    """The slowest part of what lies outside the large component."""
    return chance.sample(LAYOUT.outline.fields_in(chance.choice(islands()[0]) ^ LAYOUT.stone_bits), tokens)


def outside(chance, rules, tokens):
    """Uniform over the arrangements outside the large component."""
    in_islands = islands()[1]
    if chance.randrange(3 * CUT_OFF + len(in_islands)) < len(in_islands):
        return island(chance, rules, tokens)
    empty = chance.choice([(0, 1), (1, 0), (1, 1)])
    usable = [f for f in rules.layout.monkey_fields if (f.r % 2, f.q % 2) != empty]
    while bits_of(taken := chance.sample(usable, tokens)) | LAYOUT.stone_bits in in_islands:
        pass
    return taken


def positions(rules, draw, escapes, count):
    chance, greys = random.Random(f"{draw.__name__} {escapes}"), min(escapes, rules.greys)
    for _ in range(count):
        taken = draw(chance, rules, rules.monkeys_placed(2) - escapes + greys)
        tokens = {field: Token.GREY if n < greys else Token.FACE_DOWN for n, field in enumerate(taken)}
        yield str(Pattern(rules.layout.bare_board().put_all(tokens), usual_seats(2)))


def measure(rules, piece):
    name, escapes, texts = piece
    seconds, verdicts = [], Counter()
    for text in texts:
        began = time.process_time()
        answer = possible(text, rules)
        json.dumps(answer.to_json())
        seconds.append((time.process_time() - began, text))
        verdicts[answer.verdict.value] += 1
    # Unlike `getrusage`, this does not count what the parent held when it started this process.
    peak = mebibytes("VmHWM")
    return name, escapes, seconds, verdicts, peak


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
        draws |= {outside: args.count, island: max(1, args.count // 10)}
    pieces = [
        (draw.__name__, escapes, list(positions(rules, draw, escapes, count)))
        for draw, count in draws.items()
        for escapes in range(rules.monkeys_placed(2) - 1)
    ]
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
