"""Reads a batch, a position a line, as it arrives and however it was saved."""

import codecs
import re
import select
import sys
from collections.abc import Iterator
from typing import BinaryIO

from malpy.notation.cleaning import Note
from malpy.notation.positions import POSITION_LIMIT
from malpy.notation.spreadsheets import BatchLine, Sheet
from malpy.support.errors import InputError
from malpy.support.files import KIB, decode, located, too_large, wide_encoding
from malpy.support.messages import Message

__all__ = ["BatchLine", "read_batch"]

_CHUNK = 64 * KIB
_PATIENCE = 0.05  # seconds
_MOST_LINES_A_ROW = 40
# Closed cells, and then one whose quote is still open.
_OPEN_CELL = re.compile(r'(?!# )(?:(?:"(?:[^"]|"")*+"|[^"\n,;\t]*+)[,;\t])*+"(?:[^"]|"")*+')
_LINE_END = re.compile(rb"\r{0,2}\n|\r(?=[^\r\n]|\r[^\n])")  # a CR waits to see whether LF follows


def read_batch(stream: BinaryIO, name: Message | str, note: Note | None = None) -> Iterator[BatchLine | None]:
    """The lines that should hold a position. None whenever a pipe keeps the reader waiting.

    `note` is told of the lines that are skipped, such as a spreadsheet's header.
    """
    sheet = Sheet(note or (lambda _: None))
    open_row: list[tuple[int, str]] = []  # the lines of a row whose quoted cell goes on
    for line in _lines(stream, name):
        if line is None:
            yield from sheet.flush()
            yield None
        elif isinstance(line.text, Message):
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
    number, unfinished = 0, b""
    for chunk in _narrowed(_chunks(stream), name):
        if chunk is None:
            yield None
            continue
        *finished, unfinished = _LINE_END.split(unfinished + chunk)
        if len(unfinished) > POSITION_LIMIT + 2:  # enough to know that it is too long
            unfinished = unfinished[: POSITION_LIMIT + 1] + unfinished[-1:]
        for data in finished:
            number += 1
            yield _decoded(number, data)
    yield _decoded(number + 1, unfinished)


def _decoded(number: int, data: bytes) -> BatchLine:
    try:
        if len(data) > POSITION_LIMIT:
            raise too_large(POSITION_LIMIT)
        return BatchLine(number, decode(data).rstrip("\r"))
    except InputError as error:
        return BatchLine(number, error.message)


def _chunks(stream: BinaryIO) -> Iterator[bytes | None]:
    read = getattr(stream, "read1", stream.read)  # what is there, without waiting for more
    while True:
        if _is_waiting(stream):
            yield None
        elif chunk := read(_CHUNK):
            yield chunk
        else:
            return


def _is_waiting(stream: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            return _is_empty_pipe(stream)
        return not select.select([stream], [], [], _PATIENCE)[0]
    except (OSError, ValueError):  # not a thing that this system can wait on
        return False


if sys.platform == "win32":

    def _is_empty_pipe(stream: BinaryIO) -> bool:
        """On Windows `select` takes only sockets. The look fails on a file and on a closed pipe."""
        import ctypes
        import msvcrt
        import time

        pipe, ready = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        if not ctypes.windll.kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(ready), None):
            return False
        if not ready.value:
            time.sleep(_PATIENCE)
        return not ready.value


def _narrowed(chunks: Iterator[bytes | None], name: Message | str) -> Iterator[bytes | None]:
    """UTF-16 and UTF-32 become UTF-8, in which line ends can be found as bytes."""
    head = b""
    for chunk in chunks:
        head += chunk or b""
        if len(head) >= 4:
            break
    with located(name):
        encoding = wide_encoding(head[:16])
        if encoding is None and b"\0" in head.rstrip(b"\0"):
            decode(head)  # refuses a binary file whole, not line by line
    if encoding is None:
        yield head
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    yield decoder.decode(head).encode()
    for chunk in chunks:
        yield chunk and decoder.decode(chunk).encode()
