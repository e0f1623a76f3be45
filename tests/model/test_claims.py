"""The claims that run the model. That they can fail is shown in `tests/misreadings`."""

import re
from dataclasses import replace

import pytest

from malpy import specification
from malpy.claims import Context, Status, UndecidedError
from malpy.notation.rule_files import load_rules
from malpy.proofs.game import hidden_colours, placement
from malpy.proofs.model import examples, matches

EXACT = [
    examples.the_examples_hold,
    examples.every_setting_matters,
]
SAMPLED = [
    placement.anybody_can_draw_any_leader,
    hidden_colours.no_view_reveals_a_hidden_colour,
    hidden_colours.a_legal_game_is_legal_face_down,
]
ODD_RULES = [
    "wide",
    "tiny",
    load_rules(radius=2, start="inner", monkeys=6, grey_fields="not-vacated", stuck="pass"),
    load_rules(monkeys=1, crazy=True, start="a1,g4", bananas=1),
    load_rules(start="star", repetition=2, undo_ban="off", greys=0, next_starter="winner"),
]


@pytest.mark.parametrize("claim", EXACT + SAMPLED, ids=lambda claim: claim.id)
def test_holds(claim):
    assert claim(Context(load_rules())).status is (Status.EXHAUSTED if claim in EXACT else Status.TESTED)


@pytest.mark.slow
@pytest.mark.parametrize("rules", ODD_RULES, ids=str)
def test_all_hold_under_odd_rules(rules):
    for claim in (*EXACT, *SAMPLED, matches.whole_matches_follow_the_rules):
        assert claim(Context(load_rules(rules))).status in (Status.EXHAUSTED, Status.TESTED)


@pytest.mark.slow
def test_the_watched_matches_meet_every_ending():
    outcome = matches.whole_matches_follow_every_setting(Context(load_rules()))
    assert (outcome.status, outcome.scope.players) == (Status.TESTED, (2, 3, 4, 5, 6))
    met = [int(count) for count in re.findall(r"\d+", str(outcome.detail))]
    assert len(met) == 5
    assert min(met) > 0


@pytest.mark.parametrize(
    "claim", [matches.whole_matches_follow_the_rules, *SAMPLED[1:]], ids=lambda claim: claim.id
)
def test_out_of_time_is_no_verdict(claim):
    with pytest.raises(UndecidedError):
        claim(Context(load_rules(), timeout=0))


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda example: replace(example, rule="jump"), 'gives "refused=no-undo"'),
        (lambda example: replace(example, record=example.record.strip() + " f4-f1"), "early"),
        (lambda example: replace(example, record=example.record.strip() + " b5-b2"), "early"),
        (lambda example: replace(example, record=example.record.replace(" b5-b2", "")), "state=playing"),
        (lambda example: replace(example, record="z9-z1"), "gives"),
    ],
)
def test_a_refused_example_must_be_refused_at_its_last_step_under_its_rule(spoil, said):
    (example,) = [example for example in specification.rule("no-undo").examples if not example.accepted]
    assert examples.mismatch("no-undo", example) is None
    assert said in str(examples.mismatch("no-undo", spoil(example)))
