"""The lines that shape a record: its header, its rules, and the beginning of each round."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from malpy import specification
from malpy.model.rules import Rules
from malpy.model.settings import spelled
from malpy.notation.cleaning import TextLine
from malpy.notation.lists import might_be_a_list
from malpy.notation.mentions import is_result
from malpy.notation.rule_files import described_rules
from malpy.notation.toml_text import toml_table
from malpy.notation.vocabulary import NUMBER, ORDINAL, number_in
from malpy.notation.words import NAMES, WORD, ends_in_a_setting
from malpy.specification import SettingValue
from malpy.support.errors import InputError
from malpy.support.messages import message
from malpy.support.text import without_diacritics

_ROUND = re.compile(r"round(?: ++([0-9]{1,9}))?[.:]?(?= ++\w++ *+=|$)")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROUND_WORD = "(?:round|runda|partia)"
_HEADING = (
    rf"[\W_]*+(?:{_ROUND_WORD} ?(?:no\.? |nr\.? )?([0-9]{{1,5}}|{ORDINAL}|{NUMBER}|{'|'.join(_ROMAN)})"
    rf"|({ORDINAL}|[0-9]{{1,5}}\.|next|new|nastepna|nowa|kolejna) {_ROUND_WORD}|runda|partia)"
    r"\b(?: (?:of|z) [0-9]++|/[0-9]++)?(?= *+(?:$|[^\w ]|\w++ *+=))"
)
_RULES = re.compile(r"rules:? ++(?:([^ =]++)(?! *+=))?")
_OWN_IDS = r"(?<![^ ])rule=([^ ]*+)"
_MANGLED_HEADER = r"malpy[\W_]*+record\W*+[0-9]++"

Fixed = Rules | Mapping[str, SettingValue]  # a whole rule set, or some settings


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


def names_rules(text: str) -> bool:
    """`Rules of our club` is a title; `rules house` and `rules wide greys 3` are meant as settings."""
    found = _RULES.match(text)
    return bool(found and (found.end() == len(text) or "=" in text or found[1] in specification.rule_sets()))


def rules_named(text: str) -> tuple[Rules, list[str]]:
    """The settings, and the ids of the rules of the user's own that the lines beneath must state."""
    found = _RULES.match(text)
    assert found
    pairs = text[found.end() :]
    ids = [each for listed in re.findall(_OWN_IDS, pairs) for each in listed.split(",")]
    return described_rules(found[1] or "standard", re.sub(_OWN_IDS, "", pairs)), ids


def with_own_rule(rules: Rules, line: TextLine) -> Rules:
    """With the rule that a line such as `rule.short-rows = { … }` states."""
    table = toml_table([line.raw.strip(" ,;>")], "settings.bad_toml", numbered=False)["rule"]
    assert isinstance(table, dict)
    if twice := next(filter(rules.own_rule, table), None):
        raise InputError(message("settings.set_twice", name=f"rule.{twice}"))
    return rules.changed(rule={own.id: own.to_json() for own in rules.own_rules} | table)


def is_mangled_directive(text: str) -> bool:
    words, named = text.split(), specification.rule_sets()
    if any(name not in NAMES for name, _ in WORD.findall(text)) or re.fullmatch(_MANGLED_HEADER, text):
        return True
    if (len(words) == 2 and words[1] in named) or re.match(r"round\W*+(?:players|seats)", text):
        return True
    run_together = re.fullmatch(rf"(?:rules?|zasady)[\W_]*+(?:{'|'.join(named)})", text)
    return bool(run_together) or (ends_in_a_setting(text) and not might_be_a_list(text))


def require_agreement(rules: Rules, fixed: Fixed) -> None:
    """Refuses a record's rules if they contradict what the caller has fixed. Sentences may differ."""
    if isinstance(fixed, Rules):
        ours, theirs = ({(o.id, o.decides, o.clause) for o in each.own_rules} for each in (rules, fixed))
        if ours != theirs:
            raise InputError(message("rule_files.other_own_rule", rule=min(ours ^ theirs)[0]))
        fixed = fixed.settings()
    for name, recorded in rules.settings().items():
        given = fixed.get(name, recorded)
        if given == recorded or _says_the_same(rules, name, given):
            continue
        if name == "board" or (name in ("radius", "start") and None in (given, recorded)):
            raise InputError(message("notation.other_board"))
        facts = {"name": name, "recorded": spelled(recorded), "given": spelled(given)}
        raise InputError(message("settings.contradiction", **facts))


def _says_the_same(rules: Rules, name: str, given: SettingValue) -> bool:
    """A layout may be given by its name, by the list of its start fields, or as a drawing."""
    if name not in ("start", "board", "grey_fields") or given is None:
        return False
    try:
        changed = rules.changed(**{name: given})
    except InputError:
        return False
    return changed == rules if name == "grey_fields" else changed.layout == rules.layout
