"""A board as one number, so that half a million of them are quick to look up.

Its lowest bits are the set of fields with a token, the stones left out. Above that stands one more set for
the greys, and one for each colour. A token in none of those is a monkey whose colour is hidden.
"""

import re
from functools import lru_cache

from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Board, Token

_MARKED = (Token.GREY, *COLOURS)


class BoardNumbers:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.outline, self.stones = layout, layout.outline, layout.stone_bits
        self.everywhere, self._width = layout.outline.everywhere, len(layout.fields)
        self._shifts = {token: self._width * number for number, token in enumerate(_MARKED, 1)}
        # A set of fields times this is a board with such a token on each.
        self.stamps = {Token.FACE_DOWN: 1} | {token: 1 | 1 << shift for token, shift in self._shifts.items()}
        self._readers = {token: _reader(token) for token in _MARKED}
        self._any_reader = _reader("".join(self.stamps))

    def holding(self, board: int, token: Token) -> int:
        if token is Token.FACE_DOWN:
            return self.sets(board).get(token, 0)
        return board >> self._shifts[token] & self.everywhere

    def monkeys(self, board: int) -> int:
        """Of any colour, but no grey."""
        return (board ^ board >> self._width) & self.everywhere

    def sets(self, board: int) -> dict[Token, int]:
        """For each kind of token that the board has, where it stands."""
        hidden, found = board & self.everywhere, {}
        for token in _MARKED:
            if not (board := board >> self._width):
                break
            if fields := board & self.everywhere:
                found[token], hidden = fields, hidden ^ fields
        if hidden:
            found[Token.FACE_DOWN] = hidden
        return found

    def number(self, board: Board) -> int:
        return sum(fields * self.stamps.get(token, 0) for token, fields in board.sets.items())

    def board(self, number: int) -> Board:
        return Board.of_sets(self.outline, {Token.STONE: self.stones, **self.sets(number)})

    def shape(self, signs: str) -> str:
        """A regular expression for the text of any board with these signs."""
        field = f"[.{re.escape(signs)}]"
        rows = ("".join("@" if f in self.layout.stones else field for f in row) for row in self.layout.rows)
        return "/".join(rows)

    def read(self, text: str) -> int:
        """The text must have the board's `shape`."""
        text = text[::-1]  # the first field is the lowest bit
        number = int(text.translate(self._any_reader), 2)
        for token, shift in self._shifts.items():
            if token in text:
                number |= int(text.translate(self._readers[token]), 2) << shift
        return number


def _reader(signs: str) -> dict[int, str | None]:
    """Turns a board's text into binary digits, with a 1 for each of these signs."""
    return {ord("/"): None} | {ord(sign): "01"[sign in signs] for sign in (".", *Token)}


@lru_cache(maxsize=16)
def packing_of(layout: Layout) -> BoardNumbers:
    return BoardNumbers(layout)
