"""A layout as a drawing in text: `.` is a field, `s` a start field and `@` a field with a stone.

The fields of a row are two columns apart, and neighbouring rows are offset by one column. A drawing may
also stand on one line, with `/` between its rows and `_` for each space.
"""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from malpy.board.field import ROW_LETTERS, Field, outline_of
from malpy.board.layout import Layout
from malpy.support.errors import InputError
from malpy.support.messages import Message, message

MOST_FIELDS = 127
MOST_STONES = 6
MOST_ROWS = len(ROW_LETTERS)
MOST_COLUMNS = 32


class DrawingError(InputError):
    """`line` and `column` count from 1, within the drawing."""

    def __init__(self, line: int, column: int, cause: Message) -> None:
        place = message("settings.line_and_column", line=line, column=column)
        super().__init__(message("input.at", place=place, cause=cause))
        self.args = (line, column, cause)  # so that it survives pickling
        self.line, self.column, self.cause = line, column, cause


class _Mark(NamedTuple):
    line: int
    column: int
    sign: str

    def refused(self, cause: Message) -> DrawingError:
        return DrawingError(self.line, self.column, cause)


@lru_cache(maxsize=64)
def read_drawing(text: str) -> Layout:
    marks: list[_Mark] = []
    for mark in _marks(text):
        marks.append(mark)
        _check_newest(marks)
    if not marks:
        raise InputError(message("settings.empty_drawing"))
    _check_alignment(marks)
    outline = outline_of((mark.line, (mark.column - mark.line) // 2) for mark in marks)
    signs = dict(zip(outline.fields, (mark.sign for mark in marks), strict=True))
    stones, start_fields = (tuple(f for f in signs if signs[f] == sign) for sign in "@s")
    return Layout(outline, stones, start_fields)


def drawing_of(layout: Layout) -> str:
    signs = dict.fromkeys(layout.stones, "@") | dict.fromkeys(layout.start_fields, "s")
    margin = min(map(column_of, layout.fields))
    lines = []
    for row in layout.rows:
        line = ""
        for field in row:
            line = line.ljust(column_of(field) - margin) + signs.get(field, ".")
        lines.append(line + "\n")
    return "".join(lines)


def column_of(field: Field) -> int:
    """Where the field is drawn, in half fields to the right of the outline's middle."""
    return 2 * field.q + field.r


def _marks(text: str) -> Iterator[_Mark]:
    lines = re.split(r"\r?\n", text) if "\n" in text.strip() else re.split(r"[/\n]", text)
    # Nobody can tell how wide a tab was drawn, so one is allowed only in a margin that all rows share.
    dedented = textwrap.dedent("\n".join(lines)).split("\n")
    for number, (line, rest) in enumerate(zip(lines, dedented, strict=True), 1):
        for found in re.compile(r"\t|[^\s_]").finditer(line.rstrip(), len(line) - len(rest)):
            yield _Mark(number, found.start() + 1, found[0].lower())


def _check_newest(marks: list[_Mark]) -> None:
    mark, columns = marks[-1], [each.column for each in marks]
    if mark.sign == "\t":
        raise mark.refused(message("settings.tab_in_drawing"))
    if mark.sign not in (".", "s", "@"):
        raise mark.refused(message("settings.bad_sign", sign=mark.sign))
    if len(marks) > 1 and mark.line > marks[-2].line + 1:
        raise DrawingError(marks[-2].line + 1, 1, message("settings.empty_row"))
    if mark.line - marks[0].line >= MOST_ROWS:
        raise mark.refused(message("settings.too_tall", most=MOST_ROWS))
    if max(columns) - min(columns) >= MOST_COLUMNS:
        raise mark.refused(message("settings.too_wide", most=MOST_COLUMNS))
    if len(marks) > MOST_FIELDS:
        raise mark.refused(message("settings.too_many_fields", most=MOST_FIELDS))
    if sum(each.sign == "@" for each in marks) > MOST_STONES:
        raise mark.refused(message("settings.too_many_stones", most=MOST_STONES))


def _check_alignment(marks: list[_Mark]) -> None:
    """Line plus column is even for all fields, or odd for all. Those in the minority take the blame."""
    like_first = [m for m in marks if (m.line + m.column - marks[0].line - marks[0].column) % 2 == 0]
    if unlike_first := [mark for mark in marks if mark not in like_first]:
        raise min(unlike_first, like_first, key=len)[0].refused(message("settings.crooked"))
