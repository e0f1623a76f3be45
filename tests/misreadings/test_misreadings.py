import json
import subprocess

import pytest
from misreadings.catalogue import MISREADINGS, apply, build

from malpy import specification
from malpy.verification.catalogue import claims
from support import MALPY, run

CATCHERS = sorted({misreading.claim for misreading in MISREADINGS.values()})


def verify(folder, misreading, *claim_ids):
    only = [word for claim_id in claim_ids for word in ("--only", claim_id)]
    command = [*MALPY, "verify", "--json", "--timeout", "600", *only]
    done = subprocess.run(command, env=build(folder, misreading), cwd=folder, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}


@pytest.mark.parametrize("name", MISREADINGS)
def test_verify_catches(name, tmp_path):
    misreading = MISREADINGS[name]
    code, results = verify(tmp_path, misreading, misreading.claim)
    assert (code, results[misreading.claim]["status"]) == (1, "refuted")


def test_the_copy_passes_without_a_patch(tmp_path):
    code, results = verify(tmp_path, None, *CATCHERS)
    assert code == 0
    assert {results[claim]["status"] for claim in CATCHERS} <= {"proved", "exhausted", "tested"}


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
