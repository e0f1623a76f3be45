"""Fields, colours, numbers and players as people write them, in English and Polish.

The patterns are for text in lower case, without diacritics or apostrophes: "Yellow's" is "yellows".
"""

import re

from malpy.board.tokens import Token

_COLOUR_STEMS = {
    Token.RED: ("red", "czerwon"),
    Token.YELLOW: ("yellow", "zolt"),
    Token.BLUE: ("blue", "niebiesk"),
    Token.GREEN: ("green", "zielon"),
    Token.PURPLE: ("purple", "fioletow"),
    Token.WHITE: ("white", "bial"),
}
_CARDINALS = {
    1: "one jeden jednego jedna jednej jedno",
    2: "two dwa dwaj dwie dwoch dwu dwoje dwojga dwoma dwojka dwojke dwojki dwojce",
    3: "three trzy trzej trzech troje trojga trzema trojka trojke trojki trojce",
    4: "four cztery czterej czterech cztero czworo czworga czterema czworka czworke czworki czworce",
    5: "five piec pieciu piecio piecioro pieciorga piecioma piatka piatke piatki piatce",
    6: "six szesc szesciu szescio szescioro szesciorga szescioma szostka szostke szostki szostce",
    7: "seven siedem siedmiu siedmio siedmioro",
    8: "eight osiem osmiu osmio osmioro",
    9: "nine dziewiec dziewieciu",
    10: "ten dziesiec dziesieciu",
    11: "eleven",
    12: "twelve dwanascie dwunastu",
}
_ORDINAL_STEMS = {
    1: ("first", "pierwsz"),
    2: ("second", "drug"),
    3: ("third", "trzec"),
    4: ("fourth", "czwart"),
    5: ("fifth", "piat"),
    6: ("sixth", "szost"),
    7: ("seventh", "siodm"),
}
VALUES = {word: value for value, words in _CARDINALS.items() for word in words.split()}
_ADJECTIVE_ENDING = "(?:i?ego|i?ej|i?emu|[yi]ch|[yi]m|i?[ae]|[yi])"


def _adjectives(stems: list[tuple[str, str]]) -> str:
    english, polish = map("|".join, zip(*stems, strict=True))
    return rf"(?:(?:{english})s?|(?:{polish}){_ADJECTIVE_ENDING})\b"


FIELD = r"[a-z][0-9]{1,9}(?![0-9])"
COLOUR = _adjectives(list(_COLOUR_STEMS.values()))
NUMBER = rf"(?:[0-9]{{1,2}}(?![0-9])|{'|'.join(sorted(VALUES, key=len, reverse=True))})"
ORDINAL = rf"(?:[0-9](?:st|nd|rd|th)\b|{_adjectives(list(_ORDINAL_STEMS.values()))})"
PLAYERS = r"(?:players|gracz(?:y|e|ach|ami|om)|people|persons|osob(?:y|ach|ami)?|uczestni(?:cy|kow))"


def seat_pattern(number: str, ordinal: str) -> str:
    return (
        rf"(?:(?:player|seat|gracz(?:a|owi)?|miejsce) ?(?:no\.? |nr\.? |number |numer )?"
        rf"(?:{ordinal}|{number}s?\b)"
        rf"|(?:{ordinal} (?:players?|seat|gracz(?:a|owi)?|miejsce)|[0-9]\.? gracza?|p[1-6]s?)\b)"
    )


SEAT = seat_pattern(NUMBER, ORDINAL)


def colour_in(text: str) -> Token | None:
    """The first colour that is named."""
    found = re.search(rf"\b{COLOUR}", text)
    return found and next(token for token, stems in _COLOUR_STEMS.items() if found[0].startswith(stems))


def number_in(text: str) -> int | None:
    """The first number that is named, as a count or as a place in order."""
    found = re.search(rf"([0-9]+)|\b({ORDINAL})|\b({NUMBER})(?:s?\b|osobow)", text)
    if found is None:
        return None
    digits, ordinal, cardinal = found.groups()
    if ordinal:
        return next(value for value, stems in _ORDINAL_STEMS.items() if ordinal.startswith(stems))
    return int(digits) if digits else VALUES[cardinal]
