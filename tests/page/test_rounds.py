"""Following a real round through the routes."""

import base64
import random
import re
from dataclasses import replace

import pytest
from drawn_boards import DRAWN
from house import HOUSES, house_rules
from serving import client

from malpy import replay
from malpy.board.tokens import sign_name
from malpy.model.match import Match
from malpy.model.move import Escape, Place
from malpy.model.round import State
from malpy.notation.rule_files import load_rules
from malpy.page.following import MOST_STEPS
from support import DEAD, FACE_DOWN, STUCK_BY_BAN

PLACED = "round players=2 seats=yr\nm@b2 m@b3 m@b4 m@c2 m@c5 m@d2 m@d6 m@e2 m@e5 m@f2 m@f3 m@f4\n"
SMALL = {"radius": 2, "start": "ring", "monkeys": 2}


def follow(record="", via=None, route="round", **change):
    return (via or client()).post(f"/api/{route}", json={"record": record, **change}).json


def tap_in(step, match, view, site):
    """Makes the step only through what the view offers."""
    if isinstance(step, Place):
        assert str(step.field) in view["places"]
        return follow(view["record"], site, place=str(step.field))
    for length in range(1, len(step.via) + 1):
        so_far = "-".join(map(str, (step.origin, *step.via[:length])))
        view = follow(view["record"], site, jump=so_far)
    offered = {jump["move"]: jump for jump in view.get("chain", view)["jumps"]}
    if not isinstance(step, Escape):
        assert str(step) in offered
        view = follow(view["record"], site, jump=str(step))
        return follow(view["record"], site, move=str(step)) if "chain" in view else view
    escape = offered[str(replace(step, grey=None))]
    if not match.rules.faces_up:
        escape = next(
            each for each in escape["colours"] if each["move"][-1] == match.position.board[step.origin]
        )
    assert str(step.grey) in escape["greys"] if step.grey else not escape["greys"]
    return follow(view["record"], site, move=escape["move"] + (f"+{step.grey}" if step.grey else ""))


@pytest.mark.parametrize(
    ("settings", "seats"),
    [
        (SMALL, "yr"),
        ({**SMALL, "crazy": True, "next_starter": "rotate"}, "byr"),
        ({"bananas": 1}, "wgybp"),
        ({**DRAWN["small"].to_json(), "bananas": 1}, "ry"),
        *(({**house_rules(name).to_json(), "bananas": 1}, "yr") for name in HOUSES),
        ({"chain": 3, "steps": True, "bananas": 1, "crazy": True}, "ryb"),
        ({"bananas": 1, "rule": {"two": {"en": "Two out win.", "wins": "escaped(own) >= 2"}}}, "ryb"),
    ],
)
def test_a_match_tapped_in_face_down_ends_as_it_does_with_its_colours(settings, seats):
    site, chance = client(**settings), random.Random(1)
    view = follow("", site, word="seats", value=seats)
    match = Match.begin(load_rules(**settings), replay(view["record"]).position.seats)
    assert "".join(match.seats) == seats
    for _ in range(400):
        if match.champion():
            break
        if match.state is not State.PLAYING:
            assert (view["winner"], view["has_next_round"]) == (match.winner, True)
            match, view = match.next_round(), follow(view["record"], site, begin="round")
        steps = match.legal_steps()
        step = chance.choice([each for each in steps if isinstance(each, Escape)] or steps)
        view, match = tap_in(step, match, view, site), match.play(step)
        seen = match.position.board if match.rules.faces_up else match.position.board.face_down()
        assert {each["name"]: each["holds"] for each in view["fields"] if each["holds"] != "empty"} == {
            str(field): sign_name(token).text() for field, token in seen.items()
        }
    assert (view["champion"], view["has_next_round"]) == (match.champion(), False) != (None, False)
    assert replay(view["record"]).bananas == match.bananas()


def test_the_view_is_the_same_whoever_placed_which_monkey():
    one, other = (follow(text + "b2-b5") for text in (PLACED, PLACED.replace("m@b3 m@b4", "m@b4 m@b3")))
    assert one.pop("record") != other.pop("record")
    for jump in one["jumps"] + other["jumps"]:
        jump["colours"] = [colour["name"] for colour in jump.get("colours", ())]
    assert ["yellow", "red"] in [jump["colours"] for jump in one["jumps"]]
    assert one == other


def test_colours_are_told_when_asked_for():
    assert follow(PLACED + "b2-b5", route="colours")["colours"]["b5"] == "y"
    crazy = follow(PLACED, client(crazy=True), route="colours")
    assert set(crazy["colours"].values()) == {"ry"}
    assert crazy["lines"][0].endswith("red or yellow")


def test_a_colour_that_cannot_be_right_is_refused_with_the_reason():
    assert "cannot be yellow" in follow(PLACED + "b2-b5", move="b3-out=y")["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_a_file_loads_however_it_was_saved(encoding):
    data = f"# Żółty zaczął\n{PLACED}".replace("\n", "\r\n").encode(encoding)
    assert follow(file=base64.b64encode(data).decode())["position"].startswith(FACE_DOWN)


def test_of_several_records_the_last_is_followed_and_each_is_offered():
    view = follow(f"malpy-record 2\n{PLACED}malpy-record 2\n{PLACED}b2-b5")
    assert [each["record"].endswith("b2-b5\n") for each in view["records"]] == [False, True]
    assert view["record"] == view["records"][-1]["record"]


def test_an_illegal_record_is_refused_at_its_line():
    assert re.match(r"Line 3: b2-b3 is illegal.* b3 is taken", follow(PLACED + "b2-b3")["error"])


def test_a_record_keeps_its_own_rules_and_says_so():
    record = follow("", client(**DRAWN["pond"].to_json()))["record"]
    view = follow(record, place="b2")
    assert (len(view["fields"]), view["position"]) == (len(DRAWN["pond"].layout.fields), None)
    assert "your board" in view["rules_in_words"]["line"]
    assert "other rules" in view["remarks"][0]
    assert follow(view["record"], begin="match")["remarks"] == []


@pytest.mark.parametrize(
    ("start", "settings", "headline", "may_pass", "has_next_round"),
    [
        (STUCK_BY_BAN, {}, "Stuck", False, True),
        (STUCK_BY_BAN, {"stuck": "pass"}, "Must pass: red", True, False),
        (DEAD, {}, "Dead round", False, False),
        (PLACED + "b2-b5 f4-f1 b5-b2 f1-f4 b2-b5", {"repetition": 2}, "Round void", False, True),
        ("xxxx/xxx../mmmm../...@.../....../...../.... players=2", {}, "Round won", False, False),
    ],
)
def test_each_way_in_which_play_stops_is_named(start, settings, headline, may_pass, has_next_round):
    view = follow(start, client(**settings))
    assert (view["headline"], view["may_pass"], view["has_next_round"]) == (
        headline,
        may_pass,
        has_next_round,
    )


def test_undo_takes_back_one_step_at_a_time_down_to_the_empty_table():
    views = [follow(f"{STUCK_BY_BAN} seats=ry")]
    views += [follow(views[-1]["record"], begin="round")]
    views += [follow(views[-1]["record"], place="b2")]
    assert [follow(view["record"], undo="step")["record"] for view in views] == [
        views[n]["record"] for n in (0, 0, 1)
    ]
    assert [view["has_steps"] for view in views] == [False, True, True]


def test_the_caption_names_the_colour_to_move():
    assert "seat 2 (yellow) to move" in follow(PLACED.replace("yr", "ry") + "b2-b5")["svg"]


def test_a_new_match_keeps_the_players():
    assert follow(PLACED, begin="match")["record"].endswith("round players=2 seats=yr\n")


@pytest.mark.parametrize(
    ("record", "change"),
    [
        ("", {"place": "a1"}),
        ("", {"place": "b2 m@b3"}),
        ("", {"move": "b2-b5"}),
        ("", {"move": ""}),
        ("", {"begin": "round"}),
        ("", {"begin": "again"}),
        ("", {"word": "seats", "value": "rb"}),
        ("", {"word": "turn", "value": "1"}),
        ("", {"file": "not Base64"}),
        ("", {"file": ""}),
        (PLACED, {"word": "players", "value": "3"}),
        (PLACED, {"place": "b2"}),
        (PLACED, {"move": 1}),
        (PLACED, {"word": "variant", "value": "crazy"}),
        (PLACED, {"move": "b2-b5", "begin": "match"}),
        (PLACED + "b2-b5 f4-f1 b5-b2 f1-f4\n" * (MOST_STEPS // 4), {}),
    ],
    ids=lambda given: str(given)[-30:],
)
def test_a_bad_change_gets_a_reason(record, change):
    response = client().post("/api/round", json={"record": record, **change})
    assert (response.status_code, list(response.json)) == (400, ["error"])
