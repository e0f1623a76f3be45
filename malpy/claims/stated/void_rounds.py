"""The traps of `always_can` that only a round's history makes, under a limit on repetition.

Play on from such a trap, and the round ends void in a position that fails the condition. So it is enough to
look for those endings, and only a position that can recur is one.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from malpy.checker.statements import can_be_met
from malpy.claims.context import Context
from malpy.claims.stated.unmet import all_seatings
from malpy.conditions.condition import Condition
from malpy.model import moving
from malpy.model.evaluation import holds
from malpy.model.move import Escape, Move
from malpy.model.position import Position
from malpy.model.round import occurrence
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail, set_ups
from malpy.search.tree import Tree
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_MOST_POSITIONS, _MOST_HISTORIES = 200_000, 200_000
_POSITIONS_FOR_A_LOOP = 20_000
_LONGEST_GAME = 5_000
_FUTURES_TO_SHORTEN = 200


def trap_by_repetition(context: Context, condition: Condition, lead: Trail | None) -> Trail | None:
    """A game to a trap, or None if no round ends void where the condition fails. `lead` is tried first.

    Raises `UndecidedError` if there are too many games to tell.
    """
    may_recur = False
    for trail in chain([lead] if lead else [], _every_position(context, condition)):
        if holds(condition, trail.position, context.rules):
            continue
        passed = {occurrence(each.position, context.rules) for each in trail.history()[:-1]}
        # A loop that crossed the way here would end the round at the crossing instead.
        if loop := _loop(context, trail.position, passed):
            if len(loop) * context.rules.repetition > _LONGEST_GAME:
                raise UndecidedError(message("stated.too_many_laps", position=trail.position))
            for move in loop * context.rules.repetition:
                trail = trail if trail.round.is_repeated() else trail.play(move)
            if not holds(condition, trail.position, context.rules):
                return _as_soon_as_trapped(trail, condition)
        may_recur = may_recur or _loop(context, trail.position, ()) != []
    return _by_every_history(context, condition) if may_recur else None


def _starts(context: Context, condition: Condition) -> Iterator[Trail]:
    for seats in all_seatings(context, condition):
        yield from set_ups(context.rules, len(seats), seats)


def _every_position(context: Context, condition: Condition) -> Iterator[Trail]:
    tree: Tree[Trail] = Tree(lambda trail: trail.position)
    for start in _starts(context, condition):
        for _, trail in breadth_first([start], Trail.following, tree):
            context.check_time()
            if len(tree) > _MOST_POSITIONS:
                raise UndecidedError(message("stated.too_many_histories"))
            yield trail


def _loop(context: Context, start: Position, barred: Iterable[object]) -> list[Move] | None:
    """A shortest way back to `start` that keeps off the `barred` occurrences. Empty if there is none, and
    None if that was not settled.
    """
    rules = context.rules
    goal, seen = occurrence(start, rules), set(barred)
    ways: list[tuple[Position, list[Move]]] = [(start, [])]
    for position, moves in islice(ways, _POSITIONS_FOR_A_LOOP):  # grows as it is read
        context.check_time()
        for move in moving.legal_moves(position, rules):
            if isinstance(move, Escape):
                continue
            following = moving.after(position, move)
            if (here := occurrence(following, rules)) == goal:
                return [*moves, move]
            if here not in seen:
                seen.add(here)
                ways.append((following, [*moves, move]))
    return None if len(ways) > _POSITIONS_FOR_A_LOOP else []


def _by_every_history(context: Context, condition: Condition) -> Trail | None:
    waiting, tried = list(_starts(context, condition)), 0
    while waiting:
        context.check_time()
        if (tried := tried + 1) > _MOST_HISTORIES:
            raise UndecidedError(message("stated.too_many_histories"))
        trail = waiting.pop()
        if trail.round.is_repeated() and not holds(condition, trail.position, context.rules):
            return _as_soon_as_trapped(trail, condition)
        waiting += trail.following()
    return None


def _as_soon_as_trapped(trail: Trail, condition: Condition) -> Trail:
    while trail.earlier and can_be_met(condition, trail.earlier.round, _FUTURES_TO_SHORTEN) is False:
        trail = trail.earlier
    return trail
