"""Reads a position: the plain form here, and any other through `typed_positions`."""

import re

from malpy.board.layout import Layout
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.cleaning import Note
from malpy.notation.words import Words
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import message

POSITION_LIMIT = 64 * KIB

_PLAIN = re.compile(r"([.@xmrybgpw_/]++)((?: (?:(?:players|turn)=[0-9]|seats=[a-z]++|last=[a-z0-9-]++))*+)")


def read_pattern(text: str, rules: Rules, note: Note | None = None) -> Pattern:
    """`note` is told of each line that was skipped."""
    if len(text) > POSITION_LIMIT:
        raise too_large(POSITION_LIMIT)
    if plain := _plain_pattern(text, rules.layout):
        return plain
    from malpy.notation.typed_positions import read_typed  # slow to import, and most runs never need it

    return read_typed(text, rules, note)


def without_open_fields(pattern: Pattern) -> Pattern:
    """Refuses a `_`, where a position is needed."""
    if pattern.open_fields:
        raise InputError(message("notation.pattern_here", field=min(pattern.open_fields)))
    return pattern


def _plain_pattern(text: str, layout: Layout) -> Pattern | None:
    """The form that malpy writes, in which programs give positions by the thousand."""
    found = _PLAIN.fullmatch(text)
    if not found or list(map(len, found[1].split("/"))) != list(map(len, layout.rows)):
        return None
    words = Words(layout)
    words.read(found[2])
    signs = zip(layout.fields, found[1].replace("/", ""), strict=True)
    return words.pattern({field: sign for field, sign in signs if sign != "."})
