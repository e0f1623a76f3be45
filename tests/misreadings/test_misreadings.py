import json
import subprocess
import sys

import pytest
from misreadings.catalogue import MISREADINGS, apply, build

from malpy import rule, specification
from malpy.claims.catalogue import catalogue
from support import MALPY, ROOT, run

# The claims by themselves, since proving all that they need would take many times as long.
ALONE = """
import sys
from malpy.notation.rule_files import load_rules
from malpy.claims.running.attempt import attempt
from malpy.claims.catalogue import catalogue

for claim_id, rules in zip(sys.argv[1::2], sys.argv[2::2]):
    print(next(attempt(catalogue()[claim_id].source, claim_id, load_rules(rules), 600, False)).outcome.status)
"""
HOLDS = ("proved", "exhausted", "tested")
# For each rule, a misreading of it that one of the rule's own claims notices.
TRACED = {
    misreading.rule: name
    for name, misreading in reversed(MISREADINGS.items())
    if misreading.caught_by in rule(misreading.rule).claims
}


def are_as_printed(folder, misreading, runs):
    """For each claim and its rules: whether a guarantee holds, or a question's answer is yes."""
    command = [sys.executable, "-c", ALONE, *(word for each in runs for word in each)]
    done = subprocess.run(command, env=build(folder, misreading), cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    meanings = {
        "guarantee": {"refuted": False, **dict.fromkeys(HOLDS, True)},
        "finding": {"witnessed": True, **dict.fromkeys(HOLDS[:2], False)},
    }
    statuses = zip(runs, done.stdout.split(), strict=True)
    return [meanings[catalogue()[claim].kind].get(status, status) for (claim, _), status in statuses]


def is_noticed(name, folder):
    misreading = MISREADINGS[name]
    return are_as_printed(folder, misreading, [(misreading.caught_by, misreading.under)]) == [False]


@pytest.mark.parametrize("rule_id", specification.rules())
def test_a_claim_that_is_listed_for_a_rule_notices_a_misreading_of_it(rule_id, tmp_path):
    assert is_noticed(TRACED[rule_id], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in MISREADINGS if name not in TRACED.values()])
def test_verify_catches_every_other_misreading(name, tmp_path):
    assert is_noticed(name, tmp_path)


@pytest.mark.parametrize("names", [TRACED.values(), pytest.param(MISREADINGS, marks=pytest.mark.slow)])
def test_the_same_claims_notice_nothing_without_a_misreading(names, tmp_path):
    runs = sorted({(MISREADINGS[name].caught_by, MISREADINGS[name].under) for name in names})
    assert dict(zip(runs, are_as_printed(tmp_path, None, runs), strict=True)) == dict.fromkeys(runs, True)


@pytest.mark.parametrize("name", MISREADINGS)
def test_a_misreading_still_fits_the_source(name, tmp_path):
    misreading = MISREADINGS[name]
    for file, *_ in misreading.edits:
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_bytes(
            (ROOT / ("" if file.startswith("spec/") else "malpy") / file).read_bytes()
        )
    apply(misreading.edits, tmp_path)
    assert misreading.caught_by in catalogue()


def test_a_refutation_has_a_short_game_that_the_true_model_judges_otherwise(tmp_path):
    misreading = MISREADINGS["an-escape-earns-another-turn"]
    command = [*MALPY, "verify", "--json", "--timeout", "600", "--only", "whole_matches_follow_the_rules"]
    done = subprocess.run(
        command, env=build(tmp_path, misreading), cwd=tmp_path, capture_output=True, text=True
    )
    game = json.loads(done.stdout)["claims"][0]["game"]
    assert len(game["moves"]) <= 3
    assert "-out" in game["moves"][-1]
    replayed = run("replay", "-", "--json", stdin=game["record"])
    assert f"turn={len(game['moves']) % game['players'] + 1}" in replayed.json["position"]


@pytest.mark.parametrize("text", ["other", "old old"])
def test_an_edit_that_no_longer_fits_is_an_error(text, tmp_path):
    (tmp_path / "file").write_text(text)
    with pytest.raises(ValueError, match="not once"):
        apply([("file", "old", "new")], tmp_path)
