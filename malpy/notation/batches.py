"""Reads a batch, a position a line, as it arrives and however it was saved."""

import os
import re
import select
import stat
import sys
import time
from collections.abc import Iterator
from typing import BinaryIO

from malpy.model.rules import Rules
from malpy.notation.cleaning import COMMENT, Note
from malpy.notation.given import POSITION_LIMIT
from malpy.notation.spreadsheets import BatchLine, Sheet
from malpy.support.decoding import decode
from malpy.support.files import MIB, located, streamed_text, too_large
from malpy.support.messages import Message, message

__all__ = ["BatchLine", "read_batch"]

WHOLE_FILE_LIMIT = 32 * MIB

_PATIENCE = 0.05  # seconds
_MOST_LINES_A_ROW = 40
# Closed cells, and then one whose quote is still open.
_OPEN_CELL = re.compile(r'(?!# )(?:(?:"(?:[^"]|"")*+"|[^"\n,;\t]*+)[,;\t])*+"(?:[^"]|"")*+')
_LINE_END = re.compile(r"\r{0,2}\n|\r(?=[^\r\n]|\r[^\n])")  # a CR waits to see whether LF follows


def read_batch(
    stream: BinaryIO, name: Message | str, rules: Rules, note: Note | None = None
) -> Iterator[BatchLine | None]:
    """The lines that should hold a position. None whenever a pipe keeps the reader waiting.

    `note` is told of the lines that are skipped, such as a spreadsheet's header.
    """
    sheet = Sheet(rules, note or (lambda _: None))
    open_row: list[tuple[int, str]] = []  # the lines of a row whose quoted cell goes on
    for line in _lines(stream, name):
        if line is None or isinstance(line.text, Message):
            yield from sheet.flush()
            yield line
        else:
            open_row.append((line.number, line.text))
            row = "\n".join(text for _, text in open_row)
            if not (sheet.header and _OPEN_CELL.fullmatch(row)):
                yield from sheet.read(open_row[0][0], row)
                open_row = []
            elif len(row) > POSITION_LIMIT or len(open_row) > _MOST_LINES_A_ROW:
                yield from _one_by_one(open_row, sheet)
    yield from _one_by_one(open_row, sheet)
    yield from sheet.flush()


def _one_by_one(lines: list[tuple[int, str]], sheet: Sheet) -> Iterator[BatchLine]:
    """A quote that is never closed is a slip, and must not swallow the rows beneath it."""
    while lines:
        yield from sheet.read(*lines.pop(0))


def _lines(stream: BinaryIO, name: Message | str) -> Iterator[BatchLine | None]:
    number, unfinished = 0, ""
    with located(name):
        pieces = [decode(stream.read(WHOLE_FILE_LIMIT))] if _is_small_file(stream) else streamed_text(stream)
        for piece in pieces:
            *finished, unfinished = _LINE_END.split(unfinished + piece)
            if len(unfinished) > POSITION_LIMIT + 2:  # enough to know that it is too long
                unfinished = unfinished[: POSITION_LIMIT + 1] + unfinished[-1:]
            for text in finished:
                number += 1
                yield _line(number, text)
            while _is_waiting(stream):
                yield None
    yield _line(number + 1, unfinished)


def _line(number: int, text: str) -> BatchLine:
    if len(text) > POSITION_LIMIT:
        return BatchLine(number, too_large(POSITION_LIMIT).message)
    if "\ufffd" in re.sub(COMMENT, "", text):  # the lost letter may have been in a word that matters
        return BatchLine(number, message("notation.not_utf8"))
    return BatchLine(number, text.rstrip("\r"))


def _is_small_file(stream: BinaryIO) -> bool:
    try:
        found = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(found.st_mode) and found.st_size <= WHOLE_FILE_LIMIT


def _is_waiting(stream: BinaryIO) -> bool:
    """Whether a pipe still has nothing after a moment."""
    try:
        if sys.platform != "win32":
            return not select.select([stream], [], [], _PATIENCE)[0]
        import ctypes  # on Windows `select` takes only sockets
        import msvcrt

        pipe, ready = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        is_open_pipe = ctypes.windll.kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(ready), None)
        is_empty = bool(is_open_pipe) and not ready.value
        time.sleep(_PATIENCE if is_empty else 0)
        return is_empty
    except (OSError, ValueError):  # not a thing that this system can wait on
        return False
