"""Rewrites the words of a position as people say them, "3 graczy" or "Yellow to move", as `name=value`.

Only what is plain is rewritten. Whatever is left and still names something is refused by the caller.
"""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from malpy.notation.cleaning import TextLine
from malpy.notation.mentions import HEDGE
from malpy.notation.moves import as_notation
from malpy.notation.vocabulary import COLOUR, NUMBER, ORDINAL, PLAYERS, SEAT, colour_in, number_in
from malpy.support.text import without_diacritics

_IS = r"(?: *[:=,;|-] *| +(?:is|was|to|byl[ao]?) +| *)"
_PLAYERS_LABEL = (
    rf"(?:(?:number of|no\.? of|num|liczba|ilosc|ilu)[ _])?{PLAYERS}(?: count)?|player count|number of seats"
)
_TURN_LABEL = (
    r"(?:(?:player|seat|side|next) )?to (?:move|play)|(?:whose |current |next )?turn"
    r"|(?:next|current|active) player"
    r"|mover|on move|(?:gracz )?na ruchu|(?:czyja )?(?:tura|kolej(?:ka)?)"
)
_LAST_LABEL = (
    r"(?:last|previous)(?:[ _](?:move|jump|played))?"
    r"|(?:ostatni|poprzedni)m?(?:[ _](?:ruch|skok)(?:i?em)?)?"
)
_SEATS_LABEL = "seats|miejsca"
_LABELS = {"players": _PLAYERS_LABEL, "turn": _TURN_LABEL, "last": _LAST_LABEL, "seats": _SEATS_LABEL}

_MOVER = rf"(?:the )?(?:{SEAT}(?: \({COLOUR}\))?|(?:gracza? )?{COLOUR}(?: players?| gracza?)?)"
_JUMP = r"(?:from |ze? )?[a-z][0-9]++ ?(?:-{0,2}>|=>|[-→]|to|na|do)? ?[a-z][0-9]++"
_LAST_MOVES = {
    "none": "none(?: yet)?|nie bylo|brak|zaden",
    "out": "(?:an )?escape|out|ucieczka|las",
    "pass": "(?:a )?pass?",
}
_NAME = r"[a-z]++(?: [a-z]++(?= *(?:[,;(]|and |i |$)))?(?: \([a-z ]++\))?"
_AND = r"(?: *[,;&] *(?:and )?| and | i | oraz | vs\.? )"
# Keyed by the word that each gives, and a number to tell them apart.
_PHRASES = {
    "players1": rf"(?:{_PLAYERS_LABEL}){_IS}{NUMBER}(?: {PLAYERS})?",
    "players2": rf"(?<![-/.]){NUMBER}(?:-?(?:ch|ech|u|o|ro|ka))?[ -]?"
    rf"(?:{PLAYERS}|player|person|osobow\w+|of us)",
    "players3": rf"(?:(?:game|puzzle|position) for|dla|we|(?:bylo|jest) nas"
    rf"|gra(?:my|lismy)? (?:w|na)) {NUMBER}",
    "players4": r"w (?:dwojke|trojke|czworke|piatke|szostke)",
    "names1": rf"(?:players|gracze): *(?!{NUMBER}\b){_NAME}(?:{_AND}{_NAME})+(?=\.?$)",
    "turn1": rf"(?:{_TURN_LABEL}|ture ma){_IS}(?:of |for |na |ma |jest )?"
    rf"(?:{_MOVER}|{NUMBER}(?:(?:: | \(){COLOUR}\)?)?)",
    "turn2": rf"(?:next|now|move|ruch(?: ma| wykonuje)?|teraz(?: gra)?|rusza(?: sie)?|zaczyna){_IS}{_MOVER}",
    "turn3": rf"{_MOVER} (?:(?:is )?(?:to (?:move|play|jump|go)|on move|next)|turn|move|moves|plays|starts"
    r"|begins|(?:jest )?na ruchu|ma (?:ruch|ture)|zaczyna|rusza(?: sie)?|gra)",
    "turn4": rf"{ORDINAL} (?:turn|tura|to move)",
    "last1": rf"(?:{_LAST_LABEL}|(?:ostat|poprzed)nio|position after|pozycja po(?: ruchu)?){_IS}"
    rf"(?:{_JUMP}|{'|'.join(_LAST_MOVES.values())})",
    "last2": rf"{_JUMP} (?:was (?:the last move|played last|just played)|to ostatni ruch)",
    "seats1": rf"(?:{_SEATS_LABEL}){_IS}(?:{COLOUR}|[rybgpw]\b)(?:(?:{_AND}| )(?:{COLOUR}|[rybgpw]\b))+",
    "seats2": rf"(?:{_SEATS_LABEL}){_IS}[rybgpw]{{2,6}}",
}
# A phrase ends its clause, so that "2 players have left" and "players: 2-6" are not taken for a count.
_END = (
    r"(?= *(?:$|[,;:|()\[\]!?*]|\.(?![0-9])|(?<= )(?:[-/] |[.xmrybgpw_@]++/)|(?<= )(?:\w+ *[=:]"
    r"|(?:and|with|now|next|first|game|match|puzzle|position|only|please|play(?:ed|ing)?|possible"
    r"|i|teraz|gra\w*|partia|turn|tura|last|ostatni|seats|players)\b)))"
)
_PHRASE = rf"\b(?:{'|'.join(f'(?P<{name}>{phrase})' for name, phrase in _PHRASES.items())}){_END}"
_IN_EVERY_PHRASE = (
    r"play|person|people|seat|turn|move|jump|last|previous|next|now|starts|begins|after|to go|of us| for "
    r"|gra|osob|uczest|miejsc|tur[ae]|kolej|ruch|rusz|ostat|poprz|teraz|zaczy|\b(?:dla|we?|nas|po) "
)
_RANGE = rf"\b{NUMBER} ?(?:-|/|to|do|and|i|czy) ?$"
_PLAIN_WORD = re.compile(
    r"\b(?:players|turn|last|seats)=(?:[0-9]++|[a-z][0-9]\S*+|none|out|pass|[rybgpw]++\b)"
)
_NO_SIGN = re.compile(r"(?<=[a-z0-9])[ac-fh-lnqs-v]|[0-9] ?[a-z]{2}")


def with_plain_words(text: str) -> str:
    """The cleaned line with each phrase as `name=value`; unchanged if it has none, or hedges."""
    if "#" in text or not _NO_SIGN.search(_PLAIN_WORD.sub("", text)):
        return text
    plain = without_diacritics(text)
    if not re.search(_IN_EVERY_PHRASE, plain):  # the phrases take a tenth of a second to compile
        return text
    phrases = list(re.finditer(_PHRASE, plain))
    if not phrases or re.search(HEDGE, re.sub(_PHRASE, ",", plain)):
        return text
    if any(re.search(_RANGE, plain[max(0, found.start() - 20) : found.start()]) for found in phrases):
        return text
    return re.sub(_PHRASE, _as_word, plain)


def _as_word(found: re.Match[str]) -> str:
    """With a space before any sign that would run into its value."""
    runs_on = found.string[found.end() : found.end() + 1] not in ("", " ", ".", ",")
    return _word_said(found) + " " * runs_on


def _word_said(found: re.Match[str]) -> str:
    name, said = str(found.lastgroup)[:-1], found[0]
    if name == "names":
        return f"players={len(re.split(_AND, said))}"
    if name == "last":
        jump = re.search(_JUMP, said)
        others = (word for word, ways in _LAST_MOVES.items() if re.search(f"(?:{ways})$", said))
        return f"last={as_notation(jump[0]).replace(' ', '') if jump else next(others)}"
    if name == "seats":
        signs = re.findall(rf"\b(?:{COLOUR}|[rybgpw]+\b)", said)
        return f"seats={''.join(colour_in(sign) or sign for sign in signs)}"
    values = [value for value in (number_in(said), colour_in(said)) if value is not None]
    return " ".join(f"{name}={value}" for value in values)


@lru_cache(maxsize=256)
def word_labelled(text: str) -> str | None:
    """Which word a label such as "Liczba graczy:" stands for, above its value or its column."""
    label = without_diacritics(text).rstrip(": ")
    if not re.search(_IN_EVERY_PHRASE, label):
        return None
    return next((name for name, ways in _LABELS.items() if re.fullmatch(ways, label)), None)


def with_labels_joined(
    lines: Iterable[TextLine], names: Container[str | None] = _LABELS
) -> Iterator[TextLine]:
    """A form that is copied from a screen has each value on the line beneath its label."""
    label = None
    for line in lines:
        if label:
            joined = f"{label.text.rstrip(': ')}: {line.text}"
            if with_plain_words(joined) == joined:
                yield label
            else:
                line = TextLine(label.number, joined, f"{label.raw} {line.raw}")
        could_be_label = 4 <= len(line.text) <= 24 and line.text[:2].isalpha() and "=" not in line.text
        label = line if could_be_label and word_labelled(line.text) in names else None
        if not label:
            yield line
    if label:
        yield label
