"""Each operator on bounds gives bounds that hold every value that it could give."""

import operator
from itertools import product

import pytest

from malpy.board.field import outline_of
from malpy.conditions import logic
from malpy.conditions.bounds import MAYBE, Span, between, ends

LINE = outline_of([(0, 0), (0, 1), (0, 2)])
SETS = [between(least, most) for least, most in product(range(8), repeat=2) if not least & ~most]
TRUTHS = [logic.TRUE, logic.FALSE, MAYBE]
NUMBERS = [-1, 2, *(Span(least, most) for least, most in product(range(-2, 3), repeat=2) if least <= most)]


def values_of(bounds, sort):
    least, most = ends(bounds)
    if sort is NUMBERS:
        return set(range(least, most + 1))
    return {value for value in range(-8, 8) if not least & ~value and not value & ~most}


@pytest.mark.parametrize(
    ("function", "sorts", "result"),
    [
        *((sign, (SETS, SETS), SETS) for sign in (operator.and_, operator.or_)),
        (lambda one, other: one & ~other, (SETS, SETS), SETS),
        (lambda fields: logic.near(fields, LINE), (SETS,), SETS),
        (logic.has_any, (SETS,), TRUTHS),
        (logic.are_same, (SETS, SETS), TRUTHS),
        (logic.count, (SETS,), NUMBERS),
        *((sign, (NUMBERS, NUMBERS), NUMBERS) for sign in (operator.add, operator.sub)),
        (lambda number: number % 3, (NUMBERS,), NUMBERS),
        (logic.at_most, (NUMBERS, NUMBERS), TRUTHS),
    ],
)
def test_an_operator_on_bounds(function, sorts, result):
    for operands in product(*sorts):
        cases = product(*map(values_of, operands, sorts))
        assert {function(*case) for case in cases} <= values_of(function(*operands), result)


def test_a_truth_that_is_open_gives_a_number_or_none():
    assert ends(logic.number_if(MAYBE, 3)) == (0, 3)


@pytest.mark.parametrize("asks", [bool, hash, str, lambda value: value == 0, lambda value: value < 1])
def test_python_cannot_decide_by_an_unknown_value(asks):
    with pytest.raises(TypeError, match="unknown"):
        asks(MAYBE)
