"""Two-player rounds a second for each bot, in one process and on every core."""

import time

from malpy.explore.simulation.bots import BOTS
from malpy.explore.simulation.simulate import simulate
from malpy.support.cores import cores

ROUNDS = 400

if __name__ == "__main__":
    for bot in BOTS:
        results, speeds = [], []
        for jobs in (1, cores()):
            began = time.perf_counter()
            results.append(simulate(bots=bot, rounds=ROUNDS, jobs=jobs))
            speeds.append(ROUNDS / (time.perf_counter() - began))
        assert results[0] == results[1]
        print(f"{bot:10} {speeds[0]:5.0f} rounds/s in one process, {speeds[1]:5.0f} in {cores()}")
