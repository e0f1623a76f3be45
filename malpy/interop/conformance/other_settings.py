"""Finds the settings, if any, under which the model gives every answer that the engine gives."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from malpy import specification
from malpy.interop.conformance.interview import Exchange, Interview
from malpy.interop.vectors.vectors import material
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import spelled
from malpy.specification import SettingValue
from malpy.support.errors import InputError

# The others decide only the placement and the match, which the protocol does not ask about, or the board.
_NAMED_SETTINGS = ("undo_ban", "stuck", "grey_fields", "grey_after_win")
_GUESSES = 4


def settings_played(interview: Interview, seed: int) -> Rules | None:
    """A guess has to explain every answer so far, and then pass its own vectors too."""
    candidates = _by_distance(interview.rules)
    for _ in range(_GUESSES):
        evidence = sorted(interview.exchanges, key=lambda exchange: exchange.agrees)
        guess = next((rules for rules in candidates if _explains(rules, evidence)), None)
        if guess is None:
            return None
        if _explains(guess, interview.answers(material(guess, seed).questions())):
            return None if interview.failure else guess
    return None


def _explains(rules: Rules, evidence: Iterable[Exchange]) -> bool:
    return all(exchange.question.answer(rules) == exchange.got for exchange in evidence)


def _by_distance(rules: Rules) -> Iterator[Rules]:
    """Other rule sets, those that change fewest settings first."""
    most_greys = max(map(rules.monkeys_placed, rules.player_counts))
    held = rules.settings()
    values: dict[str, Sequence[SettingValue]] = {
        name: specification.settings()[name].named_values
        for name in (*_NAMED_SETTINGS, "start")
        if held[name] is not None  # a drawn board has its start fields in the drawing
    }
    for name in values:
        if isinstance(held[name], tuple):
            values[name] = [held[name], *values[name]]
    values["greys"] = list(dict.fromkeys([rules.greys, named_rules().greys, *range(most_greys + 1)]))
    changes = [dict(zip(values, each, strict=True)) for each in product(*values.values())]

    def distance(change: dict[str, SettingValue]) -> int:
        return sum(spelled(value) != spelled(held[name]) for name, value in change.items())

    tried = {_as_engines_see(rules)}
    for change in sorted(changes, key=distance):
        with suppress(InputError):  # the monkeys may not fit on other start fields
            other = rules.changed(**change)
            if (seen := _as_engines_see(other)) not in tried:
                tried.add(seen)
                yield other


def _as_engines_see(rules: Rules) -> tuple[object, ...]:
    """Rule sets that agree in these give the same answers."""
    greys = (rules.greys, rules.grey_targets, rules.grey_may_take_vacated, rules.grey_after_win)
    return (*greys, rules.bans_return, rules.bans_jumper, rules.has_passing)
