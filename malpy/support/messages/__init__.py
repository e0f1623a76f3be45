"""Prose for people, in English and Polish, made from a key and facts.

The key `moves.stuck` is the entry `stuck` of `moves.toml` in this folder. In a template:

- `{n:field|fields}` is the number and its noun (Polish has three forms: `{n:pole|pola|pól}`);
- `{n:~is|are}` is the word that agrees with the number, or with a tuple's length, without the number;
- `{n:,}` groups the digits;
- `{flag:?words}` gives the words if the fact is true, and `{flag:!words}` if it is false;
- a tuple is joined by commas, and `{items:or}` or `{items:and}` puts that word before the last;
  `{items:;}` joins by semicolons;
- a fact may itself be a `Message`.
"""

import string
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "pl"]
LANGUAGES: tuple[Language, ...] = ("en", "pl")
FOLDER = Path(__file__).parent

_CONJUNCTIONS = {"en": {"or": "or", "and": "and"}, "pl": {"or": "lub", "and": "i"}}


@dataclass(frozen=True)
class Message:
    """Something to tell a person, in no language yet."""

    key: str
    facts: tuple[tuple[str, object], ...] = ()

    def text(self, lang: Language = "en") -> str:
        area, name = self.key.split(".")
        return fill(catalogue(area)[name][lang], dict(self.facts), lang)

    def __str__(self) -> str:
        return self.text()


def message(key: str, /, **facts: object) -> Message:
    return Message(key, tuple(facts.items()))


@cache
def catalogue(area: str) -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads((FOLDER / f"{area}.toml").read_text(encoding="utf-8"))


def fill(template: str, facts: Mapping[str, object], lang: Language) -> str:
    return _Formatter(lang).vformat(template, (), facts)


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)


def excerpt(text: str, limit: int = 60) -> str:
    """Enough of a user's text to recognise it by."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


class _Formatter(string.Formatter):
    def __init__(self, lang: Language) -> None:
        self.lang = lang

    def format_field(self, value: object, format_spec: str) -> str:
        if format_spec.startswith(("?", "!")):
            return format_spec[1:] if bool(value) == format_spec.startswith("?") else ""
        if isinstance(value, Message):
            return value.text(self.lang)
        if type(value) is tuple and format_spec.startswith("~"):
            value = len(value)
        if type(value) is tuple:
            return self._join([self.format_field(item, "") for item in value], format_spec)
        if isinstance(value, int) and "|" in format_spec:
            word = format_spec.removeprefix("~").split("|")[self._plural_form(value)]
            return word if format_spec.startswith("~") else f"{self.format_field(value, ',')} {word}"
        if isinstance(value, int | float):
            number = format(value, format_spec)
            return number.replace(",", " ").replace(".", ",") if self.lang == "pl" else number
        return printable(str(value))

    def _join(self, items: list[str], conjunction: str) -> str:
        if conjunction == ";":
            return "; ".join(items)
        if not conjunction or len(items) < 2:
            return ", ".join(items)
        return f"{', '.join(items[:-1])} {_CONJUNCTIONS[self.lang][conjunction]} {items[-1]}"

    def _plural_form(self, number: int) -> int:
        if number == 1:
            return 0
        if self.lang == "en" or (number % 10 in (2, 3, 4) and number % 100 not in (12, 13, 14)):
            return 1
        return 2
