"""The jump on sets of fields held as integers, for searches in plain Python.

Bit n is the nth field in reading order. A `tokens` set includes the stones. This is a second description
of the jump; the claim `bitboard_jumps_equal_the_models` ties it to the model.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field
from malpy.model.layout import Layout
from malpy.model.move import Escape, Jump, Move, Pass

# A move as one-bit sets (origin, landing, grey), with 0 for what it does not have.
BitMove = tuple[int, int, int]
PASS: BitMove = (0, 0, 0)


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

    def __init__(self, cells: list[int], stones: int) -> None:
        self.cells = cells
        self.stones = stones

    def __missing__(self, taken: int) -> LineFacts:
        jumps = []
        exits = entries = 0
        for cells in (self.cells, self.cells[::-1]):
            for index, origin in enumerate(cells[:-1]):
                if origin & self.stones or not taken & cells[index + 1]:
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
    """A layout in bits."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.bit = {field: 1 << index for index, field in enumerate(layout.fields)}
        self.field = {bit: field for field, bit in self.bit.items()}
        self.stones = self.pack(layout.stones)
        self.everything = (1 << len(self.bit)) - 1
        self._bare: list[str] = list(str(layout.bare_board()))
        places = (place for place, sign in enumerate(self._bare) if sign != "/")
        self._place_in_text = dict(zip(self.field, places, strict=True))
        lines = ([self.bit[field] for field in line] for line in layout.lines if len(line) > 1)
        self.lines = [(sum(cells), LineTable(cells, self.stones)) for cells in lines]

    def pack(self, members: Iterable[Field]) -> int:
        return sum(self.bit[field] for field in set(members))

    def unpack(self, fields_set: int) -> list[Field]:
        return [self.field[bit] for bit in bits(fields_set)]

    def text(self, standing: Mapping[Token, int]) -> str:
        """The board with each token on its set of fields, in the notation."""
        signs = self._bare.copy()
        for token, fields_set in standing.items():
            while fields_set:
                lowest = fields_set & -fields_set
                signs[self._place_in_text[lowest]] = token
                fields_set ^= lowest
        return "".join(signs)

    def move(self, move: BitMove) -> Move:
        origin, landing, grey = move
        if not origin:
            return Pass()
        field = self.field
        return Jump(field[origin], field[landing]) if landing else Escape(field[origin], field.get(grey))

    def bit_move(self, move: Move) -> BitMove:
        bit = self.bit
        if isinstance(move, Jump):
            return bit[move.origin], bit[move.landing], 0
        return (bit[move.origin], 0, bit[move.grey] if move.grey else 0) if isinstance(move, Escape) else PASS

    def jumps(self, tokens: int) -> list[tuple[int, int]]:
        """Each jump that lands on the board, as (origin, landing), the ban aside."""
        found: list[tuple[int, int]] = []
        for mask, line in self.lines:
            found += line[tokens & mask][0]
        return found

    def exits(self, tokens: int) -> int:
        """The tokens, greys included, with a row that runs to the forest."""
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

    @cached_property
    def neighbours(self) -> dict[int, int]:
        return {
            bit: sum(self.bit.get(field.step(direction), 0) for direction in DIRECTIONS)
            for field, bit in self.bit.items()
        }

    def rings_around(self, fields_set: int) -> list[int]:
        """These fields, then those one step away, two steps, and so on. A step never crosses a gap."""
        rings, reached = [], 0
        while fields_set:
            rings.append(fields_set)
            reached |= fields_set
            around = 0
            for bit in bits(fields_set):
                around |= self.neighbours[bit]
            fields_set = around & ~reached
        return rings

    def steps_from(self, fields_set: int) -> dict[int, int]:
        """For each field, the steps to the nearest of these. One with no way to them is further than any."""
        rings = self.rings_around(fields_set)
        reached = {bit: steps for steps, ring in enumerate(rings) for bit in bits(ring)}
        return dict.fromkeys(self.field, len(rings)) | reached

    @cached_property
    def rings(self) -> list[int]:
        """The rim, then the fields one step inside it, and so on."""
        return self.rings_around(self.pack(self.layout.rim))


@lru_cache(maxsize=64)
def geometry(layout: Layout) -> Geometry:
    return Geometry(layout)
