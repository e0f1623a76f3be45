"""The board laid into a wide word, so that one rotation takes every field of a set a step in one direction.

This is the one form of the board in compiled code, and it is geometry only: it knows rows, and no rule.
A field's bit is called its place. Rows lie a fixed number of places apart, with forest between them.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product

import numpy as np

from malpy.board.field import DIRECTIONS, Field, Outline
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, helper
from malpy.kernel.objects import Compiled
from malpy.kernel.wide_words import WIDTHS, first_bit, places_in, rotated, wide

# A set of fields, in compiled code.
Fields = int

WAYS = 6  # the model's directions, in its order
NOWHERE = 0  # a place that is no field's


class Grid(Compiled):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.width, stride = _narrowest(layout.outline)
        self.place_of = _places(layout.fields, layout.outline, self.width, stride)
        self.field_at = {place: field for field, place in self.place_of.items()}
        self.steps = np.array([down * stride + right for down, right in DIRECTIONS])  # [way], in places
        self.nothing, self.place_zero = wide(self.width, 0), wide(self.width, 1)
        self.fields, self.stones = self.word(layout.fields), self.word(layout.stones)

    def places(self, fields: Iterable[Field]) -> list[int]:
        return [self.place_of[field] for field in fields]

    def bits(self, fields: Iterable[Field]) -> int:
        return sum(1 << place for place in self.places(fields))

    def word(self, fields: Iterable[Field]) -> Fields:
        return wide(self.width, self.bits(fields))

    # The rest is for compiled code.

    def single(self, place: int) -> Fields:
        return rotated(self.place_zero, place)

    def near(self, fields: Fields) -> Fields:
        found = self.nothing
        for way in range(WAYS):
            found |= rotated(fields, self.steps[way])
        return found & self.fields

    def row_from(self, tokens: Fields, origin: int, way: int) -> tuple[Fields, int]:
        """The unbroken row of tokens next to `origin`, and the field past it, or NOWHERE for the forest."""
        over, ahead = self.nothing, self.single(origin + self.steps[way])
        while ahead & tokens:
            over, ahead = over | ahead, rotated(ahead, self.steps[way])
        return over, first_bit(ahead) if ahead & self.fields else NOWHERE

    def onwards(self, row: Fields, step: int, tokens: Fields) -> Fields:
        """What follows each field of `row` one way: the tokens in an unbroken row, and one place more."""
        found = self.nothing
        while row:
            row = rotated(row, step)
            found |= row
            row &= tokens
        return found

    def in_reach(self, origins: Fields, tokens: Fields) -> Fields:
        """The fields, free or not, that a row of these tokens joins to one of the origins."""
        found = self.nothing
        for way in range(WAYS):
            found |= self.onwards(rotated(origins, self.steps[way]) & tokens, self.steps[way], tokens)
        return found & self.fields

    def way_out(self, tokens: Fields, way: int) -> Fields:
        """The places from which a row of these tokens runs into the forest in one direction."""
        back = -self.steps[way]
        # The rows are followed from the forest, twice as far each time. No line has more than 16 fields.
        reaching, unbroken, stride = tokens & rotated(~self.fields, back), tokens, back
        for _ in range(4):
            reaching |= unbroken & rotated(reaching, stride)
            unbroken &= rotated(unbroken, stride)
            stride *= 2
        return rotated(reaching, back)

    def ways_out(self, tokens: Fields) -> Fields:
        """The fields, free or not, from which a row of these tokens runs into the forest."""
        found = self.nothing
        for way in range(WAYS):
            found |= self.way_out(tokens, way)
        return found & self.fields

    def list_rows(self, origins: Fields, tokens: Fields, rows: Array) -> int:
        """Write the ends of each row from one of the origins to a free field into `rows`, and count them."""
        count = 0
        for way in range(WAYS):
            step = self.steps[way]
            row, length = rotated(origins, step) & tokens, step
            while row:
                row, length = rotated(row, step), length + step
                for landing in places_in(row & self.fields & ~tokens):
                    rows[count], count = (landing - length & self.width - 1) << 8 | landing, count + 1
                row &= tokens
        return count

    def both(self, ends: int) -> Fields:
        """The origin and the landing."""
        return (self.single(origin_of(ends)) | self.single(landing_of(ends))) & self.fields


@helper
def origin_of(ends: int) -> int:
    """The two ends of a row are one number: `origin << 8 | landing`."""
    return ends >> 8 & 255


@helper
def landing_of(ends: int) -> int:
    return ends & 255


def _places(fields: Iterable[Field], outline: Outline, width: int, stride: int) -> Mapping[Field, int]:
    """Counted from the forest just before the first field, which so becomes `NOWHERE`."""
    r, q, _ = outline.fields[0]
    return {field: ((field.r - r) * stride + field.q - q + 1) % width for field in fields}


@lru_cache(maxsize=64)
def _narrowest(outline: Outline) -> tuple[int, int]:
    """A width and a distance between rows that give no field the place of another, or of nearby forest."""
    forest = {field.step(way) for field in outline.rim for way in DIRECTIONS} - set(outline.fields)
    for width, stride in product(WIDTHS, range(2, 33)):
        taken = set(_places(outline.fields, outline, width, stride).values())
        if len(taken) == len(outline) and taken.isdisjoint(_places(forest, outline, width, stride).values()):
            return width, stride
    raise AssertionError("the limits on a drawing leave room for every board")
