"""Sets of fields and numbers over a `TokenState`, for the skeleton and the condition language to work on.

Both take for granted that tokens stand apart and on the board.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import z3

from malpy.board.field import DIRECTIONS, Outline
from malpy.conditions.logic import FALSE, NOWHERE, Fields, Number, Truth, Unknown, given, has_any
from malpy.smt.circuits import Bit, FieldSet, Tally, every, some
from malpy.smt.leaps import Coordinates
from malpy.smt.terms import Formula, as_formula, count
from malpy.smt.tokens import TokenSlot, TokenState
from malpy.support.errors import UndecidedError
from malpy.support.messages import message


class Amount(Unknown):
    """A number, as one of Z3's integers."""

    def __init__(self, term: z3.ArithRef) -> None:
        self.term = term

    def __add__(self, other: Number) -> "Amount":
        return Amount(self.term + _term_of(other))

    __radd__ = __add__

    def __sub__(self, other: Number) -> "Amount":
        return Amount(self.term - _term_of(other))

    def __neg__(self) -> "Amount":
        return Amount(-self.term)

    def __rsub__(self, other: int) -> "Amount":
        return Amount(other - self.term)

    def __mod__(self, divisor: int) -> "Amount":
        return Amount(self.term % divisor)

    def is_positive(self) -> Truth:
        return Formula(self.term > 0)


def _term_of(number: Number) -> z3.ArithRef | int:
    if isinstance(number, Tally):
        return number.constant + count(as_formula(truth) for each in number.counts for truth in each.truths)
    return number if isinstance(number, int) else number.term


class _FreeFields(NamedTuple):
    """Where a set, and where its complement, can have a field with no token. None is anywhere."""

    inside: Sequence[Coordinates] | None = None
    outside: Sequence[Coordinates] | None = None


_ANYWHERE = _FreeFields()


@dataclass(frozen=True, eq=False)
class TokenSet(Unknown):
    """`has(point, slot)` says whether a field is in the set, given the token of `state` on it, if any.

    So a count is a sum over the tokens and the few free fields that `free` lists, on a board of any size.
    """

    state: TokenState
    has: Callable[[Coordinates, TokenSlot | None], Truth]
    free: _FreeFields = _ANYWHERE
    heeds_tokens: bool = False

    @staticmethod
    def of_tokens(state: TokenState, test: Callable[[TokenSlot], Truth]) -> "TokenSet":
        return TokenSet(state, lambda _, slot: test(slot) if slot else FALSE, _FreeFields(()), True)

    @staticmethod
    def of_points(state: TokenState, *points: tuple[Coordinates, z3.BoolRef]) -> "TokenSet":
        """Each of the points for which its formula holds. No two may be the same."""

        def has(point: Coordinates, _: TokenSlot | None) -> Truth:
            if itself := [Formula(is_meant) for each, is_meant in points if each is point]:
                return itself[0]
            return some(Formula(is_meant) & Formula(each.is_at(point)) for each, is_meant in points)

        return TokenSet(state, has, _FreeFields([point for point, _ in points]))

    @staticmethod
    def of(state: TokenState, fields: Fields) -> "TokenSet":
        if isinstance(fields, TokenSet):
            return fields
        if isinstance(fields, Bit):
            return TokenSet(state, lambda *_: fields)
        outline = state.rules.layout.outline
        if isinstance(fields, FieldSet):
            points = (
                (Coordinates.of(field), as_formula(has_any(fields & field.bit))) for field in outline.fields
            )
            return TokenSet.of_points(state, *points)
        if fields < 0:
            return ~TokenSet.of(state, ~fields)
        listed = outline.fields_in(fields)

        def is_listed(point: Coordinates, _: TokenSlot | None) -> Truth:
            is_all_or_none = fields in (NOWHERE, outline.everywhere)
            return has_any(fields) if is_all_or_none else Formula(point.is_among(listed))

        return TokenSet(state, is_listed, _FreeFields([*map(Coordinates.of, listed)]))

    def contains(self, point: Coordinates) -> Truth:
        """For a point that is a field."""
        standing = (self.has(point, slot) & Formula(slot.stands_on(point)) for slot in self._slots)
        return some([*standing, self._has_it_free(point)])

    def __and__(self, fields: Fields) -> "TokenSet":
        one, other = self, TokenSet.of(self.state, fields)
        if other.heeds_tokens and not one.heeds_tokens:
            one, other = other, one
        elif other.heeds_tokens and other.state is not one.state:
            elsewhere = other
            other = TokenSet(one.state, lambda point, _: elsewhere.contains(point))
        insides = [each.free.inside for each in (one, other) if each.free.inside is not None]
        are_outsides_listed = one.free.outside is not None and other.free.outside is not None
        outside = [*(one.free.outside or ()), *(other.free.outside or ())] if are_outsides_listed else None

        def has(point: Coordinates, slot: TokenSlot | None) -> Truth:
            return given(one.has(point, slot), lambda: other.has(point, slot))

        return TokenSet(
            one.state, has, _FreeFields(min(insides, key=len, default=None), outside), one.heeds_tokens
        )

    def __or__(self, fields: Fields) -> Fields:
        return ~(~self & ~TokenSet.of(self.state, fields))

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "TokenSet":
        free = _FreeFields(self.free.outside, self.free.inside)
        return TokenSet(self.state, lambda point, slot: ~self.has(point, slot), free, self.heeds_tokens)

    def near(self, _: Outline) -> "TokenSet":
        def has(point: Coordinates, _: TokenSlot | None) -> Truth:
            around = (point.ahead(way, 1) for way in DIRECTIONS)
            return some(Formula(self.state.is_field(each)) & self.contains(each) for each in around)

        return TokenSet(self.state, has)

    def has_any(self) -> Truth:
        return some([*self._members_with_tokens(), *map(self._is_a_free_member, self._free_points())])

    def count(self) -> Amount:
        points = self._free_points()
        free = (
            self._is_a_free_member(point) & every(~Formula(point.is_at(earlier)) for earlier in points[:n])
            for n, point in enumerate(points)
        )
        members = (*self._members_with_tokens(), *free)
        return Amount(count(as_formula(member) for member in members if member is not FALSE))

    def _members_with_tokens(self) -> list[Truth]:
        return [Formula(slot.on_board) & self.has(slot.at, slot) for slot in self._slots]

    def _is_a_free_member(self, point: Coordinates) -> Truth:
        return given(self._has_it_free(point), lambda: Formula(self.state.is_field(point)))

    @property
    def _slots(self) -> Sequence[TokenSlot]:
        return self.state.slots if self.heeds_tokens else ()

    def _free_points(self) -> Sequence[Coordinates]:
        if self.free.inside is None:  # it would take a list of all fields, so of one board
            raise UndecidedError(message("stated.undecided"))
        return self.free.inside

    def _has_it_free(self, point: Coordinates) -> Truth:
        is_taken = Formula(self.state.occupied(point)) if self.heeds_tokens else FALSE
        return self.has(point, None) & ~is_taken
