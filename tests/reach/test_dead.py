from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from plain_search import dead_nodes, future, node, scattered, small_rules

from malpy import strategies
from malpy.board.tokens import Token
from malpy.model.history import History
from malpy.model.move import Jump
from malpy.model.moving import after, legal_moves
from malpy.model.round import State, occurrence
from malpy.notation.rule_files import load_rules
from malpy.reach.dead import is_dead
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, position, run

STANDARD = load_rules()


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        (DEAD, True),
        (DEAD.replace("y", "m").replace("r", "m"), True),
        (DEAD.replace("y", "m"), True),
        (START, False),
        (FACE_DOWN, False),
        (STUCK_BY_BAN, False),
        ("..../...../..rr../...@.../....../...../....", False),
    ],
)
def test_known_positions(text, dead):
    assert is_dead(position(text), STANDARD) is dead


@pytest.mark.parametrize("rules", small_rules(), ids=str)
def test_agrees_with_the_whole_future_in_the_model(rules):
    seen = Counter()
    for seed in range(60):
        start = scattered(rules, ["ry", "ryx", "ry@", "rry", "ry@@"][seed % 5], seed)
        if graph := future([start], rules, 120):
            expected = node(start, rules) in dead_nodes(graph)
            assert is_dead(start, rules) is expected, start
            seen[expected] += 1
    assert seen[False]
    assert seen[True]


def test_face_down_answers_hold_for_every_colouring_and_are_none_where_they_differ():
    rules, seen = load_rules("standard", monkeys=2, greys=0), Counter()
    for seed in range(150):
        hidden = scattered(rules, "mmmm", seed)
        monkeys = hidden.board.monkeys()
        answers = set()
        for partner in monkeys[1:]:
            colours = {f: Token.RED if f in (monkeys[0], partner) else Token.YELLOW for f in monkeys}
            answers.add(is_dead(replace(hidden, board=hidden.board.put_all(colours)), rules))
        assert None not in answers
        expected = answers.pop() if len(answers) == 1 else None
        assert is_dead(hidden, rules) is expected, hidden
        seen[expected] += 1
    assert set(seen) == {True, False, None}


def test_a_pass_can_bring_a_round_back_to_life():
    rules = load_rules("standard", stuck="pass")
    assert [str(move) for move in legal_moves(position(STUCK_BY_BAN), rules)] == ["pass"]
    graph = future([position(STUCK_BY_BAN)], rules, 60)
    expected = graph is not None and node(position(STUCK_BY_BAN), rules) in dead_nodes(graph)
    assert is_dead(position(STUCK_BY_BAN), rules) is expected


def test_a_win_that_the_history_would_void_is_not_counted():
    rules, start = load_rules("standard", repetition=2), position(START)
    history = History()
    for move in legal_moves(start, rules):
        assert isinstance(move, Jump)
        history = history.add(occurrence(after(start, move), rules))
    assert is_dead(start, rules, History()) is False
    assert is_dead(start, rules, history) is True
    assert is_dead(position(FACE_DOWN), rules, History()) is False


@settings(max_examples=25)
@given(strategies.games(strategies.rule_sets(radius=3)))
def test_no_position_on_the_way_to_a_win_is_dead(game):
    for each in game.positions()[::4] if game.match.state is State.WON else ():
        assert is_dead(each, game.rules) is not True
        assert is_dead(replace(each, board=each.board.face_down()), game.rules) is not True


def test_moves_says_so():
    assert run("moves", DEAD, "--json").json["dead"] is True
    assert run("moves", START, "--json").json["dead"] is False
