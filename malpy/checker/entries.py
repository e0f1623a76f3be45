"""Reads the lines of a closure: a board, and words that narrow what is said of it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from malpy.checker.certificate import invalid
from malpy.checker.grid import Grid
from malpy.model.field import Field
from malpy.model.layout import Layout
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.support.errors import InputError
from malpy.support.messages import excerpt

ANY_TURN = 0


def read_entries(
    lines: Iterable[str], grid: Grid, colours: str, word: str
) -> Iterator[tuple[int, bool, int, str | None]]:
    """Each line's board, whether it is won, its turn, and the value of `word`. Only an end can be won."""
    won = "( won)?" if word == "last" else "()"
    entry = re.compile(rf"({grid.shape('mx' + colours)}){won}(?: turn=([1-6]))?(?: {word}=([a-z0-9,-]+))?")
    for line in lines:
        if not (found := entry.fullmatch(line)):
            raise invalid("bad_entry", entry=excerpt(line, 200))
        board, is_won, turn, value = found.groups()
        yield grid.read(board), bool(is_won), int(turn or ANY_TURN), value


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
