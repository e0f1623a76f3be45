"""The board laid into a wide word, so that one rotation takes every field of a set a step in one direction.

This is the one form of the board in compiled code, and it is geometry only: it knows rows, and no rule.
A field's bit is called its place. Rows lie a fixed number of places apart, with forest between them.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from malpy.board.field import DIRECTIONS, Field, Outline
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, helper
from malpy.kernel.references import by_reference
from malpy.kernel.wide_words import WIDTHS, first_bit, places_in, rotated, wide

# A set of fields, in compiled code.
Fields = int

WAYS = 6  # the model's directions, in its order
NOWHERE = 0  # a place that is no field's
# No list of rows or of moves' parts is longer, on the largest board. Its items are numbers like `SHORT`.
MOST_ROWS = WAYS * 128
SHORT = np.int32(0)


@by_reference
class WordGrid(NamedTuple):
    width: int
    steps: Array  # [way]: how many places a step is
    nothing: Fields
    place_zero: Fields
    fields: Fields
    stones: Fields


class Places:
    """Python's side of a grid: where each field lies in the word."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.width, stride = _narrowest(layout.outline)
        self.of = _places(layout.fields, layout.outline, self.width, stride)
        self.field = {place: field for field, place in self.of.items()}
        self.grid = WordGrid(
            width=self.width,
            steps=np.array([down * stride + right for down, right in DIRECTIONS]),
            nothing=wide(self.width, 0),
            place_zero=wide(self.width, 1),
            fields=self.compiled(layout.fields),
            stones=self.compiled(layout.stones),
        )

    def bits(self, fields: Iterable[Field]) -> int:
        return sum(1 << self.of[field] for field in fields)

    def compiled(self, fields: Iterable[Field]) -> Fields:
        return wide(self.width, self.bits(fields))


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


@helper
def single(grid: WordGrid, place: int) -> Fields:
    return rotated(grid.place_zero, place)


@helper
def near(grid: WordGrid, fields: Fields) -> Fields:
    found = grid.nothing
    for way in range(WAYS):
        found |= rotated(fields, grid.steps[way])
    return found & grid.fields


@helper
def row_from(grid: WordGrid, tokens: Fields, origin: int, way: int) -> tuple[Fields, int]:
    """The unbroken row of tokens next to `origin`, and the field past it, or NOWHERE for the forest."""
    over, ahead = grid.nothing, single(grid, origin + grid.steps[way])
    while ahead & tokens:
        over, ahead = over | ahead, rotated(ahead, grid.steps[way])
    return over, first_bit(ahead) if ahead & grid.fields else NOWHERE


@helper
def onwards(grid: WordGrid, row: Fields, step: int, tokens: Fields) -> Fields:
    """What follows each field of `row` one way: the tokens in an unbroken row, and one place more."""
    found = grid.nothing
    while row:
        row = rotated(row, step)
        found |= row
        row &= tokens
    return found


@helper
def in_reach(grid: WordGrid, origins: Fields, tokens: Fields) -> Fields:
    """The fields, free or not, that a row of these tokens joins to one of the origins."""
    found = grid.nothing
    for way in range(WAYS):
        found |= onwards(grid, rotated(origins, grid.steps[way]) & tokens, grid.steps[way], tokens)
    return found & grid.fields


@helper
def way_out(grid: WordGrid, tokens: Fields, way: int) -> Fields:
    """The places from which a row of these tokens runs into the forest in one direction."""
    back = -grid.steps[way]
    # The rows are followed from the forest, twice as far each time. No line has more than 16 fields.
    reaching, unbroken, stride = tokens & rotated(~grid.fields, back), tokens, back
    for _ in range(4):
        reaching |= unbroken & rotated(reaching, stride)
        unbroken &= rotated(unbroken, stride)
        stride *= 2
    return rotated(reaching, back)


@helper
def ways_out(grid: WordGrid, tokens: Fields) -> Fields:
    """The fields, free or not, from which a row of these tokens runs into the forest."""
    found = grid.nothing
    for way in range(WAYS):
        found |= way_out(grid, tokens, way)
    return found & grid.fields


@helper
def origin_of(ends: int) -> int:
    """The two ends of a row are one number: `origin << 8 | landing`."""
    return ends >> 8 & 255


@helper
def landing_of(ends: int) -> int:
    return ends & 255


@helper
def list_rows(grid: WordGrid, origins: Fields, tokens: Fields, ends: Array) -> int:
    """Write the ends of each row from one of the origins to a free field into `ends`, and count them."""
    count = 0
    for way in range(WAYS):
        step = grid.steps[way]
        row, length = rotated(origins, step) & tokens, step
        while row:
            row, length = rotated(row, step), length + step
            for landing in places_in(row & grid.fields & ~tokens):
                ends[count], count = (landing - length & grid.width - 1) << 8 | landing, count + 1
            row &= tokens
    return count
