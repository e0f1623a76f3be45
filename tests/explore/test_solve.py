from collections import Counter

import pytest
from plain_search import random_house_rules, scattered, small_rules

from malpy.explore.best_play.solve import solve
from malpy.model.round import Round, State
from malpy.notation.rule_files import load_rules
from support import FACE_DOWN, START, STUCK_BY_BAN, position, run


def forced(now, colour, left):
    """Plain minimax over whole rounds, history included."""
    if now.winner or not left or not (moves := now.legal_moves()):
        return now.winner is colour
    choose = any if now.position.seats[now.position.turn - 1] is colour else all
    return choose(forced(now.play(move), colour, left - 1) for move in moves)


def check(start, rules, depth):
    now, colour = Round(rules, start), start.seats[start.turn - 1]
    quickest = {
        move: next((n for n in range(1, depth + 1) if forced(now.play(move), colour, n - 1)), None)
        for move in now.legal_moves()
    }
    solution = solve(start, rules, depth=depth, timeout=600)
    assert dict(solution.wins) == {move: n for move, n in quickest.items() if n}, start
    if solution.wins:
        assert len(solution.main_line) == min(dict(solution.wins).values())
        for number, move in enumerate(solution.main_line, 1):
            if number > 1 and now.position.turn == start.turn:
                others = (each for each in now.legal_moves() if each != move)
                also = tuple(each for each in others if forced(now.play(each), colour, depth - number))
                assert dict(solution.duals)[number] == also
            now = now.play(move)
        assert (now.state, now.winner) == (State.WON, colour)
    return solution


@pytest.mark.parametrize("rules", small_rules(), ids=str)
def test_equals_plain_minimax(rules):
    lengths = Counter()
    for seed in range(36):
        signs, players, depth = [("ryx", 2, 5), ("rryx", 2, 3), ("ryb", 3, 4)][seed % 3]
        solution = check(scattered(rules, signs, seed, players), rules, depth)
        lengths.update(within for _, within in solution.wins)
    assert max(lengths) >= 3


@pytest.mark.parametrize("seed", range(30))
def test_equals_plain_minimax_under_rules_of_ones_own(seed):
    rules = random_house_rules(seed).changed(repetition=seed % 2 * 2)
    for number, (signs, players, depth) in enumerate([("ryx", 2, 4), ("rryx", 2, 3), ("ryb", 3, 4)]):
        if players in rules.player_counts:
            check(scattered(rules, signs, 3 * seed + number, players), rules, depth - (rules.chain > 1))


def test_a_second_occurrence_takes_away_a_win_that_returns_to_the_start():
    free = load_rules("tiny", undo_ban="off", greys=0)
    limited, fewer = free.changed(repetition=2), 0
    for seed in range(60):
        start = scattered(free, "ry", seed)
        check(start, free.changed(repetition=3), 5)
        fewer += len(check(start, limited, 5).wins) < len(check(start, free, 5).wins)
    assert fewer


PUZZLE = "x.../.xx.x/...x../.r.@.x./..y.x./.x.../.xx. players=2 turn=2 last=b4-b2"


def test_a_unique_first_move():
    ran = run("solve", PUZZLE, "--depth", 3, "--json")
    assert (ran.code, len(ran.json["winning_moves"]), len(ran.json["main_line"])) == (0, 1, 3)
    assert list(ran.json["duals"]) == ["3"]
    assert ("not the only one" in run("solve", PUZZLE, "--depth", 3).out) == any(ran.json["duals"].values())
    assert check(position(PUZZLE), load_rules(), 3).complete
    assert "exactly one first move" in run("solve", PUZZLE, "--depth", 3).out
    assert "dokładnie jednym" in run("solve", PUZZLE, "--depth", 3, "--lang", "pl").out


@pytest.mark.parametrize("text", [START, STUCK_BY_BAN, "..../...../..rr../...@.../....../...../...."])
def test_no_forced_win_exits_1(text):
    ran = run("solve", text, "--depth", 4, "--json")
    assert (ran.code, ran.json["winning_moves"]) == (1, [])


def test_a_timeout_exits_3_and_gives_no_list():
    ran = run("solve", START, "--depth", 40, "--timeout", 0.2, "--json")
    assert (ran.code, ran.json["complete"], ran.json["winning_moves"]) == (3, False, None)
    assert ran.json["undecided"]


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        ([FACE_DOWN, "--depth", "3"], "face down"),
        (["--depth", "3"], "needs a position"),
        ([START + " players=3"], "two players"),
        ([START, "--depth", "0"], "depth"),
        ([START, "--depth", "101"], "100"),
        ([START.replace("r", "_"), "--depth", "1"], "_"),
    ],
)
def test_bad_calls(argv, said):
    ran = run("solve", *argv)
    assert ran.code == 2
    assert said in ran.err
