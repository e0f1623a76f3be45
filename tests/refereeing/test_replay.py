import pickle

import pytest
from hypothesis import given, settings

from malpy import strategies
from malpy.model.position import Position
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.refereeing.replay import replay
from support import DATA, DEAD, FACE_DOWN, START, run

STUCK_IN_SEVEN = """..../.ryy./.r..y./.r.@.y./.r..y./.rry./....
f4-f1 f2-out+d1 d2-out+g1 f1-out+a1 b2-out+a4 b4-out+d7 d6-out+g4"""
RED_WINS = "xr../xxxx./xxxx../...@.../....../.y.y./....\na2-out"


@pytest.mark.parametrize(
    ("record", "state", "winner", "said"),
    [
        (f"{START}\nb2-b5", "playing", None, "seat 2 (yellow) is to move"),
        ("round players=2\nr@b2", "playing", None, "still in its placement"),
        (STUCK_IN_SEVEN, "stuck", None, "Round 1 is stuck"),
        (DEAD, "playing", None, "The round is dead"),
        (RED_WINS, "won", "r", "Bananas: red 1, yellow 0."),
        (f"rules standard bananas=1\n{RED_WINS}", "won", "r", "The match is won by red."),
        (RED_WINS.replace("r", "m").replace("y", "m"), "won", None, "but not by whom"),
        (
            f"rules standard undo_ban=off repetition=2\n{START}\nb2-b5 b5-b2",
            "repeated",
            None,
            "stood 2 times",
        ),
    ],
)
def test_a_legal_record_gets_its_result(record, state, winner, said):
    result, data = run("replay", "-", stdin=record), run("replay", record, "--json").json
    assert (result.code, data["legal"]) == (0, True)
    assert (data["result"]["state"], data["result"]["winner"]) == (state, winner)
    assert said in result.out


@pytest.mark.parametrize(
    ("record", "line", "move", "rule"),
    [
        (f"{START}\nb2-b5\n\nb5-b2\nf4-f1", 4, "b5-b2", "no-undo"),
        (f"{FACE_DOWN}\nb2-b4", 2, "b2-b4", "jump"),
        (f"{FACE_DOWN}\nb2-b5\nb3-out", 3, "b3-out", "grey-enters"),
        (f"{RED_WINS}\nb1-b5", 3, "b1-b5", "round-win"),
        (f"{START}\nround\nr@b2", 2, None, "round-win"),
        ("round players=2\nr@b2 r@b3", 2, "r@b3", "placement"),
        (f"# thirteen\n{START.replace('.', 'r', 1)}", 2, None, "troops"),
    ],
)
def test_the_first_bad_step_is_named_with_its_line_and_rule(record, line, move, rule):
    result = run("replay", "-", "--json", stdin=record)
    data = result.json
    assert (result.code, data["legal"], data["line"], data["move"]) == (1, False, line, move)
    assert data["reasons"][0]["rule"] == rule
    assert f"Wiersz {line}" in run("replay", "-", "--lang", "pl", stdin=record).out


def test_nothing_after_a_bad_move_is_played():
    assert replay(f"{START} b2-b5 b5-b2 f4-f1").position == replay(f"{START} b2-b5").position


def test_rules_on_the_command_line_must_not_contradict_the_record():
    record = f"rules standard bananas=3\n{START}"
    assert run("replay", record, "--set", "bananas=3").code == 0
    assert run("replay", START, "--set", "bananas=4", "--json").json["rules"]["bananas"] == 4
    for arguments in (("--set", "bananas=4"), ("--rules", "standard")):
        result = run("replay", "-", *arguments, stdin=record)
        assert result.code == 2
        assert "line 1: The record has bananas=3" in result.err


@settings(max_examples=25)
@given(strategies.games(strategies.rule_sets(repetition=0)))
def test_every_game_is_legal_face_down_too(game):
    start = Position(game.start.board.face_down(), game.start.seats).pattern()
    played = RecordedRound(game.players, start.seats, start, tuple(map(RecordedStep, game.moves)))
    result = replay(str(Record(game.rules, (played,))))
    assert (result.legal, result.position.board) == (True, game.end.board.face_down())
    assert result.state is game.match.state or game.match.winner  # a win may not show from above


def test_the_result_is_frozen_data_that_draws_itself():
    for result in (replay(DATA / "formats" / "record-1.txt"), replay(f"{FACE_DOWN} b2-b4")):
        assert {pickle.loads(pickle.dumps(result))} == {result}
        assert result._repr_svg_().startswith("<svg")


# The box is empty, so no missing grey gives a win away.
MAYBE_WON = "rules standard greys=0\nmm../...../....../...@.../....../...../m..m players=2\na2-out"


def test_a_round_that_hidden_colours_may_have_won_is_not_called_stuck():
    ran = run("replay", "-", stdin=MAYBE_WON)
    assert "whether it is stuck or has been won" in ran.out
    assert "may already have been won" in ran.err


@pytest.mark.parametrize("bottom", ["m..m", "mm.."])
def test_no_round_can_be_judged_after_one_that_may_have_been_won(bottom):
    record = MAYBE_WON.replace("m..m", bottom)
    ran = run("replay", "-", stdin=f"{record}\nround\n{START}")
    assert ran.code == 2
    assert "line 4: Hidden colours decide" in ran.err


def test_face_down_monkeys_that_change_places_are_not_surely_a_repetition():
    coloured = "rules tiny undo_ban=off repetition=2\n{}\n{}"
    board, line = ".../.ry./.r@y./..../...", "b2-b4 b4-d3 c4-a2 c2-c4 d3-b2 a2-c2"
    assert replay(coloured.format(board, line)).state == "playing"
    hidden = board.replace("r", "m").replace("y", "m")
    once = replay(coloured.format(hidden, line))
    assert once.state == "playing"
    assert any("changed places" in warning.text() for warning in once.warnings)
    assert replay(coloured.format(hidden, f"{line} {line.split()[0]}")).legal
    assert replay(f"rules standard undo_ban=off repetition=2\n{FACE_DOWN}\nb2-b5 b5-b2").state == "repeated"


def test_progress_counts_every_step():
    told = []
    replay(f"{START}\nb2-b5 f4-f1", progress=lambda done, total: told.append((done, total)))
    assert told == [(1, 2), (2, 2)]
