"""The one way to the solver is safe under threads, Ctrl-C and a deadline."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from house import HOUSES, house_rules

import malpy
from malpy.conditions.reading import read_condition
from malpy.model.game import Game
from malpy.model.position import usual_seats
from malpy.notation.given import as_pattern
from malpy.smt.circuits import Fact, Variable, every, some
from malpy.smt.solving import Solver
from malpy.smt.unrolling import Unrolling
from malpy.support.budget import Budget, OutOfBudgetError


def pigeons():
    """Far too hard to finish."""
    holes = [[Variable(f"in{pigeon}_{hole}") for hole in range(14)] for pigeon in range(15)]
    apart = (~(a[n] & b[n]) for n in range(14) for a, b in combinations(holes, 2))
    return Solver([Fact("", "", every([*map(some, holes), *apart]))])


@pytest.mark.parametrize("budget", [{"seconds": 0.2}, {"steps": 20_000}])
def test_the_solver_stops_with_its_budget(budget):
    with pytest.raises(OutOfBudgetError):
        pigeons().example(Budget(**budget))


def test_building_a_formula_counts_against_the_timeout():
    where = " + ".join(f"count(near(jumpers - {{a{n % 4 + 1}}}))" for n in range(120)) + " == 2001"
    began = time.process_time()
    assert malpy.possible(where=where, timeout=1).verdict == "unknown"
    assert time.process_time() - began < 5


@pytest.mark.skipif(os.name != "posix", reason="it sends itself a signal")
def test_the_programs_own_handler_gets_ctrl_c():
    class OursError(Exception):
        pass

    def handler(*_):
        raise OursError

    solver, before = pigeons(), signal.signal(signal.SIGINT, handler)
    try:
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(OursError):
            solver.example(Budget(60))
    finally:
        signal.signal(signal.SIGINT, before)


def test_threads_get_the_answers_that_one_gets():
    def verdict(where):
        return malpy.possible(rules="tiny", where=f"players == 2 and {where}").verdict

    asked = ["won and stuck", "count(free) < 14", "count(jumpers) == 4", "count(grey) > escapes"] * 2
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(verdict, asked)) == list(map(verdict, asked))


@pytest.mark.parametrize("name", HOUSES)
def test_the_unroller_finds_the_shortest_games_that_were_counted_apart(name):
    rules = house_rules(name, "tiny_rules")
    pattern = as_pattern("___/____/__@__/____/___ players=2 seats=ry", rules)
    short = {where: n for where, n in HOUSES[name]["tiny_where"].items() if n is not None and n <= 4}
    assert short
    for where, length in short.items():
        play, condition = Unrolling(rules, usual_seats(2)), read_condition(where, rules, allow_next=True)
        *shorter, found = (play.game_to(pattern, condition, n, Budget()) for n in range(length + 1))
        assert (any(shorter), len(Game(rules, *found).moves)) == (False, length), where
