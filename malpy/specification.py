"""Typed access to `spec/`: the rules, their examples, the box, the settings and the named rule sets."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import LANGUAGES, Language, excerpt, message

Translated = Mapping[Language, str]
SettingValue = bool | int | str | tuple[str, ...] | None
_Value = TypeVar("_Value")

HEXAGON_SETTINGS = ("radius", "start")
_CLAUSE_KEYS = ("forbid", "grey_on", "wins")
_KINDS_OF_VALUE = ("number", "list", "drawing")


class Deal(NamedTuple):
    """For one number of players: the monkeys in a troop, and how many colours are in play."""

    troop: int
    colours: int


@dataclass(frozen=True)
class Box:
    """`monkeys` is keyed by the colour's English name, and `deals` by the number of players."""

    bananas: int
    leader_tokens: int
    monkeys: Mapping[str, int]
    deals: Mapping[int, Deal]


@dataclass(frozen=True)
class RuleExample:
    """A record that the model must accept, or refuse at its last step under `rule`."""

    rule: str
    accepted: bool
    caption: Translated
    record: str
    ends: str | None = None
    state: str = "playing"
    winner: str | None = None
    champion: str | None = None


@dataclass(frozen=True)
class Contrast:
    """One record with two results: under the standard rules, and with one setting changed to `value`."""

    value: SettingValue
    caption: Translated
    default: RuleExample
    changed: RuleExample


@dataclass(frozen=True)
class Setting:
    """`clauses` has, under `forbid`, `grey_on` or `wins`, the clause that each kind of value brings."""

    name: str
    rule: str
    title: Translated
    why: Translated
    says: Mapping[str, Translated]
    default: SettingValue = None
    range: tuple[int, int] | None = None
    assumed: bool = False
    examples: tuple[Contrast, ...] = ()
    clauses: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def named_values(self) -> tuple[str, ...]:
        return tuple(value for value in self.says if value not in _KINDS_OF_VALUE and not value.isdigit())

    def allows(self, number: int) -> bool:
        return self.range is not None and self.range[0] <= number <= self.range[1]

    def kind(self, value: SettingValue) -> str:
        """The key in `says` that covers the value."""
        if isinstance(value, tuple):
            return "list"
        if "drawing" in self.says:
            return "drawing"
        return spelled(value) if spelled(value) in self.says else "number"


@dataclass(frozen=True)
class Rule:
    """`source` is the heading under which the printed rulebook has it."""

    id: str
    source: str
    title: Translated
    template: Translated
    examples: tuple[RuleExample, ...]
    clauses: Mapping[str, str]
    title_if: Mapping[str, Translated]


@dataclass(frozen=True)
class Reading:
    """A gap in the printed rulebook that has one sensible reading."""

    id: str
    rule: str
    text: Translated
    examples: tuple[RuleExample, ...] = ()


def folder() -> Path:
    return Path(import_module("malpy.spec").__path__[0])


def claims_text() -> str:
    """The game's own claims, in the form in which a user states theirs."""
    return (folder() / "claims.toml").read_text(encoding="utf-8")


@cache
def claim_ids() -> frozenset[str]:
    """Of the built-in claims. Those in code are found in its text, since importing it would load a solver."""
    sources = Path(import_module("malpy.proofs").__path__[0]).rglob("*.py")
    declared = re.compile(r"^@(?:guarantee|finding)\(.*?^def (\w+)", re.MULTILINE | re.DOTALL)
    in_code = (name for path in sources for name in declared.findall(path.read_text(encoding="utf-8")))
    return frozenset([*_load("claims"), *in_code])


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((folder() / f"{name}.toml").read_text(encoding="utf-8"))


def _take_translations(entry: dict[str, Any]) -> Translated:
    return {lang: entry.pop(lang) for lang in LANGUAGES}


def _take_clauses(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: entry.pop(key) for key in _CLAUSE_KEYS if key in entry}


def _examples(rule_id: str, entry: dict[str, Any]) -> tuple[RuleExample, ...]:
    return tuple(
        RuleExample(example.pop("rule", rule_id), kind == "accepted", _take_translations(example), **example)
        for kind in ("accepted", "refused")
        for example in entry.get(kind, ())
    )


def _contrast(name: str, rule_id: str, entry: dict[str, Any]) -> Contrast:
    value = tuple(entry["value"]) if isinstance(entry["value"], list) else entry["value"]
    caption = _take_translations(entry)

    def example(result: dict[str, str], record: str) -> RuleExample:
        broken = result.pop("refused", None)
        return RuleExample(broken or rule_id, broken is None, caption, record, **result)

    changed = f"rules standard {name}={spelled(value)}\n{entry['record']}"
    return Contrast(
        value, caption, example(entry["default"], entry["record"]), example(entry["changed"], changed)
    )


def spelled(value: SettingValue) -> str:
    """A value as it is typed after `--set`."""
    if value is None:
        return "troops"
    if isinstance(value, str) and "\n" in value:  # a drawing
        return "/".join(value.splitlines()).replace(" ", "_")
    return ",".join(value) if isinstance(value, tuple) else str(value).lower()


def in_use(values: Mapping[str, _Value]) -> dict[str, _Value]:
    """The settings without those of the kind of board that is not in use."""
    unused = ("board",) if values["board"] is None else HEXAGON_SETTINGS
    return {name: value for name, value in values.items() if name not in unused}


@cache
def box() -> Box:
    entry = _load("box")
    deals = {int(players): Deal(**deal) for players, deal in entry.pop("players").items()}
    return Box(deals=deals, **entry)


@cache
def rules() -> Mapping[str, Rule]:
    """The rules by id, in the rulebook's order."""
    return {
        rule_id: Rule(
            rule_id,
            entry["source"],
            entry["title"],
            entry["text"],
            _examples(rule_id, entry),
            _take_clauses(entry),
            entry.get("title_if", {}),
        )
        for rule_id, entry in _load("rules").items()
    }


def rule(rule_id: str) -> Rule:
    if rule_id not in rules():
        hint = choices_hint(rule_id, rules())
        raise InputError(message("settings.unknown_rule", given=excerpt(rule_id), hint=hint))
    return rules()[rule_id]


@cache
def settings() -> Mapping[str, Setting]:
    found = {}
    for name, entry in _load("settings").items():
        examples = tuple(_contrast(name, entry["rule"], example) for example in entry.pop("examples", ()))
        limits, clauses = tuple(entry.pop("range", ())) or None, _take_clauses(entry)
        found[name] = Setting(name, range=limits, examples=examples, clauses=clauses, **entry)
    return found


@cache
def readings() -> Mapping[str, Reading]:
    return {
        key: Reading(key, entry["rule"], _take_translations(entry), _examples(entry["rule"], entry))
        for key, entry in _load("readings").items()
    }


@cache
def rule_sets() -> Mapping[str, Mapping[str, object]]:
    """For each named rule set, the settings that differ from the defaults."""
    return _load("rule_sets")
