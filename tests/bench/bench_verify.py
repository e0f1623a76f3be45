"""Times `malpy verify` as a whole process: python tests/bench/bench_verify.py [--peer PYTHON] [ARGUMENT…]

It runs once with no cached ties, once with them, and then a user's inductive claim. With `--peer`, the same
is timed in another installation of malpy, and the ratios are printed. Compiled kernels are warmed up first.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from malpy.support.cores import cores

KERNEL_CLAIMS = ("kernel_counts_equal_the_models", "the_census_equals_plain_enumeration")
OWN_CLAIM = """
from malpy.claims import guarantee, holds_by_induction

@guarantee("There are never more greys than escapes.", rules=["grey-enters"], method="induction")
def greys_follow_escapes(context):
    return holds_by_induction(context, lambda state: state.greys <= state.escapes, every_radius=True)
"""


def measure(name, python, arguments, folder):
    began, command = time.monotonic(), [python, "-m", "malpy", "verify", "--json", *arguments]
    done = subprocess.run(command, capture_output=True, cwd=folder)
    wall, report = time.monotonic() - began, json.loads(done.stdout)
    claims = sorted(report["claims"] + report["supporting"], key=lambda claim: -claim["seconds"])
    obligations, cached = (sum(claim.get(key, 0) for claim in claims) for key in ("obligations", "cached"))
    counts = f"{len(claims)} claims, {cached} cached, {obligations} obligations"
    print(f"{name}: exit {done.returncode}, {wall:.1f} s, {counts}")
    print("  dearest:", ", ".join(f"{claim['id']} {claim['seconds']:.1f} s" for claim in claims[:5]))
    for claim in claims:
        if claim["status"] in ("refuted", "unknown"):
            print(f"  {claim['status']}: {claim['id']} ({claim['scope']})")
    if report["cross_check"]:
        print("  cvc5:", report["cross_check"])
    return wall


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--peer")
    options, arguments = parser.parse_known_args()
    print(f"{cores()} cores")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MALPY_CACHE"] = folder
        Path(folder, "own.py").write_text(OWN_CLAIM)
        for python in filter(None, (sys.executable, options.peer)):
            kernel = [f"--only={name}" for name in KERNEL_CLAIMS]
            subprocess.run([python, "-m", "malpy", "verify", *kernel], capture_output=True, cwd=folder)
        shutil.rmtree(Path(folder, "ties"), ignore_errors=True)
        first = measure("first", sys.executable, arguments, folder)
        later = measure("later", sys.executable, arguments, folder)
        measure("own claim (target: 3 s)", sys.executable, [*arguments, "--claims", "own.py"], folder)
        if options.peer:
            peer = measure("peer", options.peer, arguments, folder)
            print(
                f"first / peer: {first / peer:.2f} (target: 2); later / peer: {later / peer:.2f} (target: 1)"
            )


if __name__ == "__main__":
    main()
