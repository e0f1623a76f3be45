"""Truths, sets of fields and numbers: the values that the rules are worked out on.

A value that is known is an `int`. A set has bit n for the nth field in reading order. A truth is every bit
or none, so `&`, `|` and `~` serve for both, and `truth & fields` is those fields or nothing.

A value that is not known is an `Unknown`, such as a circuit for a solver. The same code runs on both kinds,
which is why a proof is about the code that referees.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeAlias

from malpy.board.field import Outline

Truth: TypeAlias = Any
Fields: TypeAlias = Any
Number: TypeAlias = Any

TRUE, FALSE = -1, 0
NOWHERE = 0


class Unknown:
    """Python must never decide by such a value, since it would follow one case and drop the others.

    Truths and sets have `&`, `|` and `~`, and numbers have `+`, `-` and `%`, each with an `int` on either
    side too. A truth has `number_if`; a set has `has_any`, `count` and `near`; a number has `is_positive`.
    """

    __slots__ = ()

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("the rules may not branch on, compare or hash a value that can be unknown")

    __bool__ = __hash__ = __index__ = __str__ = __format__ = _refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


def truth(known: bool) -> Truth:
    return TRUE if known else FALSE


def has_any(fields: Fields) -> Truth:
    if isinstance(fields, int):
        return TRUE if fields else FALSE
    return fields.has_any()


def is_empty(fields: Fields) -> Truth:
    return ~has_any(fields)


def is_within(inner: Fields, outer: Fields) -> Truth:
    return ~has_any(inner & ~outer)


def are_same(one: Fields, other: Fields) -> Truth:
    return ~(has_any(one & ~other) | has_any(other & ~one))


def count(fields: Fields) -> Number:
    return fields.bit_count() if isinstance(fields, int) else fields.count()


def near(fields: Fields, outline: Outline) -> Fields:
    """The fields with a neighbour among these."""
    return outline.neighbours_of(fields) if isinstance(fields, int) else fields.near(outline)


def at_most(lesser: Number, greater: Number) -> Truth:
    excess = lesser - greater
    return truth(excess <= 0) if isinstance(excess, int) else ~excess.is_positive()


def are_equal(one: Number, other: Number) -> Truth:
    return at_most(one, other) & at_most(other, one)


def number_if(condition: Truth, number: int) -> Number:
    """The number, or 0 if the condition is false."""
    return condition & number if isinstance(condition, int) else condition.number_if(number)


def choose(condition: Truth, then: Fields, otherwise: Fields) -> Fields:
    return condition & then | ~condition & otherwise


def given(condition: Truth, value: Callable[[], Fields]) -> Fields:
    """The same as `condition & value()`, but it saves the work where the condition is known to be false."""
    return FALSE if isinstance(condition, int) and not condition else condition & value()


def any_of(values: Iterable[Fields]) -> Fields:
    """Whether one of the truths holds; or all the sets joined."""
    so_far = FALSE
    for value in values:
        so_far = so_far | value
        if so_far is TRUE:
            break
    return so_far


def all_of(values: Iterable[Fields]) -> Fields:
    """Whether all the truths hold; or what the sets have in common."""
    so_far = TRUE
    for value in values:
        so_far = so_far & value
        if so_far is FALSE:
            break
    return so_far
