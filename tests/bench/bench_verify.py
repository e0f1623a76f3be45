"""Times `malpy verify` as a whole process: python tests/bench/bench_verify.py [ARGUMENT…]

Without arguments it runs the three named rule sets and the three settings that refute a supply.
"""

import json
import os
import subprocess
import sys
import time

from malpy.support.cores import cores

CALLS = [
    [],
    ["--rules", "wide"],
    ["--rules", "tiny"],
    ["--set", "greys=8"],
    ["--set", "grey_after_win=true"],
    ["--set", "bananas=3"],
]
TARGET_SECONDS = 60


def measure(arguments):
    began, before = time.monotonic(), os.times()
    done = subprocess.run(
        [sys.executable, "-m", "malpy", "verify", "--json", *arguments], capture_output=True
    )
    wall, after = time.monotonic() - began, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    report = json.loads(done.stdout)
    claims = sorted(report["claims"] + report["supporting"], key=lambda claim: -claim["seconds"])
    obligations = sum(claim["obligations"] for claim in claims)
    print(
        f"{' '.join(arguments) or 'standard'}: exit {done.returncode}, {wall:.1f} s wall, {cpu:.1f} s CPU, "
        f"{len(claims)} claims, {obligations} obligations"
    )
    print("  dearest:", ", ".join(f"{claim['id']} {claim['seconds']:.1f} s" for claim in claims[:4]))
    for claim in claims:
        if claim["status"] in ("refuted", "unknown"):
            print(f"  {claim['status']}: {claim['id']} ({claim['scope']})")
    if report["cross_check"]:
        print("  cvc5:", report["cross_check"])


if __name__ == "__main__":
    print(f"{cores()} cores; the target for the standard rules is {TARGET_SECONDS} s on two")
    for call in [sys.argv[1:]] if sys.argv[1:] else CALLS:
        measure(call)
