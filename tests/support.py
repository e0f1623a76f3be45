"""What the tests share."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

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


def table(name):
    return [line.split("\t") for line in (DATA / name).read_text(encoding="utf-8").splitlines()]
