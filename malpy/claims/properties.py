"""Claims about what no condition can say, as a test in Python that is written like the skeleton."""

from collections.abc import Callable
from dataclasses import replace

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, Status, proved, witnessed
from malpy.claims.reaching import COUNTING, HINTS
from malpy.claims.refuting import for_each_count, made_short
from malpy.model.game import Game
from malpy.reach.properties import Property, PropertySearch
from malpy.search.playouts import Trail


def answered(context: Context, look: Callable[[PropertySearch], Game | None]) -> Outcome:
    """A finding whose yes is the game that is looked for."""
    search = PropertySearch(context.solver)
    with context.solver.within(context.solver.budget.share(0.9)):
        if game := look(search):
            return witnessed(game)
    context.rely_on(*[HINTS, COUNTING] * search.has_asked)
    return proved()


def ever(context: Context, wanted: Property) -> Outcome:
    """A finding: can play get there? For a property of moves, the game ends with such a move."""
    return answered(context, lambda search: search.game_to(context.rules, wanted, context.players))


def never(context: Context, wanted: Property) -> Outcome:
    """A guarantee that play never gets there."""

    def holds(trail: Trail) -> bool:
        return not wanted.holds_after(trail)

    def decided(part: Context) -> Outcome:
        outcome = ever(part, wanted)
        return made_short(part, replace(outcome, status=Status.REFUTED), holds) if outcome.game else outcome

    return for_each_count(context, decided)
