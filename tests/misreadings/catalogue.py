"""The misreadings in `misreadings.toml`, and runnable copies of the package that embody them.

To try one by hand: `python tests/misreadings/catalogue.py NAME verify`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
ROOT = FOLDER.parent.parent


@dataclass(frozen=True)
class Misreading:
    says: str
    rule: str
    caught_by: str
    edits: list
    under: str = "standard"


MISREADINGS = {
    name: Misreading(**entry)
    for name, entry in tomllib.loads((FOLDER / "misreadings.toml").read_text(encoding="utf-8")).items()
}


def apply(edits, package):
    for name, old, new in edits:
        text = (package / name).read_text(encoding="utf-8")
        if text.count(old) != 1:
            raise ValueError(f"{name} has this {text.count(old)} times, not once:\n{old}")
        (package / name).write_text(text.replace(old, new), encoding="utf-8")


def build(folder, misreading=None):
    """Copy the package into `folder`, with the misreading if any. Returns the environment to run it in."""
    package = Path(folder) / "malpy"
    shutil.copytree(ROOT / "malpy", package)
    for name in ("spec", "proofs"):
        shutil.copytree(ROOT / name, package / name)
    # Other byte code is kept, since compiling it again would take longer than most claims.
    shutil.rmtree(package / "model" / "__pycache__", ignore_errors=True)
    if misreading:
        apply(misreading.edits, package)
    return {**os.environ, "PYTHONPATH": str(package.parent), "PYTHONSAFEPATH": "1"}


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in MISREADINGS:
        sys.exit("\n".join(["usage: catalogue.py NAME COMMAND…, where NAME is one of:", *MISREADINGS]))
    with tempfile.TemporaryDirectory() as scratch:
        environment = build(scratch, MISREADINGS[sys.argv[1]])
        sys.exit(subprocess.call([sys.executable, "-m", "malpy", *sys.argv[2:]], env=environment))
