"""Undoes what editors, phones and chat programs do to text."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from malpy.errors import InputError
from malpy.messages import Message, message

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ODD_SPACE = re.compile("[\t\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_END = re.compile("\r+\n|[\r\v\f\x85\u2028\u2029]")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_FENCE = re.compile(r"(```+|~~~+) ?[\w-]*")
_QUOTE = re.compile("[\"'`„“”‚‘’«»]")


class Line(NamedTuple):
    """A line's content; `number` is None when the text has only that line."""

    number: int | None
    text: str

    def blame(self, cause: Message | InputError) -> InputError:
        error = cause if isinstance(cause, InputError) else InputError(cause)
        return error if self.number is None else error.at(message("input.line", line=self.number))


def tidy(text: str) -> str:
    """Plain spaces and line ends, and nothing invisible."""
    return _ODD_SPACE.sub(" ", _LINE_END.sub("\n", _INVISIBLE.sub("", text)))


def is_fence(line: str) -> bool:
    return bool(_FENCE.fullmatch(line.strip()))


def content(line: str) -> str:
    """A tidy line in lower case, without its comment, quotes, or a spreadsheet's empty cells."""
    if is_fence(line):
        return ""
    line = line.partition("#")[0]
    if not line.isascii():
        line = _DASH.sub("-", unicodedata.normalize("NFKC", line))
    return _QUOTE.sub("", line).strip(" ,;").lower()


def content_lines(text: str) -> Iterator[Line]:
    lines = tidy(text).rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        if line and (kept := content(line)):
            yield Line(number if len(lines) > 1 else None, kept)


def without_diacritics(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text.replace("ł", "l"))
    return "".join(sign for sign in decomposed if not unicodedata.combining(sign))
