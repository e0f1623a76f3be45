"""Reads a TOML file of claims. A table is a claim, and its name is the id."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from malpy.checker.statements import FORMS, Statement
from malpy.claims.claim import Claim, Method, finding, guarantee
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.toml_text import line_of, toml_lines, toml_table
from malpy.support import formats
from malpy.support.arguments import as_choice, as_count, wrong_type
from malpy.support.errors import InputError
from malpy.support.files import located
from malpy.support.messages import Message, excerpt, message

_TYPES: Mapping[str, type | tuple[type, ...]] = {
    **dict.fromkeys(FORMS, str),
    "en": str,
    "pl": str,
    "rules": (list, str),
    "expect": bool,
    "players": int,
    "shortest": bool,
}
_LOOKING_AHEAD = ("always_can", "eventually")
_TYPE_NAMES = {str: '"text"', (list, str): '["a", "list"]', bool: "true, false", int: "2, 3, …"}


def read_claims(text: str, name: str, rules: Rules | None) -> list[Claim]:
    """With `rules`, every condition is read now, so that a slip shows before any claim is run."""
    lines = toml_lines(text)
    with located(name):
        for line in lines:
            if header := re.fullmatch(r"\s*#\s*malpy-claims\s+(\S+)\s*", line):
                formats.CLAIMS.read(header[1])
        tables = toml_table(lines, "stated.bad_toml")
        return [_claim(claim_id, table, lines, rules) for claim_id, table in tables.items()]


def _claim(claim_id: str, table: object, lines: list[str], rules: Rules | None) -> Claim:
    first_line = line_of(claim_id, lines)

    def place(key: str | None = None) -> Message | str:
        number = (key and line_of(key, lines, first_line or 0)) or first_line
        return message("input.line", line=number) if number else excerpt(claim_id)

    if not isinstance(table, dict):
        raise InputError(message("stated.no_table", key=excerpt(claim_id))).at(place())
    if not re.fullmatch(r"[\w-]{1,100}", claim_id):
        raise InputError(message("stated.bad_id", given=excerpt(claim_id))).at(place())
    for key, value in table.items():
        with located(place(key)):
            _check_entry(key, value)
    if len(forms := [key for key in table if key in FORMS]) != 1:
        raise InputError(message("stated.one_form", id=claim_id, forms=FORMS)).at(place(*forms[1:2]))
    statement = Statement(forms[0], table[forms[0]], table.get("players"), table.get("shortest", False))
    if statement.shortest and statement.form in _LOOKING_AHEAD:
        raise InputError(message("stated.no_shortest", form=statement.form)).at(place("shortest"))
    with located(place(statement.form)):
        is_about_matches = rules and statement.condition(rules).is_about_matches
    if statement.shortest and is_about_matches:
        raise InputError(message("matches.no_shortest")).at(place("shortest"))
    with located(place("rules")):
        claim = _declared(statement, table)
    return replace(claim, id=claim_id, expect=table.get("expect"), statement=statement)


def _check_entry(key: str, value: object) -> None:
    wanted = _TYPES[as_choice("key", key, _TYPES)]
    if not isinstance(value, wanted):
        raise wrong_type(key, _TYPE_NAMES[wanted], value)
    if key in ("en", "pl") and not str(value).strip():
        raise InputError(message("stated.empty_sentence", key=key))
    if key == "players" and isinstance(value, int):
        as_count(key, value, min(PLAYER_COUNTS), max(PLAYER_COUNTS))


def _declared(statement: Statement, table: Mapping[str, Any]) -> Claim:
    """A sentence given in one language only serves for both; with none, the condition speaks for itself."""
    said = message(f"stated.says_{statement.form}", condition=" ".join(statement.text.split()))
    english = table.get("en") or table.get("pl") or said.text("en")
    polish = table.get("pl") or table.get("en") or said.text("pl")
    declare = finding if statement.form == "ever" else guarantee
    method = Method.SEARCH if statement.form in ("ever", *_LOOKING_AHEAD) else Method.INDUCTION

    def check(context: Context) -> Outcome:
        from malpy.claims.stated.deciding import decide  # a list of the claims needs no search

        return decide(statement, context)

    return declare(english, pl=polish, rules=table.get("rules", ()), method=method)(check)
