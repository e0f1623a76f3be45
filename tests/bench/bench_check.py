"""The time of `check` beside that of `possible` for the same answers, and its memory as they multiply.

python tests/bench/bench_check.py [--count 2000] [--jobs N]      (needs Linux)
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from malpy.board.tokens import Token
from malpy.model.rules import named_rules

LARGE = "m.m./...../m..m.m/...@..m/m....m/m...m/.m.m players=2"
CLOSED = "..../m..../...m../mm.@.mm/....m./mmmmm/.... players=2"


def boards(count, greys, monkeys):
    layout, chance = named_rules().layout, random.Random(0)
    tokens = [Token.GREY] * greys + [Token.FACE_DOWN] * monkeys
    for _ in range(count):
        fields = chance.sample(layout.monkey_fields, len(tokens))
        yield str(layout.bare_board().put_all(dict(zip(fields, tokens, strict=True))))


def measured(out, *argv):
    """Seconds on the clock and of CPU, and MiB at the peak."""
    began = time.perf_counter()
    with out.open("w") as stream:
        command = [sys.executable, "-m", "malpy", *map(str, argv), "--json"]
        process = subprocess.Popen(command, stdout=stream, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    jobs = ["--jobs", args.jobs] if args.jobs else []
    batches = {
        "one large certificate": [LARGE],
        "eight large certificates": [LARGE] * 8,
        "closed sets": [CLOSED] * args.count,
        "ruled out by counting": list(boards(args.count, 3, 11)),
        "uniform, no grey": list(boards(args.count, 0, 12)),
        "uniform, 4 greys": list(boards(args.count, 4, 8)),
    }
    with tempfile.TemporaryDirectory() as name:
        asked, answers, many, checked = (Path(name, each) for each in ("asked", "answers", "many", "checked"))
        print(f"{'seconds':26}{'possible':>9}{'check':>8}{'ratio':>7}{'ratio of CPU' * (args.jobs == 1):>14}")
        for title, lines in batches.items():
            asked.write_text("\n".join(lines))
            search, search_cpu, _ = measured(answers, "possible", "--batch", asked, *jobs)
            check, check_cpu, _ = measured(checked, "check", answers, *jobs)
            cpu = f"{check_cpu / search_cpu:14.2f}" * (args.jobs == 1)  # workers' time is not counted
            print(f"{title:26}{search:9.2f}{check:8.2f}{check / search:7.2f}{cpu}", flush=True)
        asked.write_text(CLOSED)
        measured(answers, "possible", "--batch", asked, *jobs)
        for count in (args.count, 10 * args.count, 50 * args.count):
            with many.open("w") as stream:
                stream.writelines([answers.read_text()] * count)
            peak = measured(checked, "check", many, *jobs)[2]
            print(f"{count:9,} answers in {many.stat().st_size / 2**20:5.0f} MiB: peak {peak:.0f} MiB")


if __name__ == "__main__":
    main()
