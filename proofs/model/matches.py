"""Whole matches in the model, held against a second statement of the rules (`_umpire.py`)."""

import random
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import cycle, islice

from malpy import specification
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.model.game import Game
from malpy.model.move import Pass
from malpy.model.round import State
from malpy.model.rules import PLAYER_COUNTS, Rules, named_rules
from malpy.support.errors import IllegalMoveError, InputError
from malpy.support.messages import Message, message

from ._printed import for_the_printed_game
from ._watched_match import DisagreementError, WatchedMatch

_WATCHED = [rule for rule in specification.rules() if rule not in ("face-down", "leaders")]
_NOT_PRINTED = ("steps", "chain")
_MATCHES_FOR_A_SHORTER_GAME = 50
# Large numbers change nothing within a short game, so the small ones are drawn.
_NUMBERS = {
    "radius": (2, 4, 5, 6),
    "monkeys": (1, 2, 3, 4, 6),
    "greys": (0, 1, 3, 8, 11),
    "repetition": (2, 3),
    "bananas": (1, 3, 4),
}

# Values of the settings, in company that makes them matter soon. The rest is drawn.
_CORNERS: tuple[dict[str, object], ...] = (
    {},
    {"radius": 2, "monkeys": 3, "stuck": "pass", "undo_ban": "same-monkey", "next_starter": "winner"},
    {"radius": 2, "monkeys": 2, "stuck": "pass", "undo_ban": "exact", "next_starter": "rotate"},
    {"radius": 2, "monkeys": 1, "stuck": "pass", "undo_ban": "exact", "repetition": 0},
    {"repetition": 2, "crazy": True, "next_starter": "winner", "undo_ban": "exact", "bananas": 3},
    {"repetition": 3, "undo_ban": "off", "start": "inner", "monkeys": 3, "next_starter": "rotate"},
    {"crazy": True, "bananas": 3, "greys": 2, "grey_fields": "not-vacated", "monkeys": None, "start": "ring"},
    {"radius": 2, "start": "inner", "monkeys": 1, "bananas": 11},
    {"radius": 4, "start": "star", "grey_fields": "start", "grey_after_win": True, "bananas": 1},
    {"start": ("a1", "b2", "c2", "c3", "d3", "e3"), "radius": 3, "monkeys": 2, "grey_fields": "start"},
    {"board": " s . s .\n. @ . . s\n s   s @\n  . . s", "monkeys": 2, "grey_fields": "rim"},
    {"board": " s s s\ns s   s\n . s .", "monkeys": 3, "grey_fields": ("a1", "c2"), "stuck": "pass"},
)


def _varied(fixed: dict[str, object], chance: random.Random) -> Rules:
    """Each other setting is drawn anew one time in three, if its new value fits the rest."""
    rules = named_rules().changed(**fixed)
    for name, setting in specification.settings().items():
        values = [*setting.named_values, *_NUMBERS.get(name, ())]
        if values and name not in (*fixed, *_NOT_PRINTED) and chance.random() < 1 / 3:
            with suppress(InputError):
                rules = rules.changed(**{name: chance.choice(values)})
    return rules


class _Watch:
    def __init__(self, context: Context) -> None:
        self._context, self._chance, self._tally = context, random.Random(0), Counter[object]()

    def outcome(self, matches: Iterable[tuple[Rules, int]], most_steps: int, note: Message | None) -> Outcome:
        """One match is played for each rule set and player count, or as much of it as `most_steps` allows."""
        for rules, players in matches:
            self._tally[players] += 1
            if found := self._disagreement(rules, players, most_steps):
                return self._shortened(rules, *found)
        met = {str(key): self._tally[key] for key in (State.WON, State.STUCK, State.REPEATED, "champions")}
        counts = [players for players in PLAYER_COUNTS if self._tally[players]]
        scope = self._context.scope(players=counts, samples=self._tally["steps"], note=note)
        return tested(scope, detail=message("model_claims.met", passes=self._tally[Pass], **met))

    def _disagreement(self, rules: Rules, players: int, most_steps: int) -> tuple[int, Outcome] | None:
        """The refutation, and how many steps led to it."""
        watched = WatchedMatch(rules, players, self._chance, self._tally)
        for steps in range(most_steps):
            self._context.check_time()
            try:
                if not watched.play_on():
                    break
            except DisagreementError as error:
                # A broken model may refuse even the game that it has just played.
                with suppress(IllegalMoveError):
                    said = message("model_claims.after_game", cause=error.said)
                    return steps, refuted(Game.of(watched.match), detail=said)
                facts = {"position": watched.match.position, "rules": rules, "cause": error.said}
                return steps, refuted(detail=message("model_claims.in_position", **facts))
        return None

    def _shortened(self, rules: Rules, steps: int, outcome: Outcome) -> Outcome:
        for players in islice(cycle(rules.player_counts), _MATCHES_FOR_A_SHORTER_GAME):
            with suppress(Exception):  # time may run out, and a broken model may crash
                steps, outcome = self._disagreement(rules, players, steps) or (steps, outcome)
        return outcome


@guarantee(
    "At every step of sampled matches the model agrees with a second, independent statement of the rules.",
    pl="W każdym kroku losowych gier model zgadza się z drugim, niezależnym sformułowaniem zasad.",
    rules=_WATCHED,
    method="sampling",
    cost=3,
)
@for_the_printed_game
def whole_matches_follow_the_rules(context: Context) -> Outcome:
    matches = ((context.rules, players) for players in islice(cycle(context.players), 20))
    return _Watch(context).outcome(matches, 150, None)


@guarantee(
    "The model agrees with that second statement under a sample of other settings and boards too.",
    pl="Model zgadza się z tym drugim sformułowaniem także na próbce innych ustawień i plansz.",
    rules=_WATCHED,
    method="sampling",
    cost=4,
)
@for_the_printed_game
def whole_matches_follow_every_setting(context: Context) -> Outcome:
    # Any value that `spec/` names, and that the corners lack, gets a match too.
    named: list[dict[str, object]] = [
        {name: value}
        for name, setting in specification.settings().items()
        for value in setting.named_values
        if name not in _NOT_PRINTED
        and value != str(setting.default).lower()
        and not any(str(corner.get(name)).lower() == value for corner in _CORNERS)
    ]
    chance = random.Random(0)
    rule_sets = (_varied(fixed, chance) for fixed in (*_CORNERS * 3, *named))
    matches = ((rules, chance.choice(rules.player_counts)) for rules in rule_sets)
    return _Watch(context).outcome(matches, 150, message("model_claims.drawn_rules"))
