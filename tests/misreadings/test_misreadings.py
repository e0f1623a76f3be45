import json
import subprocess
import sys

import pytest
from misreadings.catalogue import MISREADINGS, apply, build

from malpy import specification
from malpy.claims.catalogue import claims
from support import MALPY, run

CATCHERS = sorted({misreading.claim for misreading in MISREADINGS.values()})
DEAR = {"z3_steps_equal_the_models", "whole_matches_follow_the_rules", "whole_matches_follow_every_setting"}
ALONE = """
import sys
from malpy.notation.rule_files import load_rules
from malpy.claims.running.attempt import attempt
from malpy.claims.catalogue import catalogue

for claim_id in sys.argv[1:]:
    rules = load_rules("standard radius=2" if claim_id.startswith("z3_") else "standard")
    print(next(attempt(catalogue()[claim_id].source, claim_id, rules, 600, False)).outcome.status)
"""


def verify(folder, misreading, *claim_ids):
    only = [word for claim_id in claim_ids for word in ("--only", claim_id)]
    command = [*MALPY, "verify", "--json", "--timeout", "600", *only]
    done = subprocess.run(command, env=build(folder, misreading), cwd=folder, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}


def statuses(folder, misreading, *claim_ids):
    """Of these claims by themselves, since proving all that they need would take many times as long."""
    command = [sys.executable, "-c", ALONE, *claim_ids]
    done = subprocess.run(command, env=build(folder, misreading), cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.slow if misreading.claim in DEAR else ())
        for name, misreading in MISREADINGS.items()
    ],
)
def test_verify_catches(name, tmp_path):
    assert statuses(tmp_path, MISREADINGS[name], MISREADINGS[name].claim) == ["refuted"]


@pytest.mark.parametrize("claim_ids", [["the_examples_hold"], pytest.param(CATCHERS, marks=pytest.mark.slow)])
def test_the_copy_passes_without_a_patch(claim_ids, tmp_path):
    assert set(statuses(tmp_path, None, *claim_ids)) <= {"proved", "exhausted", "tested"}


def test_a_refutation_has_a_short_game_that_the_true_model_judges_otherwise(tmp_path):
    claim = "whole_matches_follow_the_rules"
    game = verify(tmp_path, MISREADINGS["an-escape-earns-another-turn"], claim)[1][claim]["game"]
    assert len(game["moves"]) <= 3
    assert "-out" in game["moves"][-1]
    replayed = run("replay", "-", "--json", stdin=game["record"])
    assert f"turn={len(game['moves']) % game['players'] + 1}" in replayed.json["position"]


def test_every_rule_is_misread_somehow():
    assert len(MISREADINGS) >= 25
    assert {misreading.rule for misreading in MISREADINGS.values()} == set(specification.rules())
    assert set(CATCHERS) <= {claim.id for claim in claims()}


@pytest.mark.parametrize("text", ["other\n", "old\nold\n"])
def test_a_patch_that_no_longer_fits_is_an_error(text, tmp_path):
    (tmp_path / "file").write_text(text)
    with pytest.raises(ValueError, match="not once"):
        apply("--- a/file\n+++ b/file\n@@ -1 +1 @@\n-old\n+new\n", tmp_path)
