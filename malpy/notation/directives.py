"""The line that begins a round of a record, and lines that look like a mistyped header."""

import re
from typing import NamedTuple

from malpy import specification
from malpy.notation.lists import might_be_a_list
from malpy.notation.mentions import is_result
from malpy.notation.vocabulary import NUMBER, ORDINAL, number_in
from malpy.notation.words import NAMES, WORD, ends_in_a_setting
from malpy.support.text import without_diacritics

_ROUND = re.compile(r"round(?: ++([0-9]{1,9}))?[.:]?(?= ++\w++ *+=|$)")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROUND_WORD = "(?:round|runda|partia)"
_HEADING = (
    rf"[\W_]*+(?:{_ROUND_WORD} ?(?:no\.? |nr\.? )?([0-9]{{1,5}}|{ORDINAL}|{NUMBER}|{'|'.join(_ROMAN)})"
    rf"|({ORDINAL}|[0-9]{{1,5}}\.|next|new|nastepna|nowa|kolejna) {_ROUND_WORD}|runda|partia)"
    r"\b(?: (?:of|z) [0-9]++|/[0-9]++)?(?= *+(?:$|[^\w ]|\w++ *+=))"
)
_MANGLED_HEADER = r"malpy[\W_]*+record\W*+[0-9]++"


class RoundLine(NamedTuple):
    """`is_heading` unless it is as malpy writes it. `rest` is what follows the word and the number."""

    number: int | None
    rest: str
    is_heading: bool


def round_line(text: str) -> RoundLine | None:
    if found := _ROUND.match(text):
        rest = text[found.end() :]
        return RoundLine(int(found[1]) if found[1] else None, rest, is_heading=bool(found[1]) and not rest)
    if not any(word in text for word in ("round", "runda", "partia")) or is_result(text):
        return None
    text = without_diacritics(text)
    if found := re.match(_HEADING, text):
        said = found[1] or found[2] or ""
        number = _ROMAN.index(said) + 1 if said in _ROMAN else number_in(said)
        return RoundLine(number, text[found.end() :], is_heading=True)
    return None


def is_mangled_directive(text: str) -> bool:
    words, named = text.split(), specification.rule_sets()
    if any(name not in NAMES for name, _ in WORD.findall(text)) or re.fullmatch(_MANGLED_HEADER, text):
        return True
    if (len(words) == 2 and words[1] in named) or re.match(r"round\W*+(?:players|seats)", text):
        return True
    run_together = re.fullmatch(rf"(?:rules?|zasady)[\W_]*+(?:{'|'.join(named)})", text)
    return bool(run_together) or (ends_in_a_setting(text) and not might_be_a_list(text))
