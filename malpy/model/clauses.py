"""Gathers the clauses that are in force: from the printed rules, the settings and the user's own rules."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from malpy import specification
from malpy.conditions.condition import Clause, Decision
from malpy.conditions.reading import read_clause
from malpy.model.layout import Layout
from malpy.model.own_rules import OwnRule, OwnRuleError
from malpy.model.traits import braced
from malpy.specification import SettingValue
from malpy.support.errors import InputError


def clauses_in_force(
    settings: Mapping[str, SettingValue], own_rules: tuple[OwnRule, ...], layout: Layout
) -> tuple[Clause, ...]:
    printed = [_read(*stated, layout, is_own=False) for stated in _printed(settings)]
    return (*printed, *(_read(own.id, own.decides, own.clause, layout, is_own=True) for own in own_rules))


def _printed(settings: Mapping[str, SettingValue]) -> Iterator[tuple[str, Decision, str]]:
    for rule in specification.rules().values():
        yield from ((rule.id, Decision(key), text) for key, text in rule.clauses.items())
    for name, setting in specification.settings().items():
        value = settings[name]
        for key, by_value in setting.clauses.items():
            if text := by_value.get(setting.kind(value)):
                filled = text.replace("{value}", braced(value)) if isinstance(value, tuple) else text
                yield setting.rule, Decision(key), filled


@lru_cache(maxsize=256)
def _read(rule: str, decides: Decision, text: str, layout: Layout, *, is_own: bool) -> Clause:
    try:
        return Clause(text, read_clause(text, decides, layout), rule, decides, is_own)
    except InputError as error:
        slip = OwnRuleError(rule, decides, error.message)
        raise (slip if is_own else slip.at("spec")) from None
