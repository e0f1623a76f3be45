"""Claims about what no condition can say, as a test in Python that is written like the skeleton."""

from collections.abc import Callable
from dataclasses import replace

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, exhausted, proved, refuted, witnessed
from malpy.claims.reaching import CHECKED, LISTER
from malpy.claims.refutations import for_each_count, made_short
from malpy.model import moving
from malpy.model.game import Game
from malpy.reach.properties import Property, PropertySearch
from malpy.search.playouts import Trail


def never(context: Context, wanted: Property) -> Outcome:
    """A guarantee that play never gets there."""

    def holds(trail: Trail) -> bool:
        if not wanted.of_moves:
            return not wanted.holds_after(trail)
        if not trail.earlier:
            return True
        before = moving.referee_of(trail.earlier.position, trail.rules)
        return not any(
            before.allows(each) and wanted.test(before, each) for each in moving.actions_of(trail.moves[-1])
        )

    def decided(part: Context) -> Outcome:
        found = _game_or_no(part, lambda search: search.game_to(part.rules, wanted, part.players))
        if not isinstance(found, Game):
            return found
        return made_short(part, refuted(_with_its_move(found, wanted)), holds, names_colours=False)

    return for_each_count(context, decided)


def ever(context: Context, wanted: Property) -> Outcome:
    """A finding: can play get there?"""
    found = _game_or_no(context, lambda search: search.game_to(context.rules, wanted, context.players))
    return witnessed(_with_its_move(found, wanted)) if isinstance(found, Game) else found


def answered(context: Context, look: Callable[[PropertySearch], Game | None]) -> Outcome:
    """A finding whose yes is the game that is looked for."""
    found = _game_or_no(context, look)
    return witnessed(found) if isinstance(found, Game) else found


def _game_or_no(context: Context, look: Callable[[PropertySearch], Game | None]) -> Game | Outcome:
    search = PropertySearch(context.solver)
    with context.solver.within(context.solver.budget.share(0.9)):
        if game := look(search):
            return game
    context.rely_on(*CHECKED * search.has_asked, *[LISTER] * search.has_listed)
    return exhausted() if search.has_listed else proved()


def _with_its_move(game: Game, wanted: Property) -> Game:
    referee = moving.referee_of(game.end, game.rules)
    action = wanted.action_at(referee) if wanted.of_moves else None
    return (
        replace(game, moves=(*game.moves, moving.move_of(action, game.end.board.outline))) if action else game
    )
