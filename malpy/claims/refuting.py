"""Looks for games that fail a test, and makes them telling: short, and one for each player count."""

import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from malpy.claims.context import Context
from malpy.claims.outcome import HOLDING, FailedStep, Outcome, refuted
from malpy.model.game import Game
from malpy.search.playouts import Trail, TrailTest, count_set_ups, playout, random_set_up, set_ups, shrunk
from malpy.search.tree import Tree, breadth_first
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_CUTS_TRIED = 1000
_SMALL_GAME, _SHORT_CUT = 5_000, 700  # positions
_SECONDS_FOR_ANOTHER_COUNT = 5.0


def sample(context: Context, holds: TrailTest, games: int, seed: int = 0) -> Game | None:
    """Random games, with each player count in turn. The first to fail the test is made shorter."""
    chance = random.Random(seed)
    for number in range(games):
        players = context.players[number % len(context.players)]
        for trail in playout(random_set_up(context.rules, players, chance), chance):
            context.check_time()
            if not holds(trail):
                return _shortened(context, trail, holds).game()
    return None


def _shortened(context: Context, trail: Trail, holds: TrailTest) -> Trail:
    # Whatever the test makes of a candidate, the game that has been found must not be lost.
    with suppress(Exception):
        trail = shrunk(trail, lambda each: not holds(each), _CUTS_TRIED, lambda: context.seconds_left > 0)
        earlier = trail.history()[:-2]
        for waypoint in (*earlier[1:][-2:-1], *earlier[:1]):
            trail = _nearest_failure(context, holds, [waypoint], _SHORT_CUT, len(trail.moves) - 1) or trail
    return trail


def made_short(
    context: Context, outcome: Outcome, holds: TrailTest, *, names_colours: bool = False
) -> Outcome:
    """For a refutation by one round. Its last move is given as the step at which the claim fails."""
    trail, is_shortest = Trail.of(outcome.games[0]), outcome.shortest
    rules, players = context.rules, trail.position.players
    if trail.moves and not is_shortest:
        trail = _shortened(context, trail, holds)
        starts = set_ups(rules, players) if count_set_ups(rules, players) <= _SMALL_GAME else ()
        if nearest := _nearest_failure(context, holds, starts, _SMALL_GAME, len(trail.moves)):
            # That search takes the usual draw, which stands for all unless a colour is named.
            trail, is_shortest = nearest, not (names_colours or rules.named_colours)
    step = FailedStep(trail.position, is_reachable=True)
    if trail.earlier:
        step = FailedStep(trail.earlier.position, trail.moves[-1], trail.position, True)
    return replace(outcome, games=(trail.game(),), shortest=is_shortest or not trail.moves, failed_step=step)


def _nearest_failure(
    context: Context, holds: TrailTest, starts: Iterable[Trail], most_positions: int, most_moves: int
) -> Trail | None:
    # A test may look at the last move, so each move into a position counts, not only the first.
    tree: Tree[Trail] = Tree(lambda trail: (trail.position, trail.earlier and trail.earlier.position))
    for _, trail in islice(breadth_first(starts, Trail.following, tree), most_positions):
        if len(trail.moves) > most_moves or context.budget.is_over:
            break
        if not holds(trail):
            return trail
    return None


def for_each_count(context: Context, decide: Callable[[Context], Outcome]) -> Outcome:
    """If a guarantee fails for one player count, it is decided for each of the others too, briefly."""
    first = decide(context)
    if not first.game:
        return first
    outcomes = {first.game.players: first}
    for players in set(context.players) - set(outcomes):
        with suppress(UndecidedError):
            outcome = decide(context.apart(_SECONDS_FOR_ANOTHER_COUNT).with_players(players))
            outcomes |= {players: outcome} if outcome.games or outcome.status in HOLDING else {}
    counts = tuple(players for players in sorted(outcomes) if outcomes[players].games)
    detail = message("claims.fails_for", counts=counts)
    if still_open := tuple(players for players in context.players if players not in outcomes):
        detail = message("claims.fails_and_open", fails=detail, counts=still_open)
    outcome = refuted(
        *(outcomes[players].games[0] for players in counts),
        shortest=all(outcomes[players].shortest for players in counts),
        scope=context.scope(players=counts),
        detail=message("verify.sentences", one=detail, other=first.detail) if first.detail else detail,
    )
    return replace(outcome, failed_step=outcomes[counts[0]].failed_step)
