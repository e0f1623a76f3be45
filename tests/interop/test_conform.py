"""Engines that keep to the protocol, right and wrong."""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from house import HOUSES, house_rules

from malpy.interop.conformance.conform import EngineStatus, conform
from malpy.support.errors import InputError
from support import run

ENGINES = Path(__file__).parent / "engines"
PATIENT = ("--timeout", "120", "--budget", "600")


def engine(change="pass", line="json.dumps(reply)", **overrides):
    """The model, but with `change` run on each request and reply, and `line` printed."""
    script = f"""
import json, sys
sys.path.insert(0, {str(ENGINES)!r})
from model_engine import serve
def alter(request, reply):
    {change}
    return {line}
serve(alter, **{overrides!r})
"""
    return [sys.executable, "-c", script]


def examined(command, *options):
    return run("conform", "--rules", "tiny", *PATIENT, *options, "--", *command)


def test_what_the_protocol_leaves_open_is_left_open():
    liberties = (
        "reply.get('moves', []).reverse(); reply.setdefault('illegal', False); reply['note'] = 'żółw'; "
        "reply.update({'turn': float(reply['turn'])} if 'turn' in reply else {}); "
        "print('log' * 99, file=sys.stderr)"
    )
    line = "'\\n\\ufeff ' + json.dumps(reply, sort_keys=True, ensure_ascii=False) + ' \\r'"
    result = examined(engine(liberties, line), "--games", "4", "--json")
    assert (result.code, result.json["status"], result.json["mismatch"]) == (0, "conforms", None)
    assert result.json["questions"] > 300


def test_every_request_has_all_its_words_and_the_rules_come_once(tmp_path):
    log = tmp_path / "log"
    assert (
        examined(engine(f"print(json.dumps(request), file=open({str(log)!r}, 'a'))"), "--games", "2").code
        == 0
    )
    first, *requests = map(json.loads, log.read_text().splitlines())
    assert first == {"ask": "rules", "rules": run("rules", "--rules", "tiny", "--json").json["rules"]}
    keys = {("ask", "position"), ("ask", "position", "move"), ("ask", "rounds")}
    assert set(map(tuple, requests)) == keys
    for request in (each for each in requests if each["ask"] != "match"):
        board, *words = request["position"].split()
        assert "m" not in board
        assert [word.split("=")[0] for word in words] == ["players", "turn", "last", "seats"]


def test_a_mismatch_is_drawn_with_its_rule_its_game_and_the_setting_played(tmp_path):
    files = ("--save", tmp_path / "game.txt", "--svg", tmp_path / "board.svg")
    result = run("conform", *PATIENT, *files, "--", *engine(undo_ban="same-monkey"))
    assert result.code == 1
    assert "missing:  b5-d5\n" in result.out
    assert "[rule no-undo:" in result.out
    assert "This engine plays `undo_ban=same-monkey`" in result.out
    assert run("replay", tmp_path / "game.txt", "--json").json["position"].endswith("turn=2 last=b2-b5")
    assert ElementTree.parse(tmp_path / "board.svg").getroot().tag.endswith("svg")


def test_several_other_settings_are_named_together():
    result = examined(engine(undo_ban="off", greys=1), "--json")
    assert result.json["plays"] == ["greys=1", "undo_ban=off"]


def test_no_setting_is_named_for_an_engine_that_is_wrong_under_it_too():
    result = examined(
        engine("reply.update({'winner': None} if 'turn' in reply else {})", undo_ban="off"), "--json"
    )
    assert (result.code, result.json["plays"]) == (1, [])


@pytest.mark.parametrize(
    ("change", "rule", "said"),
    [
        ("reply.get('moves', []).extend(reply.get('moves', [])[:1])", "jump", "more than once"),
        ("reply.get('moves', []).append('\\x1b[2J')", "jump", "“\\x1b[2J” is not a move"),
        (
            "reply.update({'turn': reply['turn'] - 1} if 'turn' in reply else {})",
            "turn",
            "goes to seat 2, but the engine says 1",
        ),
        ("reply.update({'last': request['move']} if 'turn' in reply else {})", "no-undo", "“last” is out"),
        ("reply.update({'winner': 'red'} if reply.get('winner') else {})", "round-win", "no colour's sign"),
        ("reply.update({'board': './.'} if 'turn' in reply else {})", "stone", "this board's fields"),
        (
            "reply.update({'illegal': True} if 'out' in request.get('move', '') else {})",
            "escape",
            "refuses it",
        ),
    ],
)
def test_a_slip_is_named(change, rule, said):
    result = examined(engine(change))
    assert result.code == 1
    assert f"[rule {rule}:" in result.out
    assert said in result.out
    assert "\x1b" not in result.out


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ("reply.pop('winner', None)", "winner"),
        ("reply.update({'turn': '2'} if 'turn' in reply else {})", "turn"),
        ("reply.update({'turn': float('nan')} if 'turn' in reply else {})", "turn"),
        ("reply.update({'board': request['position']} if 'turn' in reply else {})", "board"),
    ],
)
def test_a_reply_of_the_wrong_shape_is_no_verdict_on_the_rules(change, key):
    result = examined(engine(change))
    assert result.code == 2
    assert f"“{key}” must be" in result.err


def test_a_mistake_that_only_the_generated_games_meet_is_found_and_shrunk():
    in_vectors = conform(engine("reply.pop('matches', None)"), "tiny", games=0, timeout=120).questions
    late = (
        f"alter.n = getattr(alter, 'n', 0) + 1; alter.n > {in_vectors + 1} and reply.get('moves', [])[:1] "
        "and reply['moves'].pop(0)"
    )
    result = conform(engine(late), "tiny", timeout=120)
    assert result.status is EngineStatus.MISMATCH
    assert result.mismatch.game.end == result.mismatch.position
    assert len(result.mismatch.game.moves) <= 2
    assert len(result.mismatch.missing) == 1


def test_a_mismatch_stands_when_the_engine_dies_later():
    dies = "alter.n = getattr(alter, 'n', 0) + 1; alter.n > 100 and sys.exit('gone')"
    result = examined(engine(dies, undo_ban="off"), "--json", "--lang", "pl")
    assert (result.code, result.json["mismatch"]["rule"], result.json["plays"]) == (1, "no-undo", [])
    assert result.json["failure"]["stderr"] == ["gone"]


@pytest.mark.parametrize("command", [None, 7, [1], "", "'unclosed", ["a\0b"]])
def test_a_bad_command_is_our_error(command):
    with pytest.raises(InputError):
        conform(command)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in ("other colours", "two jumps") else pytest.mark.slow)
        for name in HOUSES
    ],
)
def test_an_engine_that_follows_a_house_rule_conforms(name):
    result = conform(engine(), house_rules(name, "tiny_rules"), games=2, timeout=120)
    assert (result.status, result.matches) == (EngineStatus.CONFORMS, True)


@pytest.mark.parametrize(
    ("name", "overrides", "rule", "plays"),
    [
        ("other colours", {"rule": {}}, "own-1", []),
        pytest.param("greys keep away", {"rule": {}}, "own-1", [], marks=pytest.mark.slow),
        pytest.param(
            "last to move",
            {"rule": {"own-1": {"en": "One.", "forbid": "origin in grey"}}},
            "own-2",
            [],
            marks=pytest.mark.slow,
        ),
        pytest.param("steps for greys", {"steps": False}, "jump", ["steps=false"], marks=pytest.mark.slow),
        ("two jumps", {"chain": 1}, "turn", ["chain=1"]),
        pytest.param("two jumps", {"chain": 3}, "turn", ["chain=3"], marks=pytest.mark.slow),
    ],
)
def test_an_engine_that_does_not_is_told_which_rule(name, overrides, rule, plays):
    call = (
        "conform",
        "--rules",
        json.dumps(house_rules(name, "tiny_rules").to_json()),
        *PATIENT,
        "--games",
        2,
    )
    result = run(*call, "--", *engine(**overrides))
    assert (result.code, f"[rule {rule}:" in result.out) == (1, True), result.out
    assert re.findall("This engine plays `(.*?)`", result.out) == plays


def test_a_rule_that_no_vector_exercises_is_named():
    rules = {
        "radius": 2,
        "start": "star",
        "monkeys": 1,
        "rule": {"idle": {"en": "Idle.", "forbid": "count(over) > 9"}},
    }
    result = run("conform", "--rules", json.dumps(rules), *PATIENT, "--games", 0, "--", *engine())
    assert (result.code, "no vector exercises: idle." in result.out) == (0, True), result.out + result.err
