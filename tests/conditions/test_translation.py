import random
from itertools import product

import pytest
import z3

from malpy.claims import Context
from malpy.conditions import translation
from malpy.conditions.reading import read_condition
from malpy.model import moving
from malpy.model.position import usual_seats
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties.condition_steps import conditions_see_the_models_moves
from malpy.proofs.ties.conditions import conditions_mean_the_same_to_z3, sample_positions
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition
from malpy.smt.truths import both, formula, is_true_in

SMALL = " s . s\n. @ . .\n s   s .\n  . .\n"
VARIANTS = [
    {},
    {"undo_ban": "same-monkey", "stuck": "pass", "grey_fields": "not-vacated"},
    {"undo_ban": "off", "greys": 1, "grey_after_win": True, "grey_fields": "rim"},
    {"stuck": "pass", "grey_fields": "a2,b3"},
]


def models(*formulas):
    solver = z3.SolverFor("QF_FD")
    solver.add(*map(formula, formulas))
    while solver.check() == z3.sat:
        yield (model := solver.model())
        solver.add(z3.Or([variable() != model[variable] for variable in model]))


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_the_symbolic_moves_are_exactly_the_models(settings):
    rules, seats, chance = load_rules(board=SMALL, monkeys=2, **settings), usual_seats(2), random.Random(2)
    now = SymbolicPosition.unknown(rules, seats)
    step, well_formed = SymbolicMove.unknown(now), now.is_well_formed()
    for position in sample_positions(chance, rules, seats, 10):
        found = list(models(well_formed, now.equals(position), step.is_legal))
        assert {step.move_in(model): step.after.position_in(model) for model in found} == {
            move: moving.after(position, move) for move in moving.legal_moves(position, rules)
        }
        assert all(
            is_true_in(m, both(step.after.is_well_formed(), step.after.last_jump_fits())) for m in found
        )


def test_the_symbolic_set_ups_are_every_colouring_of_the_start_fields():
    rules = load_rules(board=SMALL, monkeys=2)
    now = SymbolicPosition.unknown(rules, usual_seats(2))
    found = {str(now.position_in(model)) for model in models(now.is_well_formed(), now.is_set_up())}
    assert found == {
        "{}.{}/.@../{}{}./.. players=2 turn=1 last=none".format(*signs)
        for signs in product("ry", repeat=4)
        if signs.count("r") == 2
    }


def test_huge_numbers_do_not_overflow_the_solver():
    rules = load_rules("tiny")
    condition = read_condition("count(red) - 999999999 - 999999999 - 999999999 > 0", rules)
    assert z3.is_false(translation.translated(condition, SymbolicPosition.unknown(rules, usual_seats(2))))


def small_context(**settings):
    return Context(load_rules(board=SMALL, monkeys=2, **settings))


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_the_symbolic_moves_are_proved_to_be_the_models(settings):
    assert conditions_see_the_models_moves(small_context(**settings)).status == "proved"


@pytest.mark.parametrize(
    ("kind", "name", "wrong"),
    [
        (SymbolicPosition, "_undoes_last", lambda self, jump: False),
        (SymbolicMove, "_moved", lambda self, kind: self.before.tokens[kind]),
        (SymbolicMove, "_grey_fields", dict.fromkeys(small_context().rules.layout.fields, True)),
    ],
)
def test_a_wrong_symbolic_move_is_seen(kind, name, wrong, monkeypatch):
    monkeypatch.setattr(kind, name, wrong)
    assert conditions_see_the_models_moves(small_context()).status == "refuted"


def test_the_translation_is_tied(monkeypatch):
    assert conditions_mean_the_same_to_z3(small_context()).status == "exhausted"
    monkeypatch.setitem(translation._OPERATIONS, "|", lambda left, right: left)
    assert conditions_mean_the_same_to_z3(small_context()).status == "refuted"
