"""Whole matches in the model, held against a second statement of the rules (`_umpire.py`)."""

from typing import TYPE_CHECKING

from malpy import specification
from malpy.claims import Context, Outcome, Scope, guarantee, tested
from malpy.messages import Message, message
from malpy.model.move import Pass
from malpy.model.round import State
from malpy.model.rules import PLAYER_COUNTS, Rules

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_WATCHED = [rule for rule in specification.rules() if rule not in ("face-down", "leaders")]


def _watch(context: Context, rule_sets: "SearchStrategy[Rules]", runs: int, note: Message | None) -> Outcome:
    from hypothesis.stateful import run_state_machine_as_test

    from ._hunt import Hunt
    from ._match_machine import MatchMachine

    hunt = Hunt(context)

    class Watched(MatchMachine):
        def __init__(self) -> None:
            super().__init__(rule_sets, hunt)

    refutation = hunt.refutation(lambda: run_state_machine_as_test(Watched, settings=hunt.settings(runs, 90)))
    met = {str(key): hunt.tally[key] for key in (State.WON, State.STUCK, State.REPEATED, "champions")}
    players = tuple(count for count in PLAYER_COUNTS if hunt.tally[count])
    scope = Scope(context.rules.radius, players, samples=hunt.tally["steps"], note=note)
    return refutation or tested(scope, detail=message("model_claims.met", passes=hunt.tally[Pass], **met))


@guarantee(
    "At every step of a match the model agrees with a second, independent statement of the rules.",
    pl="W każdym kroku gry model zgadza się z drugim, niezależnym sformułowaniem zasad.",
    rules=_WATCHED,
    method="sampling",
    cost=3,
)
def whole_matches_follow_the_rules(context: Context) -> Outcome:
    from hypothesis.strategies import just

    return _watch(context, just(context.rules), 16, None)


@guarantee(
    "The model agrees with that second statement under the other values of the settings too.",
    pl="Model zgadza się z tym drugim sformułowaniem także przy innych wartościach ustawień.",
    rules=_WATCHED,
    method="sampling",
    cost=4,
)
def whole_matches_follow_every_setting(context: Context) -> Outcome:
    from malpy.strategies import rule_sets

    return _watch(context, rule_sets(), 24, message("model_claims.drawn_rules"))
