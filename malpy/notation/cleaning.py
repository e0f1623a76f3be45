"""Undoes what editors, phones and chat programs do to text."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from malpy.notation.mentions import topic_of
from malpy.support.errors import InputError
from malpy.support.messages import Message, excerpt, message
from malpy.support.text import tidy

Note = Callable[[Message], None]

COMMENT = r"#++(?: .*+|(?![^\n]))"

OWN_RULE_LINE = "rule."  # the content of each, since its author's words may look like anything
_OWN_RULE = r"""rule\.(?:[\w-]++|["„“][\w-]++["”]) *+= *+\{"""

_CLEAN = re.compile(r"[a-z0-9][a-z0-9.@+-]*+(?: [a-z0-9.@+-]++)*+")
# The rest is compiled on first use, since every command loads this file and few need it.
_DASH = "[\u2010-\u2015\u2212]"
_CYRILLIC_ROW = "[\u0430\u0432\u0441\u0435](?=[0-9])"
_AS_LATIN = {"\u0430": "a", "\u0432": "b", "\u0441": "c", "\u0435": "e"}
_FENCE = r"(?:`{3,}+|~{3,}+) ?[A-Za-z-]*+"
_QUOTE = "[\"'`„“”‚‘’«»]+"
_MARGIN = r"(?:[>*-] )+"
_NOTHING = rf"""(?:[\n ,;>"']++|{COMMENT})*+"""
_PROMPT = r"(?:\S.{0,80})?[$>%] (?:.*\| *)?\S*malpy(?:\.exe)? [a-z-]"
_EMPHASIS = r"(?<![^ (])(\*{1,3}|_{1,2}(?=[a-z]*[ac-fh-lnqs-v]))([^ *_][^*_]*+)(?<! )\1"
_NUMBER_SIGN = r"\b(players?|seat|turn|round|move|step|gracza?|tura|partia|runda|ruch|krok) ?# ?(?=[0-9])"
_STEP_SIGNS = r"[a-z][0-9]++ ?(?:[-→>]++ ?[a-z]|[a-z][0-9]|(?:to|na|out|las)\b)|[a-z]@[a-z][0-9]|^ *pass?\W*$"
_TAKES_A_COMMENT = r"[=/]|^(?:[a-m] ?[:)|]?)?[ .,;|·•@xmorybgpw_]*+$|^\W*(?:pass?|rules|malpy.record)\b"


class TextLine(NamedTuple):
    """A line's content, and the line as typed. `number` is None when the text has only that line."""

    number: int | None
    text: str
    raw: str = ""

    @property
    def quoted(self) -> str:
        return excerpt(self.raw.strip() or self.text)

    def blame(self, cause: Message | InputError) -> InputError:
        """The error with this line as its place, unless it names a line already."""
        error = cause if isinstance(cause, InputError) else InputError(cause)
        place = dict(error.message.facts).get("place")
        if self.number is None or (isinstance(place, Message) and place.key == "input.line"):
            return error
        return error.at(message("input.line", line=self.number))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.blame(error) from None

    def skipped(self) -> Message:
        return message("notation.skipped", line=self.number or 1, given=self.quoted)

    def require_no_meaning(self, text: str | None = None) -> None:
        """Refuses the line if it, or this part of it, names a field, a player count, a turn or the like."""
        if topic := topic_of(self.text if text is None else text):
            raise self.blame(message(f"notation.unread_{topic}", given=self.quoted))


def is_fence(line: str) -> bool:
    return bool(re.fullmatch(_FENCE, line.strip()))


def content(line: str) -> str:
    """A tidy line in lower case, without its comment, quotes, bullet, or a spreadsheet's empty cells."""
    if _CLEAN.fullmatch(line):  # as nearly all lines of a long record are
        return line
    line = line.strip(" ,;>")
    if re.match(_OWN_RULE, line):
        return OWN_RULE_LINE
    if not line.isascii():
        line = re.sub(_DASH, "-", unicodedata.normalize("NFKC", line)).lower()
        line = re.sub(_CYRILLIC_ROW, lambda found: _AS_LATIN[found[0]], line)
    if "#" in line:
        line = _without_comment(line.lower())
    if is_fence(line) or _is_command(line.lower()):
        return ""
    if margin := re.match(_MARGIN, line):
        line = line[margin.end() :]
    if "*" in line or "_" in line:
        line = re.sub(_EMPHASIS, r"\2", line.lower())
    return re.sub("    +", "   ", re.sub(_QUOTE, "", line)).strip(" ,;").lower()


def _is_command(line: str) -> bool:
    """A shell's prompt comes along with pasted output."""
    if "malpy" in line and re.match(_PROMPT, line):
        return True
    return line.startswith("$ ") and not topic_of(line)


def _without_comment(line: str) -> str:
    """A comment is `#` and a space. Without the space it is one only at a line's end, and naming nothing."""
    line = re.sub(_NUMBER_SIGN, r"\1 ", line)
    if comment := re.search(COMMENT, line):
        kept = line[: comment.start()]
        is_title = not re.search(_TAKES_A_COMMENT, kept.strip(" \"'")) and topic_of(kept) != "field"
        if is_title and re.search(_STEP_SIGNS, comment[0].lstrip("#")):
            return line  # in "Ola # b2-b5" the move is all that the line is for
        line = kept
    before, _, after = line.partition("#")
    if before.strip(" \"'") and not topic_of(after) and not re.match("[0-9]++.*/", after):
        return before
    return re.sub(r"#([0-9]++)[.:)]?", r"\1.", line)


def content_lines(text: str) -> Iterator[TextLine]:
    text = tidy(text).rstrip()
    numbered, nothing = "\n" in text, re.compile(_NOTHING)
    number, end = 1, 0
    while (start := skip(nothing, text, end)) < len(text):
        number += text.count("\n", end, start)
        margin = text.rfind("\n", end, start) + 1
        end = text.find("\n", start) % (len(text) + 1)
        if kept := content(text[start:end]):
            yield TextLine(number if numbered else None, kept, text[margin:end])


def skip(filler: re.Pattern[str], text: str, at: int) -> int:
    found = filler.match(text, at)
    return found.end() if found else at
