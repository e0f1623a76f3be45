import random
from itertools import count

import pytest
from plain_search import TELLING_CLAUSES
from small_boards import random_rules

from malpy.explore.best_play import solve as solving
from malpy.explore.best_play.bounded import Prover
from malpy.explore.best_play.solve import solve
from malpy.model import moving
from malpy.model.round import Round, State
from malpy.notation.rule_files import load_rules
from malpy.search.playouts import random_set_up
from malpy.support.budget import Budget
from support import DEAD, START, STUCK_BY_BAN, position, run, slow_beyond, table

PUZZLE = "x.../.xx.x/...x../.r.@.x./..y.x./.x.../.xx. players=2 turn=2 last=b4-b2"


def plain_values(root, rules):
    """Each position that can follow, with (value, moves), by nothing but the model and the definition."""

    def key(now):
        return now.board, now.turn, moving.last_ends_read(now, rules)

    positions, following, waiting = {key(root): root}, {}, [root]
    for now in waiting:
        afters = [moving.after(now, move) for move in moving.legal_moves(now, rules)]
        following[key(now)] = list(map(key, afters))
        waiting += [positions.setdefault(key(each), each) for each in afters if key(each) not in positions]
    known = {
        each: ("win" if winner is now.seats[now.turn - 1] else "loss", 0)
        for each, now in positions.items()
        if (winner := moving.winner(now, rules))
    }
    for moves in count(1):
        found = {}
        for each in following.keys() - known.keys():
            values = {known.get(after, ("draw",))[0] for after in following[each]}
            if "loss" in values or values == {"win"}:
                found[each] = ("win" if "loss" in values else "loss", moves)
        if not found:
            break
        known |= found
    return {now: known.get(each, ("draw", None)) for each, now in positions.items()}


def small_game(seed):
    """The first with a future of some size, but not so large that the model is slow."""
    chance = random.Random(seed)
    while True:
        troop = chance.choice([1, 2])
        rules = random_rules(chance, chance.randint(6, 8) if troop == 2 else chance.randint(9, 14), troop)
        if seed % 3:
            kind, clause = chance.choice(TELLING_CLAUSES)
            rules = rules.changed(
                rule={"mine": {"en": "A rule.", kind: clause}}, chain=chance.choice([1, 1, 2])
            )
        values = plain_values(random_set_up(rules, 2, chance).position, rules)
        if len(values) > 15:
            return rules, values, chance


@pytest.mark.parametrize("seed", slow_beyond(3, 40))
def test_values_equal_those_worked_out_in_the_model(seed):
    rules, values, chance = small_game(seed)
    for now in chance.sample(list(values), 15):
        solution = solve(now, rules)
        assert (solution.value, solution.in_moves) == values[now], now
        assert len(solution.main_line) == (solution.in_moves or 0)
        if Round(rules, now).state is State.PLAYING:
            bounded = Prover(now, rules).deepened(now, Budget(), deepest=6)
            due = (solution.value, solution.in_moves, set(solution.best_moves))
            is_near = solution.in_moves is not None and solution.in_moves <= 6
            assert (bounded.value, bounded.in_moves, set(bounded.best_moves)) == (
                due if is_near else (None, None, set())
            )


@pytest.mark.parametrize("repetition", [0, 2, 3])
def test_the_winning_moves_are_those_of_a_deep_search(repetition):
    rules, chance, won = (
        load_rules("tiny", undo_ban="off", greys=0, repetition=repetition),
        random.Random(0),
        0,
    )
    for _ in range(25):
        tokens = dict(zip(chance.sample(rules.layout.monkey_fields[:9], 2), "ry", strict=True))
        text = "/".join(
            "".join(tokens.get(f, "@" if f in rules.layout.stones else ".") for f in row)
            for row in rules.layout.rows
        )
        wins = solve(text, rules).wins
        assert dict(wins) == dict(solve(text, rules, depth=25).wins), text
        won += bool(wins)
    assert won


@pytest.mark.parametrize(("text", "value", "moves"), table("values.tsv"))
def test_values_computed_elsewhere(text, value, moves):
    ran = run("solve", text, "--rules", "tiny", "--json")
    assert (ran.json["value"], ran.json["in_moves"]) == (value, int(moves) if moves else None)
    assert (ran.code, ran.json["complete"]) == (0 if value == "win" else 1, True)


def test_every_set_up_of_a_small_game():
    ran = run("solve", "--rules", "tiny", "--json")
    assert (ran.code, ran.json["tally"]) == (0, {"win": 18, "loss": 12, "draw": 60, "unknown": 0})
    for each in ran.json["set_ups"][::15]:
        solution = solve(each["position"], "tiny")
        assert (solution.value, solution.in_moves) == (each["value"], each["in_moves"])
    assert "seat 1 (red) wins 18 and seat 2 (yellow) wins 12" in run("solve", "--rules", "tiny").out


def test_a_large_game_has_wins_and_losses_from_a_bounded_search():
    win = solve(PUZZLE)
    assert (win.value, win.in_moves, win.winning_moves) == ("win", 3, None)
    loss = solve(moving.after(win.position, win.best_moves[0]))
    assert (loss.value, loss.in_moves, loss.winning_moves) == ("loss", 2, ())
    assert "wins in 3 moves" in run("solve", PUZZLE).out
    assert "wygrywa w 3 ruchach" in run("solve", PUZZLE, "--lang", "pl").out


def test_a_small_corner_of_a_large_game_is_solved(monkeypatch):
    monkeypatch.setattr(solving, "_STEPS_OF_A_QUICK_LOOK", 10)
    solution = solve(DEAD)
    assert (solution.value, solution.in_moves, solution.searched) == ("draw", None, None)


@pytest.mark.parametrize("arguments", [(START,), ()])
def test_a_draw_is_never_guessed(arguments):
    ran = run("solve", *arguments, "--timeout", 0.3, "--json")
    assert (ran.code, ran.json["complete"]) == (3, False)
    assert {each["value"] for each in ran.json.get("set_ups", [ran.json])} == {None}


def test_set_ups_that_do_not_fit_get_what_a_bounded_search_proves(monkeypatch):
    rules = load_rules("tiny", monkeys=1)
    exact = solve(None, rules).set_ups
    monkeypatch.setattr(solving, "_nodes_worth_trying", lambda _: 0)
    monkeypatch.setattr(solving, "DEEPEST", 5)
    for due, found in zip(exact, solve(None, rules).set_ups, strict=True):
        is_stuck = moving.is_stuck(due.position, rules)
        assert found == (due if is_stuck or (due.in_moves or 6) <= 5 else (due.position, None, None))


def test_too_many_set_ups_are_not_listed():
    ran = run("solve", "--set", "start=inner", "--json")
    assert (ran.code, ran.json["set_ups"], ran.json["tally"]["unknown"]) == (3, [], 17_153_136)


@pytest.mark.parametrize(
    ("text", "value", "moves"),
    [
        (STUCK_BY_BAN, "draw", None),
        ("xxxx/x..../....../...@.../....../.yyyy/yy.. players=2 turn=1 last=out", "win", 0),
        ("xxxx/x..../....../...@.../....../.yyyy/yy.. players=2 turn=2 last=out", "loss", 0),
    ],
)
def test_a_round_that_is_over(text, value, moves):
    solution = solve(position(text))
    assert (solution.value, solution.in_moves) == (value, moves)


def test_odd_boards_get_a_note_and_history_is_named():
    ran = run("solve", ".../.y../.@@r./.x../r.. players=2", "--rules", "tiny", "--set", "repetition=3")
    assert "No game reaches" in ran.err or "no game reaches" in ran.err
    assert "repetition=3, earlier moves" in ran.out
