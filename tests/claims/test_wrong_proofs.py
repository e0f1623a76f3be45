"""Slips in a user's claim that would otherwise be reported as a success."""

import numpy
import pytest
import z3

from malpy.claims import Context, Outcome, Status, holds_by_induction, holds_in_sampled_games
from malpy.claims.catalogue import catalogue
from malpy.claims.claim import Source
from malpy.claims.running.attempt import attempt
from malpy.claims.verify import verify
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError


def tiny(**settings):
    return Context(load_rules("tiny", **settings))


def swallowed(state):
    try:
        return not state.greys == 1  # noqa: SIM201
    except InputError:
        return True


@pytest.mark.parametrize(
    "invariant",
    [
        lambda s: not s.greys == 1,  # noqa: SIM201
        lambda s: z3.Not(s.greys == 1 and s.turn == 1),
        lambda s: s.turn == 7 or s.greys >= 0,
        lambda s: z3.BoolVal(False) if s.greys == 1 else z3.BoolVal(True),
        lambda s: s.greys not in (1, 2),
        lambda s: s.greys not in {1, 2},
        lambda s: s.greys not in range(1, 3),
        lambda s: {1: False}.get(s.greys, True),
        lambda s: not any(slot.at == (0, 1) for slot in s.monkeys),
        lambda s: s.last_origin != s.last_landing,
        lambda s: len({slot.at.r for slot in s.monkeys}) == len(s.monkeys),
        lambda s: 0 <= s.greys <= 1,
        lambda s: max(s.escaped) <= 1,
        swallowed,
    ],
)
def test_a_truth_test_of_a_term_names_the_remedy(invariant):
    with pytest.raises(InputError, match=r"z3\.Or"):
        holds_by_induction(tiny(), invariant)
    assert not z3.Int("a") == 1  # noqa: SIM201 (Z3 is left as it was)


def outcome_of(body):
    head = "import z3\nfrom malpy.claims import *\n@guarantee('x', rules=[], method='solver')\n"
    source = Source("mine.py", f"{head}def mine(context):\n    x = z3.Int('x')\n    {body}\n")
    return next(attempt(source, "mine", load_rules("tiny"), 60, False)).outcome


@pytest.mark.parametrize("conclusion", ["not x == 1", "x not in {1}"])
def test_a_truth_test_in_a_formula_for_the_solver_names_its_line(conclusion):
    outcome = outcome_of(f"return context.solver.prove('p', [], {conclusion}) or proved()")
    assert outcome.status is Status.UNKNOWN
    assert "mine.py, line 6" in str(outcome.detail)


def test_a_truth_test_at_the_top_of_the_file_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text("import z3\nFORMULA = not z3.Int('x') == 1\n")
    with pytest.raises(InputError, match=r"line 2: Python cannot tell"):
        verify("tiny", claims=tmp_path / "mine.py")


def test_values_read_from_a_counterexample_may_be_tested():
    body = "return tested() if {x: context.solver.solve('s', [x == 3])[x]}[x] == 3 else skipped('no')"
    assert outcome_of(body).status is Status.TESTED


def test_an_empty_counterexample_is_still_one():
    assert tiny().solver.prove("false", [], z3.BoolVal(False))


@pytest.mark.parametrize("invariant", [lambda s: s.standing("red") == 0, lambda s: s.has_won(0)])
def test_a_colour_or_seat_that_is_none_is_refused(invariant):
    with pytest.raises(InputError):
        holds_by_induction(tiny(), invariant)


def test_a_variable_named_like_the_states_is_not_frozen_through_a_step():
    assert holds_by_induction(tiny(), lambda s: z3.Int("turn") == 1).status is Status.REFUTED


@pytest.mark.parametrize("answer", [(n for n in ()), [False], 1, 0, "no", None, z3.BoolVal(True), len])
def test_a_sampled_invariant_must_give_a_boolean(answer):
    with pytest.raises(InputError, match="not a bool"):
        holds_in_sampled_games(tiny(), lambda position: answer, games=1)


def test_numpys_boolean_is_one():
    assert holds_in_sampled_games(tiny(), lambda position: numpy.True_, games=1).status is Status.TESTED


def test_a_status_given_as_text_needs_its_evidence_too():
    for status in ("witnessed", "true"):
        with pytest.raises(InputError):
            Outcome(status)


@pytest.mark.parametrize("claim", ["a_jump_can_be_reversed", "monkeys_are_conserved"])
def test_listed_start_fields_give_this_radius_only(claim):
    outcome = catalogue()[claim](Context(load_rules("standard radius=2 monkeys=1 start=b2,d3")))
    assert (outcome.status, outcome.scope.radius) == (Status.PROVED, 2)
    assert "this board only" in outcome.scope.text()


def test_an_invariant_that_reads_the_plain_radius_is_about_this_board():
    assert (
        holds_by_induction(tiny(start="ring"), lambda s: s.rules.radius == 2, every_radius=True).scope.radius
        == 2
    )


A_GAME = "holds_in_sampled_games(Context(context.rules.changed(greys={})), lambda p: False).game"


def test_a_game_shows_its_own_player_count_only():
    assert outcome_of(f"return refuted({A_GAME.format('context.rules.greys')})").scope.players == (2,)


def test_a_counterexample_under_another_setting_is_kept():
    outcome = outcome_of(f"return refuted({A_GAME.format(1)}, detail='They differ.')")
    assert (outcome.status, outcome.game.rules.greys) == (Status.REFUTED, 1)
    assert "greys=1" in str(outcome.detail)
