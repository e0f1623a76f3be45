"""Tells prose that carries meaning from prose that may be skipped.

It errs towards meaning: a title that is refused costs its author a `#`, and a move that is skipped costs a
wrong answer. The patterns are compiled on first use, since most input has no prose.
"""

import re
from functools import lru_cache
from typing import Literal

from malpy.notation.vocabulary import COLOUR, ORDINAL, PLAYERS, VALUES, seat_pattern
from malpy.support.text import without_diacritics

Topic = Literal["field", "players", "turn", "last", "seats"]

# The patterns are for text with stand-ins, which keeps them short and quick to compile.
_NUMBER = r"[0-9]{1,2}(?![0-9])"
_ORDINAL = r"2nd\b"
_COLOUR = r"red\b"
_SEAT = seat_pattern(_NUMBER, _ORDINAL)

_ARROW = r" ?(?:[-→>=x]++|to|na|do) ?"
_FIELD = (
    r"(?<![a-z])[a-m][0-9]{1,2}(?![0-9])"
    rf"|[a-z][0-9]++{_ARROW}(?:[a-z][0-9]|out\b|las\b)"  # a move, though off the board or glued to a word
    rf"|\b[b-g] ?[-_.]? ?{_NUMBER}\b|\ba {_NUMBER}{_ARROW}(?:[a-g] |out\b|las\b)"  # "f 4", "f four"
    rf"|\b[0-9][a-m]{_ARROW}(?:[0-9][a-m]|out|las)\b"  # "4f-3f"
    rf"|\b(?:be|ce|de|ef|gie) {_NUMBER}\b"  # as the letters are said in Polish
    rf"|\b(?:row|rz[ae]d\w*) [a-m]\b|\b[a-z]@[a-z]\b"
)
_CLOCK_OR_DATE = r"\b[0-9]++(?:(?::[0-9]{2})++|([-./])[0-9]++\1[0-9]++)"
_ANY_NUMBER = rf"\b(?:{_NUMBER}(?:\b|x)|i{{2,3}}\b|iv\b|vi\b|pair\b|couple\b|dozen\b|par[ay]\b)"
_COMPANY = (
    rf"\b{_NUMBER}[ -]?(?:(?:\w+ )?(?:player|person|kids|children|friends|seats|colou?rs|troops|teams"
    r"|dzieci|kolor\w*|miejsc\w*|zawodni\w+|graj\w+)\b|osob|os\b|p\b|pl\b|ppl\b|handed|way\b|some\b|of us\b)"
    rf"|\b(?:for|dla|na|we?|nas|were|are|with|(?:game|table|group) of) {_NUMBER} *(?:$|[,;!?)]|\.(?![0-9]))"
    rf"|\b(?:player count|n_?players|num_?players|osob\w*)\W*+{_NUMBER}"
)
_PARTY = r"\b(?:(?:dwoj|troj|czwor|piecior|szescior)(?:e|o|ga|ke)|piatke|szostke)\b"  # "we troje"
_SOMEBODY = rf"(?:{_COLOUR}|{_SEAT})"
_TURN = (
    rf"\b(?:turn|tur[aeyz]e?|kolej(?:k[aei])?)\b\W*+(?:\w+ ){{0,3}}(?:{_NUMBER}\b|{_ORDINAL}|{_SOMEBODY})"
    rf"|\b(?:{_ORDINAL}|{_SOMEBODY}|(?!whose|this|\w*ss)\w+s|my|your|her|our|their|[0-9]\.?) "
    r"(?:\w+ )?(?:turn|tura)\b"
    rf"|\b(?:{_SOMEBODY}|my|your|moj|twoj) (?:move|go|ruch)\b|^\w+s (?:move|go)\W*+$"
    r"|\b(?!how|where|what|time|ready|fun|easy|hard|way)\w+ (?:is )?"
    r"(?:to|on) (?:move|play|jump|go)\W*+(?:$|and\b|now\b|next\b)"
    r"|\b(?:to move|to play|turn|tura|kolej(?:ka)?|next player)\W*[:=] *\w"
    rf"|\b(?:player|mover|on move|ruch|gracz) ?[:=] ?{_NUMBER}\b|\b(?:now|teraz|kolej na) {_ORDINAL}\W*+$"
    rf"|\b{_SOMEBODY} (?:has the (?:move|turn)|(?:must|has to|musi) \w+)"
    r"|\b(?:na ruchu|ma ruch|ruch ma|(?:moves|plays|goes|is) (?:next|now))\b"
    r"|\b(?:kolej(?:ka)?|tura) \w|\b(?:moja|twoja|jej|jego) (?:kolej|tura)"
    rf"|\b{_SOMEBODY}\W*+(?:\w+ ){{0,2}}(?:to (?:move|play|jump|go)|moves|plays|goes|starts|begins"
    r"|next|now|up|rusza|gra|zaczyna|teraz|ruch|kolej)\b"
    rf"|\b(?:next|now|move|mover|ruch|teraz|nastepn\w+|rusza|zaczyna|gra)\W++(?:\w+ )?{_SOMEBODY}"
)
_INTRODUCTION = rf"{_SEAT} ?(?:[:=(-]|is\b|to\b(?! (?:move|play|go|jump)))"  # "Player 1: Ola"
_LAST = (
    r"\b(?:last|previous) (?:move|jump)\b\W*+\w|\b(?:ostatni|poprzedni)m? (?:ruch|skok)\w*+\W*+\w"
    r"|\b(?:just (?:escaped|passed)|wlasnie (?:uciek|spas)|nobody has moved|nikt sie (?:jeszcze )?nie rusz)"
    r"|\b(?:previous player|poprzedni gracz|passes|pasuje|spasowala?)\b|(?:: |\w )pass(?:ed)?\W*+$"
    r"|\blast\W*+(?:out|none|pass)\b"
)
_SEATS = rf"\b(?:seats|miejsca)\W++(?:[rybgpw]\W*+){{2,6}}$|\b(?:seats|miejsca)\W++{_COLOUR}"
_PLAY = (
    r"\b(?:jump\w*|escap\w+|pass(?:e[sd])?|out|undo\w*|back|mistake|wrong|cancel\w*|skip\w*|ignore|round"
    r"|gr[ea]y|takeback|missing|omitted|later|brakuj\w+|pominiet\w+|pozniej"
    r"|sko[ck]\w*|skacz\w*|przesk\w+|ucie\w+|s?pas(?:uj\w+|owal\w*)?|las\w?|cof\w+|pomylk\w|blad|siw\w+"
    r"|partia|runda)\b"
)
_RESULT = (
    r"\b(?:w[io]ns?|winner|winning|victory|loses|lost|resign\w*|gave up|gives up|draw"
    r"|wygr\w+|zwyci\w+|przegr\w+|podda\w+|remis)\b"
)
# With one of these a line may say the opposite of what it names, or offer a choice.
HEDGE = (
    r"\b(?:not?|never|cannot|(?:is|was|are|were|did|does|do|ca|could|would|should|wo)nt|n?or|n?either|than"
    r"|least|most|max\w*|min|minimum|up to|over|under|unless|except|without|instead|maybe|perhaps"
    r"|other|of the|nie|nigdy|albo|lub|ani|niz|najmniej|najwyzej|przynajmniej|maks\w*|ponad"
    r"|oprocz|poza|bez|zamiast|chyba|moze|pozostal\w+)\b"
)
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


@lru_cache(maxsize=256)
def topic_of(text: str) -> Topic | None:
    """What a cleaned line names that could change an answer."""
    typed = without_diacritics(text)
    text = _with_stand_ins(typed)
    if re.search(_FIELD, text):
        return "field"
    text = re.sub(_CLOCK_OR_DATE, " ", text)
    if _names_a_count(text) or re.search(_PARTY, typed):
        return "players"
    if re.search(_TURN, text) or _names_a_seat(text):
        return "turn"
    if re.search(_LAST, text):
        return "last"
    return "seats" if re.search(_SEATS, text) else None


def _with_stand_ins(text: str) -> str:
    """Each colour as "red", each place in order as "2nd", and each number in words as digits."""
    text = re.sub(rf"\b(?:({COLOUR})|{ORDINAL})", lambda found: "red" if found[1] else "2nd", text)
    return re.sub(r"\b([a-z]+?)(?=s?\b|osobow)", lambda found: str(VALUES.get(found[1], found[1])), text)


def _names_a_count(text: str) -> bool:
    if re.search(_COMPANY, text) or re.search(rf"\b{PLAYERS} *[:=] *\w", text):
        return True
    if not re.search(_ANY_NUMBER, re.sub(r"(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z]{3})", " ", text)):
        return False
    from difflib import get_close_matches

    words = re.findall("[a-z]{4,12}", re.sub(_SEAT, "", text))[:100]
    misspelt = (word for word in words if not re.fullmatch("play(?:s|ed|er)|gracza?", word))
    return any(re.fullmatch(PLAYERS, word) for word in words) or any(
        get_close_matches(word, ("players", "graczy"), cutoff=0.8) for word in misspelt
    )


def _names_a_seat(text: str) -> bool:
    return bool(re.search(rf"\b{_SEAT}", re.sub(_INTRODUCTION, "", text))) and not is_result(text)


def is_sentence(text: str) -> bool:
    return text.endswith("?") or len(re.findall(r"[^\W\d_]{2,}", text[:200])) >= 3


def is_result(text: str) -> bool:
    """Whether the line says who has won or lost."""
    return bool(re.search(_RESULT, without_diacritics(text)))


def tells_of_play(text: str) -> bool:
    """Whether, between two moves, the line may mean a move of its own, or take one back."""
    return bool(re.search(_PLAY, without_diacritics(text)))


def is_doubtful(text: str) -> bool:
    """Whether a move beside this text, which has no diacritics, may be one that was not played."""
    return bool(re.search(f"{HEDGE}|{_NOT_PLAYED}", text))


def opens_a_side_line(text: str) -> bool:
    """Whether moves beneath this line may be ones that were only thought about."""
    text = without_diacritics(text)
    return is_doubtful(text) if text.endswith(":") else bool(re.search(_SIDE_LINE, text))
