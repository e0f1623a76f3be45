"""Looks for a short game in the model that fails a test: by random play, and by trying everything."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from malpy.claims.context import Context
from malpy.model.match import Match
from malpy.model.placement import Placement, draw_leaders
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail, playout, random_set_up, set_ups
from malpy.search.shrinking import shrunk
from malpy.search.tree import Tree

TrailTest = Callable[[Trail], bool]

_SHORTER_CANDIDATES = 1000
_SHORT_CUT_POSITIONS = 700
_ROUNDS_SAMPLED = 5


def sample(
    context: Context, holds: TrailTest, players: Sequence[int], games: int, seed: int = 0
) -> Trail | None:
    """Random games, with each player count in turn. The first to fail the test is made shorter."""
    chance = random.Random(seed)
    starts = (random_set_up(context.rules, players[n % len(players)], chance) for n in range(games))
    return _first_failure(context, holds, chain.from_iterable(playout(start, chance) for start in starts))


def sampled_matches(context: Context, *, whole: bool) -> Iterator[tuple[Match | None, Match]]:
    """Each moment of a few random matches, with the one before it. Unless `whole`, each has one round."""
    chance = random.Random(0)
    for players in context.players:
        before, now = None, Match.begin(context.rules, context.seats or draw_leaders(players, players))
        for _ in range(_ROUNDS_SAMPLED if whole else 1):
            context.check_time()
            yield before, now
            while isinstance(now.stage, Placement):
                before, now = now, now.play(chance.choice(now.stage.legal_steps()))
                yield before, now
            for trail in islice(playout(Trail(now.stage), chance), 1, None):
                before, now = now, now.play(trail.moves[-1])
                yield before, now
            if now.state is State.PLAYING or now.champion():
                break
            before, now = now, now.next_round()


def _first_failure(context: Context, holds: TrailTest, trails: Iterable[Trail]) -> Trail | None:
    for trail in trails:
        context.check_time()
        if not holds(trail):
            return shortened(context, trail, holds)
    return None


def shortest_failure(context: Context, holds: TrailTest, players: int, limit: int) -> Trail | None:
    """Breadth first from every set-up, as far as `limit` positions."""
    if count_set_ups(context.rules, players) > limit:
        return None
    return _nearest_failure(context, holds, list(set_ups(context.rules, players)), limit)


def count_set_ups(rules: Rules, players: int) -> int:
    placed, troop = rules.monkeys_placed(players), rules.troop(players)
    return int(math.perm(len(rules.start_fields), placed) // math.factorial(troop) ** (placed // troop))


def _nearest_failure(context: Context, holds: TrailTest, starts: list[Trail], limit: int) -> Trail | None:
    # A test may look at the last move, so each move into a position counts, not only the first.
    tree: Tree[Trail] = Tree(lambda trail: (trail.position, trail.earlier and trail.earlier.position))
    for _, trail in islice(breadth_first(starts, Trail.following, tree), limit):
        if not holds(trail):
            return trail
        if context.budget.is_over:
            break
    return None


def shortened(context: Context, trail: Trail, holds: TrailTest) -> Trail:
    """Drop runs of moves while the test still fails, then look for a short cut to another failure."""
    budget = context.budget.at_most(steps=_SHORTER_CANDIDATES)

    def go_on() -> bool:
        budget.spend()
        return not budget.is_over

    # Whatever goes wrong on the way, the game that has been found must not be lost.
    with suppress(Exception):
        trail = shrunk(trail, lambda each: not holds(each), go_on=go_on)
        earlier = trail.history()[:-2]
        for waypoint in dict.fromkeys([0, len(earlier) // 2, max(0, len(earlier) - 2)] if earlier else []):
            cut = _nearest_failure(context, holds, [earlier[waypoint]], _SHORT_CUT_POSITIONS)
            if cut and len(cut.moves) < len(trail.moves):
                trail = cut
    return trail
