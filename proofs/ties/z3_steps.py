"""The tie of the whole Z3 step to the model's."""

import random
from collections.abc import Iterator
from itertools import cycle, groupby

from malpy import specification
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.claims.trails import Trail, playout, random_set_up
from malpy.model.rules import Rules, named_rules
from malpy.smt.obligations import Ledger
from malpy.smt.terms import any_of
from malpy.support.messages import message
from malpy.verification.lockstep import Comparison, Lockstep
from malpy.verification.scenes import scenes

_MOVES_OF_A_GAME = 12


@guarantee(
    "Whole steps agree in Z3 and the model, under each setting: the moves, the grey, the ban and the winner.",
    pl="Całe ruchy są w Z3 takie jak w modelu, przy każdym ustawieniu: skoki, siwa, zakaz i zwycięzca.",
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
    needs=["z3_jumps_equal_the_models"],
    cost=10,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    chance, positions = random.Random(0), 0
    cases = list(rule_sets_and_players(context.rules))
    for rules, players in cases:
        lockstep, in_force = Lockstep(rules, players), rules == context.rules
        *_, game = playout(random_set_up(rules, players, chance), chance, _MOVES_OF_A_GAME if in_force else 0)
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
    """Each position is put to the solver by itself, which is far quicker, and all are filed as one."""
    name = f"{lockstep.rules}, {lockstep.state.players} players, {'a game' if from_set_up else 'scenes'}"
    scratch, cleared = Ledger(context.deadline), []
    for trail in trails:
        for _, group in groupby(lockstep.comparisons(trail, from_set_up=from_set_up), lambda c: id(c.trail)):
            comparisons = list(group)
            cleared.append(any_of(each.differs for each in comparisons))
            if scratch.solve(name, cleared[-1:]) is not None:
                return next(each for each in comparisons if scratch.solve(name, [each.differs]) is not None)
    context.solver.record(name, [any_of(cleared)], "unsat")
    return None
