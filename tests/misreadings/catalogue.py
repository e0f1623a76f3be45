"""Misreadings of the rulebook, each a patch against `malpy/model`, and runnable copies that embody them.

A patch begins with three lines: the misreading, the id of the rule at fault, and the claim that catches it.
To try one by hand: `python tests/misreadings/catalogue.py NAME verify`.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
ROOT = FOLDER.parent.parent


@dataclass(frozen=True)
class Misreading:
    name: str
    says: str
    rule: str
    claim: str
    diff: str


def read(path):
    header, _, diff = path.read_text(encoding="utf-8").partition("\n\n")
    lines = dict(line.split(": ", 1) for line in header.splitlines())
    return Misreading(path.stem, lines["Misreading"], lines["Rule"], lines["Caught-by"], diff)


MISREADINGS = {path.stem: read(path) for path in sorted(FOLDER.glob("*.patch"))}


def apply(diff, folder):
    """Apply a unified diff. Line numbers are ignored: each hunk's old text must occur exactly once."""
    _, *parts = re.split(r"^--- a/(\S+)\n\+\+\+ .*\n", diff, flags=re.MULTILINE)
    if not parts:
        raise ValueError("the patch changes no file")
    for name, hunks in zip(parts[::2], parts[1::2], strict=True):
        text = (folder / name).read_text(encoding="utf-8")
        for hunk in re.split(r"^@@.*\n", hunks, flags=re.MULTILINE)[1:]:
            old, new = (
                "".join(f"{line[1:]}\n" for line in hunk.splitlines() if not line.startswith(left_out))
                for left_out in "+-"
            )
            if text.count(old) != 1:
                raise ValueError(f"{name} has this {text.count(old)} times, not once:\n{old}")
            text = text.replace(old, new)
        (folder / name).write_text(text, encoding="utf-8")


def build(folder, misreading=None):
    """Copy the package into `folder`, with the misreading if any. Returns the environment to run it in."""
    package = Path(folder) / "malpy"
    shutil.copytree(ROOT / "malpy", package)
    for name in ("spec", "proofs"):
        shutil.copytree(ROOT / name, package / name)
    # Other byte code is kept, since compiling it again would take longer than most claims.
    shutil.rmtree(package / "model" / "__pycache__", ignore_errors=True)
    if misreading:
        apply(misreading.diff, package.parent)
    return {**os.environ, "PYTHONPATH": str(package.parent), "PYTHONSAFEPATH": "1"}


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in MISREADINGS:
        sys.exit("\n".join(["usage: catalogue.py NAME COMMAND…, where NAME is one of:", *MISREADINGS]))
    with tempfile.TemporaryDirectory() as scratch:
        environment = build(scratch, MISREADINGS[sys.argv[1]])
        sys.exit(subprocess.call([sys.executable, "-m", "malpy", *sys.argv[2:]], env=environment))
