"""The guarantees hold where they should, and fail where they should: under odd rules, or a wrong model."""

from dataclasses import replace

import pytest
from drawn_boards import DRAWN

from malpy import specification
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.claims import Context, Status
from malpy.claims.catalogue import catalogue, claims
from malpy.claims.token_induction import Argument
from malpy.model import moving
from malpy.model.move import Escape
from malpy.model.rules import BANANAS_IN_BOX
from malpy.notation.rule_files import load_rules
from malpy.proofs.game import jumps, symmetry, tokens
from malpy.proofs.model import completeness
from malpy.smt import invariants
from malpy.smt.tokens import TokenStep
from support import run

PROOFS = [
    claim
    for claim in claims()
    if claim.is_about_the_game and claim.kind == "guarantee" and claim.method != "sampling"
]
BANANAS, FIRST_MOVE = (
    catalogue()[name] for name in ("the_box_never_lacks_a_banana", "every_set_up_has_a_first_move")
)


def check(claim, rules="tiny", **settings):
    return claim(Context(load_rules(rules, **settings)))


@pytest.mark.parametrize("claim", PROOFS, ids=lambda claim: claim.id)
def test_each_holds_on_a_drawn_board_under_house_rules(claim):
    rules = DRAWN["small"].changed(grey_after_win=True, stuck="pass", crazy=True, repetition=3)
    outcome = claim(Context(rules))
    assert outcome.status in (Status.PROVED, Status.EXHAUSTED, Status.TESTED, Status.SKIPPED), outcome.detail
    assert not (outcome.scope and outcome.scope.is_every_radius)


def test_every_built_in_claim_has_a_polish_sentence():
    assert [claim.id for claim in claims() if not claim.pl] == []


@pytest.mark.parametrize(
    ("rules", "settings", "players", "moves"),
    [
        pytest.param("standard", {"greys": 8}, (2, 3), 10, marks=pytest.mark.slow),
        pytest.param("standard", {"grey_after_win": True}, (2,), 12, marks=pytest.mark.slow),
        ("tiny", {"greys": 0}, (2, 3), 2),
        ("tiny", {"greys": 1, "start": "inner"}, (2, 3, 4, 5, 6), 2),
        ("tiny", {"greys": 2, "grey_fields": "not-vacated", "undo_ban": "same-monkey"}, (3,), 4),
    ],
)
def test_too_few_greys_are_shown_by_a_shortest_game(rules, settings, players, moves):
    outcome = check(tokens.the_box_never_lacks_a_grey, rules, **settings)
    assert (outcome.status, outcome.scope.players, outcome.shortest) == (Status.REFUTED, players, True)
    for game in outcome.games:
        before, last = game.positions()[-2], game.moves[-1]
        assert (len(game.moves), last) == (moves, Escape(last.origin))
        assert before.board.count(Token.GREY) == game.rules.greys
        assert moving.calls_for_grey(before, last.origin, game.rules)
        assert run("replay", "-", stdin=game.record).code == 0


@pytest.mark.parametrize(
    ("settings", "players"),
    [
        ({"bananas": 3}, (5, 6)),
        ({"bananas": 4, "crazy": True, "next_starter": "winner"}, (4, 5, 6)),
        ({"bananas": 1000000, "next_starter": "rotate", "grey_after_win": True}, (2, 3, 4, 5, 6)),
    ],
)
def test_too_few_bananas_are_shown_by_a_match_with_eleven_wins(settings, players):
    outcome = check(BANANAS, "standard", **settings)
    assert (outcome.status, outcome.scope.players) == (Status.REFUTED, players)
    assert [len(game.match.wins) for game in outcome.games] == [11] * len(players)
    assert run("replay", "-", stdin=outcome.game.record).code == 0


def test_a_set_up_with_no_move_is_a_game_of_no_moves():
    outcome = check(FIRST_MOVE, "standard", monkeys=2)
    assert outcome.scope.players == (2, 3)
    assert [(game.moves, game.match.state) for game in outcome.games] == [((), "stuck")] * 2


def test_only_what_a_setting_contradicts_is_skipped():
    assert check(jumps.the_ban_removes_at_most_one_jump, undo_ban="same-monkey").status is Status.SKIPPED
    assert check(jumps.the_ban_removes_at_most_one_jump, undo_ban="off").status is Status.PROVED


def test_fields_for_greys_can_take_the_symmetries_away():
    lopsided, claim = {"start": "a1,a2,b1,c4,d1"}, symmetry.the_rules_respect_the_symmetries
    assert check(claim, **lopsided).status is Status.PROVED
    assert check(claim, **lopsided, grey_fields="start").scope.cases == 1


def test_the_symmetry_proof_copes_with_many_start_fields_for_greys():
    crowded = {"start": "inner", "monkeys": 9, "grey_fields": "start"}
    assert check(symmetry.the_rules_respect_the_symmetries, **crowded).status is Status.PROVED


def test_the_symmetry_proof_fails_for_a_symmetry_that_the_rules_lack(monkeypatch):
    monkeypatch.setattr(Layout, "symmetries_keeping", lambda layout, *_: layout.outline.symmetries)
    outcome = check(symmetry.the_rules_respect_the_symmetries, start="a1,a2,b1,c4,d1", grey_fields="start")
    assert outcome.status is Status.REFUTED


@pytest.mark.parametrize(
    "invariant",
    [
        invariants.stones_stay,
        invariants.tokens_stand_apart,
        invariants.troops_add_up,
        invariants.greys_add_up,
        invariants.at_most_one_has_won,
    ],
)
def test_no_induction_succeeds_without_the_rules(invariant, monkeypatch):
    monkeypatch.setattr(
        TokenStep, "legality", property(lambda step: [step.mover >= 0, step.mover < len(step.picks)])
    )
    assert not Argument([invariant], known=()).succeeds(Context(load_rules("tiny")), 2, every_radius=True)


def test_the_claim_about_bananas_counts_those_of_the_box():
    assert BANANAS.condition.endswith(f'<= {BANANAS_IN_BOX}"')


def test_a_rule_with_no_claim_or_no_example_fails(monkeypatch):
    claim, rules = completeness.every_rule_has_a_claim_and_an_example, dict(specification.rules())
    assert check(claim).status is Status.EXHAUSTED
    monkeypatch.setattr(specification, "rules", lambda: rules)
    rules["jump"] = replace(rules["jump"], examples=())
    assert "no accepted example: jump" in str(check(claim).detail)
    rules["teleport"] = rules["turn"]
    assert "No claim rests on these rules: teleport" in str(check(claim).detail)
