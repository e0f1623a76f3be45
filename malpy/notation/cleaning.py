"""Undoes what editors, phones and chat programs do to text."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from malpy.support.errors import InputError
from malpy.support.messages import Message, message

_INVISIBLE = (
    "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_ODD_SPACES = "\t\u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_LINE_ENDS = ("\r\r\n", "\r\n", *"\r\v\f\x85\u2028\u2029")
_REPLACEMENTS = {
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys(_ODD_SPACES, " "),
    **dict.fromkeys(_LINE_ENDS, "\n"),
}
_DASH = re.compile("[\u2010-\u2015\u2212]")
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+) ?[A-Za-z-]*+")
_QUOTE = re.compile("[\"'`„“”‚‘’«»]+")
_MARGIN = re.compile(r"(?:[>*-] )+")
_WIDE_GAP = re.compile("    +")
_NOTHING = re.compile(r"""(?:[\n ,;>"']++|#.*+)*+""")


class TextLine(NamedTuple):
    """A line's content; `number` is None when the text has only that line."""

    number: int | None
    text: str

    def blame(self, cause: Message | InputError) -> InputError:
        """The error with this line as its place, unless it names a line already."""
        error = cause if isinstance(cause, InputError) else InputError(cause)
        place = dict(error.message.facts).get("place")
        if self.number is None or (isinstance(place, Message) and place.key == "input.line"):
            return error
        return error.at(message("input.line", line=self.number))


def tidy(text: str) -> str:
    """Plain spaces and line ends, and nothing invisible."""
    for odd, plain in _REPLACEMENTS.items():  # many times quicker than a regular expression
        text = text.replace(odd, plain)
    return text


def is_fence(line: str) -> bool:
    return bool(_FENCE.fullmatch(line.strip()))


def content(line: str) -> str:
    """A tidy line in lower case, without its comment, quotes, bullet, or a spreadsheet's empty cells."""
    line = line.partition("#")[0].strip(" ,;>")
    if line.startswith("$ ") or is_fence(line):  # a shell's prompt comes along with pasted output
        return ""
    if not line.isascii():
        line = _DASH.sub("-", unicodedata.normalize("NFKC", line))
    if margin := _MARGIN.match(line):
        line = line[margin.end() :]
    return _WIDE_GAP.sub("   ", _QUOTE.sub("", line)).strip(" ,;").lower()


def content_lines(text: str) -> Iterator[TextLine]:
    text = tidy(text).rstrip()
    numbered = "\n" in text
    number, end = 1, 0
    while (start := skip(_NOTHING, text, end)) < len(text):
        number += text.count("\n", end, start)
        end = text.find("\n", start) % (len(text) + 1)
        if kept := content(text[start:end]):
            yield TextLine(number if numbered else None, kept)


def skip(filler: re.Pattern[str], text: str, at: int) -> int:
    found = filler.match(text, at)
    return found.end() if found else at


def without_diacritics(text: str) -> str:
    if text.isascii():
        return text
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.replace("ł", "l")))
