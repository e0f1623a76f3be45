"""The board laid into a wide word, so that one rotation takes every field of a set a step in one direction.

A field's bit is called its place. Rows lie a fixed number of places apart, with forest between them.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from malpy.kernel.compiling import Array, helper
from malpy.kernel.wide_words import WIDTHS, first_bit, lowest, rotated, wide
from malpy.model.field import DIRECTIONS, Field, Outline
from malpy.model.layout import Layout

# A set of fields, in compiled code.
Fields = int


class WordGrid(NamedTuple):
    width: int
    ways: tuple[int, ...]  # [direction]: how many places a step is
    nothing: Fields
    place_zero: Fields
    fields: Fields
    stones: Fields


class Places:
    """Python's side of a grid: where each field lies in the word."""

    def __init__(self, layout: Layout) -> None:
        self.width, stride = _narrowest(layout.outline)
        self.of = _places(layout.fields, self.width, stride)
        self.field = {place: field for field, place in self.of.items()}
        self.grid = WordGrid(
            width=self.width,
            ways=tuple(down * stride + right for down, right in DIRECTIONS),
            nothing=wide(self.width, 0),
            place_zero=wide(self.width, 1),
            fields=self.compiled(layout.fields),
            stones=self.compiled(layout.stones),
        )

    def bits(self, fields: Iterable[Field]) -> int:
        return sum(1 << self.of[field] for field in fields)

    def compiled(self, fields: Iterable[Field]) -> Fields:
        return wide(self.width, self.bits(fields))


def _places(fields: Iterable[Field], width: int, stride: int) -> Mapping[Field, int]:
    return {field: (field.r * stride + field.q) % width for field in fields}


@lru_cache(maxsize=64)
def _narrowest(outline: Outline) -> tuple[int, int]:
    """A width and a distance between rows that give no field the place of another, or of nearby forest."""
    forest = {field.step(direction) for field in outline.rim for direction in DIRECTIONS} - set(
        outline.fields
    )
    for width, stride in product(WIDTHS, range(2, 33)):
        taken = set(_places(outline.fields, width, stride).values())
        if len(taken) == len(outline) and taken.isdisjoint(_places(forest, width, stride).values()):
            return width, stride
    raise AssertionError("the limits on a drawing leave room for every board")


@helper
def single(grid: WordGrid, place: int) -> Fields:
    return rotated(grid.place_zero, place)


@helper
def onwards(grid: WordGrid, row: Fields, way: int, tokens: Fields) -> Fields:
    """What follows each field of `row` one way: the tokens in an unbroken row, and one place more."""
    found = grid.nothing
    while row:
        row = rotated(row, way)
        found |= row
        row &= tokens
    return found


@helper
def in_reach(grid: WordGrid, origins: Fields, tokens: Fields) -> Fields:
    """The fields, free or not, that a row of these tokens joins to one of the origins."""
    found = grid.nothing
    for way in grid.ways:
        found |= onwards(grid, rotated(origins, way) & tokens, way, tokens)
    return found & grid.fields


@helper
def ways_out(grid: WordGrid, tokens: Fields) -> Fields:
    """The fields, free or not, from which a row of these tokens runs into the forest."""
    return in_reach(grid, ~grid.fields, tokens)


@helper
def list_jumps(grid: WordGrid, jumpers: Fields, tokens: Fields, jumps: Array) -> int:
    """Write the origin and the landing of each jump on the board into a row of `jumps`, and count them."""
    count = 0
    for way in grid.ways:
        row, length = rotated(jumpers, way) & tokens, way
        while row:
            row, length = rotated(row, way), length + way
            landings = row & grid.fields & ~tokens
            row &= tokens
            while landings:
                place = first_bit(landings)
                landings ^= lowest(landings)
                jumps[count, 0], jumps[count, 1] = place - length & grid.width - 1, place
                count += 1
    return count
