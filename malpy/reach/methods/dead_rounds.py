"""Looks for a round in which moves go on, but nobody can win."""

import random
from collections.abc import Generator
from dataclasses import replace

from malpy.model.round import State
from malpy.model.traits import Trait
from malpy.reach.cases import for_pattern
from malpy.reach.dead import is_dead
from malpy.reach.inquiry import Inquiry, PlanFor, Planned, Work, needs
from malpy.reach.methods.forwards import nearest_first
from malpy.reach.methods.loops import any_loop
from malpy.search.cramped import SHIFTS_TRIED, cramped_after_escapes, position_of
from malpy.search.playouts import Trail, playout, random_set_up, set_ups
from malpy.search.tree import Tree, breadth_first
from malpy.support.budget import Budget

_PATIENCE = 50_000  # work on the way to one board
_MOST_ROUNDS = 50_000  # each keeps its history, of about 5 kB
_MORE_THAN_ENOUGH = 10**9
_COST = 200  # of a round in the model, beside a packed state


@needs(Trait.NO_STEPS | Trait.GREYS_STAY)
def among_cramped(inquiry: Inquiry, *, plan_for: PlanFor) -> Work:
    """Makes up boards on which hardly anything can move, and looks for a way to each that is dead."""
    case, target, space = inquiry.case, inquiry.target, inquiry.target.space
    for state in cramped_after_escapes(space, range(case.first.monkeys), random.Random(0)):
        yield SHIFTS_TRIED
        if state and (dead := target.test(state, thorough=False).painted):
            pattern = replace(position_of(space, dead).pattern(), turn=space.turn(state) or None)
            if game := (yield from inquiry.aside(for_pattern(case, pattern), plan_for, _PATIENCE)).game:
                inquiry.offer(game)
                return


def every_history(inquiry: Inquiry) -> Work:
    """Under `repetition`, a round is dead too if every line that would win is void first.

    That depends on all the positions that came before, so whole rounds are played in the model, shortest
    first. The rule ends every round, so this ends too; but its no has no certificate.
    """
    case = inquiry.case
    if (yield from inquiry.aside(replace(case, goal="loop"), lambda _: [Planned(any_loop)])).none_exists:
        yield from nearest_first(inquiry)  # nothing can recur, so the history makes no difference
        return
    tree, in_doubt = Tree[Trail](lambda trail: (trail.history()[0].position, trail.moves)), False
    for depth, trail in breadth_first(set_ups(case.rules, case.players, case.seats), Trail.following, tree):
        if not in_doubt:
            inquiry.raise_bound(depth)
        dead = yield from _offered_if_dead(trail, inquiry)
        if dead or len(tree) > _MOST_ROUNDS:
            return
        in_doubt |= dead is None
    if not in_doubt:
        inquiry.rule_out(None)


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
