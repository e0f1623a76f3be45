"""Tries made-up boards on which hardly anything can move, and looks for a way to the first that fits."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from malpy.deduction.counting import grey_counts
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.reach.goals.fit import Fit
from malpy.reach.pairs.journey import reaching
from malpy.reach.standing import Search, Standing
from malpy.search.colouring import FaceDownGame
from malpy.search.cramped import SHIFTS_TRIED, cramped_states
from malpy.search.states import Packed, StateSpace

_PATIENCE = 50_000  # work on the way to one board


def cramped_after_escapes(
    space: StateSpace, escapes: Iterable[int], chance: random.Random
) -> Iterator[Packed | None]:
    """Jumps can be undone, so only an escape leads from the open board into a small component."""
    rules, players = space.rules, len(space.seats)
    placed = rules.monkeys_placed(players)
    counts = [
        (placed - gone, greys)
        for gone in escapes
        if 0 < gone <= placed - players
        for greys in grey_counts(gone, False, players, rules)
    ]
    return cramped_states(space, counts, chance)


def position_of(space: StateSpace, state: Packed, turn: int = 1) -> Position:
    """With no ban, it is the position just after the escape."""
    position = space.position(state, turn)
    return position if isinstance(position.last, Jump) else replace(position, last=Last.OUT)


def among_cramped(fit: Fit, standing: Standing) -> Search:
    """For a question that does not read the turn. It proves nothing."""
    escapes = range(fit.space.rules.monkeys_placed(fit.seating.players))
    for state in cramped_after_escapes(fit.space, escapes, random.Random(0)):
        yield SHIFTS_TRIED
        if state is None:
            continue
        tested = fit.test(state, False)
        yield tested.cost
        if tested.reached and tested.painted:
            pattern = replace(position_of(fit.space, tested.painted).pattern(), turn=None)
            found = yield from reaching(replace(fit.seating, pattern=pattern, condition=None), _PATIENCE)
            if isinstance(found, FaceDownGame):
                standing.offer(found)
                return
