"""How many uniformly drawn boards get their shortest game proved, for each number of greys.

python tests/bench/bench_shortest.py [--count 100] [--timeout 10] [--rules standard] [--greys 0 1 …]

The kernel is compiled and the table of distances built first, and the time for that is printed apart.
On a busy machine, `--cpu` gives each board ten times the timeout, and counts it as proved only if all its
threads together took no more CPU time than the timeout.
"""

import argparse
import random
import statistics
import time

from process_memory import mebibytes

from malpy import possible
from malpy.explore.census.sampling import boards_by_greys, random_board
from malpy.kernel.distance_building import built_table
from malpy.kernel.distances import numbering
from malpy.kernel.ways_back import LastBoard, WaysBack
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.support.budget import Budget


def prepare(rules):
    began, cpu, placed = time.perf_counter(), time.process_time(), rules.monkeys_placed(2)
    WaysBack(rules, 2, [LastBoard(rules.start_fields[:placed], [], None)]).within(0, 1, Budget())
    said = "no table fits"
    if numbers := numbering(rules.layout, placed):
        said = f"a table of {numbers.entries:,} bytes was " + ("loaded" if numbers.saved_table() else "built")
        numbers.saved_table() or built_table(numbers, Budget())
    print(f"start-up: {time.perf_counter() - began:.1f} s, {time.process_time() - cpu:.1f} s of CPU; {said}")


def possible_boards(rules, greys, count):
    chance, boards = random.Random(greys), boards_by_greys(rules)[greys]
    while count:
        pattern = Pattern(random_board(rules.layout, greys, boards, chance), usual_seats(2))
        if possible(pattern, rules).game:
            count -= 1
            yield pattern


def measure(rules, greys, count, timeout, by_cpu):
    seconds, lengths, gaps, clock = [], [], [], time.process_time if by_cpu else time.perf_counter
    for pattern in possible_boards(rules, greys, count):
        began = clock()
        answer = possible(pattern, rules, shortest=True, timeout=timeout * (10 if by_cpu else 1))
        seconds.append(clock() - began)
        if answer.shortest and seconds[-1] <= timeout:
            lengths.append(answer.lower_bound)
        else:
            gaps.append(f"{answer.lower_bound}–{len(answer.game.moves)}")
    print(
        f"{greys:5}{len(lengths) / count:8.1%}{statistics.median(seconds):9.3f}"
        f"{statistics.quantiles(seconds, n=20, method='inclusive')[-1]:9.3f}{max(seconds):9.3f}"
        f"{min(lengths, default=0):6}–{max(lengths, default=0):<4}{mebibytes('VmHWM'):6.0f} ",
        *gaps,
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--greys", type=int, nargs="*")
    parser.add_argument("--cpu", action="store_true")
    args = parser.parse_args()
    rules = load_rules(args.rules)
    prepare(rules)
    print("greys  proved   median     95th    worst  lengths    MiB  bounds of those not proved")
    for greys in args.greys or range(len(boards_by_greys(rules))):
        measure(rules, greys, args.count, args.timeout, args.cpu)
