"""`solve --depth` on positions from 20 to 60 random moves: how many are decided, and in what CPU time.

python tests/bench/bench_solve.py [--depth 9] [--count 40] [--timeout 30] [--answers FILE]

With --answers two versions can be compared.
"""

import argparse
import random
import statistics
import time

import malpy
from malpy.model.round import Round

SET_UP = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./.... players=2"


def random_position(seed):
    """Any jump with equal chance, and then any field for the grey."""
    chance = random.Random(seed)
    while True:
        now = Round(malpy.load_rules(), malpy.perft(SET_UP, depth=1).position)
        for _ in range(chance.randint(20, 60)):
            if moves := sorted(map(str, now.legal_moves())):
                jump = chance.choice(sorted({move.split("+")[0] for move in moves}))
                chosen = chance.choice([move for move in moves if move.split("+")[0] == jump])
                now = now.play(next(move for move in now.legal_moves() if str(move) == chosen))
        if now.legal_moves():
            return now.position


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--depth", type=int, default=9)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--timeout", type=float, default=30)
    parser.add_argument("--answers", type=argparse.FileType("w"))
    options, times, decided, won = parser.parse_args(), [], 0, 0
    malpy.solve(SET_UP, depth=1)
    for position in map(random_position, range(options.count)):
        began = time.process_time()
        solution = malpy.solve(position, depth=options.depth, timeout=options.timeout)
        times.append(time.process_time() - began)
        decided, won = decided + solution.complete, won + bool(solution.wins)
        if options.answers and solution.complete:
            print(position, sorted(f"{move} {moves}" for move, moves in solution.wins), file=options.answers)
    print(f"{decided} of {options.count} decided, {won} of them won; median {statistics.median(times):.2f} s")
    print("slowest:", ", ".join(f"{seconds:.1f} s" for seconds in sorted(times)[-5:]))
