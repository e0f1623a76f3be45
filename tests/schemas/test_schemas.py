"""Real output of every command, against its schema."""

import json
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from malpy.cli.dispatch import COMMANDS
from malpy.schemas import NAMES, schema
from support import DEAD, FACE_DOWN, MALPY, ROOT, START, STUCK_BY_BAN, run

ENGINE = [sys.executable, ROOT / "tests/interop/engines/model_engine.py"]
TINY = ("--rules", "tiny")
SMALL = ".../.ry./.r@y./..../..."
WON = "..../.wyb./.g..p./.r.@.y./.b..g./.rpw./.... players=6\nf4-f1 f2-out+d1 d2-out"
IMPOSSIBLE = "..../.rrr./.r..r./.r.@.r./.y..y./.yyy./...."
ONE_CLAIM = ("--only", "the_examples_hold", "--jobs", "1")

# A command line, its standard input and its exit code.
CALLS = [
    (("rules",), "", 0),
    (("rules", "jump", "--lang", "pl"), "", 0),
    (("rules", "--all", *TINY), "", 0),
    (("moves", START), "", 0),
    (("moves", FACE_DOWN, "b2-b4"), "", 1),
    (("moves", STUCK_BY_BAN, "--set", "stuck=pass"), "", 0),
    (("moves", DEAD + " seats=yr"), "", 0),
    (("replay", "-"), WON, 0),
    (("replay", "-"), "round players=2\nr@b2 y@a1", 1),
    (("replay", "-"), "round players=2 seats=rb", 1),
    (("perft", START, "1"), "", 0),
    (("perft", START, "2", "--divide"), "", 0),
    (("possible", DEAD), "", 0),
    (("possible", IMPOSSIBLE), "", 1),
    (("possible", "--batch", "-", "--jobs", "1"), f"{START}\nrub/bish\n{IMPOSSIBLE}\n", 2),
    (("find", "win", *TINY), "", 0),
    (("find", "loop", *TINY), "", 0),
    (("verify", "--list"), "", 0),
    (("verify", *ONE_CLAIM), "", 0),
    (("census", *TINY), "", 0),
    (("census", *TINY, "--sample", "5", "--jobs", "1"), "", 0),
    (("compare", "tiny", "tiny undo_ban=off"), "", 1),
    (("compare", "tiny", "tiny bananas=3"), "", 0),
    (("graph", DEAD), "", 0),
    (("graph", START, "--max-nodes", "20"), "", 3),
    (("solve", SMALL, "--depth", "1", *TINY), "", 1),
    (("simulate", *TINY, "--rounds", "5", "--jobs", "1", "--against", "standard"), "", 0),
    (("solve", SMALL, *TINY), "", 1),
    (("simulate", *TINY, "--rounds", "2", "--max-moves", "5", "--ladder"), "", 0),
    (("draw", STUCK_BY_BAN, "--jumps"), "", 0),
    (("vectors", *TINY), "", 0),
    (("conform", *TINY, "--games", "0", "--timeout", "100", "--", *ENGINE), "", 0),
    (("conform", *TINY, "--timeout", "100", "--", *ENGINE, "undo_ban=off"), "", 1),
    (("conform", "--", "true"), "", 2),
    (("conform", "--timeout", "0.1", "--", "sleep", "60"), "", 3),
    (("schema",), "", 0),
]


def assert_fits_closely(name, data):
    """The output is valid, and would not be with a key more, a key fewer or a value of another type."""
    validator = Draft202012Validator(schema(name))
    validator.validate(data)
    assert not validator.is_valid(data | {"surprise": 1})
    for key in data:
        assert not validator.is_valid(data | {key: [[[None]]]}), key
        if key not in ("line", "divide", "error", "move"):
            assert not validator.is_valid({other: data[other] for other in data if other != key}), key


@pytest.mark.parametrize(
    ("call", "stdin", "code"), CALLS, ids=[f"{call[0]}-{n}" for n, (call, *_) in enumerate(CALLS)]
)
def test_real_output_fits(call, stdin, code):
    result = run(call[0], "--json", *call[1:], stdin=stdin)
    assert result.code == code
    assert result.json_lines
    for data in {line.get("kind", n): line for n, line in enumerate(result.json_lines)}.values():
        assert_fits_closely(call[0], data)


def test_check_fits():
    answers = "".join(run("possible", "--json", position).out for position in (START, IMPOSSIBLE))
    assert_fits_closely("check", run("check", "-", "--json", stdin=answers).json)


def test_docs_fits(tmp_path):
    assert_fits_closely("docs", run("docs", *TINY, "--json", "--out", tmp_path / "book").json)


def test_serve_fits():
    with subprocess.Popen([*MALPY, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        try:
            assert_fits_closely("serve", json.loads(server.stdout.readline()))
        finally:
            server.kill()


@pytest.mark.slow
def test_a_whole_report_fits():
    report = run("verify", "--json", "--set", "greys=8")
    assert report.code == 1
    Draft202012Validator(schema("verify")).validate(report.json)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_a_schema_and_prints_the_error_object(command):
    Draft202012Validator.check_schema(run("schema", command).json)
    assert_fits_closely("error", run(command, "--json", "--no-such-option").json)


def test_no_schema_goes_untested():
    assert {call[0] for call, *_ in CALLS} | {"check", "docs", "serve", "error"} == set(NAMES)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda answer: answer.update(verdict="maybe"),
        lambda answer: answer.update(game=None),
        lambda answer: answer.update(verdict="impossible"),
        lambda answer: answer.update(position="somewhere"),
        lambda answer: answer["rules"].pop("greys"),
        lambda answer: answer["rules"].update(radius=7),
        lambda answer: answer["rules"].update(undo_ban="never"),
        lambda answer: answer["game"]["moves"].append("b2b5"),
    ],
)
def test_a_spoiled_answer_does_not_fit(spoil):
    answer = run("possible", "--json", START).json
    spoil(answer)
    assert not Draft202012Validator(schema("possible")).is_valid(answer)


def test_a_misspelt_name_offers_the_nearest():
    result = run("schema", "vector")
    assert result.code == 2
    assert "vectors" in result.err


def test_a_caller_may_change_its_copy():
    schema("error")["required"].clear()
    assert schema("error")["required"] == ["error"]
