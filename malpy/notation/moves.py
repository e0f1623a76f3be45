"""Reads moves and placement steps."""

import re
from collections.abc import Iterator
from functools import lru_cache

from malpy.model.board import COLOURS, Token
from malpy.model.field import field_named
from malpy.model.move import Escape, Jump, Move, Pass, Place
from malpy.notation.cleaning import content_lines, skip
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import excerpt, message

MOVE_LIMIT = 64 * KIB

FIELD = r"[a-z][0-9]{1,9}(?![0-9])"
_ARROW = r"(?:-{1,2}>|=>|--|[-→⟶➔➜>])"
_GREY = r"(?:gr[ea]y|siw[aąe])"
STEP = re.compile(
    rf"""(?:
        (?P<colour>[a-z])\ *@\ *(?P<placed>{FIELD})
      | (?P<origin>{FIELD})\ *+{_ARROW}?\ *+(?:
            (?P<landing>{FIELD})
          | (?:out|las)(?:[\ ,]*+(?:\+\ *+(?:{_GREY}:?)?|{_GREY}:?)\ *+(?P<grey>{FIELD}))?
        )
      | pass?
    )(?=[\ ,;]|\.(?:\ |$)|$)\.?""",
    re.VERBOSE,
)
MENTION = re.compile(rf"\b{FIELD}(?: ?{_ARROW} ?[a-z]|{FIELD}| ?(?:out|las)\b)")
_NUMBER = re.compile(r"[0-9]++[ .,;:)]++")
_BETWEEN_STEPS = re.compile(r"(?:[ ,;]++|[0-9]++ ?[.)]++(?= *+[a-z]))*+")
_LIKE_A_STEP = re.compile(rf"{FIELD}|[a-z] ?@ ?{FIELD}|pass?\b(?! [a-z]{{2}})|pass pass")
_BAD_STEP = re.compile(rf"[^ ]++(?: {_ARROW} [^ ]++)?")


def begins_like_a_step(text: str) -> bool:
    return bool(_LIKE_A_STEP.match(text, skip(_NUMBER, text, 0)))


def begins_with_a_step(text: str) -> str | None:
    found = STEP.match(text, skip(_NUMBER, text, 0))
    return found[0] if found else None


def read_steps(text: str, radius: int) -> Iterator[Place | Move]:
    """The steps on one cleaned line."""
    at = skip(_NUMBER, text, 0)
    while (at := skip(_BETWEEN_STEPS, text, at)) < len(text):
        found = STEP.match(text, at)
        if not found:
            given = text[at : skip(_BAD_STEP, text, at)]
            raise InputError(message("notation.bad_move", given=excerpt(given)))
        try:
            yield _step(radius, *found.groups())
        except InputError as error:
            raise error.at(excerpt(found[0])) from None
        at = found.end()


@lru_cache(maxsize=4096)  # a long record then holds each different move once
def _step(radius: int, colour: str, placed: str, origin: str, landing: str, grey: str) -> Place | Move:
    if placed:
        if colour not in COLOURS:
            raise InputError(message("notation.bad_colour", given=colour))
        return Place(Token(colour), field_named(placed, radius))
    if not origin:
        return Pass()
    if landing:
        return Jump(field_named(origin, radius), field_named(landing, radius))
    return Escape(field_named(origin, radius), field_named(grey, radius) if grey else None)


def read_move(text: str, radius: int) -> Move:
    if len(text) > MOVE_LIMIT:
        raise too_large(MOVE_LIMIT)
    steps = [step for line in content_lines(text) for step in read_steps(line.text, radius)]
    if len(steps) > 1:
        raise InputError(message("notation.one_move", given=excerpt(text), found=len(steps)))
    if not steps or isinstance(steps[0], Place):
        raise InputError(message("notation.bad_move", given=excerpt(text)))
    return steps[0]
