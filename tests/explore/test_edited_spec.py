"""A clause is edited in `spec/`, and nothing else: the compiled code in the cache must follow it."""

import shutil
import subprocess
import sys

import pytest

from support import ROOT

SCRIPT = """
from itertools import islice
import malpy
from malpy.claims import Context
from malpy.explore.perft import counts_in_model
from malpy.model.round import Round
from malpy.proofs.ties import best_play, state_space

rules = malpy.load_rules("tiny")
counted = malpy.perft(".../xy.x/.r@y./x.r./... players=2", rules, depth=5)
root = Round(rules, counted.position)
in_model = next(islice(counts_in_model(root, root.legal_moves()), 1, None))
print(counted.counts[-1], sum(in_model) == counted.counts[2])
print(best_play.best_play_follows_the_models_moves(Context(rules)).status)
print(state_space.the_census_equals_plain_enumeration(Context(rules)).status)
print(malpy.simulate(rules, bots="random,search:50", rounds=70, max_moves=30).rounds)
"""


GUARANTEES = """
import malpy

report = malpy.verify(only=["the_box_never_lacks_a_grey", "searched_moves_equal_the_models"], jobs=1)
print(*sorted(result.status for result in report.results))
"""


def results_under(folder, printed, edited, script=SCRIPT):
    for package in ("malpy", "spec", "proofs"):
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    spec = folder / "spec/rules.toml"
    spec.write_text(spec.read_text(encoding="utf-8").replace(printed, edited), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=False
    )
    assert not done.stderr
    return done.stdout.split()


@pytest.mark.slow
def test_the_kernel_follows(tmp_path):
    edits = [
        ("", ""),
        ('"origin in grey and landing == {}"', '"origin in grey and landing == {} and count(over) > 1"'),
        ('"count(own) == 0"', '"count(own) == 0 and count(grey) == 1"'),
        ('grey_on = "free"', 'grey_on = "free - near(origin)"'),
    ]
    results = [results_under(tmp_path / str(n), *edit) for n, edit in enumerate(edits)]
    assert {tuple(checks) for _, *checks in results} == {("True", "tested", "tested", "70")}
    assert len({count for count, *_ in results}) == len(edits)


@pytest.mark.slow
def test_the_greys_are_still_bounded_by_the_escapes(tmp_path):
    printed = "origin in grey and landing == {}"
    assert results_under(tmp_path, printed, f"({printed}) or count(over) > 2", GUARANTEES) == [
        "proved",
        "tested",
    ]
