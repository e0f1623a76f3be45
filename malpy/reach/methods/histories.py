"""Looks for a round that is dead only because `repetition` voids every line that would win.

That depends on all the positions that came before, so these methods play whole rounds in the model.
"""

import random
from collections.abc import Generator
from dataclasses import replace

from malpy.model.round import State
from malpy.reach.dead import is_dead
from malpy.reach.inquiry import Inquiry, Planned, Work, method
from malpy.reach.methods.loops import any_loop
from malpy.reach.methods.nearest_first import nearest_first
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail, playout, random_set_up, set_ups
from malpy.search.tree import Tree
from malpy.support.budget import Budget

_MOST_ROUNDS = 50_000  # each keeps its history, of about 5 kB
_MORE_THAN_ENOUGH = 10**9
_COST = 200  # of a round in the model, beside a packed state


@method()
def every_history(inquiry: Inquiry) -> Work:
    """Shortest first. The rule ends every round, so this ends too; but its no has no certificate."""
    case = inquiry.case
    if (yield from inquiry.aside(replace(case, goal="loop"), [Planned(any_loop)])).none_exists:
        yield from nearest_first.run(inquiry)  # nothing can recur, so the history makes no difference
        return
    tree: Tree[Trail] = Tree(lambda trail: (trail.history()[0].position, trail.moves))
    in_doubt = False
    for depth, trail in breadth_first(set_ups(case.rules, case.players, case.seats), Trail.following, tree):
        if not in_doubt:
            inquiry.raise_bound(depth)
        dead = yield from _offered_if_dead(trail, inquiry)
        if dead or len(tree) > _MOST_ROUNDS:
            return
        in_doubt |= dead is None
    if not in_doubt:
        inquiry.rule_out(None)


@method()
def random_histories(inquiry: Inquiry) -> Work:
    case, chance = inquiry.case, random.Random(0)
    while inquiry.game is None:
        for trail in playout(random_set_up(case.rules, case.players, chance, case.seats), chance):
            yield from _offered_if_dead(trail, inquiry)


def _offered_if_dead(trail: Trail, inquiry: Inquiry) -> Generator[int, None, bool | None]:
    now, meter = trail.round, Budget(steps=_MORE_THAN_ENOUGH)
    dead = now.state is State.PLAYING and is_dead(now.position, now.rules, now.earlier, meter)
    if dead:
        inquiry.offer(trail.game())
    yield _COST + _MORE_THAN_ENOUGH - int(meter.steps_left)
    return dead
