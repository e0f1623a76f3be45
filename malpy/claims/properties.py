"""Claims about what no condition can say, as a test in Python that is written like the skeleton."""

from collections.abc import Callable
from dataclasses import replace

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, Status, exhausted, proved, witnessed
from malpy.claims.reaching import COUNTING, HINTS, LISTER
from malpy.claims.refuting import for_each_count, made_short
from malpy.model import moving
from malpy.model.game import Game
from malpy.reach.properties import Property, PropertySearch
from malpy.search.playouts import Trail


def answered(context: Context, look: Callable[[PropertySearch], Game | None]) -> Outcome:
    """A finding whose yes is the game that is looked for."""
    search = PropertySearch(context.solver)
    with context.solver.within(context.solver.budget.share(0.9)):
        if game := look(search):
            return witnessed(game)
    context.rely_on(*[HINTS, COUNTING] * search.has_asked, *[LISTER] * search.has_listed)
    return exhausted() if search.has_listed else proved()


def ever(context: Context, wanted: Property) -> Outcome:
    """A finding: can play get there? For a property of moves, the game ends with such a move."""
    outcome = answered(context, lambda search: search.game_to(context.rules, wanted, context.players))
    game = outcome.game
    if game and wanted.of_moves and (action := wanted.action_at(moving.referee_of(game.end, game.rules))):
        return witnessed(replace(game, moves=(*game.moves, moving.move_of(action, game.end.board.outline))))
    return outcome


def never(context: Context, wanted: Property) -> Outcome:
    """A guarantee that play never gets there."""

    def holds(trail: Trail) -> bool:
        if not wanted.of_moves:
            return not wanted.holds_after(trail)
        if not trail.earlier:
            return True
        before, ways = (
            moving.referee_of(trail.earlier.position, trail.rules),
            moving.actions_of(trail.moves[-1]),
        )
        return not any(before.allows(action) and wanted.test(before, action) for action in ways)

    def decided(part: Context) -> Outcome:
        outcome = ever(part, wanted)
        return made_short(part, replace(outcome, status=Status.REFUTED), holds) if outcome.game else outcome

    return for_each_count(context, decided)
