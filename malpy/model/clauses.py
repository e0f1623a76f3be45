"""Gathers the clauses that are in force: from the printed rules, the settings and the user's own rules."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from malpy import specification
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.conditions.bounds import between, ends
from malpy.conditions.condition import Clause, Decision
from malpy.conditions.logic import NOWHERE, Fields, all_of
from malpy.conditions.reading import read_clause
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


def fields_ever_allowed(grey_on: Iterable[Clause], layout: Layout) -> int:
    """Each field on which these clauses may let a grey be put, in some position."""
    words = _AnyPosition(layout)
    _, most = ends(all_of(clause.value(words) for clause in grey_on))
    return most & words.board & ~layout.stone_bits


class _AnyPosition:
    """The words for sets of fields, when only the layout is known."""

    def __init__(self, layout: Layout) -> None:
        self.outline, self._stones = layout.outline, layout.stone_bits
        self.board, self.rim, self.start = self.outline.everywhere, self.outline.rim_bits, layout.start_bits
        self._unknown = between(NOWHERE, self.board)

    def holding(self, token: Token) -> Fields:
        return self._stones if token is Token.STONE else self._unknown

    def __getattr__(self, word: str) -> Fields:
        return self._unknown
