"""Short loops of jumps. Played before a game, they make it end on the right seat's turn."""

from functools import lru_cache
from itertools import islice, pairwise

from malpy.reach.backwards import Backwards, Node
from malpy.search.bitboard import BitMove
from malpy.search.loops import loops_through
from malpy.search.states import Packed, StateSpace

Loop = tuple[BitMove, ...]

_LONGEST = 5
_LOOPS_OF_A_LENGTH = 12


def with_loops(back: Backwards, set_up: Node, turn: int, players: int) -> Node | None:
    """The same game, made longer at its beginning; None if no short loops do it."""
    loops: list[Loop] = []
    for length in range(2, _LONGEST + 1):
        loops += short_loops(back.forwards, set_up.tokens, length, _LOOPS_OF_A_LENGTH)
        if looped := _looped(back, set_up, loops, turn, players):
            return looped
    return None


def _looped(back: Backwards, set_up: Node, loops: list[Loop], turn: int, players: int) -> Node | None:
    waiting, tried = [set_up], set()
    for node in waiting:
        if node.depth % players == turn - 1:
            return node
        for loop in loops:
            state = ((node.depth + len(loop)) % players, loop[0])
            if state not in tried and back.meets(loop[-1], back.demand(node.move)):
                tried.add(state)
                longer = node
                for move in reversed(loop):
                    longer = longer.before(move)
                waiting.append(longer)
    return None


@lru_cache(maxsize=256)
def short_loops(space: StateSpace, tokens: int, length: int, most: int) -> list[Loop]:
    """Runs of that many jumps that bring the arrangement back. The ban allows all but perhaps the first."""
    home = space.face_down(tokens & ~space.stones)

    def following(state: Packed) -> list[Packed]:
        return [home if each & space.everything == tokens else each for each in space.jumps(state)]

    def fields_to_fill(state: Packed) -> int:
        return (tokens & ~state).bit_count()

    paths = loops_through(home, following, length, every=True, moves_needed=fields_to_fill)
    whole = (path for path in paths if len(path) == length + 1 and home not in path[1:-1])
    return [tuple(space.bit_move(*step) for step in pairwise(path)) for path in islice(whole, most)]
