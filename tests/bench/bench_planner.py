"""Fast Downward and malpy on the same boards without greys. The lengths must agree; the times are compared.

python tests/bench/bench_planner.py [--count 20] [--timeout 10]      (needs `pip install up-fast-downward`)

The planner gets one action for each jump, and runs `seq-opt-lmcut`. Its time is the CPU time that it reports
for its search, so its start and its translator are left out. Ours is the CPU time of `possible` with
`shortest`, once the table of distances is loaded. What is left out on each side is printed too.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path

from bench_shortest import possible_boards, prepare

from malpy import possible
from malpy.board.field import fields_between
from malpy.notation.rule_files import load_rules

RULES = load_rules()
FIELDS = RULES.layout.monkey_fields


def facts(predicate, fields):
    return " ".join(f"({predicate}-{field})" for field in fields)


def domain():
    actions = []
    for origin, landing in permutations(FIELDS, 2):
        if row := fields_between(origin, landing):
            taken = facts("taken", [origin, *(field for field in row if field in FIELDS)])
            actions.append(
                f"(:action {origin}-{landing} :parameters () :precondition (and {taken} (free-{landing})) "
                f":effect (and (free-{origin}) (not (taken-{origin})) "
                f"(taken-{landing}) (not (free-{landing}))))"
            )
    predicates = f"{facts('taken', FIELDS)} {facts('free', FIELDS)}"
    return f"(define (domain jumps) (:requirements :strips) (:predicates {predicates}) {' '.join(actions)})"


def problem(board):
    def state(taken):
        return f"{facts('taken', taken)} {facts('free', [field for field in FIELDS if field not in taken])}"

    start, goal = state(RULES.start_fields), state(board.monkeys())
    return f"(define (problem board) (:domain jumps) (:init {start}) (:goal (and {goal})))"


def planned(board, timeout):
    """The plan's length and the seconds of search, or None for each; and the seconds of the whole process."""
    planner = Path(find_spec("up_fast_downward").origin).parent / "downward" / "fast-downward.py"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "domain.pddl").write_text(domain())
        Path(folder, "problem.pddl").write_text(problem(board))
        options = [
            "--search-time-limit",
            str(timeout),
            "--alias",
            "seq-opt-lmcut",
            "domain.pddl",
            "problem.pddl",
        ]
        # Its search for invariants takes many seconds, and finds only that no field is both taken and free.
        options += ["--translate-options", "--invariant-generation-max-candidates", "0"]
        began = time.perf_counter()
        done = subprocess.run([sys.executable, planner, *options], cwd=folder, capture_output=True, text=True)
    whole = time.perf_counter() - began
    if length := re.search(r"Plan length: (\d+)", done.stdout):
        return int(length[1]), float(re.search(r"Search time: ([\d.e-]+)s", done.stdout)[1]), whole
    if "search exit code: 23" not in done.stdout and "search exit code: -24" not in done.stdout:
        sys.exit(f"The planner failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return None, None, whole


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--timeout", type=int, default=10)
    args = parser.parse_args()
    if not find_spec("up_fast_downward"):
        sys.exit("Install the planner first: pip install up-fast-downward")
    prepare(RULES)
    solved = []
    print("moves   malpy  planner  its whole process    ratio")
    for pattern in possible_boards(RULES, 0, args.count):
        began = time.process_time()
        answer = possible(pattern, RULES, shortest=True)
        ours = time.process_time() - began
        length, theirs, whole = planned(pattern.board, args.timeout)
        if not answer.shortest or length not in (None, answer.lower_bound):
            sys.exit(f"The lengths differ for {pattern}: {answer.lower_bound} and {length}")
        result = f"{theirs:9.2f}{whole:19.2f}{theirs / ours:9.0f}" if length else "  timeout"
        print(f"{answer.lower_bound:5}{ours:8.4f}{result}", flush=True)
        solved += [(ours, theirs)] if length else []
    if solved:
        ours, theirs = map(sum, zip(*solved, strict=True))
        least = min(other / own for own, other in solved)
        print(f"The planner solved {len(solved)} of {args.count}.")
        print(f"On those we are {theirs / ours:.0f} times as fast in all, and at least {least:.0f} on each.")
