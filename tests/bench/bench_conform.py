"""`malpy conform` on correct engines as a whole process, making the vectors included. The target is 10 s."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
MALPY = [sys.executable, "-m", "malpy"]
ENGINES = {"Python": [sys.executable, ROOT / "tests" / "interop" / "engines" / "model_engine.py"]}
if shutil.which("node"):
    ENGINES["JavaScript"] = ["node", ROOT / "docs" / "examples" / "engine.js"]


def measure(name, unit, key, *arguments):
    began, before = time.perf_counter(), os.times()
    printed = subprocess.run([*MALPY, *arguments], capture_output=True, check=True).stdout
    wall, after = time.perf_counter() - began, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{name:32} {json.loads(printed.splitlines()[0])[key]:6} {unit:9} {wall:5.1f} s, CPU {cpu:4.1f} s")


if __name__ == "__main__":
    for rules in ("standard", "wide", "tiny"):
        measure(f"vectors, {rules}", "vectors", "count", "vectors", "--rules", rules)
        for language, engine in ENGINES.items():
            call = ("conform", "--json", "--rules", rules, "--", *engine)
            measure(f"conform, {rules}, {language}", "questions", "questions", *call)
