"""This checkout against another, as whole processes: python tests/bench/bench_checkouts.py FOLDER [JOB…]

It prints the ratios of CPU time and of peak memory, each the best of a few runs, and whether the answers are
equal. A first run of each job fills the caches and is not counted. It needs a Unix.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 3
START = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./.... players=2"
ENGINE = str(Path(__file__).parents[2] / "docs" / "examples" / "engine.js")


def random_board(chance, greys):
    signs = [*"x" * greys, *"m" * (12 - greys), *"." * 24]
    chance.shuffle(signs)
    signs.insert(18, "@")
    return "/".join("".join(signs.pop() for _ in range(length)) for length in (4, 5, 6, 7, 6, 5, 4))


def length(answer):
    return answer["shortest"], len(answer["game"]["moves"])


# Each job's arguments, and what must be equal in each line that it prints.
JOBS = {
    "moves": (["moves", START], lambda said: said["moves"]),
    "batch": (["possible", "--batch", "many.txt", "--jobs", "1"], lambda said: said["verdict"]),
    "shortest": (["possible", "--batch", "few.txt", "--shortest", "--jobs", "1"], length),
    "census": (["census"], lambda said: (said["possible"], said["stalemates"])),
    "solve": (["solve", "--rules", "tiny"], lambda said: said["set_ups"]),
    "stalemate": (["find", "stalemate", "--shortest"], length),
    "vectors": (["vectors", "--out", "vectors.jsonl"], lambda _: None),
    "conform": (["conform", "--", "node", ENGINE], lambda said: said["status"]),
}


def run(checkout, folder, command, *arguments):
    """The CPU time, the peak memory, and the lines printed."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"PYTHONPATH": str(checkout), "MALPY_CACHE": str(checkout / "build" / "cache")}
    words = [sys.executable, "-m", "malpy", command, "--json", *arguments]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=folder, env=environment
    ) as process:
        lines = [json.loads(line) for line in process.stdout]
        _, _, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss, lines


def main(peer, *names):
    checkouts, chance = (Path(__file__).resolve().parents[2], Path(peer).resolve()), random.Random()
    with tempfile.TemporaryDirectory() as folder:
        greys = {"many.txt": chance.choices(range(11), k=600), "few.txt": range(3, 11)}
        for name, counts in greys.items():
            Path(folder, name).write_text("".join(f"{random_board(chance, n)} players=2\n" for n in counts))
        for name in names or JOBS:
            arguments, essence = JOBS[name]
            ours, theirs = ([*map(essence, run(each, folder, *arguments)[2])] for each in checkouts)
            runs = [[run(each, folder, *arguments)[:2] for each in checkouts] for _ in range(RUNS)]
            cpu, its_cpu = (min(pair[side][0] for pair in runs) for side in (0, 1))
            memory, its_memory = (min(pair[side][1] for pair in runs) for side in (0, 1))
            print(f"{name:10}CPU {cpu:.2f} s, {cpu / its_cpu:.2f}x;", end=" ")
            print(f"memory {memory / 1024:.0f} MiB, {memory / its_memory:.2f}x;", end=" ")
            print("answers", "equal" if ours and ours == theirs else "DIFFER", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
