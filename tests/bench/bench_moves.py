"""`malpy moves` as a whole process. The target is 0.3 s."""

import os
import statistics
import subprocess
import sys
import time

RUNS = 9
POSITIONS = {
    "start": "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./....",
    "face down": "..../.mmm./.m..m./.m.@.m./.m..m./.mmm./....",
    "face down, six players": "x.../..mmm/.m..m./.m.@.m./.m..m./m.m../.... players=6",
    "dead": "x..x/..y.x/x....x/x..@x.x/....../.x..y/..r. last=b1-d1",
}


def measure(name, *arguments):
    walls, before = [], os.times()
    for _ in range(RUNS):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        walls.append(time.perf_counter() - began)
    after = os.times()
    cpu = (after.children_user + after.children_system - before.children_user - before.children_system) / RUNS
    print(f"{name:24} median {statistics.median(walls):.3f} s, CPU {cpu:.3f} s")


if __name__ == "__main__":
    measure("Python alone", "-c", "")
    for name, position in POSITIONS.items():
        measure(name, "-m", "malpy", "moves", position)
