"""Splits a condition's text into words, and spells each the one way that the parser knows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from malpy.support.errors import InputError
from malpy.support.messages import Message, message, printable
from malpy.support.text import tidy, without_diacritics

LENGTH_LIMIT = 4000
_SHOWN_AROUND = 40

_WORD = re.compile(r"(?:[^\W\d]|[\u0300-\u036f])[\w\u0300-\u036f]*|[0-9]+|[=!<>]=|&&|\|\||[=-]>|\S")
_SPELLINGS = {
    "=": "==",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "gray": "grey",
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
}
_POLISH_COLOUR = re.compile(r"(?P<stem>[a-z]+?)i?(?:y|a|e|i|ego|ej|ych|ich)")
_POLISH_STEMS = {
    "czerwon": "red",
    "zolt": "yellow",
    "niebiesk": "blue",
    "zielon": "green",
    "fioletow": "purple",
    "bial": "white",
    "siw": "grey",
    "szar": "grey",
}


class ConditionError(InputError):
    """A slip in a condition. `start` and `end` are offsets into `source`, the text as it was typed."""

    def __init__(self, source: str, start: int, end: int, cause: Message) -> None:
        first = max(0, start - _SHOWN_AROUND)
        before, marked, rest = (
            printable(re.sub(r"\s", " ", part))
            for part in (source[first:start], source[start:end][:_SHOWN_AROUND], source[end:][:_SHOWN_AROUND])
        )
        before = "…" * bool(first) + before
        shown = before + marked + (rest if end - start <= _SHOWN_AROUND else "…")
        marks = " " * len(before) + "^" * max(1, len(marked))
        super().__init__(message("conditions.slip", column=start + 1, cause=cause, shown=shown, marks=marks))
        self.args = (source, start, end, cause)  # so that it survives pickling
        self.source, self.start, self.end, self.cause = source, start, end, cause


class Word(NamedTuple):
    text: str
    start: int
    end: int


def words_of(source: str) -> Iterator[Word]:
    if len(source) > LENGTH_LIMIT:
        raise InputError(message("conditions.too_long", limit=LENGTH_LIMIT))
    for found in _WORD.finditer(source):
        if typed := tidy(found[0]).strip():  # an invisible sign is no word
            yield Word(_spelled(typed), found.start(), found.end())


def _spelled(typed: str) -> str:
    word = _SPELLINGS.get(typed.lower()) or without_diacritics(typed.lower())
    if polish := _POLISH_COLOUR.fullmatch(word):
        return _POLISH_STEMS.get(polish["stem"], word)
    return word
