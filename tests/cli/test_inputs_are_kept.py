"""No output may replace an input, in any command and under any of its names."""

import os
import subprocess

import pytest

from malpy.cli.dispatch import COMMANDS, parser_for
from support import MALPY, START, run

RULES = 'name = "mine"\ngreys = 3\n'
CLAIM = """
from malpy.claims import claim, holds_by_induction

@claim("There are never fewer than no greys.")
def mine(context):
    return holds_by_induction(context, lambda state: state.greys >= 0)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("content", "call"),
    [
        (START, "draw in --out in"),
        (START, "possible in --save in"),
        (START, "graph in --svg in"),
        (START, "graph in --graphml in"),
        (RULES, f"draw {START} --rules in --out in"),
        (RULES, "find stalemate --rules in --save in"),
        (RULES, "simulate --against in --chart in"),
        (RULES, "vectors --rules in --out in"),
        (RULES, "conform --rules in --svg in -- engine"),
        ("print()", "conform --save in -- python in"),
        (CLAIM, "verify --claims in --junit in"),
    ],
    ids=lambda value: value[:32],
)
def test_every_kind_of_input_is_kept(tmp_path, content, call):
    (tmp_path / "in").write_text(content)
    result = run(*call.split())
    assert (result.code, (tmp_path / "in").read_text()) == (2, content)
    assert "Cannot write in: It is also an input (in)" in result.err


@pytest.mark.parametrize("name", ["./in", "folder/../in", "missing/../in", "soft", "hard", "around/in"])
def test_another_name_for_the_input_is_no_way_round(tmp_path, name):
    (tmp_path / "in").write_text(START)
    os.mkdir("folder")
    os.symlink("in", "soft")
    os.symlink(".", "around")
    os.link("in", "hard")
    assert run("draw", "in", "--out", name).code == 2
    assert (tmp_path / "in").read_text() == START


def test_a_file_on_standard_input_is_an_input(tmp_path):
    (tmp_path / "in").write_text(START)
    with open("in") as stream:
        done = subprocess.run([*MALPY, "draw", "-", "--out", "in"], stdin=stream, stderr=subprocess.PIPE)
    assert (done.returncode, (tmp_path / "in").read_text()) == (2, START)


def test_a_batch_in_the_folder_for_its_games_is_kept(tmp_path):
    (tmp_path / "line-1.txt").write_text(START)
    assert run("possible", "--batch", "line-1.txt", "--save", ".", "--jobs", 1).code == 2
    assert (tmp_path / "line-1.txt").read_text() == START


def test_one_output_does_not_replace_another():
    assert "Two outputs" in run("graph", START, "--svg", "out", "--graphml", "./out").err


def test_an_earlier_output_is_replaced_and_read_by_the_next_command(tmp_path):
    (tmp_path / "game").write_text("old")
    assert [run(*call).code for call in [("possible", START, "--save", "game"), ("replay", "game")] * 2] == [
        0
    ] * 4


def test_every_option_that_writes_is_known_as_an_output():
    for command in COMMANDS:
        parser = parser_for(command, "en")
        writing = [each.dest for each in parser._actions if each.help.startswith(("write ", "also write "))]
        assert set(writing) <= set(parser.outputs), command
