"""Guesses at positions from which no play meets a condition, and the round cannot even end.

Such a trap is most likely a board on which the tokens can hardly move.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import cycle, islice

from malpy.claims import reaching
from malpy.claims.context import Context
from malpy.claims.stated.unmet import Rounds, all_seatings
from malpy.conditions.condition import Condition
from malpy.model.game import Game
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules
from malpy.search.breadth_first import breadth_first
from malpy.search.cramped import cramped_after_escapes, position_of
from malpy.search.playouts import set_ups
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.support.budget import Budget
from malpy.support.work_units import seeded

_FIRST_GUESSES, _GUESSES = 300, 30_000
_COLOURINGS_LISTED, _COLOURINGS_TRIED = 1_000, 20
_SMALL_FUTURE = 1_000

EscapesUnmet = Callable[[int], list[int]]


def guessed_trap(
    context: Context, condition: Condition, unmet: EscapesUnmet, *, briefly: bool
) -> Game | None:
    """`unmet` gives, for a player count, the numbers of escapes after which the condition can fail."""
    budget, searches = context.budget.share(1 / 2), []
    for seats in all_seatings(context, condition):
        if escapes := unmet(len(seats)):
            searches.append(_cramped_traps(context.rules, condition, seats, escapes))
            # The first seating often settles it, and then the others need not be looked into.
            if game := _first_reached(context, islice(searches[-1], _FIRST_GUESSES), budget):
                return game
    if briefly:
        return None
    return _first_reached(context, (next(each, None) for each in islice(cycle(searches), _GUESSES)), budget)


def _first_reached(context: Context, traps: Iterable[Position | None], budget: Budget) -> Game | None:
    for trap in traps:
        if budget.is_over:
            break
        if trap and (game := reaching.ask(context, trap).game):
            return game
    return None


def _cramped_traps(
    rules: Rules, condition: Condition, seats: Seats, escapes: Collection[int]
) -> Iterator[Position | None]:
    """One item for each guess. No game need reach a trap that is found."""
    chance, space = seeded(0, *seats), StateSpace.of_set_ups(rules, len(seats), seats)
    rounds = Rounds(next(set_ups(rules, len(seats), seats)).position, rules, condition)

    def is_trap(position: Position) -> bool:
        future = breadth_first([rounds.state_of(position)], rounds.following, Tree())
        return not any(n > _SMALL_FUTURE or rounds.meets(each) for n, (_, each) in enumerate(future))

    for state in cramped_after_escapes(space, escapes, chance):
        # An ending that fails the condition would have been found already.
        if state is None or not _is_endless(space, state):
            yield None
            continue
        colourings = list(islice(space.painted(state), _COLOURINGS_LISTED))
        chosen = chance.sample(colourings, min(len(colourings), _COLOURINGS_TRIED))
        positions = (position_of(space, each, chance.randint(1, len(seats))) for each in chosen)
        yield next(filter(is_trap, positions), None)


def _is_endless(space: StateSpace, state: Packed) -> bool:
    future = breadth_first([state], space.successors, Tree())
    return all(n <= _SMALL_FUTURE and space.successors(each) for n, (_, each) in enumerate(future))
