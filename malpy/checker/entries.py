"""Reads the lines of a closure: a board, and words that narrow what is said of it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.checker.certificate import invalid
from malpy.checker.packing import BoardNumbers
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.support.errors import InputError
from malpy.support.messages import excerpt

ANY_TURN = 0

# The origin and the landing of the last jump, each as a set of one field or none.
Ends = tuple[int, int]
NO_ENDS = (0, 0)


class ClosureEntry(NamedTuple):
    """`word` is the one that speaks of the last move, if there is one, and `moves` what it names."""

    board: int
    won: bool
    turn: int
    word: str | None
    moves: str | None


def read_entries(
    lines: Iterable[str], packing: BoardNumbers, colours: str, words: str, *, may_be_won: bool = False
) -> Iterator[ClosureEntry]:
    """`words` has those allowed for the last move, as in `last|ban`."""
    won = "( won)?" if may_be_won else "()"
    entry = re.compile(
        rf"({packing.shape('mx' + colours)}){won}(?: turn=([1-6]))?(?: ({words})=([a-z0-9,-]+))?"
    )
    for line in lines:
        if not (found := entry.fullmatch(line)):
            raise invalid("bad_entry", entry=excerpt(line, 200))
        board, is_won, turn, word, moves = found.groups()
        yield ClosureEntry(packing.read(board), bool(is_won), int(turn or ANY_TURN), word, moves)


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
