"""Makes a refutation more telling: a short game, and one for each player count that has one."""

from collections.abc import Callable
from dataclasses import replace

from malpy.claims.context import Context
from malpy.claims.outcome import HOLDING, FailedStep, Outcome, Status, refuted
from malpy.claims.trails import TrailTest, shortened, shortest_failure
from malpy.search.playouts import Trail
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_SMALL_GAME = 5_000  # positions
_SECONDS_FOR_ANOTHER_COUNT = 5.0


def made_short(context: Context, outcome: Outcome, holds: TrailTest, *, names_colours: bool) -> Outcome:
    """For a refutation by one round. Its last move is given as the step at which the claim fails."""
    game = outcome.games[0]
    trail, is_shortest = Trail.of(game.rules, game.start, game.moves), outcome.shortest or not game.moves
    if not is_shortest:
        trail = shortened(context, trail, holds)
        nearest = shortest_failure(context, holds, game.players, _SMALL_GAME)
        if nearest and len(nearest.moves) <= len(trail.moves):
            # That search takes the usual draw, which stands for all unless a colour is named.
            trail, is_shortest = nearest, not (names_colours or context.rules.named_colours)
    step = FailedStep(trail.position, is_reachable=True)
    if trail.earlier:
        step = FailedStep(trail.earlier.position, trail.moves[-1], trail.position, True)
    return replace(outcome, games=(trail.game(),), shortest=is_shortest or not trail.moves, failed_step=step)


def for_each_count(context: Context, decide: Callable[[Context], Outcome]) -> Outcome:
    """If a guarantee fails for one player count, it is decided for each of the others too, briefly."""
    first = decide(context)
    if not first.game:
        return first
    failing, still_open = {first.game.players: first}, []
    for players in (count for count in context.players if count not in failing):
        try:
            outcome = decide(context.apart(_SECONDS_FOR_ANOTHER_COUNT, players))
        except UndecidedError:
            outcome = None
        if outcome and outcome.status is Status.REFUTED:
            failing[players] = outcome
        elif not (outcome and outcome.status in HOLDING):
            still_open.append(players)
    counts = tuple(sorted(failing))
    detail = message("claims.fails_for", counts=counts)
    if still_open:
        detail = message("claims.fails_and_open", fails=detail, counts=tuple(still_open))
    outcome = refuted(
        *(game for players in counts for game in failing[players].games),
        scope=context.scope(players=counts),
        shortest=all(each.shortest for each in failing.values()),
        detail=message("verify.sentences", one=detail, other=first.detail) if first.detail else detail,
    )
    return replace(outcome, failed_step=failing[counts[0]].failed_step)
