"""A board's geometry on sets of fields held as integers: which rows there are, whatever the rules allow.

Bit n is the nth field in reading order. A `tokens` set includes the stones.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from malpy.board.field import Field, bits_of
from malpy.board.field import bits as bits
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.model.moment import Row
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.rows import rays, rows_from

# A move as sets of one field: (origin, landing, grey), with 0 for what it does not have. A chain adds the
# fields that it lands on in between.
BitMove = tuple[int, ...]
PASS: BitMove = (0, 0, 0)


class LineFacts(NamedTuple):
    """`rows` lead from a token to the first free field past it, or to the forest. Steps are among them.

    `ways_out` lead to the forest from a free field. `jumps` and `exits` sum up the rows that are no steps.
    """

    rows: tuple[Row, ...]
    ways_out: tuple[Row, ...]
    jumps: tuple[tuple[int, int], ...]
    exits: int


class LineTable(dict[int, LineFacts]):
    """What each way of filling one straight line offers, worked out when first asked for."""

    def __init__(self, line: Sequence[Field], stones: int) -> None:
        self.cells, self.stones = [field.bit for field in line], stones
        along, outline = bits_of(line), line[0].outline
        in_line = [
            ray for cell in self.cells for ray in rays(outline)[cell] if ray and ray[0].landing & along
        ]
        onwards = [ray for ray in in_line if ray[0].landing > ray[0].origin]
        self._rays = [*onwards, *(ray for ray in reversed(in_line) if ray not in onwards)]

    def __missing__(self, taken: int) -> LineFacts:
        firsts = [next(row for row in ray if not row.landing & taken) for ray in self._rays]
        rows = [row for row in firsts if row.origin & taken & ~self.stones]
        ways_out = [row for row in firsts if not (row.origin & taken or row.landing)]
        jumps = tuple((row.origin, row.landing) for row in rows if row.over and row.landing)
        exits = sum({row.origin for row in rows if not row.landing})
        self[taken] = LineFacts(tuple(rows), tuple(ways_out), jumps, exits)
        return self[taken]


class Geometry:
    """A layout in bits."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.bit = {field: field.bit for field in layout.fields}
        self.field = {bit: field for field, bit in self.bit.items()}
        self.stones = layout.stone_bits
        self.everything = layout.outline.everywhere
        self._bare: list[str] = list(str(layout.bare_board()))
        places = (place for place, sign in enumerate(self._bare) if sign != "/")
        self._place_in_text = dict(zip(self.field, places, strict=True))
        self.lines = [(bits_of(line), LineTable(line, self.stones)) for line in layout.lines if len(line) > 1]

    def pack(self, members: Iterable[Field]) -> int:
        return bits_of(members)

    def unpack(self, fields_set: int) -> list[Field]:
        return self.layout.outline.fields_in(fields_set)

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
        origin, landing, grey, *between = move
        if not origin:
            return Pass()
        field = self.field
        via = tuple(field[each] for each in between)
        return (
            Jump(field[origin], field[landing], via)
            if landing
            else Escape(field[origin], field.get(grey), via)
        )

    def bit_move(self, move: Move) -> BitMove:
        if isinstance(move, Pass):
            return PASS
        ends = (move.landing.bit, 0) if isinstance(move, Jump) else (0, move.grey.bit if move.grey else 0)
        return move.origin.bit, *ends, *(field.bit for field in move.via)

    def jumps(self, tokens: int) -> list[tuple[int, int]]:
        """The origin and the landing of each row that ends on the board."""
        found: list[tuple[int, int]] = []
        for mask, line in self.lines:
            found += line[tokens & mask].jumps
        return found

    def exits(self, tokens: int) -> int:
        """The tokens, greys included, with a row that runs to the forest."""
        found = 0
        for mask, line in self.lines:
            found |= line[tokens & mask].exits
        return found

    @cached_property
    def rows(self) -> dict[tuple[int, int], Row]:
        """The row from each field to each other one in line with it."""
        rows = rows_from(self.layout.outline, self.everything, with_steps=True)
        return {(row.origin, row.landing): row for row in rows if row.landing}

    @cached_property
    def neighbours(self) -> dict[int, int]:
        return {bit: self.layout.outline.neighbours_of(bit) for bit in self.field}

    def rings_around(self, fields_set: int) -> list[int]:
        """These fields, then those one step away, two steps, and so on. A step never crosses a gap."""
        rings, reached = [], 0
        while fields_set:
            rings.append(fields_set)
            reached |= fields_set
            fields_set = self.layout.outline.neighbours_of(fields_set) & ~reached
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
