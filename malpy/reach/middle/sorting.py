"""Makes the tokens of one arrangement change places, by short loops of jumps that bring it back."""

from collections.abc import Callable, Generator, Mapping
from functools import cache, lru_cache
from itertools import islice
from operator import itemgetter, ne
from typing import Any, NamedTuple

from malpy.board.field import Field, bits
from malpy.board.tokens import Token
from malpy.model.rules import Rules
from malpy.reach.way_back.turn import Loop, short_loops
from malpy.search.best_first import best_first
from malpy.search.bitboard import BitMove
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree

_LONGEST_LOOPS = (4, 5)
_LOOPS_OF_A_LENGTH = 3_000
_MOST_ORDERS = 60_000

# A loop, and what it does to the order of the tokens.
Shuffle = tuple[Loop, Callable[[Any], Any]]


class _Order(NamedTuple):
    """The tokens in reading order, the moves made, the latest loop, and the last move as part of a state."""

    tokens: tuple[Token, ...]
    moves: int
    loop: Loop
    last: Packed


def sorting_jumps(
    space: StateSpace,
    state: Packed,
    wanted: Mapping[Field, Token],
    may_go_on: Callable[[Packed], bool],
    moves: int | None,
) -> Generator[int, None, list[BitMove] | None]:
    """Jumps that put the wanted tokens on their fields, and leave a last move after which play `may_go_on`.

    With `moves`, their number must equal it modulo the players.
    """
    arrangement, board, period = state & space.everything, space.board(state), len(space.seats)
    fields, bare = space.outline.fields_in(arrangement & ~space.stones), space.without_ban(state)
    places = [place for place, field in enumerate(fields) if field in wanted]
    due = [wanted[fields[place]] for place in places]
    first = _Order(tuple(board[field] for field in fields), 0, (), state ^ bare)
    legal_after = cache(lambda last: set(space.first_jumps(bare | last)[0]))

    def misplaced(order: _Order) -> int:
        return sum(map(ne, map(order.tokens.__getitem__, places), due))

    def phase(order: _Order) -> int:
        return 0 if moves is None else (moves - order.moves) % period

    def is_done(order: _Order) -> bool:
        return not (misplaced(order) or phase(order)) and may_go_on(order.last)

    for longest in _LONGEST_LOOPS:
        shuffles = [
            (*each, space.last_after(each[0][-1])) for each in _shuffles(space.rules, arrangement, longest)
        ]

        def following(order: _Order, shuffles: list[Any] = shuffles) -> list[_Order]:
            legal = legal_after(order.last)
            return [
                _Order(shuffle(order.tokens), order.moves + len(loop), loop, last)
                for loop, shuffle, last in shuffles
                if loop[0][:2] in legal
            ]

        tree: Tree[_Order] = Tree(lambda order: (order.tokens, phase(order), is_done(order)))
        met = best_first([first], following, lambda order, _: 8 * misplaced(order) + order.moves, tree)
        for number, (_, order) in enumerate(islice(met, _MOST_ORDERS)):
            if is_done(order):
                return [move for step in tree.path_to(order) for move in step.loop]
            if number % 1_000 == 0:
                yield 1_000
    return None


@lru_cache(maxsize=64)
def _shuffles(rules: Rules, arrangement: int, longest: int) -> list[Shuffle]:
    fields = list(bits(arrangement & ~rules.layout.stone_bits))
    found: dict[tuple[tuple[int, ...], int], list[Loop]] = {}
    for length in range(2, longest + 1):
        for loop in short_loops(rules, rules.player_counts[0], arrangement, length, _LOOPS_OF_A_LENGTH):
            came_from = {field: place for place, field in enumerate(fields)}
            for origin, landing, _ in loop:
                came_from[landing] = came_from.pop(origin)
            found.setdefault((tuple(came_from[field] for field in fields), length), []).append(loop)
    # Two loops of a kind are kept, since the ban may bar one.
    return [
        (loop, itemgetter(*order))
        for (order, _), loops in found.items()
        for loop in dict.fromkeys([loops[0], loops[-1]])
    ]
