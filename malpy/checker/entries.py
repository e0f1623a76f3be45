"""Reads the lines of a closure: a board, and words that narrow what is said of it.

A board becomes one number, so that half a million of them are quick to look up. Its lowest bits are the set
of fields with a token, the stones left out. Above that stands one more set for the greys, and one for each
colour. A token in none of those is a monkey whose colour is hidden.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.objections import invalid
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.support.errors import InputError
from malpy.support.messages import excerpt

HIDDEN = Token.FACE_DOWN
ANY_TURN = 0

# The origin and the landing of the last jump, each as a set of one field or none.
Ends = tuple[int, int]
NO_ENDS = (0, 0)

_MARKED = (Token.GREY, *COLOURS)


def _digits(*signs: str) -> dict[int, str | None]:
    """A table that turns a board's text into binary digits, with a 1 for each of these signs."""
    return {ord("/"): None} | {ord(sign): "1" if sign in signs else "0" for sign in (".", *Token)}


_ANY_TOKEN = _digits(HIDDEN, *_MARKED)
_ONLY = {token: _digits(token) for token in _MARKED}


class BoardNumbers:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.outline, self.stones = layout, layout.outline, layout.stone_bits
        self.everywhere = layout.outline.everywhere
        # Python hashes modulo 2**61 - 1, so with sets of 61 bits all colourings of a board would collide.
        self._width = len(layout.fields) + (len(layout.fields) % 61 == 0)
        self._shifts = {token: self._width * number for number, token in enumerate(_MARKED, 1)}
        # A set of fields times a token's stamp is a board with such a token on each of them.
        self.stamps = {HIDDEN: 1} | {token: 1 | 1 << shift for token, shift in self._shifts.items()}

    def holding(self, board: int, token: Token) -> int:
        if token is HIDDEN:
            return self.sets(board).get(token, 0)
        return board >> self._shifts[token] & self.everywhere

    def count(self, board: int, token: Token) -> int:
        return self.holding(board, token).bit_count()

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
        return found | {HIDDEN: hidden} if hidden else found

    def pack(self, sets: Mapping[Token, int]) -> int:
        return sum(fields * self.stamps.get(token, 0) for token, fields in sets.items())

    def board(self, number: int) -> Board:
        return Board.of_sets(self.outline, {Token.STONE: self.stones, **self.sets(number)})

    def entries(
        self, lines: Iterable[str], colours: str, words: str
    ) -> Iterator[tuple[int, int, Mapping[str, str | None]]]:
        """Each line's board and turn, and what it gives for `won`, `last`, `but` and `ban`.

        A line may have `won` if that is among the `words`, and one of the others that are.
        """
        sign, stones = f"[.mx{colours}]", self.layout.stones
        shape = "/".join(
            "".join("@" if field in stones else sign for field in row) for row in self.layout.rows
        )
        won = "(?P<won> won)?" if "won" in words else ""
        lasts = "|".join(f" {word}=(?P<{word}>[a-z0-9,-]+)" for word in words.split() if word != "won")
        entry = re.compile(f"({shape}){won}(?: turn=(?P<turn>[1-6]))?(?:{lasts})?")
        for line in lines:
            if not (found := entry.fullmatch(line)):
                raise invalid("bad_entry", entry=excerpt(line, 200))
            yield self._read_board(found[1]), int(found["turn"] or ANY_TURN), found.groupdict()

    def _read_board(self, text: str) -> int:
        text = text[::-1]  # the first field is the lowest bit
        number = int(text.translate(_ANY_TOKEN), 2)
        for token, shift in self._shifts.items():
            if token in text:
                number |= int(text.translate(_ONLY[token]), 2) << shift
        return number


def ends_of(last: Jump | Last) -> Ends:
    return (last.origin.bit, last.landing.bit) if isinstance(last, Jump) else NO_ENDS


def read_field(name: str, layout: Layout) -> Field:
    try:
        return layout.field_named(name)
    except InputError as error:
        raise invalid("unreadable", cause=error.message) from None


@lru_cache(maxsize=4096)
def read_last(name: str, layout: Layout) -> Jump | Last:
    if name in tuple(Last):
        return Last(name)
    origin, _, landing = name.partition("-")
    return Jump(read_field(origin, layout), read_field(landing, layout))
