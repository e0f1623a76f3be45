"""Each operator of the circuits, on every value of small operands, against the same operator on ints."""

import operator
from itertools import product

import pytest
import z3
from drawn_boards import drawn

from malpy.board.field import hexagon
from malpy.conditions import logic
from malpy.model.position import usual_seats
from malpy.smt import hints
from malpy.smt.circuits import Example, Fact, Variable, alike, field_set, same_fields
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.smtlib import script
from malpy.smt.solving import Solver
from malpy.support.budget import Budget

NAMES = "abcde"
A, B, C, D, E = map(Variable, NAMES)
X, Y = field_set({1: A, 2: B, 4: logic.TRUE, 8: ~C}), field_set({1: D, 4: E, 8: C, 16: A & B})
TRUTHS = [A, ~A, B | C, logic.TRUE, logic.FALSE]
SETS = [X, Y, 0, 0b00110]
NUMBERS = [X.count(), Y.count(), 3 - X.count(), A.number_if(3) + D.number_if(-2), 2, -1]
ANY_SET = [*SETS, ~X, ~0b00110, A & ~1, *TRUTHS]
OPERATORS = {
    "&": (operator.and_, ANY_SET, ANY_SET),
    "|": (operator.or_, ANY_SET, ANY_SET),
    "~": (operator.invert, ANY_SET),
    "has_any": (logic.has_any, [*SETS, ~X, A & ~1]),
    "same_fields": (lambda x, y: alike(same_fields(x, y), logic.are_same(x, y)), SETS, SETS),
    "count": (logic.count, SETS),
    "near": (lambda fields: logic.near(fields, hexagon(1)), SETS),
    "number_if": (logic.number_if, TRUTHS, [0, 2, -3]),
    "+": (operator.add, NUMBERS, NUMBERS),
    "-": (operator.sub, NUMBERS, NUMBERS),
    "%": (operator.mod, NUMBERS, [1, 2, 3, 7]),
    "at_most": (logic.at_most, NUMBERS, NUMBERS),
}
FILLINGS = [
    {name for name, is_true in zip(NAMES, each, strict=True) if is_true} for each in product((0, 1), repeat=5)
]


@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator_does_what_it_does_to_ints(name):
    operate, *kinds = OPERATORS[name]
    for operands in product(*kinds):
        result = operate(*operands)
        for example in map(Example, FILLINGS):
            assert example.value(result) == operate(*map(example.value, operands))


def test_clauses_and_smtlib_say_what_a_circuit_says():
    solver = Solver()
    for truth in [
        *TRUTHS,
        logic.are_same(X, Y),
        *(logic.at_most(*pair) for pair in product(NUMBERS, repeat=2)),
    ]:
        [read] = z3.parse_smt2_string(script("", [Fact("it", "It.", truth)], "sat"))
        for true in FILLINGS:
            given = [Variable(name) if name in true else ~Variable(name) for name in NAMES]
            due = Example(true).holds(truth)
            assert (
                bool(solver.example(Budget(), *given, truth))
                == due
                != bool(solver.example(Budget(), *given, ~truth))
            )
            values = [(z3.Bool(name), z3.BoolVal(name in true)) for name in [*NAMES, "it"]]
            assert z3.is_true(z3.simplify(z3.substitute(read, *values))) == due


@pytest.mark.parametrize("slip", [bool, hash, str, lambda x: x == 0, lambda x: x in (0, 1), lambda x: x < 1])
@pytest.mark.parametrize("unknown", [A, X, X.count()], ids=["truth", "set", "number"])
def test_python_cannot_decide_by_an_unknown(unknown, slip):
    with pytest.raises(TypeError):
        slip(unknown)


@pytest.mark.parametrize("settings", [{}, {"chain": 2, "steps": True, "stuck": "pass"}])
def test_every_hint_follows_from_a_legal_move(settings):
    move = SymbolicMove(
        SymbolicPosition.unknown(drawn(" s s .", "s @ s", " . .", monkeys=2, **settings), usual_seats(2))
    )
    solver = Solver([move.before.is_well_formed, move.is_legal])
    assert solver.example(Budget())
    for hint in [*hints.changes(move, 8), *hints.sums(move.before, 8)]:
        assert solver.example(Budget(), ~hint.truth) is None, hint.name


def test_a_comment_or_a_name_cannot_add_commands_to_a_script():
    fact = Fact("x|)\n(assert false", "y\n(assert false)", A)
    assert len(z3.parse_smt2_string(script("z\r(assert false)", [fact], "sat"))) == 1
