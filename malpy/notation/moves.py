"""Reads moves and placement steps."""

import re
from functools import lru_cache

from malpy.board.field import Outline
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Token
from malpy.model.move import Escape, Jump, Move, Pass, Place
from malpy.model.recorded_step import Mover, RecordedStep
from malpy.notation.cleaning import TextLine, content_lines, skip
from malpy.notation.told_moves import (
    after_last_move,
    as_notation,
    before_move,
    number_before,
    remark_after_move,
)
from malpy.notation.vocabulary import COLOUR, FIELD, colour_in
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import excerpt, message
from malpy.support.text import without_diacritics

MOVE_LIMIT = 64 * KIB

_LONGEST_CHAIN = 20  # that is read; the rules allow far less
_ARROW = r"(?:-{1,2}>|=>|--|[-→⟶➔➜>])"
_GREY = r"(?:gr[ea]y|siw[aąe])"
# A colour before a colon is not the monkey's, but the label of the next move.
_SHOWN = rf"\ *+=\ *+[a-z]++|\ *+\(\ *+[a-z]\ *+\)|(?:\ *+\(|[\ ,:]++){COLOUR}\)?+(?!\ *:)"
# The links of a chain are all spelt alike, so "b2-b5 - f4-f1" stays two moves.
_VIA = rf"(?P<link>\ ?{_ARROW}\ ?|)(?P<via>(?:{FIELD}(?P=link)){{1,{_LONGEST_CHAIN}}})"
STEP = re.compile(
    rf"""(?:
        (?P<colour>[a-z])\ *@\ *(?P<placed>{FIELD})
      | (?P<origin>{FIELD})(?:{_VIA}|\ *+{_ARROW}?\ *+)(?:
            (?P<landing>{FIELD})
          | (?:out|las)(?P<shown>{_SHOWN})?
            (?:[\ ,]*+(?:\+\ *+(?:{_GREY}:?)?|{_GREY}:?)\ *+(?P<grey>{FIELD})
               (?P<shown_last>=[a-z]\b|\ ?\([a-z]\))?)?
        )
      | pass?
    )[!?]*+(?=[\ ,;]|\.(?:\ |$)|$)\.?""",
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


def lone_step(line: TextLine, layout: Layout) -> RecordedStep | None:
    """A shortcut for a line that is one step and no more, as most lines of a long record are."""
    found = STEP.fullmatch(line.text)
    return _step(found, line, layout) if found else None


def steps_on(line: TextLine, layout: Layout) -> list[RecordedStep]:
    """The steps on a line that must hold nothing else."""
    text, steps = without_diacritics(line.text), []
    end = 0
    while (at := skip(_BETWEEN_STEPS, text, end or skip(_NUMBER, text, 0))) < len(text):
        found = STEP.match(text, at)
        if not found:
            if told := told_steps(line, layout):
                return told
            given = text[at : skip(_BAD_STEP, text, at)]
            raise InputError(message("notation.bad_move", given=excerpt(given)))
        step, gap = _step(found, line, layout), text[end:at]
        steps.append(step._replace(number=number_before(gap)) if gap.strip(" ,;") else step)
        end = found.end()
    return steps


def told_steps(line: TextLine, layout: Layout) -> list[RecordedStep]:
    """The steps on a line with names, verbs or remarks; none unless every part of the line is understood."""
    if len(line.text) > MOVE_LIMIT:
        return []
    text = as_notation(without_diacritics(line.text))
    typed = re.findall(r"\w[\w-]*", line.raw)
    capitalised = {without_diacritics(word.lower()) for word in typed if word[0].isupper()}
    found_steps: list[re.Match[str]] = []
    movers: list[Mover | None] = []
    numbers: list[int | None] = []
    at = 0
    for found in STEP.finditer(text):
        gap = text[at : found.start()]
        if found_steps:
            remark, gap = remark_after_move(gap)
            movers[-1] = movers[-1] or remark.mover
        before = before_move(gap, capitalised)
        if before is None or gap[-1:].isalnum():
            return []
        if (
            before.mover
            and re.fullmatch(r"[ ,]+\w+", found["shown"] or "")
            and STEP.search(text, found.end())
        ):
            return []  # "red b3-out yellow f4-f1": the monkey's colour, or the next mover's?
        found_steps.append(found)
        movers.append(before.mover)
        numbers.append(before.number)
        at = found.end()
    remark, rest = remark_after_move(text[at:])
    if not found_steps or (after := after_last_move(rest)) is None:
        return []
    movers[-1] = movers[-1] or remark.mover or after.mover
    steps = (_step(found, line, layout) for found in found_steps)
    return [s._replace(mover=m, number=n) for s, m, n in zip(steps, movers, numbers, strict=True)]


def _step(found: re.Match[str], line: TextLine, layout: Layout) -> RecordedStep:
    try:
        action, shown = _action(layout.outline, *found.groups())
    except InputError as error:
        raise error.at(excerpt(found[0])) from None
    return RecordedStep(action, line.number or 1, shown)


@lru_cache(maxsize=4096)  # a long record then holds each different move once
def _action(
    outline: Outline,
    colour: str,
    placed: str,
    origin: str,
    _link: str,
    via: str,
    landing: str,
    shown: str,
    grey: str,
    shown_last: str,
) -> tuple[Place | Move, Token | None]:
    named = outline.field_named
    if placed:
        return Place(_colour(colour), named(placed)), None
    if not origin:
        return Pass(), None
    stops = tuple(map(named, re.findall(FIELD, via or "")))
    if landing:
        return Jump(named(origin), named(landing), stops), None
    colours = {_colour(given.strip(" =(),:")) for given in (shown, shown_last) if given} - {Token.FACE_DOWN}
    if len(colours) > 1:
        raise InputError(message("notation.two_colours"))
    return Escape(named(origin), named(grey) if grey else None, stops), min(colours, default=None)


def _colour(given: str) -> Token:
    if given in (*COLOURS, Token.FACE_DOWN):
        return Token(given)
    if len(given) > 1 and (named := colour_in(given)):
        return named
    raise InputError(message("notation.bad_colour", given=given))


def read_step(text: str, layout: Layout) -> RecordedStep:
    """One move, with the colour shown if it is an escape that gives one."""
    if len(text) > MOVE_LIMIT:
        raise too_large(MOVE_LIMIT)
    if (lone := lone_step(TextLine(None, text), layout)) and not isinstance(lone.action, Place):
        return lone
    steps = [step for line in content_lines(text) for step in steps_on(line, layout)]
    if len(steps) > 1:
        raise InputError(message("notation.one_move", given=excerpt(text), found=len(steps)))
    if not steps or isinstance(steps[0].action, Place):
        raise InputError(message("notation.bad_move", given=excerpt(text)))
    return steps[0]


def read_move(text: str, layout: Layout) -> Move:
    step = read_step(text, layout)
    if step.shown or isinstance(step.action, Place):
        raise InputError(message("notation.shown_here", given=excerpt(text), move=step.action))
    return step.action
