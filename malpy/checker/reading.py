"""Finds the JSON values in a stream of any length, however it was saved, holding only one at a time."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from malpy.notation.cleaning import skip
from malpy.support.errors import InputError
from malpy.support.files import KIB, MIB, too_large
from malpy.support.messages import excerpt, message
from malpy.support.text import tidy

ANSWER_LIMIT = 256 * MIB

_CHUNK = 128 * KIB
_NOTE = re.compile(r"\n[ \t]*+(?:#.*+|(?:`{3,}+|~{3,}+) ?[A-Za-z-]*+[ \t]*+(?=\n|\Z))")
_SPACE = re.compile(r"\s*+")
_LONGEST_WORD = len("-Infinity")


class Saved(NamedTuple):
    """The text of one value, and the line that it begins on."""

    line: int
    text: str


def _without_notes(chunks: Iterator[str]) -> Iterator[str]:
    """Plain spaces and line ends, with comments and code fences blanked. A line end is put in front."""
    held = "\n"
    for chunk in chunks:
        text = held + chunk
        whole = text.rstrip("\r")  # a CR waits to see whether LF follows
        returns = text[len(whole) :][:2]
        text = whole if whole.isascii() and "\r" not in whole else tidy(whole)
        # The last line waits while it may be a note, or the beginning of one.
        at = text.rfind("\n")
        begun = text[at:].lstrip()[:1]
        waits = at >= 0 and (begun == "#" or (begun in "`~" and len(text) - at < KIB))
        text, held = (text[:at], "\n#" if begun == "#" else text[at:]) if waits else (text, "")
        held += returns
        yield _NOTE.sub("\n", text)
    yield _NOTE.sub("\n", held)


def saved_values(chunks: Iterator[str]) -> Iterator[list[Saved]]:
    """The values, a chunk's worth at a time. A list at the top stands for its items."""
    text, line, in_list, wanted = "", 0, False, 0
    waiting: list[str] = []
    size = 0
    for chunk in _then_none(_without_notes(chunks)):
        waiting.append(chunk or "")
        size += len(chunk or "")
        if chunk is not None and size < wanted:
            continue
        text, at = "".join(waiting), 0
        found: list[Saved] = []
        while True:
            begin = skip(_SPACE, text, at)
            at, line = begin, line + text.count("\n", at, begin)
            if at == len(text):
                break
            if text[at] in ("]," if in_list else "["):
                at, in_list = at + 1, text[at] != "]"
                continue
            try:
                end = _end_of_value(text, at, line, more=chunk is not None)
            except InputError:
                yield found
                raise
            if end is None:
                break
            found.append(Saved(line, text[at:end]))
            at, line = end, line + text.count("\n", at, end)
        waiting, size = [text[at:]], len(text) - at
        # An unfinished value is tried again once it has doubled, so a long one is not parsed over and over.
        wanted = min(2 * size, ANSWER_LIMIT + 1) if size > _CHUNK else 0
        yield found
    if in_list:
        raise InputError(message("check.list_unfinished")).at(message("input.line", line=line))


def _then_none(chunks: Iterator[str]) -> Iterator[str | None]:
    yield from chunks
    yield None


def _end_of_value(text: str, at: int, line: int, *, more: bool) -> int | None:
    """None if the value goes on in text that is still to come."""
    try:
        end: int | None = json.JSONDecoder().raw_decode(text, at)[1]
    except (ValueError, RecursionError) as error:
        wrong, cause = getattr(error, "pos", at), getattr(error, "msg", str(error))
        if not more or not (cause.startswith("Unterminated") or len(text) - wrong <= _LONGEST_WORD):
            place = message("input.line", line=line + text.count("\n", at, wrong))
            column = wrong - text.rfind("\n", 0, wrong)
            raise InputError(message("check.not_json", cause=excerpt(cause, 200), column=column)).at(
                place
            ) from None
        end = None
    if (end or len(text)) - at > ANSWER_LIMIT:
        raise too_large(ANSWER_LIMIT).at(message("input.line", line=line))
    return end
