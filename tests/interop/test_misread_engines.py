"""Each misreading in the catalogue, run as an engine, is caught and blamed on its own rule."""

import sys
from pathlib import Path

import pytest
from misreadings.catalogue import MISREADINGS, build

from malpy.interop.conformance.conform import EngineStatus, conform
from malpy.notation.rule_files import load_rules

ENGINE = Path(__file__).parent / "engines" / "model_engine.py"

# These change only what a player sees.
BEYOND_THE_PROTOCOL = {"colours-stay-face-up", "the-passed-monkey-is-placed-openly"}
# These change nothing under the standard rules.
SETTINGS = {
    "a-frozen-monkey-may-escape": {"undo_ban": "same-monkey"},
    "the-box-never-runs-out": {"greys": 3},
    "repetition-ignores-the-ban": {"repetition": 2},
    **{name: {"crazy": True} for name in MISREADINGS if MISREADINGS[name].rule == "crazy"},
}
PLAYS = {
    "a-passed-monkey-changes-owner": ("crazy=false",),
    "monkeys-may-step": ("steps=true",),
    "a-stuck-player-always-passes": ("stuck=pass",),
    "the-ban-freezes-the-monkey": ("undo_ban=same-monkey",),
    "the-box-never-runs-out": ("greys=10",),
    "the-last-grey-stays-in-the-box": ("greys=9",),
    "the-third-banana-wins": ("bananas=3",),
    "the-winner-starts-the-next-round": ("next_starter=winner",),
    "the-vacated-field-takes-no-grey": ("grey_fields=not-vacated",),
    "the-winning-escape-brings-a-grey": ("grey_after_win=true",),
}
# Each costs a few seconds, so the default run takes only a few.
QUICK = {
    "a-stuck-player-always-passes",
    "the-ownerless-colour-can-win",
}


def examined(name, folder):
    copy = build(folder, MISREADINGS[name])["PYTHONPATH"]
    command = ["env", f"PYTHONPATH={copy}", sys.executable, ENGINE]
    return conform(command, load_rules(**SETTINGS.get(name, {})), games=0, timeout=120, budget=600)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)
        for name in sorted(MISREADINGS.keys() - BEYOND_THE_PROTOCOL)
    ],
)
def test_it_is_caught_with_the_right_rule(name, tmp_path):
    result = examined(name, tmp_path)
    assert (result.status, result.failure) == (EngineStatus.MISMATCH, None)
    assert result.mismatch.rule == MISREADINGS[name].rule
    assert result.other_settings == PLAYS.get(name, ())


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(BEYOND_THE_PROTOCOL))
def test_the_rest_change_no_answer(name, tmp_path):
    assert examined(name, tmp_path).status is EngineStatus.CONFORMS
