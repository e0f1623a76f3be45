"""A board as one number, with a hexadecimal digit for each field.

The rows lie one after another, with forest between them, so a step in a given direction is always the
same shift. A field, or a set of fields, is the number with the digit 1 in their places. Stones never
move, so they are left out of a board.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from malpy.model.board import Board, Token
from malpy.model.field import DIRECTIONS, Field
from malpy.model.layout import Layout

# Every digit is odd, so that its lowest bit says whether the field is taken.
DIGITS = {Token(sign): 2 * number + 1 for number, sign in enumerate("mrybgpwx")}
HIDDEN, GREY = DIGITS[Token.FACE_DOWN], DIGITS[Token.GREY]
WHOLE_DIGIT = 15

_TOKENS = {digit: token for token, digit in DIGITS.items()}
_TO_HEX = str.maketrans({".": "0", "@": "0", "/": None, **{t.value: f"{d:x}" for t, d in DIGITS.items()}})


def members(fields: int) -> Iterator[int]:
    while fields:
        lowest = fields & -fields
        yield lowest
        fields ^= lowest


def shifted(number: int, distance: int) -> int:
    return number << distance if distance > 0 else number >> -distance


class Grid:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        top, west = layout.fields[0].r, min(field.q for field in layout.fields)
        width = max(field.q for field in layout.fields) - west + 2
        cells = {field: (field.r - top) * width + field.q - west for field in layout.fields}
        last = max(cells.values())
        self.place = {field: 1 << 4 * (last - cell) for field, cell in cells.items()}
        self.field = {place: field for field, place in self.place.items()}
        self.fields, self.stones = self.pack(layout.fields), self.pack(layout.stones)
        self.steps = tuple(-4 * (down * width + right) for down, right in DIRECTIONS)
        # For each step, the fields from which it leads into the forest.
        self.edges = tuple(self.fields & ~shifted(self.fields, -step) for step in self.steps)
        self._template = "".join("%s" if cell in cells.values() else "0" for cell in range(last + 1))

    def pack(self, fields: Iterable[Field]) -> int:
        return sum(self.place[field] for field in set(fields))

    def holding(self, board: int, digit: int) -> int:
        """The fields that hold this digit."""
        alike = ~(board ^ self.fields * digit)
        alike &= alike >> 1
        return alike & alike >> 2 & self.fields

    def monkeys(self, board: int) -> int:
        return board & self.fields & ~self.holding(board, GREY)

    def shape(self, signs: str) -> str:
        """A regular expression for the text of any board with these signs."""
        field = f"[.{re.escape(signs)}]"
        rows = ("".join("@" if f in self.layout.stones else field for f in row) for row in self.layout.rows)
        return "/".join(rows)

    def read(self, text: str) -> int:
        """The text must have the board's `shape`."""
        return int(self._template % tuple(text.translate(_TO_HEX)), 16)

    def number(self, board: Board) -> int:
        return sum(self.place[field] * DIGITS[token] for field, token in board.items() if token in DIGITS)

    def board(self, number: int) -> Board:
        tokens = dict.fromkeys(self.layout.stones, Token.STONE)
        for place in members(number & self.fields):
            tokens[self.field[place]] = _TOKENS[number // place & WHOLE_DIGIT]
        return Board(self.layout.outline, tokens)


@lru_cache(maxsize=16)
def grid_of(layout: Layout) -> Grid:
    return Grid(layout)
