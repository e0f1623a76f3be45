"""Finds the JSON values in a stream of any length, however it was saved, holding only a few at a time."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from malpy.support.errors import InputError
from malpy.support.files import KIB, MIB, too_large
from malpy.support.messages import excerpt, message
from malpy.support.text import tidy

ANSWER_LIMIT = 256 * MIB

_QUICKLY_PARSED = 128 * KIB
_COMMENT_OR_FENCE = re.compile(r"\n *+(?:#.*+|(?:`{3,}+|~{3,}+) ?[A-Za-z-]*+ *+)(?=\n)")
# The end of a text that is cut within a string, a comment, a fence, or a word as long as -Infinity.
_CUT_SHORT = re.compile(r'(?:["#`~].*+|.{0,9}+)\Z')
_NEXT_SIGN = re.compile(r"\S|\Z")


class Saved(NamedTuple):
    """The text of one value, and the line that it begins on."""

    line: int
    text: str


def saved_values(chunks: Iterator[str]) -> Iterator[list[Saved]]:
    """The values, a chunk's worth at a time. A list at the top stands for its items."""
    text, line, in_list, goes_on = "\n", 0, False, True
    while goes_on:
        # A long unfinished value is tried again once it has doubled, so that it is not parsed over and over.
        more = _read(chunks, min(len(text), ANSWER_LIMIT - len(text)) if len(text) > _QUICKLY_PARSED else 0)
        text, goes_on = _COMMENT_OR_FENCE.sub("\n", tidy(text + (more or "\n"))), bool(more)
        text, at, found = text if goes_on else text[:-1], 0, []
        try:
            while (sign := _NEXT_SIGN.search(text, at)) and (sign[0] or goes_on):
                begin, first_line = sign.start(), line + text.count("\n", at, sign.start())
                if sign[0] in (("]", ",") if in_list else ("[",)):
                    at, line, in_list = begin + 1, first_line, sign[0] != "]"
                    continue
                end = _end_of_value(text, begin, first_line, goes_on=goes_on)
                if (end or len(text)) - at > ANSWER_LIMIT:
                    raise too_large(ANSWER_LIMIT).at(first_line)
                if end is None:
                    break
                found.append(Saved(first_line, text[begin:end]))
                at, line = end, first_line + text.count("\n", begin, end)
        except InputError:
            yield found
            raise
        text = text[at:]
        yield found
    if in_list:
        raise InputError(message("check.list_unfinished")).at(line + text.count("\n"))


def _read(chunks: Iterator[str], size: int) -> str:
    """More than `size` characters, unless the stream ends. It never stops between a CR and its LF."""
    read = []
    for chunk in filter(None, chunks):
        read.append(chunk)
        if (size := size - len(chunk)) < 0 and not (chunk.endswith("\r") and size > -MIB):
            break
    return "".join(read)


def _end_of_value(text: str, begin: int, line: int, *, goes_on: bool) -> int | None:
    """None if the text that is still to come may complete it."""
    try:
        return json.JSONDecoder().raw_decode(text, begin)[1]
    except (ValueError, RecursionError) as error:
        wrong, cause = getattr(error, "pos", begin), excerpt(getattr(error, "msg", str(error)), 200)
        if goes_on and _CUT_SHORT.match(text, wrong):
            return None
        said = message("check.not_json", cause=cause, column=wrong - text.rfind("\n", 0, wrong))
        raise InputError(said).at(line + text.count("\n", begin, wrong)) from None
