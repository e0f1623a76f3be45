"""Reads moves and placement steps, also amid what people put around them: "Ola: z f4 na f1!" is f4-f1."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from malpy.board.field import Outline
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Token
from malpy.model.move import Escape, Jump, Move, Pass, Place
from malpy.model.record import Mover, Name, RecordedStep
from malpy.notation.cleaning import TextLine, content_lines, skip
from malpy.notation.mentions import is_doubtful, is_result, tells_of_play, topic_of
from malpy.notation.vocabulary import COLOUR, FIELD, SEAT, colour_in, number_in
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import excerpt, message
from malpy.support.text import without_diacritics

MOVE_LIMIT = 64 * KIB

_LONGEST_CHAIN = 20  # that is read; the rules allow far less
_LONGEST_NAME = 3  # words
_LONGEST_NUMBER = 8  # digits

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
_LINE_NUMBER = r"(?:^[0-9]++[ .,;:)]++)?+"
LIKE_A_STEP = re.compile(rf"{_LINE_NUMBER}(?:{FIELD}|[a-z] ?@ ?{FIELD}|pass?\b(?! [a-z]{{2}})|pass pass)")
_BEFORE_A_STEP = re.compile(rf"{_LINE_NUMBER}(?:[ ,;]++|[0-9]++ ?[.)]++(?= *+[a-z]))*+")

# The rest is for prose, which most input lacks, so it is compiled on first use.
_FIELD = r"\b[a-z][0-9]{1,9}\b"
_FROM = r"(?:\b(?:from|ze?|od) (?:field |pola )?)?"
_JUMPS = r"(?:jump(?:s|ed)?|moves?|moved|goes|went|skacze|skoczyla?|skok|idzie)"
_ESCAPES = r"(?:escape[sd]?|leaves|ucieka|uciekla?|ucieczka)"
_FOREST = r"(?:(?:in)?to (?:the )?forest|do lasu|w las)"
_FOR = r"(?:with |from |ze? )?(?:pola )?"
_PUTS_A_GREY = r"(?:,? (?:and|i|a))?(?: puts?| stawia)?(?: a| the)? (?:gr[ea]y|siw[ae]|szara)(?: goes)?"
_REWRITINGS = {
    rf"{_FROM}({_FIELD})(?: {_JUMPS})? (?:to|onto|na|do) (?:field |pol[ea] )?({_FIELD})": r"\1-\2",
    rf"\b{_ESCAPES}(?: {_FOREST})?:? {_FOR}({_FIELD})(?![-+])(?: {_FOREST})?": r"\1-out",
    rf"{_FROM}({_FIELD})(?: {_JUMPS})? (?:{_ESCAPES}(?: {_FOREST})?|{_FOREST})": r"\1-out",
    rf"{_PUTS_A_GREY} (?:on|to|at|na) (?={_FIELD})": " +",
    r"\b(?:passes|passed|pasuje|spasowala?)\b": "pass",
    r"[*|]|(?<![a-z0-9])_|_(?![a-z0-9])": " ",
}
_FILLER = (
    r"\b(?:then|and|next|now|finally|first|the|a|an|to|by|with|play(?:s|ed)?|move[sd]?|jump(?:s|ed)?|turn|player"
    r"|monkey|gr[ea]y|potem|nastepnie|teraz|i|oraz|gra|za?grala?|ruchy?|tura|gracz|skacze|skoczyla?|skok"
    r"|malpa|siwa|steps?|ply|krok|nr)\b"
)
_MONKEY = rf"\b{COLOUR} (?:monkey|malpa)\b"  # its colour says nothing of who moved it
_NUMBERING = r"[0-9]++(?:[:./][0-9]++)++(?: ?[ap]m\b)?|[0-9]{4}-[0-9-]{5}|(?<![\w-])[0-9]++(?![\w-])"
_PUNCTUATION = r"[ ,;.:!?()\[\]<>]|(?<![^ ])-(?![^ ])|[^\w\x00-\x7f]"
_REMARK = r" *+(?:\([^()]*+\)|\{[^{}]*+\}|\[[^\[\]]*+\])"
_SCORE = r"(?:[0-9]|1[/⁄]2)(?: ?[-:] ?(?:1[/⁄]2|[0-9]))++"


class MoveLabel(NamedTuple):
    """What the text before a move says of it."""

    mover: Mover | None = None
    number: int | None = None


def read_step(text: str, layout: Layout) -> RecordedStep:
    """One move, with the colour shown if it is an escape that gives one."""
    if len(text) > MOVE_LIMIT:
        raise too_large(MOVE_LIMIT)
    if STEP.fullmatch(text):
        steps = [_step(text, 1, layout)]
    else:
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


def first_step(text: str) -> str:
    """The step that the line begins with, if any."""
    found = STEP.match(text, skip(_BEFORE_A_STEP, text, 0))
    return found[0] if found else ""


def steps_on(line: TextLine, layout: Layout) -> list[RecordedStep]:
    """The steps on a line that must hold nothing else."""
    text, steps, end = without_diacritics(line.text), [], 0
    while end < len(text) and (at := skip(_BEFORE_A_STEP, text, end)) < len(text):
        if not (found := STEP.match(text, at)):
            if told := told_steps(line, layout):
                return told
            given = re.findall(rf"^[^ ]*+(?: {_ARROW} [^ ]++)?", text[at:])[0]
            raise InputError(message("notation.bad_move", given=excerpt(given)))
        steps.append(_step(found[0], line.number or 1, layout, None, _number(text[end:at])))
        end = found.end()
    return steps


def told_steps(line: TextLine, layout: Layout) -> list[RecordedStep]:
    """The steps on a line with names, verbs or remarks; none unless every part of the line is understood."""
    text = as_notation(without_diacritics(line.text)) if len(line.text) <= MOVE_LIMIT else ""
    if not (matches := list(STEP.finditer(text))):
        return []
    typed = re.findall(r"\w[\w-]*", line.raw)
    capitalised = {without_diacritics(word.lower()) for word in typed if word[0].isupper()}
    told, gap = [], text[: matches[0].start()]
    for found, following in zip_longest(matches, matches[1:]):
        if gap[-1:].isalnum() or (label := move_label(gap, capitalised)) is None:
            return []
        if label.mover and following and re.fullmatch(r"[ ,]+\w+", found["shown"] or ""):
            return []  # "red b3-out yellow f4-f1": the monkey's colour, or the next mover's?
        named, gap = _without_remark(text[found.end() : following and following.start()])
        if not following and not _is_an_ending(gap):
            if not _is_a_signature(gap):
                return []
            named = named or _mover(gap)
        told.append((found[0], label.mover or named, label.number))
    return [_step(step, line.number or 1, layout, mover, number) for step, mover, number in told]


def _step(
    text: str, line: int, layout: Layout, mover: Mover | None = None, number: int | None = None
) -> RecordedStep:
    try:
        action, shown = _action(text, layout.outline)
    except InputError as error:
        raise error.at(excerpt(text)) from None
    return RecordedStep(action, line, shown, mover, number)


@lru_cache(maxsize=4096)  # a long record then holds each different move once
def _action(text: str, outline: Outline) -> tuple[Place | Move, Token | None]:
    found, named = STEP.fullmatch(text), outline.field_named
    assert found
    if found["placed"]:
        return Place(_colour(found["colour"]), named(found["placed"])), None
    if not found["origin"]:
        return Pass(), None
    via = tuple(map(named, re.findall(FIELD, found["via"] or "")))
    if found["landing"]:
        return Jump(named(found["origin"]), named(found["landing"]), via), None
    shown = {_colour(each.strip(" =(),:")) for each in found.group("shown", "shown_last") if each}
    if len(colours := shown - {Token.FACE_DOWN}) > 1:
        raise InputError(message("notation.two_colours"))
    origin, grey = named(found["origin"]), named(found["grey"]) if found["grey"] else None
    return Escape(origin, grey, via), min(colours, default=None)


def _colour(given: str) -> Token:
    if given in (*COLOURS, Token.FACE_DOWN):
        return Token(given)
    if named := colour_in(given):
        return named
    raise InputError(message("notation.bad_colour", given=given))


def as_notation(text: str) -> str:
    """Cleaned text without diacritics, with the moves that it tells in words written as moves."""
    for told, written in _REWRITINGS.items():
        text = re.sub(told, written, text)
    return text


def move_label(text: str, capitalised: set[str]) -> MoveLabel | None:
    """None if the text may be more than a number, a name and a verb. A name has a capital or a colon."""
    if is_doubtful(text):
        return None
    text = re.sub(_MONKEY, " ", text)
    rest = re.sub(rf"\b(?:{SEAT}|{COLOUR})|{_FILLER}|{_NUMBERING}", " ", text)
    names = re.sub(_PUNCTUATION, " ", rest).split()
    if not all(re.fullmatch(r"@?[^\W\d]++(?:[-_][^\W\d]++)*+[0-9]*+", name) for name in names):
        return None
    if names and topic_of(re.sub(rf"\b(?:{SEAT}|{COLOUR}|turn|tura)", " ", text)):
        return None
    labelled = ":" in rest and len(names) <= _LONGEST_NAME
    if not labelled and not (len(names) <= 2 and set(names) <= capitalised):
        return None
    is_a_name = names and not re.search(rf"{re.escape(names[-1])} [0-9]++(?![:./][0-9])", text)  # "Game 3:"
    return MoveLabel(_mover(text) or (Name(names[0].title()) if is_a_name else None), _number(text))


def _number(text: str) -> int | None:
    """The move's number in the text before it. With "1..." chess repeats a number, so that is none."""
    if "..." in text or not (bare := text.strip(" .,;:)")):
        return None
    if bare.isdecimal() and len(bare) <= _LONGEST_NUMBER:
        return int(bare)
    numbers = re.findall(_NUMBERING, re.sub(rf"\b{SEAT}", " ", text))
    counts = [number for number in numbers if number.isdecimal() and len(number) <= _LONGEST_NUMBER]
    return int(counts[0]) if len(counts) == 1 else None


def _without_remark(text: str) -> tuple[Mover | None, str]:
    """Takes off a remark in brackets, unless it names something. It may be the mover's colour or seat."""
    if not (found := re.match(_REMARK, text)):
        return None, text
    said = re.sub(rf"\b{SEAT}", " ", found[0])
    if topic_of(said) or is_doubtful(said) or tells_of_play(said):
        return None, text
    is_mover = re.fullmatch(rf"\W*+(?:{SEAT}|{COLOUR})\W*+", found[0])
    return _mover(found[0]) if is_mover else None, text[found.end() :]


def _is_an_ending(text: str) -> bool:
    """Punctuation, a score or a result."""
    rest = re.sub(_PUNCTUATION, " ", re.sub(_SCORE, " ", text)).strip()
    return rest in ("", "koniec", "end", "the end") or (is_result(rest) and not topic_of(text))


def _is_a_signature(text: str) -> bool:
    signed = re.fullmatch(rf"(?:(?: - | by |,|;) *(?:{SEAT}|[a-z]++)| +{COLOUR})\.?", text)
    return bool(signed) and not is_doubtful(text) and not tells_of_play(text)


def _mover(text: str) -> Token | int | None:
    seat = re.search(rf"\b{SEAT}", text)
    return colour_in(text) or (number_in(seat[0]) if seat else None)
