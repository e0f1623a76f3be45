"""Looks for a round that is dead only because `repetition` voids every line that would win.

That depends on all the positions that came before, so these searches play whole rounds in the model.
"""

import random
from collections.abc import Generator

from malpy.model.position import usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.reach.dead import is_dead
from malpy.reach.goals.fit import Fit
from malpy.reach.goals.forward_searches import nearest_first
from malpy.reach.goals.loops import any_loop
from malpy.reach.standing import Search, Standing
from malpy.search.breadth_first import breadth_first
from malpy.search.colouring import FaceDownGame
from malpy.search.playouts import Trail, playout, random_set_up, set_ups
from malpy.search.tree import Tree
from malpy.support.budget import Budget

_MOST_ROUNDS = 50_000  # each keeps its history, of about 5 kB
_MORE_THAN_ENOUGH = 10**9
_COST = 200  # of a round in the model, beside a state on bitboards


def every_history(fit: Fit, standing: Standing) -> Search:
    """Shortest first. The rule ends every round, so this ends too; but its no has no certificate."""
    rules, players, looping = fit.seating.rules, fit.seating.players, Standing()
    yield from any_loop(fit, looping)
    if looping.none_exists:  # nothing can recur, so the history makes no difference
        yield from nearest_first(fit, standing)
        return
    tree: Tree[Trail] = Tree(lambda trail: (trail.history()[0].position, trail.moves))
    in_doubt = False
    for depth, trail in breadth_first(set_ups(rules, players), Trail.following, tree):
        if not in_doubt:
            standing.raise_bound(depth)
        dead = yield from _offered_if_dead(trail, standing)
        if dead or len(tree) > _MOST_ROUNDS:
            return
        in_doubt |= dead is None
    if not in_doubt:
        standing.rule_out(None)


def random_histories(rules: Rules, players: int, standing: Standing) -> Search:
    chance = random.Random(0)
    while standing.best is None:
        for trail in playout(random_set_up(rules, players, chance, usual_seats(players)), chance):
            yield from _offered_if_dead(trail, standing)


def _offered_if_dead(trail: Trail, standing: Standing) -> Generator[int, None, bool | None]:
    now, meter = trail.round, Budget(steps=_MORE_THAN_ENOUGH)
    dead = now.state is State.PLAYING and is_dead(now.position, now.rules, now.earlier, meter)
    if dead:
        set_up = tuple(trail.history()[0].position.board.monkeys())
        standing.offer(FaceDownGame(set_up, trail.moves, colours=now.position.board))
    yield _COST + _MORE_THAN_ENOUGH - int(meter.steps_left)
    return dead
