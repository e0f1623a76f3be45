"""Time and peak memory of the census, of perft to depth 5 and of solving `tiny`, with and without compiling.

python tests/bench/bench_census.py      (needs a Unix)
"""

import os
import subprocess
import sys
import tempfile
import time

START = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./.... players=2"


def measure(arguments, cache):
    began = time.perf_counter()
    command = [sys.executable, "-m", "malpy", *arguments]
    process = subprocess.Popen(command, env=os.environ | {"MALPY_CACHE": cache}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    for arguments in (["census"], ["perft", START, "5"], ["solve", "--rules", "tiny"]):
        with tempfile.TemporaryDirectory() as cache:
            for run in ("first run", "cached"):
                wall, cpu, megabytes = measure(arguments, cache)
                print(
                    f"{arguments[0]:8}{run:10}{wall:6.1f} s{cpu:6.1f} s of CPU{megabytes:6.0f} MiB",
                    flush=True,
                )
