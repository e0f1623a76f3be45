"""Bytes into text. The libraries are imported late, since a position is mostly typed and needs neither."""

import math
import re
from collections.abc import Iterator
from itertools import chain

from malpy.support.errors import InputError
from malpy.support.messages import message

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1250"]  # the last is what Polish Windows calls ANSI
_PADDING = "\0\x1a"  # fills a file's last block, or ends it under DOS
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(heic|avif)|<svg", re.DOTALL)
_DOCUMENT = re.compile(rb"%PDF-|PK\x03\x04|\x1f\x8b")


def decode(data: bytes) -> str:
    """A whole file."""
    from charset_normalizer import from_bytes

    refuse_pictures(data)
    # A board looks like noise to the library, which would drop or outrank UTF-8 for that. So it is only
    # asked which encodings fit the bytes, and their order decides.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(fitting, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise InputError(message("input.binary"))
    return _plain(str(match))


def decode_stream(chunks: Iterator[bytes]) -> Iterator[str]:
    """UTF-8, or UTF-16 with a byte order mark, as it arrives. A byte that does not fit becomes U+FFFD."""
    from webencodings import iter_decode

    head = next(chunks, b"")
    refuse_pictures(head)
    yield from map(_plain, iter_decode(chain([head], chunks), "utf-8")[0])


def refuse_pictures(head: bytes) -> None:
    """And documents and archives. Almost any bytes are valid Windows-1250, so decoding would not notice."""
    if _PICTURE.match(head):
        raise InputError(message("input.picture"))
    if _DOCUMENT.match(head):
        raise InputError(message("input.binary"))


def _plain(text: str) -> str:
    kept = text.rstrip(_PADDING)
    if "\0" in kept or text.startswith("\0"):
        raise InputError(message("input.binary"))
    return kept
