"""Times `is_dead`, `find`, `graph` and `solve`, in CPU seconds: python tests/bench/bench_find.py"""

import random
import statistics
import time
from collections import Counter
from dataclasses import replace

from malpy.explore.best_play.solve import solve
from malpy.explore.graphs.graph import graph
from malpy.model import moving
from malpy.notation.rule_files import load_rules
from malpy.reach.dead import is_dead
from malpy.reach.find import Goal, find

START = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./...."
ROUNDS = 60


def timed(job, *args, **options):
    began = time.process_time()
    return job(*args, **options), time.process_time() - began


def ordinary_positions(rules):
    """Five from each of some rounds of uniformly random moves."""
    chance, start = random.Random(0), find("win", rules).game.start
    for _ in range(ROUNDS):
        played = [start]
        while len(played) < 300 and (moves := moving.legal_moves(played[-1], rules)):
            played.append(moving.after(played[-1], chance.choice(moves)))
        yield from chance.choices(played[:-1], k=5)


def bench_dead(name):
    rules = load_rules(name)
    coloured = list(ordinary_positions(rules))
    hidden = [replace(position, board=position.board.face_down()) for position in coloured]
    for label, positions in (("coloured", coloured), ("face down", hidden)):
        answers, seconds = zip(*(timed(is_dead, position, rules) for position in positions), strict=True)
        counts = dict(Counter(answers))
        median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
        print(f"is_dead {name}, {label}: {counts}, median {median:.1f} ms, worst {worst:.0f} ms")


def bench_find(goal, name, players=2, shortest=False):
    found, seconds = timed(find, goal, name, players=players, shortest=shortest, timeout=120)
    moves = len(found.game.moves) if found.game else found.verdict
    flag = " --shortest" * shortest
    print(f"find {goal}{flag}, {name}, {players} players: {moves} (>= {found.lower_bound}), {seconds:.2f} s")


def main():
    for name in ("standard", "wide"):
        bench_dead(name)
        for goal in Goal:
            bench_find(goal, name)
    bench_find("stalemate", "standard", shortest=True)
    for players in range(2, 7):
        bench_find("win", "standard", players, shortest=True)
    for symmetry in (True, False):
        result, seconds = timed(graph, rules="tiny", face_down=True, symmetry=symmetry)
        print(f"graph tiny, face down, {symmetry=}: {result.nodes:,} nodes, {seconds:.1f} s")
    solution, seconds = timed(solve, START, depth=9, timeout=120)
    print(f"solve from a set-up: depth {solution.searched} in {seconds:.2f} s")


if __name__ == "__main__":
    main()
