"""Reads a batch, a position a line, as it arrives and however it was saved."""

import codecs
import re
import select
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from malpy.notation.cleaning import content_lines
from malpy.notation.positions import POSITION_LIMIT
from malpy.support.errors import InputError
from malpy.support.files import KIB, decode, located, too_large, wide_encoding
from malpy.support.messages import Message

_CHUNK = 64 * KIB
_PATIENCE = 0.05  # seconds
_LINE_END = re.compile(rb"\r{0,2}\n|\r(?=[^\r\n]|\r[^\n])")  # a CR waits to see whether LF follows


class BatchLine(NamedTuple):
    """A line's text, or else why it could not be read."""

    number: int
    text: str | Message


def read_batch(stream: BinaryIO, name: Message | str) -> Iterator[BatchLine | None]:
    """The lines that hold more than a comment. None whenever a pipe keeps the reader waiting."""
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
            yield from _line(number, data)
    yield from _line(number + 1, unfinished)


def _line(number: int, data: bytes) -> Iterator[BatchLine]:
    try:
        if len(data) > POSITION_LIMIT:
            raise too_large(POSITION_LIMIT)
        text = decode(data)
    except InputError as error:
        yield BatchLine(number, error.message)
    else:
        if any(content_lines(text)):
            yield BatchLine(number, text)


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
        return not select.select([stream], [], [], _PATIENCE)[0]
    except (OSError, ValueError):  # not a thing that this system can wait on
        return False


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
