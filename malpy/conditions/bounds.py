"""Values of which only the least and the most are known. They show what a clause settles in advance."""

from malpy.board.field import Outline
from malpy.conditions import logic
from malpy.conditions.logic import Fields, Number, Truth, Unknown


class Between(Unknown):
    """A set that holds all of `least` and nothing outside `most`; or a truth that may be either."""

    __slots__ = ("least", "most")

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def __and__(self, other: Fields) -> Fields:
        least, most = ends(other)
        return between(self.least & least, self.most & most)

    def __or__(self, other: Fields) -> Fields:
        least, most = ends(other)
        return between(self.least | least, self.most | most)

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> Fields:
        return Between(~self.most, ~self.least)

    def has_any(self) -> Truth:
        return logic.TRUE if self.least else MAYBE

    def count(self) -> Number:
        return Span(self.least.bit_count(), self.most.bit_count())

    def near(self, outline: Outline) -> Fields:
        return between(outline.neighbours_of(self.least), outline.neighbours_of(self.most))

    def number_if(self, number: int) -> Number:
        return Span(min(0, number), max(0, number))


MAYBE = Between(logic.FALSE, logic.TRUE)


class Span(Unknown):
    """A number from `least` to `most`."""

    __slots__ = ("least", "most")

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def __add__(self, other: Number) -> Number:
        least, most = ends(other)
        return Span(self.least + least, self.most + most)

    __radd__ = __add__

    def __sub__(self, other: Number) -> Number:
        least, most = ends(other)
        return Span(self.least - most, self.most - least)

    def __rsub__(self, other: int) -> Number:
        return Span(other - self.most, other - self.least)

    def __mod__(self, divisor: int) -> Number:
        return Span(0, divisor - 1)

    def is_positive(self) -> Truth:
        return between(logic.truth(self.least > 0), logic.truth(self.most > 0))


def between(least: int, most: int) -> Fields:
    return least if least == most else Between(least, most)


def ends(value: int | Between | Span) -> tuple[int, int]:
    """The least and the most that a value can be."""
    return (value, value) if isinstance(value, int) else (value.least, value.most)
