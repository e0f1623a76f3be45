import pickle
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from malpy import strategies
from malpy.model import moving
from malpy.model.position import Position
from malpy.refereeing.moves import moves
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, position, run

AFTER_ONE = "..../..ryr/.y..y./.r.@.r./.y..y./.ryr./.... turn=2 last=b2-b5"
WON = "xxx./xx.../.yyyy./...@.../.yy.../...../...."
# Two of the three are of one colour, and nobody can tell whether a2 is the odd one out.
THREE_LEFT = "xm../xxxx./xxxx../...@.../....../.m.m./...."


def test_jumps_are_the_same_face_down():
    assert run("moves", FACE_DOWN, "--json").json["jumps"] == run("moves", START, "--json").json["jumps"]
    assert len(moves(START).jumps) == 24


def test_a_barred_jump_comes_with_its_rule():
    data = run("moves", AFTER_ONE, "--json").json
    assert [(bar["jump"], bar["rule"]) for bar in data["barred"]] == [("b5-b2", "no-undo")]
    assert "b5-b2" not in data["jumps"]
    assert "b5-b2" in run("moves", AFTER_ONE, "--set", "undo_ban=off", "--json").json["jumps"]


def test_an_escape_is_one_jump_and_a_move_for_each_grey_field():
    data = run("moves", AFTER_ONE, "--json").json
    assert "b3-out" in data["jumps"]
    assert sum(move.startswith("b3-out+") for move in data["moves"]) == 25


@pytest.mark.parametrize(
    ("text", "state", "dead", "said"),
    [
        (START, "playing", False, "Seat 1 (red) has 24 legal jumps"),
        (STUCK_BY_BAN, "stuck", False, "The round is stuck"),
        (DEAD, "playing", True, "The round is dead"),
        (WON, "won", False, "red has won"),
        (WON.replace("y", "m"), "won", False, "but not by whom"),
    ],
)
def test_without_a_move_the_exit_code_is_0(text, state, dead, said):
    result, data = run("moves", text), run("moves", text, "--json").json
    assert (result.code, data["state"], data["dead"]) == (0, state, dead)
    assert said in result.out


@pytest.mark.parametrize(
    ("text", "move", "code", "rule"),
    [
        (START, "B2 → B5", 0, None),
        (START, "b2-b4", 1, "jump"),
        (START, "a1-a3", 1, "jump"),
        (START, "d4-d7", 1, "stone"),
        (START, "pass", 1, "turn"),
        (AFTER_ONE, "b5-b2", 1, "no-undo"),
        (AFTER_ONE, "b3 las siwa a1", 0, None),
        (AFTER_ONE, "b3-out", 1, "grey-enters"),
        (WON, "c2-c6", 1, "round-win"),
        (THREE_LEFT, "a2-out", 3, None),
        (THREE_LEFT, "a2-out+g1", 3, None),
        (THREE_LEFT, "a2-out+a1", 1, "grey-enters"),
    ],
)
def test_one_move_gets_an_exit_code_and_the_rule_that_it_breaks(text, move, code, rule):
    result = run("moves", text, move, "--json")
    assert (result.code, result.json["legal"]) == (code, {0: True, 1: False, 3: None}[code])
    assert [reason["rule"] for reason in result.json["reasons"]] == ([rule] if rule else [])


def test_moves_are_null_only_where_unknown_colours_decide():
    assert run("moves", THREE_LEFT, "--json").json["moves"] is None
    assert moves(AFTER_ONE.replace("r", "m", 6).replace("y", "m")).moves == moves(AFTER_ONE).moves


def test_an_unreachable_board_is_answered_with_a_note():
    result = run("moves", "red: a1 a2; yellow: g1")
    assert result.code == 0
    assert "a1-a3" in result.out
    assert "no game reaches this board" in result.err


def test_the_fewest_players_that_fit_are_taken_and_said():
    assert "taking players=3" in run("moves", "..../.rrr./.r..y./.y.@.y./.y..b./.bbb./....").err
    assert run("moves", f"{START} players=2").err == ""


@settings(max_examples=25)
@given(strategies.games(strategies.rule_sets()))
def test_face_down_answers_never_contradict_the_true_colours(game):
    end, rules = game.end, game.rules
    truth = tuple(moving.legal_moves(end, rules))
    assert moves(end, rules).moves == truth
    hidden = Position(end.board.face_down(), end.seats, end.turn, end.last)
    assert moves(hidden, rules).moves in (truth, None)
    for move in truth[-2:]:
        assert moves(hidden, rules, move=move).legal is not False


def test_the_result_is_frozen_data_that_draws_itself():
    legal, illegal = moves(AFTER_ONE, move="b4-b2"), moves(AFTER_ONE, move="b5-b2")
    assert {pickle.loads(pickle.dumps(illegal))} == {illegal}
    for result, move in ((legal, "b4-b2"), (illegal, "b5-b2"), (moves(START), "f4-f1")):
        assert move in "".join(ElementTree.fromstring(result._repr_svg_()).itertext())


@pytest.mark.parametrize(
    "call",
    [
        lambda: moves(None),
        lambda: moves(START, 3),
        lambda: moves(START, move=5),
        lambda: moves(position(START), "wide"),
        lambda: moves(START.replace(".", "_", 1)),
        lambda: moves("monkeys: b2 players=4", "tiny"),
    ],
)
def test_a_wrong_argument_is_our_error(call):
    with pytest.raises(InputError):
        call()


def test_it_says_when_hidden_colours_may_have_won_the_round():
    ran = run("moves", "m..m/...../....../...@.../....../...../m..m", "--set", "greys=0")
    assert "whether it is stuck or has been won" in ran.out
    assert "may already have been won" in ran.err
    assert not moves(FACE_DOWN).may_be_won


@pytest.mark.parametrize(("last", "rules"), [("out", ["escape"]), ("pass", ["turn"]), ("none", [])])
def test_a_last_move_that_cannot_have_been_is_noted(last, rules):
    assert [fault.rule for fault in moves(f"{START} last={last}").faults] == rules


@pytest.mark.parametrize(
    "text", ["stone: d4", "grey: a1 a2", START.replace("y", "r"), "yellow: b2 b3", "blue: b2; players=3"]
)
def test_there_is_no_winner_where_no_game_could_have_had_one(text):
    data, replayed = run("moves", text, "--json").json, run("replay", "-", "--json", stdin=text).json
    assert (data["state"], data["winner"], data["moves"]) == ("stuck", None, [])
    assert (replayed["result"]["winner"], sum(replayed["result"]["bananas"].values())) == (None, 0)
    assert "no round ends like this" in run("moves", text).out
    assert "no round ends like this" in run("moves", text, "b2-b4").out


@pytest.mark.parametrize("text", [f"@{START[1:]}", f"{START} last=b2-b5"])
@pytest.mark.parametrize(
    "call",
    [("moves",), ("draw",), ("perft", 1), ("solve", "--depth", 1), ("graph", "--max-nodes", 2)],
    ids=str,
)
def test_every_command_notes_a_board_that_no_game_reaches(text, call):
    assert "Note: no game reaches this board." in run(call[0], text, *call[1:]).err


def test_the_draw_is_named_where_another_would_change_the_answer():
    five = "x..x/..ybg/.g..p./...@.y./.b..w./.wp../.... players=5"
    for command in ("moves", "replay"):
        said = run(command, five).err
        assert "seats=rybgp, in which white is ownerless" in said
        assert "one with another draw may, such as seats=ybgpw" in said
    chosen = run("moves", f"{five} seats=ybgpw", "--json")
    assert (chosen.err, chosen.json["state"]) == ("", "playing")


def test_on_a_drawn_board_a_gap_is_a_way_out_and_a_grey_may_find_no_field():
    rules = "board=s_s___s_s/_._._._. monkeys=2 grey_fields=a1"
    assert moves("rymm/....", rules, move="a1-out+a1").legal
    assert moves("rymm/....", rules, move="a3-out").legal
    result = moves("mmm./....", rules)  # no grey came, and yet nobody has won
    assert (result.state, result.faults) == ("playing", ())


@pytest.mark.parametrize("command", ["moves", "replay"])
def test_a_dead_round_comes_with_a_certificate_that_checks(command):
    checked = run("check", "-", stdin=run(command, DEAD, "--json").out)
    assert (checked.code, "Valid" in checked.out) == (0, True)
