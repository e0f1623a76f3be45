"""Times `malpy verify`: python tests/bench/bench_verify.py [--peer FOLDER] [--forbid CLAUSE]…

It runs the standard rules, one inductive claim of a user's, and the standard rules with each `forbid`. With
`--peer`, the first two also run in another checkout. The ratios are of CPU time. Compile the kernels first.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

OWN_CLAIM = '[greys_follow_escapes]\nalways = "count(grey) <= escapes"\n'


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name, folder, *arguments, peer=None):
    command = [sys.executable, "-m", "malpy", "verify", "--json", "--fresh", *arguments]
    began, environment = cpu_seconds(), os.environ | ({"PYTHONPATH": peer} if peer else {})
    report = json.loads(subprocess.run(command, capture_output=True, cwd=folder, env=environment).stdout)
    seconds = cpu_seconds() - began
    claims = sorted(report["claims"] + report["supporting"], key=lambda claim: -claim["seconds"])
    statuses = dict(Counter(claim["status"] for claim in claims))
    print(f"{name}: {seconds:.1f} s of CPU, {report['seconds']:.1f} s by the clock, {statuses}")
    print("  dearest:", ", ".join(f"{claim['id']} {claim['seconds']:.1f} s" for claim in claims[:8]))
    for claim in claims:
        if claim["status"] in ("refuted", "unknown"):
            print(f"  {claim['status']} {claim['kind']}: {claim['id']}", flush=True)
    return seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--peer")
    parser.add_argument("--forbid", action="append", default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "own.toml").write_text(OWN_CLAIM)
        standard = measure("standard", folder)
        own = measure("one claim", folder, "--claims", "own.toml")
        if options.peer:
            print(f"  ratio {standard / measure('peer', folder, peer=options.peer):.2f} (target: 0.5)")
            theirs = measure("peer, one claim", folder, "--claims", "own.toml", peer=options.peer)
            print(f"  ratio {own / theirs:.2f}")
        for clause in options.forbid:
            Path(folder, "house.toml").write_text(f'[rule.mine]\nen = "Mine."\nforbid = "{clause}"\n')
            print(f"  ratio {measure(clause, folder, '--rules', 'house.toml') / standard:.2f} (target: 2)")


if __name__ == "__main__":
    main()
