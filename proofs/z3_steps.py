"""The tie of the whole Z3 step to the model's."""

import random
from collections.abc import Iterator
from itertools import cycle

import z3

from malpy import specification
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.claims.trails import Trail, playout, random_set_up
from malpy.messages import message
from malpy.model.rules import Rules, named_rules
from malpy.smt.obligations import Ledger
from malpy.verification.lockstep import Comparison, Lockstep
from malpy.verification.scenes import scenes

_MOVES_OF_A_GAME = 25


@guarantee(
    "Whole steps agree in Z3 and the model, under each setting: the moves, the grey, the ban and the winner.",
    pl="Całe ruchy są w Z3 takie jak w modelu, przy każdym ustawieniu: dozwolone skoki, siwa, zakaz i zwycięzca.",
    rules=[
        "turn",
        "any-monkey",
        "jump",
        "escape",
        "grey-enters",
        "grey-stays",
        "no-undo",
        "round-win",
        "stone",
    ],
    method="sampling",
    cost=10,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    chance, positions = random.Random(0), 0
    cases = list(rule_sets_and_players(context.rules))
    for rules, players in cases:
        lockstep, in_force = Lockstep(rules, players), rules == context.rules
        *_, game = playout(random_set_up(rules, players, chance), chance, _MOVES_OF_A_GAME if in_force else 3)
        if wrong := _first_difference(context, lockstep, [game], from_set_up=True):
            return refuted(*[wrong.trail.game()][:in_force], detail=wrong.evidence())
        stretches = list(scenes(rules, players, chance))
        if wrong := _first_difference(context, lockstep, stretches, from_set_up=False):
            return refuted(detail=wrong.evidence())
        positions += sum(len(trail.moves) + 1 for trail in (game, *stretches))
    note = message("ties.rule_sets", n=len({rules for rules, _ in cases}))
    return tested(context.scope(samples=positions, note=note))


def rule_sets_and_players(rules: Rules) -> Iterator[tuple[Rules, int]]:
    """The rules in force with each player count, then each other value of each setting that a step heeds."""
    yield from ((rules, players) for players in rules.player_counts)
    named = ("grey_fields", "grey_after_win", "undo_ban", "stuck")
    changes = [{name: value} for name in named for value in specification.settings()[name].named_values]
    others = [rules.changed(**change) for change in changes]
    tiny, crowded = named_rules("tiny"), named_rules("tiny").changed(start="inner", monkeys=9)
    others += [
        rules.changed(greys=1),
        named_rules("wide"),
        # Passing, and a board with no room for a grey, hardly happen on larger boards.
        *(tiny.changed(stuck="pass", undo_ban=ban) for ban in ("exact", "same-monkey")),
        crowded.changed(grey_fields="not-vacated"),
    ]
    for other, turn in zip(dict.fromkeys(other for other in others if other != rules), cycle(range(2))):
        yield other, other.player_counts[0 if turn else -1]


def _first_difference(
    context: Context, lockstep: Lockstep, trails: list[Trail], *, from_set_up: bool
) -> Comparison | None:
    suspects = []
    for trail in trails:
        for comparison in lockstep.comparisons(trail, from_set_up=from_set_up):
            context.check_time()
            suspects.append(comparison)
    name = f"{lockstep.rules}, {lockstep.state.players} players, {'a game' if from_set_up else 'scenes'}"
    if context.solver.solve(name, [z3.Or(False, *(each.differs for each in suspects))]) is None:
        return None
    return next(each for each in suspects if Ledger(context.deadline).solve(name, [each.differs]) is not None)
