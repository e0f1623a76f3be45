"""A board's geometry, on sets of fields held as integers. Bit n is the nth field in reading order."""

from functools import cached_property, lru_cache

from malpy.board.layout import Layout
from malpy.model.moment import Row
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.rows import rows_from

# A move as sets of one field: (origin, landing, grey), with 0 for what it does not have. A chain adds the
# fields that it lands on in between. A plain tuple is made several times as fast as a `Move`.
BitMove = tuple[int, ...]
PASS: BitMove = (0, 0, 0)


class Geometry:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.outline, self.stones = layout, layout.outline, layout.stone_bits
        self.field = {field.bit: field for field in layout.fields}

    def move(self, move: BitMove) -> Move:
        origin, landing, grey, *via = map(self.field.get, move)
        if origin is None:
            return Pass()
        between = tuple(filter(None, via))
        return Jump(origin, landing, between) if landing else Escape(origin, grey, between)

    def bit_move(self, move: Move) -> BitMove:
        if isinstance(move, Pass):
            return PASS
        ends = (move.landing.bit, 0) if isinstance(move, Jump) else (0, move.grey.bit if move.grey else 0)
        return move.origin.bit, *ends, *(field.bit for field in move.via)

    @cached_property
    def rows(self) -> dict[tuple[int, int], Row]:
        """The row from each field to each other one in line with it."""
        rows = rows_from(self.outline, self.outline.everywhere, with_steps=True)
        return {(row.origin, row.landing): row for row in rows if row.landing}

    def rings_around(self, fields: int) -> list[int]:
        """These fields, then those one step away, two steps, and so on. A step never crosses a gap."""
        rings, reached = [], 0
        while fields:
            rings.append(fields)
            reached |= fields
            fields = self.outline.neighbours_of(fields) & ~reached
        return rings

    @cached_property
    def rings(self) -> list[int]:
        """The rim, then the fields one step inside it, and so on."""
        return self.rings_around(self.outline.rim_bits)


geometry = lru_cache(maxsize=64)(Geometry)
