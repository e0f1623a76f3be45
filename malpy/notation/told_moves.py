"""What people put around a move: who made it, a verb, a remark, a score. "Ola: z f4 na f1!" is f4-f1."""

import re
from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.model.recorded_step import Mover, Name
from malpy.notation.mentions import is_result, tells_of_play, topic_of
from malpy.notation.vocabulary import COLOUR, HEDGE, SEAT, colour_in, number_in
from malpy.support.text import without_diacritics

_FIELD = r"\b[a-z][0-9]{1,9}\b"
_FROM = r"(?:\b(?:from|ze?|od) (?:field |pola )?)?"
_JUMPS = r"(?:jump(?:s|ed)?|moves?|moved|goes|went|skacze|skoczyla?|skok|idzie)"
_ESCAPES = r"(?:escape[sd]?|leaves|ucieka|uciekla?|ucieczka)"
_FOREST = r"(?:(?:in)?to (?:the )?forest|do lasu|w las)"
_REWRITINGS = (
    (rf"{_FROM}({_FIELD})(?: {_JUMPS})? (?:to|onto|na|do) (?:field |pol[ea] )?({_FIELD})", r"\1-\2"),
    (
        rf"\b{_ESCAPES}(?: {_FOREST})?:? (?:with |from |ze? )?(?:pola )?({_FIELD})(?![-+])(?: {_FOREST})?",
        r"\1-out",
    ),
    (rf"{_FROM}({_FIELD})(?: {_JUMPS})? (?:{_ESCAPES}(?: {_FOREST})?|{_FOREST})", r"\1-out"),
    (
        r"(?:,? (?:and|i|a))?(?: puts?| stawia)?(?: a| the)? (?:gr[ea]y|siw[ae]|szara)(?: goes)?"
        rf" (?:on|to|at|na) (?={_FIELD})",
        " +",
    ),
    (r"\b(?:passes|passed|pasuje|spasowala?)\b", "pass"),
    (r"[*|]|(?<![a-z0-9])_|_(?![a-z0-9])", " "),
)
_FILLER = (
    r"\b(?:then|and|next|now|finally|first|the|a|an|to|by|with|play(?:s|ed)?|move[sd]?|jump(?:s|ed)?|turn|player"
    r"|monkey|gr[ea]y|potem|nastepnie|teraz|i|oraz|gra|za?grala?|ruchy?|tura|gracz|skacze|skoczyla?|skok"
    r"|malpa|siwa|steps?|ply|krok|nr)\b"
)
_MONKEY = rf"\b{COLOUR} (?:monkey|malpa)\b"  # its colour says nothing of who moved it
_NUMBERING = r"[0-9]++(?:[:./][0-9]++)++(?: ?[ap]m\b)?|[0-9]{4}-[0-9-]{5}|(?<![\w-])[0-9]++(?![\w-])"
_PUNCTUATION = r"[ ,;.:!?()\[\]<>]|(?<![^ ])-(?![^ ])|[^\w\x00-\x7f]"
_REMARK = r"\([^()]*+\)|\{[^{}]*+\}|\[[^\[\]]*+\]"
_SCORE = r"(?:[0-9]|1[/⁄]2)(?: ?[-:] ?(?:1[/⁄]2|[0-9]))++"
_SIDE_LINE = (
    r"\b(?:variations?|var|(?:side|main) ?lines?|altern\w+|analy[sz]\w+|instead|otherwise|suppose|could|would"
    r"|what if|correction|wariant\w*|lini[ae]|analiz\w+|zamiast|inaczej|gdyby|poprawka)\b"
)
_NOT_PLAYED = (
    rf"{_SIDE_LINE}|\b(?:also|else|try|tried|options?|idea|example|plan|hint|opcja|przyklad|mozna)\b|"
    r"\b(?:last|previous|after|before|if|better|worse|best|alt|threat\w*|undo\w*|back|cancel\w*"
    r"|illegal|ban|banned|barred|avoid|ostatni\w*|poprzedni\w*|po|przed|jesli|lepiej|lepsz\w+|grozi|cof\w+"
    r"|anul\w+|zakaz\w*|niedozwolony)\b"
)
_LONGEST_NAME = 3  # words
_LONGEST_NUMBER = 9  # digits


class Aside(NamedTuple):
    """Text beside a move that changes nothing, though it may number the move, or say who made it."""

    mover: Mover | None = None
    number: int | None = None


def as_notation(text: str) -> str:
    """Cleaned text without diacritics, with the moves that it tells in words written as moves."""
    for told, written in _REWRITINGS:
        text = re.sub(told, written, text)
    return text


def before_move(text: str, capitalised: set[str]) -> Aside | None:
    """None if the text may be more than a number, a name and a verb. A name has a capital or a colon."""
    if re.search(f"{HEDGE}|{_NOT_PLAYED}", text):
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
    return Aside(_mover(text) or (Name(names[0].title()) if is_a_name else None), number_before(text))


def number_before(text: str) -> int | None:
    """The move's number in the text before it. With "1..." chess repeats a number, so that is none."""
    if "..." in text:
        return None
    bare = text.strip(" .,;:)")
    numbers = [bare] if bare.isdecimal() else re.findall(_NUMBERING, re.sub(rf"\b{SEAT}", " ", text))
    counts = [number for number in numbers if number.isdecimal() and len(number) < _LONGEST_NUMBER]
    return int(counts[0]) if len(counts) == 1 else None


def heading_of_a_move(text: str) -> Aside | None:
    """A line such as "Red:" or "Move 3:", which says of the next move what could stand before it."""
    return before_move(without_diacritics(text), set()) if text.endswith(":") else None


def opens_a_side_line(text: str) -> bool:
    """Whether moves beneath this line may be ones that were only thought about."""
    text = without_diacritics(text)
    is_doubtful_heading = text.endswith(":") and re.search(f"{HEDGE}|{_NOT_PLAYED}", text)
    return bool(is_doubtful_heading or re.search(_SIDE_LINE, text))


def remark_after_move(text: str) -> tuple[Aside, str]:
    """A remark in brackets that names nothing but the mover, and the text that follows it."""
    found = re.match(rf" *+(?:{_REMARK})", text)
    if not found:
        return Aside(), text
    said = re.sub(rf"\b{SEAT}", " ", found[0])
    if topic_of(said) or re.search(f"{HEDGE}|{_NOT_PLAYED}", said) or tells_of_play(said):
        return Aside(), text
    is_mover = re.fullmatch(rf"\W*+(?:{SEAT}|{COLOUR})\W*+", found[0])
    return Aside(_mover(found[0]) if is_mover else None), text[found.end() :]


def after_last_move(text: str) -> Aside | None:
    """None unless the rest of the line is punctuation, a score, a result or the mover's name."""
    rest = re.sub(_PUNCTUATION, " ", re.sub(_SCORE, " ", text)).strip()
    if not rest or rest in ("koniec", "end", "the end") or (is_result(rest) and not topic_of(text)):
        return Aside()
    signed = re.fullmatch(rf"(?: - | by |,|;) *({SEAT}|[a-z]++)\.?|(?: +({COLOUR}))\.?", text)
    if not signed or re.search(f"{HEDGE}|{_NOT_PLAYED}", text) or tells_of_play(text):
        return None
    return Aside(_mover(text))


def _mover(text: str) -> Token | int | None:
    seat = re.search(rf"\b{SEAT}", text)
    return colour_in(text) or (number_in(seat[0]) if seat else None)
