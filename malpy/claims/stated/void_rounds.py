"""The traps of `always_can` that only a round's history makes, under a limit on repetition.

Play on from such a trap, and the round ends void in a position that fails the condition. So it is enough to
look for those endings, and only a position that can recur is one.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, islice

from malpy.checker.statements import can_be_met
from malpy.claims.context import Context
from malpy.claims.reaching import any_loop
from malpy.conditions.condition import Condition
from malpy.model import moving
from malpy.model.evaluation import holds
from malpy.model.game import Game
from malpy.model.move import Escape, Move
from malpy.model.position import Position
from malpy.model.round import occurrence
from malpy.reach.matches import played_out
from malpy.search.playouts import Trail, set_ups
from malpy.search.tree import Tree, best_first
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_MOST_GAMES = 200_000
_POSITIONS_FOR_A_LOOP = 20_000
_LONGEST_GAME = 5_000
_FUTURES_TO_SHORTEN = 200


def trap_by_repetition(context: Context, condition: Condition, lead: Game | None) -> Game | None:
    """A game to a trap, or None if no round ends void where the condition fails. `lead` is tried first.

    Raises `UndecidedError` if there are too many games to tell.
    """
    rules, may_recur = context.rules, False
    for seats in context.seatings(condition.colours):
        void = (game := any_loop(context, seats)) and played_out(game)
        if void and not holds(condition, void.end, rules):
            return _as_soon_as_trapped(Trail.of(void), condition)
    to_each_position = _games(context, condition, lambda trail: trail.position, longest_first=False)
    for trail in chain([Trail.of(lead)] if lead else [], to_each_position):
        if holds(condition, trail.position, rules):
            continue
        # A loop that crossed the way here would end the round at the crossing instead.
        if loop := _loop(context, trail.position, (each.position for each in trail.history()[:-1])):
            if len(loop) * rules.repetition > _LONGEST_GAME:
                raise UndecidedError(message("stated.too_many_laps", position=trail.position))
            for move in loop * rules.repetition:
                trail = trail if trail.round.is_repeated() else trail.play(move)
            if not holds(condition, trail.position, rules):
                return _as_soon_as_trapped(trail, condition)
        may_recur = may_recur or _loop(context, trail.position, ()) != []
    if may_recur:
        for trail in _games(context, condition, lambda _: object(), longest_first=True):
            if trail.round.is_repeated() and not holds(condition, trail.position, rules):
                return _as_soon_as_trapped(trail, condition)
    return None


def _games(
    context: Context, condition: Condition, likeness: Callable[[Trail], Hashable], *, longest_first: bool
) -> Iterator[Trail]:
    """One of each likeness, from every set-up."""
    tree, sign = Tree(likeness), -1 if longest_first else 1
    for seats in context.seatings(condition.colours):
        for start in set_ups(context.rules, len(seats), seats):
            for _, trail in best_first([start], Trail.following, lambda _, moves: sign * moves, tree):
                context.check_time()
                if len(tree) > _MOST_GAMES:
                    raise UndecidedError(message("stated.too_many_histories"))
                yield trail


def _loop(context: Context, start: Position, barred: Iterable[Position]) -> list[Move] | None:
    """A shortest way back to `start` that keeps off the `barred`. Empty if there is none; None if unknown."""
    rules = context.rules
    goal, seen = occurrence(start, rules), {occurrence(each, rules) for each in barred}
    ways: list[tuple[Position, list[Move]]] = [(start, [])]
    for position, moves in islice(ways, _POSITIONS_FOR_A_LOOP):  # grows as it is read
        context.check_time()
        for move in (each for each in moving.legal_moves(position, rules) if not isinstance(each, Escape)):
            following = moving.after(position, move)
            if (here := occurrence(following, rules)) == goal:
                return [*moves, move]
            if here not in seen:
                seen.add(here)
                ways.append((following, [*moves, move]))
    return None if len(ways) > _POSITIONS_FOR_A_LOOP else []


def _as_soon_as_trapped(trail: Trail, condition: Condition) -> Game:
    while trail.earlier and can_be_met(condition, trail.earlier.round, _FUTURES_TO_SHORTEN) is False:
        trail = trail.earlier
    return trail.game()
