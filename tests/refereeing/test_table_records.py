"""Records as a table writes them: monkeys placed face down, and colours shown on escape."""

import random

import pytest

from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.moving import grey_fields, legal_jumps
from malpy.model.placement import Placement, draw_leaders
from malpy.model.round import State
from malpy.notation.records import read_record
from malpy.notation.rule_files import load_rules
from malpy.refereeing.replay import replay
from support import DATA, FACE_DOWN, run

FIELDS = ["b2", "b3", "b4", "c2", "c5", "d2", "d6", "e2", "e5", "f2", "f3", "f4"]
PLACED = " ".join(f"m@{field}" for field in FIELDS)
POND = "__._._._._._./_._s_s_s_s_s_./._s_@_.___@_s_./_._s_s_s_s_s_./__._._._._._."


def table(moves, players=2, rules="standard"):
    return f"rules {rules}\nround players={players} seats={'rybgpw'[:players]}\n{PLACED}\n{moves}"


def seeded_match(rules, players, chance):
    """The record of a match, or of its first 150 moves, with all colours; and how it stands."""
    match = Match.begin(rules, draw_leaders(players, chance.randrange(100)))
    lines, moves = [f"rules {rules}", f"round seats={''.join(match.seats)}"], 0
    while not match.champion() and moves < 150:
        if match.state is not State.PLAYING:
            match = match.next_round()
            lines.append("round")
        if isinstance(match.stage, Placement):
            step = chance.choice(match.legal_steps())
        else:
            jumps, moves = list(legal_jumps(match.position, rules)), moves + 1
            step = chance.choice([jump for jump in jumps if isinstance(jump, Escape)] or jumps)
            if isinstance(step, Escape):
                step = Escape(
                    step.origin, chance.choice(grey_fields(match.position, step.origin, rules) or [None])
                )
        match = match.play(step)
        lines.append(str(step))
    return "\n".join(lines), match


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize(
    "rules",
    ["standard", "standard crazy=true next_starter=winner", f"board={POND} crazy=true grey_fields=rim"],
)
def test_a_match_written_face_down_has_the_same_result(rules, players):
    text, truth = seeded_match(load_rules(rules), players, random.Random(players))
    written = replay(text).face_down_record
    assert not any(f"{colour}@" in written.partition("\nround")[2] for colour in "rybgpw")
    assert str(read_record(written)) == written
    result = replay(written)
    assert (result.legal, result.winner, result.champion) == (True, truth.winner, truth.champion())
    assert result.bananas == truth.bananas()
    assert truth.wins
    assert list(result.colours) == truth.position.board.monkeys()
    assert all(truth.position.board[field] in colours for field, colours in result.colours.items())


@pytest.mark.parametrize(
    "typed",
    [
        *("b3-out=y+a1", "b3-out(y)+a1", "b3 out yellow, grey a1", "b3 las żółta siwa a1", "B3-OUT = Y + A1"),
        *("b3-out+a1=y", "b3 out (yellow) +a1", "Jan: b3 out, yellow, grey on a1", "b3-out+a1"),
    ],
)
def test_who_placed_a_monkey_gives_its_colour(typed):
    ran = run("replay", table(f"b2-b5\n{typed}"), "--json")
    assert (ran.code, ran.err, ran.json["moves"]) == (0, "", 2)
    assert ran.json["colours"] == dict(zip(["b4", "b5", *FIELDS[3:]], "rr" + "yr" * 4 + "y", strict=True))
    assert ran.json["position"].startswith("x.../...rr/.y..r./")


def test_in_the_crazy_variant_a_colour_that_comes_out_settles_a_hand():
    before = replay(table("b2-b5", 3, "standard crazy=true"))
    assert [before.to_json()["colours"][field] for field in ("b5", "b3", "b4")] == ["rb", "ry", "yb"]
    ran = run("replay", table("b2-b5 b3-out=r+a1", 3, "standard crazy=true"))
    assert "c   . m . . y ." in ran.out
    assert "Still unknown: b4, d2, e5, f4 (yellow or blue)." in ran.out


@pytest.mark.parametrize(
    ("record", "said"),
    [
        (table("b2-b5 b3-out=r+a1"), "cannot be red: seat 2 placed it"),
        (table("b2-b5 b3-out=g+a1"), "not in play with 2 players"),
        (table("b2-b5 b3-out=b+a1", 3, "standard crazy=true"), "had none of that colour"),
        (table("b2-b5 b3-out=r+a1 c5-out=r+a2", 3, "standard crazy=true"), "are accounted for"),
        ("\n\n" + "xm../xxxx./xxxx../...@.../....../.r.r./....\na2-out=r", "would then have ended earlier"),
    ],
)
def test_a_colour_that_cannot_be_right_is_an_illegal_step(record, said):
    ran = run("replay", "-", "--json", stdin=record)
    assert (ran.code, ran.json["line"], ran.json["reasons"][0]["rule"]) == (1, 4, "face-down")
    assert said in ran.json["reasons"][0]["text"]
    assert record.endswith(ran.json["move"])


def test_a_wrong_jump_is_blamed_before_its_colour():
    assert replay(table("b3-out=r+a1")).reasons[0].rule == "escape"


def test_the_shown_colour_names_the_winner_of_a_face_down_position():
    three_left = "xm../xxxx./xxxx../...@.../....../.m.m./...."
    result = replay(f"{three_left}\na2-out=y")
    assert (result.winner, result.to_json()["colours"]) == ("y", {"f2": "r", "f4": "r"})
    assert run("moves", three_left.replace("m.m", "r.m"), "a2-out=r").code == 1
    assert (
        replay(f"rules standard next_starter=winner\n{three_left}\na2-out\nround seats=yr").bananas["y"] == 1
    )


def test_the_players_are_the_fewest_that_fit_the_colours_shown():
    result = replay(f"{FACE_DOWN}\nb2-b5 b3-out=g+a1")
    assert (result.legal, result.position.players) == (True, 4)
    assert "players=4" in result.record


def test_every_next_step_can_be_written_and_no_other_colour():
    record = table("b2-b5", 3, "standard crazy=true")
    steps = list(map(str, replay(record).next_steps()))
    assert [step for step in steps if step.startswith("b3-out") and step.endswith("+a1")] == [
        "b3-out=r+a1",
        "b3-out=y+a1",
    ]
    assert all(replay(f"{record} {step}").legal for step in steps[::40])
    assert str(replay("round players=2\nm@b2").next_steps()[0]) == "m@b3"


def test_a_record_is_saved_face_down(tmp_path):
    coloured, saved = DATA / "formats" / "record-1.txt", tmp_path / "table.txt"
    assert run("replay", coloured, "--save", saved, "--face-down").code == 0
    assert saved.read_text().startswith("malpy-record 3\n")
    assert replay(saved).bananas == replay(coloured).bananas
    assert run("replay", table("b2-b3"), "--save", tmp_path / "bad.txt").code == 1
    assert not (tmp_path / "bad.txt").exists()


def test_a_format_2_record():
    result = replay(DATA / "formats" / "record-2.txt")
    assert (result.legal, result.rules.is_assumed, result.champion is None) == (True, False, False)
