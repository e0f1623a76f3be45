import pytest
import z3

from malpy.board.tokens import Token
from malpy.claims import (
    Context,
    Status,
    holds_by_induction,
    holds_in_sampled_games,
    own_invariants,
)
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError


def tiny(**settings):
    return Context(load_rules("tiny", **settings))


def test_a_true_invariant_is_tested_and_no_more():
    outcome = holds_in_sampled_games(tiny(), lambda position: len(position.board) > 1, games=6)
    assert (outcome.status, outcome.scope.samples, outcome.scope.players) == (Status.TESTED, 6, (2, 3))


def test_a_sampled_counterexample_is_shrunk():
    outcome = holds_in_sampled_games(Context(load_rules()), lambda p: p.board.count(Token.GREY) < 2)
    assert [p.board.count(Token.GREY) for p in outcome.game.positions()][-2:] == [1, 2]
    assert len(outcome.game.moves) <= 4
    assert not outcome.shortest


def test_a_forgotten_return_is_no_counterexample():
    with pytest.raises(InputError, match="bool"):
        holds_in_sampled_games(tiny(), lambda position: None)
    with pytest.raises(InputError, match="BoolRef"):
        holds_by_induction(tiny(), lambda state: state.greys)


def test_induction_brings_in_the_bookkeeping_and_relies_on_the_ties():
    context = tiny(start="ring")
    outcome = holds_by_induction(context, lambda state: state.greys_in_box >= 0, every_radius=True)
    assert (outcome.status, outcome.scope.radius) == (Status.PROVED, None)
    assert "z3_steps_equal_the_models" in context.needs


def test_what_is_true_only_of_this_board_is_not_claimed_for_all():
    outcome = holds_by_induction(
        tiny(start="ring"), lambda state: z3.Not(state.occupied((0, 3))), every_radius=True
    )
    assert (outcome.status, outcome.scope.radius) == (Status.PROVED, 2)


def test_a_false_invariant_is_refuted_by_a_shortest_game_for_each_player_count():
    outcome = holds_by_induction(tiny(), lambda state: state.greys == 0)
    assert [(game.players, len(game.moves)) for game in outcome.games] == [(2, 2), (3, 2)]
    assert outcome.shortest


def test_an_invariant_false_of_a_set_up_is_refuted_by_it():
    assert holds_by_induction(tiny(), lambda state: state.turn == 2).game.moves == ()


def never_won(state):
    return z3.Not(state.is_won)


NOBODY_MOVES = {"start": "a1,a3,e1", "monkeys": 1}


def test_a_failed_step_that_no_game_reaches_is_settled_by_enumeration():
    assert holds_by_induction(tiny(**NOBODY_MOVES), never_won).status is Status.EXHAUSTED


def test_a_true_invariant_that_is_not_inductive_is_proved_by_asking(monkeypatch):
    monkeypatch.setattr(own_invariants, "_EXHAUSTION_LIMIT", 1)
    outcome = holds_by_induction(tiny(**NOBODY_MOVES), never_won)
    assert (outcome.status, outcome.failed_step.is_reachable) == (Status.PROVED, False)


@pytest.mark.slow
def test_a_rare_breach_is_found_by_asking():
    def invariant(state):
        rare = [
            state.occupied((0, 3)),
            state.occupied((3, 0)),
            state.occupied((-3, 0)),
            state.occupied((0, -3)),
        ]
        return z3.Not(z3.And(state.greys == 1, state.turn == 2, *rare, state.occupied((-3, 3))))

    outcome = holds_by_induction(Context(load_rules(monkeys=6)), invariant)
    assert (outcome.status, outcome.game.end.board.count(Token.GREY)) == (Status.REFUTED, 1)
    assert outcome.failed_step.after == outcome.game.end


def test_an_invariant_about_one_slot_is_not_exhausted_by_dealing_the_slots_one_way():
    outcome = holds_by_induction(tiny(start="a1,a3,e1,e3"), lambda s: z3.Not(s.monkeys[0].at.is_at((-2, 0))))
    assert outcome.status is Status.REFUTED


def test_an_invariant_that_pins_every_slot_is_refuted_by_the_one_deal_that_breaks_it():
    context = Context(load_rules("standard")).with_players(2)
    fields = context.rules.start_fields[::-1]

    def never_so(state):
        return z3.Not(
            z3.And([slot.stands_on(field) for slot, field in zip(state.monkeys, fields, strict=True)])
        )

    assert holds_by_induction(context, never_so).status is Status.REFUTED


def test_a_failed_step_that_is_not_settled_is_shown(monkeypatch):
    monkeypatch.setattr(own_invariants, "_EXHAUSTION_LIMIT", 1)
    monkeypatch.setattr(own_invariants._OwnInvariant, "asked", lambda *_: None)
    outcome = holds_by_induction(tiny(**NOBODY_MOVES), never_won)
    step = outcome.failed_step
    assert (outcome.status, outcome.game, step.is_reachable) == (Status.UNKNOWN, None, False)
    assert len(step.after.board.monkeys()) == len(step.before.board.monkeys()) - 1
