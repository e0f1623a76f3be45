"""Makes a game end on the right seat's turn, by beginning it with loops of jumps that the ban allows."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise

from malpy.reach.backwards import Backwards, BitMove, Node

Loop = tuple[BitMove, ...]

_REACH = 3  # two ways of up to three jumps to one board make a loop of up to six
_LOOPS_OF_A_LENGTH = 12


def with_loops(back: Backwards, set_up: Node, turn: int, players: int) -> Node | None:
    """The same game, made longer at its beginning; None if no short loops do it."""
    waiting, tried = [set_up], set()
    for node in waiting:
        if node.depth % players == turn - 1:
            return node
        for loop in _loops(back, set_up.tokens):
            state = ((node.depth + len(loop)) % players, loop[0])
            if state not in tried and back.meets(loop[-1], back.demand(node.move)):
                tried.add(state)
                waiting.append(_before(node, loop))
    return None


def _before(node: Node, loop: Loop) -> Node:
    for origin, landing, _ in reversed(loop):
        node = Node(node.tokens ^ origin ^ landing, 0, 0, (origin, landing, 0), node, node.depth + 1)
    return node


@lru_cache(maxsize=256)
def _loops(back: Backwards, tokens: int) -> list[Loop]:
    loops: list[Loop] = []
    lengths: Counter[int] = Counter()
    ways: dict[int, Loop] = {tokens: ()}
    boards = [tokens]
    for board in boards:
        if len(ways[board]) == _REACH:
            break
        for origin, landing in back.geometry.jumps(board):
            reached, way = board ^ origin ^ landing, (*ways[board], (origin, landing, 0))
            if reached not in ways:
                ways[reached] = way
                boards.append(reached)
            elif lengths[len(way) + len(ways[reached])] < _LOOPS_OF_A_LENGTH:
                loop = (*way, *((b, a, 0) for a, b, _ in reversed(ways[reached])))
                if all(back.meets(move, back.demand(following)) for move, following in pairwise(loop)):
                    loops.append(loop)
                    lengths[len(loop)] += 1
    return sorted(loops, key=len)
