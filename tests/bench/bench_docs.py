"""How long `malpy docs` takes as a whole process, and how large the rulebook is."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RULE_SETS = {
    "standard": [],
    "wide": ["--rules", "wide"],
    "tiny": ["--rules", "tiny"],
    "radius 6, same-monkey": ["--set", "radius=6", "--set", "undo_ban=same-monkey"],
}


def main():
    print(f"{'rules':24}{'lang':6}{'wall s':>8}{'CPU s':>8}{'MB':>6}")
    for name, options in RULE_SETS.items():
        for lang in ("en", "pl"):
            with tempfile.TemporaryDirectory() as out:
                began, before = time.monotonic(), os.times()
                command = [sys.executable, "-m", "malpy", "docs", "--out", out, "--lang", lang, *options]
                subprocess.run(command, check=True, capture_output=True)
                wall, after = time.monotonic() - began, os.times()
                cpu = sum(after[2:4]) - sum(before[2:4])
                size = sum(path.stat().st_size for path in Path(out).rglob("*") if path.is_file())
            print(f"{name:24}{lang:6}{wall:8.1f}{cpu:8.1f}{size / 1e6:6.1f}")


if __name__ == "__main__":
    main()
