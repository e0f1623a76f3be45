"""Whole matches in the model, held against a second statement of the rules (`_umpire.py`)."""

from typing import TYPE_CHECKING

from malpy import specification
from malpy.claims import Context, Outcome, guarantee, tested
from malpy.model.move import Pass
from malpy.model.round import State
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.support.messages import Message, message

from ._printed import for_the_printed_game

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_WATCHED = [rule for rule in specification.rules() if rule not in ("face-down", "leaders")]
_NOT_PRINTED = ("steps", "chain")

# Values of the settings, in company that makes them matter soon. The rest is drawn.
_CORNERS: tuple[dict[str, object], ...] = (
    {},
    {"radius": 2, "monkeys": 3, "stuck": "pass", "undo_ban": "same-monkey", "next_starter": "winner"},
    {"radius": 2, "monkeys": 2, "stuck": "pass", "undo_ban": "exact", "next_starter": "rotate"},
    {"repetition": 2, "crazy": True, "next_starter": "winner", "undo_ban": "exact", "bananas": 3},
    {"repetition": 3, "undo_ban": "off", "start": "inner", "monkeys": 3, "next_starter": "rotate"},
    {"crazy": True, "bananas": 3, "greys": 2, "grey_fields": "not-vacated", "monkeys": None, "start": "ring"},
    {"radius": 2, "start": "inner", "monkeys": 1, "bananas": 11},
    {"radius": 4, "start": "star", "grey_fields": "start", "grey_after_win": True, "bananas": 1},
    {"board": " s . s .\n. @ . . s\n s   s @\n  . . s", "monkeys": 2, "grey_fields": "rim"},
    {"board": " s s s\ns s   s\n . s .", "monkeys": 3, "grey_fields": ("a1", "c2"), "stuck": "pass"},
)


def _corners() -> list[dict[str, object]]:
    """Those above, and one more for each named value in `spec/` that they lack."""
    named: list[tuple[str, object]] = [
        (name, value)
        for name, setting in specification.settings().items()
        for value in setting.named_values
        if name not in _NOT_PRINTED
        and value != setting.default
        and not any(corner.get(name) == value for corner in _CORNERS)
    ]
    return [*_CORNERS, *({name: value} for name, value in named)]


def _watch(
    context: Context, drawn: "list[SearchStrategy[Rules]]", runs: int, note: Message | None
) -> Outcome:
    from hypothesis.stateful import run_state_machine_as_test

    from .._property_test import PropertyTest
    from ._match_machine import machine

    hunt = PropertyTest(context)

    def run_machines() -> None:
        for rule_sets in drawn:
            run_state_machine_as_test(machine(rule_sets, hunt), settings=hunt.settings(runs, steps=90))

    refutation = hunt.refutation(run_machines)
    met = {str(key): hunt.tally[key] for key in (State.WON, State.STUCK, State.REPEATED, "champions")}
    players = tuple(count for count in PLAYER_COUNTS if hunt.tally[count])
    scope = context.scope(players=players, samples=hunt.tally["steps"], note=note)
    return refutation or tested(scope, detail=message("model_claims.met", passes=hunt.tally[Pass], **met))


@guarantee(
    "At every step of sampled matches the model agrees with a second, independent statement of the rules.",
    pl="W każdym kroku losowych gier model zgadza się z drugim, niezależnym sformułowaniem zasad.",
    rules=_WATCHED,
    method="sampling",
    cost=3,
)
@for_the_printed_game
def whole_matches_follow_the_rules(context: Context) -> Outcome:
    from hypothesis.strategies import just

    return _watch(context, [just(context.rules)], 14, None)


@guarantee(
    "The model agrees with that second statement under a sample of other settings and boards too.",
    pl="Model zgadza się z tym drugim sformułowaniem także na próbce innych ustawień i plansz.",
    rules=_WATCHED,
    method="sampling",
    cost=4,
)
@for_the_printed_game
def whole_matches_follow_every_setting(context: Context) -> Outcome:
    from malpy.strategies import rule_sets

    return _watch(
        context, [rule_sets(**fixed) for fixed in _corners()], 3, message("model_claims.drawn_rules")
    )
