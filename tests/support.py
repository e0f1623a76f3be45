"""What the tests share."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from malpy.cli import main
from malpy.notation.given import as_position
from malpy.notation.rule_files import load_rules

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
MALPY = [sys.executable, "-m", "malpy"]

START = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./...."
FACE_DOWN = "..../.mmm./.m..m./.m.@.m./.m..m./.mmm./...."
STUCK_BY_BAN = "x.xx/.x.../..x.../x..@.../.x.x.y/...x./.r.x last=a2-a4"
DEAD = "x..x/..y.x/x....x/x..@x.x/....../.x..y/..r. last=b1-d1"
POND = """\
  . . . . . .
 . s s s s s .
. s @ .   @ s .
 . s s s s s .
  . . . . . .
"""


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*argv, stdin=""):
    """Run the command line in this process."""
    out, err = io.StringIO(), io.StringIO()
    data = io.TextIOWrapper(
        io.BufferedReader(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    )
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", data):
        code = main([str(word) for word in argv])
    return Run(code, out.getvalue(), err.getvalue())


def position(text, rules="standard"):
    return as_position(text, load_rules(rules))


def random_drawing(chance, fields=12, starts=4):
    """A ragged board, often with gaps, and with up to three stones."""
    points = {(0, 0)}
    while len(points) < fields:
        row, column = chance.choice(sorted(points))
        down, right = chance.choice([(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)])
        if abs(row + down) <= 6 and abs(column + right) <= 15:
            points.add((row + down, column + right))
    special = "s" * starts + "@" * chance.randint(0, 3)
    signs = dict(zip(chance.sample(sorted(points), fields), special.ljust(fields, "."), strict=False))
    return "\n".join("".join(signs.get((row, c), " ") for c in range(-15, 16)) for row in range(-6, 7))


def table(name):
    return [line.split("\t") for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def slow_beyond(quick, all_in_all):
    """Seeds, of which CI runs only the first few."""
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, all_in_all))]
