"""Makes the tokens of one arrangement change places, by short loops of jumps that bring it back."""

from collections.abc import Callable, Generator, Mapping
from functools import lru_cache
from itertools import islice
from operator import eq, itemgetter, ne
from typing import Any, NamedTuple

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Jump
from malpy.reach.backwards import Backwards, Demand, backwards
from malpy.reach.loops import Loop, short_loops
from malpy.search.best_first import best_first
from malpy.search.bitboard import PASS, BitMove, bits
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree

_LONGEST_LOOPS = (4, 5)
_LOOPS_OF_A_LENGTH = 3_000
_MOST_ORDERS = 60_000


class _Order(NamedTuple):
    """The tokens in reading order, the moves made, and the loop that was made last."""

    tokens: tuple[Token, ...]
    moves: int
    loop: Loop


def sorted_at_hub(
    space: StateSpace, hub: Packed, wanted: Mapping[Field, Token], then: BitMove | None, moves: int | None
) -> Generator[int, None, list[BitMove] | None]:
    """Jumps that put the wanted tokens on their fields, after which the ban allows the move `then`.

    With `moves`, their number must equal it modulo the players.
    """
    back, arrangement = backwards(space.rules, len(space.seats)), hub & space.everything
    fields, position = space.shape.unpack(arrangement & ~space.stones), space.position(hub)
    period = 1 if moves is None else len(space.seats)
    places = [place for place, field in enumerate(fields) if field in wanted]
    due = [wanted[fields[place]] for place in places]
    came_by = space.shape.bit_move(position.last) if isinstance(position.last, Jump) else PASS
    first = _Order(tuple(position.board[field] for field in fields), 0, (came_by,))

    def misplaced(order: _Order) -> int:
        return sum(map(ne, map(order.tokens.__getitem__, places), due))

    def is_done(order: _Order) -> bool:
        is_sorted = all(map(eq, map(order.tokens.__getitem__, places), due))
        return (
            is_sorted
            and ((moves or 0) - order.moves) % period == 0
            and back.meets(order.loop[-1], back.demand(then))
        )

    for longest in _LONGEST_LOOPS:

        def following(order: _Order, longest: int = longest) -> list[_Order]:
            return [
                _Order(shuffle(order.tokens), order.moves + len(loop), loop)
                for loop, demand, shuffle in _shuffles(back, arrangement, longest)
                if back.meets(order.loop[-1], demand)
            ]

        tree: Tree[_Order] = Tree(lambda order: (order.tokens, order.moves % period, is_done(order)))
        met = best_first([first], following, lambda order, _: 8 * misplaced(order) + order.moves, tree)
        for number, (_, order) in enumerate(islice(met, _MOST_ORDERS)):
            if is_done(order):
                return [move for step in tree.path_to(order)[1:] for move in step.loop]
            if number % 1_000 == 0:
                yield 1_000
    return None


@lru_cache(maxsize=64)
def _shuffles(
    back: Backwards, arrangement: int, longest: int
) -> list[tuple[Loop, Demand, Callable[[Any], Any]]]:
    """Loops, each with what its first jump demands of the move before, and how it reorders the tokens."""
    fields = list(bits(arrangement & ~back.geometry.stones))
    found: dict[tuple[tuple[int, ...], int], list[Loop]] = {}
    for length in range(2, longest + 1):
        for loop in short_loops(back.forwards, arrangement, length, _LOOPS_OF_A_LENGTH):
            came_from = {field: place for place, field in enumerate(fields)}
            for origin, landing, _ in loop:
                came_from[landing] = came_from.pop(origin)
            found.setdefault((tuple(came_from[field] for field in fields), length), []).append(loop)
    # Two loops of a kind are kept, since the ban may bar one.
    return [
        (loop, back.demand(loop[0]), itemgetter(*order))
        for (order, _), loops in found.items()
        for loop in dict.fromkeys([loops[0], loops[-1]])
    ]
