"""Reads moves and placement steps."""

import re
from collections.abc import Iterator

from malpy.errors import InputError
from malpy.files import KIB, too_large
from malpy.messages import excerpt, message
from malpy.model.board import COLOURS, Token
from malpy.model.field import field_named
from malpy.model.move import Escape, Jump, Move, Pass, Place
from malpy.notation.cleaning import content_lines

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
_BETWEEN_STEPS = re.compile(r"(?:[ ,;]++|[0-9]++ ?[.)]++)*+")


def begins_like_a_step(text: str) -> bool:
    return bool(re.match(rf"(?:[0-9]+ ?[.)]+ *)?(?:{FIELD}|[a-z] ?@ ?{FIELD}|pass?\b(?! [a-z]{{2}}))", text))


def read_steps(text: str, radius: int) -> Iterator[Place | Move]:
    """The steps on one cleaned line."""
    at = _skip(text, 0)
    while at < len(text):
        found = STEP.match(text, at)
        if not found:
            raise InputError(message("notation.bad_move", given=excerpt(text[at : at + 99].split(" ")[0])))
        try:
            yield _step(found, radius)
        except InputError as error:
            raise error.at(found[0]) from None
        at = _skip(text, found.end())


def _skip(text: str, at: int) -> int:
    between = _BETWEEN_STEPS.match(text, at)
    return between.end() if between else at


def _step(found: re.Match[str], radius: int) -> Place | Move:
    if found["placed"]:
        if found["colour"] not in COLOURS:
            raise InputError(message("notation.bad_colour", given=found[0]))
        return Place(Token(found["colour"]), field_named(found["placed"], radius))
    if not found["origin"]:
        return Pass()
    origin = field_named(found["origin"], radius)
    if found["landing"]:
        return Jump(origin, field_named(found["landing"], radius))
    return Escape(origin, field_named(found["grey"], radius) if found["grey"] else None)


def read_move(text: str, radius: int) -> Move:
    if len(text) > MOVE_LIMIT:
        raise too_large(MOVE_LIMIT)
    steps = [step for line in content_lines(text) for step in read_steps(line.text, radius)]
    if len(steps) > 1:
        raise InputError(message("notation.one_move", given=excerpt(text), found=len(steps)))
    if not steps or isinstance(steps[0], Place):
        raise InputError(message("notation.bad_move", given=excerpt(text)))
    return steps[0]
