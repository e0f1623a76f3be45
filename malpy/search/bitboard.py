"""The jump on sets of fields held as integers, for searches in plain Python.

Bit n is the nth field in reading order. A `tokens` set includes the stone. This is a second description
of the jump; the claim `bitboard_jumps_equal_the_models` ties it to the model.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from malpy.model.field import DIRECTIONS, Field, centre, fields


def bits(fields_set: int) -> Iterator[int]:
    """Each member as a one-bit set, lowest first."""
    while fields_set:
        lowest = fields_set & -fields_set
        yield lowest
        fields_set ^= lowest


class LineFacts(NamedTuple):
    jumps: tuple[tuple[int, int], ...]
    exits: int
    entries: int


class LineTable(dict[int, LineFacts]):
    """What each way of filling one straight line allows, worked out when first asked for."""

    def __init__(self, cells: list[int], stone: int) -> None:
        self.cells = cells
        self.stone = stone

    def __missing__(self, taken: int) -> LineFacts:
        jumps = []
        exits = entries = 0
        for cells in (self.cells, self.cells[::-1]):
            for index, origin in enumerate(cells[:-1]):
                if origin == self.stone or not taken & cells[index + 1]:
                    continue
                landing = next((cell for cell in cells[index + 1 :] if not taken & cell), 0)
                if not taken & origin:
                    entries |= 0 if landing else origin
                elif landing:
                    jumps.append((origin, landing))
                else:
                    exits |= origin
        self[taken] = LineFacts(tuple(jumps), exits, entries)
        return self[taken]


class Geometry:
    def __init__(self, radius: int) -> None:
        self.radius = radius
        self.bit = {field: 1 << index for index, field in enumerate(fields(radius))}
        self.field = {bit: field for field, bit in self.bit.items()}
        self.stone = self.bit[centre(radius)]
        self.everything = (1 << len(self.bit)) - 1
        self.lines = [(sum(cells), LineTable(cells, self.stone)) for cells in self._straight_lines()]

    def _straight_lines(self) -> Iterator[list[int]]:
        for direction, backwards in zip(DIRECTIONS[:3], DIRECTIONS[3:], strict=True):
            for field in fields(self.radius):
                if field.step(backwards).in_forest:
                    cells = []
                    while not field.in_forest:
                        cells.append(self.bit[field])
                        field = field.step(direction)
                    yield cells

    def pack(self, members: Iterable[Field]) -> int:
        return sum(self.bit[field] for field in set(members))

    def unpack(self, fields_set: int) -> list[Field]:
        return [self.field[bit] for bit in bits(fields_set)]

    def jumps(self, tokens: int) -> list[tuple[int, int]]:
        """Each jump that lands on the board, as (origin, landing), the ban aside."""
        found: list[tuple[int, int]] = []
        for mask, line in self.lines:
            found += line[tokens & mask][0]
        return found

    def exits(self, tokens: int) -> int:
        """The tokens, greys included, with a row that runs to the edge."""
        found = 0
        for mask, line in self.lines:
            found |= line[tokens & mask][1]
        return found

    def entries(self, tokens: int) -> int:
        """The free fields from which a monkey could escape."""
        found = 0
        for mask, line in self.lines:
            found |= line[tokens & mask][2]
        return found


@cache
def geometry(radius: int) -> Geometry:
    return Geometry(radius)
