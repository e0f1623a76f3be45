"""SPIN, networkx and the kernel on one graph: the largest component of the arrangements on 37 fields.

    python tests/bench/bench_spin.py [MONKEYS ...]      (default: 5 6 7; needs Linux, `spin` and `cc`)

Each runs in a process of its own. Times are wall times with compilation left out, and memory is the peak
above what the process held just before. Exits 1 if the counts differ.
"""

import argparse
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from process_memory import mebibytes

from malpy.board.field import bits_of, fields_between
from malpy.kernel.components import Components
from malpy.model.position import usual_seats
from malpy.model.rules import named_rules
from malpy.search.offers import offers_of

LAYOUT = named_rules().layout
REPEATS = 5


class Result(NamedTuple):
    count: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def promela(start):
    """One bit a field, and the jumps grouped by the field that they leave."""
    places = list(LAYOUT.monkey_fields)
    lines = [f"bit {field} = {int(field in start)};" for field in places]
    lines.append("active proctype play() { do")
    for origin in places:
        lines.append(f":: atomic {{ {origin} -> if")
        for landing in places:
            if row := fields_between(origin, landing):
                guard = " && ".join([*(str(field) for field in row if field in places), f"!{landing}"])
                lines.append(f"   :: d_step {{ {guard} -> {origin} = 0; {landing} = 1 }}")
        lines.append("   :: else fi }")
    return "\n".join([*lines, "od }", ""])


def run_spin(start, expected):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "jumps.pml").write_text(promela(start))
        flags = ["-O2", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK", "-DMEMLIM=16000"]
        for command in (
            ["spin", "-a", "jumps.pml"],
            ["cc", *flags, "-o", "pan", "pan.c"],
        ):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        depth = 3 * expected + 10  # too small a depth would cut the search short
        limits = [f"-w{expected.bit_length()}", f"-m{depth}"]
        began = time.perf_counter()
        pan = subprocess.Popen(["./pan", "-n", *limits], cwd=folder, stdout=subprocess.PIPE, text=True)
        report = pan.stdout.read()
        usage = os.wait4(pan.pid, 0)[2]
        seconds = time.perf_counter() - began
    if "too small" in report or "not completed" in report:
        sys.exit(f"SPIN did not finish:\n{report}")
    count = int(float(re.search(r"(\S+) states, stored", report)[1]))
    # SPIN's own account of its memory, less the part of the stack that it turned out not to need.
    megabytes = float(re.search(r"(\S+)\s+total actual memory usage", report)[1])
    unused = 1 - int(re.search(r"depth reached (\d+)", report)[1]) / depth
    megabytes -= unused * float(re.search(r"(\S+)\s+memory used for DFS stack", report)[1])
    return Result(count, seconds, usage.ru_utime + usage.ru_stime, megabytes)


def with_networkx(start):
    import networkx

    offers = offers_of(named_rules(), usual_seats(2), LAYOUT.stone_bits)
    first = bits_of(start) | LAYOUT.stone_bits
    graph, waiting = networkx.Graph(), [first]
    while waiting:
        now = waiting.pop()
        following = [now ^ origin ^ landing for origin, landing in offers.ahead(now).jumps]
        waiting += [each for each in following if each not in graph]
        graph.add_edges_from((now, each) for each in following)
    return len(networkx.node_connected_component(graph, first))


def by_halves(start):
    return int(Components(LAYOUT, len(start)).sizes.max())


def _measure(search, start, repeats):
    search(LAYOUT.fields[:2])  # loads or compiles the code
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    idle, runs = mebibytes("VmRSS"), []
    for _ in range(repeats):
        began, cpu_began = time.perf_counter(), time.process_time()
        count = search(start)
        spent = time.perf_counter() - began, time.process_time() - cpu_began
        runs.append(Result(count, *spent, mebibytes("VmHWM") - idle))
    return sorted(runs)[len(runs) // 2]._replace(megabytes=runs[0].megabytes)


def in_own_process(search, start, repeats):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, search, start, repeats).result()


def compare(monkeys, networkx_up_to):
    found = Components(LAYOUT, monkeys)
    start, expected = found.example(int(found.sizes.argmax())), int(found.sizes.max())
    results = {"SPIN": run_spin(start, expected)}
    if monkeys <= networkx_up_to:
        results["networkx"] = in_own_process(with_networkx, start, 1)
    results["kernel, halves (all components)"] = in_own_process(by_halves, start, REPEATS)
    _, seconds, cpu_seconds, megabytes = results["SPIN"]
    print(f"\n{monkeys} monkeys; the last three columns are ratios to SPIN")
    print(f"{'':32}{'count':>11}{'s':>9}{'a second':>13}{'MiB':>8}{'speed':>9}{'by CPU':>9}{'memory':>8}")
    for name, each in results.items():
        figures = (
            f"{each.count:11,}{each.seconds:9.3f}{each.count / each.seconds:13,.0f}{each.megabytes:8.1f}"
        )
        speed = f"{seconds / each.seconds:8.1f}x{cpu_seconds / each.cpu_seconds:8.1f}x"
        print(f"{name:32}{figures}{speed}{each.megabytes / megabytes:8.3f}", flush=True)
    return {each.count for each in results.values()} == {expected}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("monkeys", type=int, nargs="*", default=[5, 6, 7])
    parser.add_argument("--networkx-up-to", type=int, default=6, help="7 monkeys need several GiB")
    arguments = parser.parse_args()
    agreed = [compare(monkeys, arguments.networkx_up_to) for monkeys in arguments.monkeys]
    sys.exit(0 if all(agreed) else "The counts differ.")
