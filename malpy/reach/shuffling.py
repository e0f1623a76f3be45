"""Short loops of jumps that bring an arrangement back. They make tokens change places, and they pass time.

For rules with the trait `FACE_DOWN`.
"""

from collections.abc import Callable, Generator, Mapping
from functools import cache, lru_cache
from itertools import islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from malpy.board.field import Field, bits
from malpy.board.tokens import Token
from malpy.model.rules import Rules
from malpy.search.bitboard import BitMove
from malpy.search.loops import loops_through
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree, best_first

# The longest loop, and how many of each length. Finding many long ones takes time, so they come last.
_TO_PASS_TIME, _TO_SORT = ((3, 12), (4, 12), (5, 12)), ((4, 3_000), (5, 3_000))
_MOST_ORDERS = 60_000

Loop = tuple[BitMove, ...]


class _Order(NamedTuple):
    """The tokens in reading order, the moves made, the latest loop, and the last move as part of a state."""

    tokens: tuple[Token, ...]
    moves: int
    loop: Loop
    last: Packed


def shuffled(
    space: StateSpace,
    state: Packed,
    wanted: Mapping[Field, Token],
    moves: int | None,
    may_go_on: Callable[[Packed], bool],
) -> Generator[int, None, list[BitMove] | None]:
    """Jumps that put the wanted tokens on their fields, and leave a last move after which play `may_go_on`.

    With `moves`, their number must equal it modulo the players.
    """
    rules, board, bare = space.rules, space.board(state), space.without_ban(state)
    fields = [field for field in board if board[field] is not Token.STONE]
    due = [(place, wanted[field]) for place, field in enumerate(fields) if field in wanted]
    first = _Order(tuple(board[field] for field in fields), 0, (), state ^ bare)
    legal_after = cache(lambda last: set(space.first_jumps(bare | last)[0]))
    # The loops are kept, and serve all player counts unless a clause tells them apart.
    players = len(space.seats) if rules.reads("players", "escapes") else rules.player_counts[0]

    def misplaced(order: _Order) -> int:
        return sum(order.tokens[place] is not token for place, token in due)

    def phase(order: _Order) -> int:
        return 0 if moves is None else (moves - order.moves) % len(space.seats)

    def is_done(order: _Order) -> bool:
        return not (phase(order) or misplaced(order)) and may_go_on(order.last)

    def rank(order: _Order, _: int) -> int:
        return 8 * misplaced(order) + order.moves

    def following(order: _Order) -> list[_Order]:
        legal = legal_after(order.last)
        return [
            _Order(reordered(order.tokens), order.moves + len(loop), loop, last)
            for loop, reordered, last in shuffles
            if loop[0][:2] in legal
        ]

    for longest, most in _TO_SORT if wanted else _TO_PASS_TIME:
        shuffles = [
            (loop, reordered, space.last_after(loop[-1]))
            for length in range(2, longest + 1)
            for loop, reordered in _shuffles(rules, players, state & space.everything, length, most)
        ]
        tree = Tree[_Order](lambda order: (order.tokens, phase(order), is_done(order)))
        met = best_first([first], following, rank, tree)
        for _, order in islice(met, _MOST_ORDERS):
            if is_done(order):
                return [move for step in tree.path_to(order) for move in step.loop]
            yield 1
    return None


@lru_cache(maxsize=256)
def _shuffles(
    rules: Rules, players: int, tokens: int, length: int, most: int
) -> list[tuple[Loop, Callable[[Any], Any]]]:
    """Loops of that many jumps, which begin with no ban, and what each does to the order of the tokens."""
    space = StateSpace.of_set_ups(rules, players)
    home, fields = space.face_down(tokens & ~space.stones), list(bits(tokens & ~space.stones))

    def following(state: Packed) -> list[Packed]:
        return [home if each & space.everything == tokens else each for each in space.jumps(state)]

    paths = loops_through(home, following, length, lambda state: (tokens & ~state).bit_count())
    found: dict[tuple[int, ...], list[Loop]] = {}
    for path in islice((path for path in paths if home not in path[1:-1]), most):
        loop = tuple((a & ~b & space.everything, b & ~a & space.everything, 0) for a, b in pairwise(path))
        came_from = {field: place for place, field in enumerate(fields)}
        for origin, landing, _ in loop:
            came_from[landing] = came_from.pop(origin)
        found.setdefault(tuple(came_from[field] for field in fields), []).append(loop)
    # Two loops of a kind are kept, since the ban may bar one.
    return [
        (loop, itemgetter(*order))
        for order, loops in found.items()
        for loop in dict.fromkeys([loops[0], loops[-1]])
    ]
