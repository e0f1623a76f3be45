"""Finds the settings, if any, under which the model gives every answer that the engine gives."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from malpy import specification
from malpy.interop.conformance.interview import Exchange, Interview
from malpy.interop.conformance.questions import about_matches, about_positions
from malpy.interop.protocol import MatchQuestion, Question
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import spelled
from malpy.specification import SettingValue
from malpy.support.errors import InputError

# The others decide the board and the troops, and so the questions themselves.
_OF_A_MOVE = ("undo_ban", "stuck", "grey_fields", "grey_after_win", "start", "greys", "steps", "chain")
_OF_A_MATCH = ("next_starter", "crazy", "bananas", "repetition")
_NUMBERS = {"chain": range(1, 5), "bananas": range(1, 6), "repetition": (0, 2, 3, 4, 5)}
_GUESSES = 4
_MOST_CHANGES = 3


def settings_played(interview: Interview, seed: int) -> Rules | None:
    """A guess has to explain every answer so far, and then pass its own vectors too."""
    is_in_a_match = isinstance(interview.exchanges[-1].question, MatchQuestion)
    candidates = _by_distance(interview.rules, _OF_A_MATCH if is_in_a_match else _OF_A_MOVE)
    for _ in range(_GUESSES):
        # A bad guess fails soonest on the wrong answers, and then on the latest kind of question.
        evidence = sorted(interview.exchanges, key=lambda exchange: not exchange.agrees)[::-1]
        guess = next((rules for rules in candidates if _explains(rules, evidence)), None)
        if guess is None:
            return None
        own_vectors = about_matches(guess, seed) if is_in_a_match else about_positions(guess, seed)
        if _explains(guess, interview.answers(own_vectors)):
            return None if interview.failure else guess
    return None


def _explains(rules: Rules, evidence: Iterable[Exchange[Question]]) -> bool:
    return all(exchange.question.answer(rules) == exchange.got for exchange in evidence)


def _by_distance(rules: Rules, names: Iterable[str]) -> Iterator[Rules]:
    """Rule sets that differ in these settings, those that change fewest first."""
    held = rules.settings()
    others = [
        (name, value)
        for name in names
        for value in _values(name, rules)
        if spelled(value) != spelled(held[name])
    ]
    for count in range(1, _MOST_CHANGES + 1):
        for change in map(dict, combinations(others, count)):
            # A drawn board has no `start`, and the monkeys may not fit on other start fields.
            with suppress(InputError):
                if len(change) == count and (other := rules.changed(**change)) != rules:
                    yield other


def _values(name: str, rules: Rules) -> Iterable[SettingValue]:
    if name == "greys":
        most = max(map(rules.monkeys_placed, rules.player_counts))
        return dict.fromkeys([named_rules().greys, *range(most + 1)])
    return _NUMBERS.get(name) or specification.settings()[name].named_values
