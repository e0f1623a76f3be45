"""The boards nearest to a start, each with a way there, for a search backwards to aim at.

A start is a small target where few ways lead to it: on a crowded board, or under strict rules. Openings can
complete a game, but play no part in a proof.
"""

import random
from collections.abc import Generator
from itertools import islice, pairwise

from malpy.reach.way_back.past import Node, WayBack
from malpy.search.states import Packed
from malpy.search.tree import Tree, best_first

_STARTS = 1_000
_BOARDS_IN_MEMORY = 200_000
_BOARDS_A_SLICE = 10_000
# An escape has a move for each field of its grey, and these would crowd out the jumps.
_ESCAPE_COST = 4


class Openings:
    def __init__(self, back: WayBack) -> None:
        self._back, self._tree = back, Tree(back.space.without_ban)
        self._reached: dict[Packed, Packed] = {}  # from a state with no last move, to the same with one
        self._wanted: dict[Packed, Node] = {}

    def complete(self, node: Node) -> Node | None:
        """The first node of a game that goes on as this one does, if an opening fits it."""
        space, opening, self._wanted[node.state] = self._back.space, self._reached.get(node.state), node
        if opening is None or not self._back.can_follow(node, opening ^ node.state):
            return None
        for after, before in pairwise(reversed(self._tree.path_to(opening))):
            node = node.before(space.bit_move(before, after), space.without_ban(before))
        return node

    def grow(self) -> Generator[int, None, Node]:
        """In slices, until an opening fits a node that `complete` was asked about."""
        space, chance = self._back.space, random.Random(0)
        if self._back.start:
            starts = map(space.judged, space.painted(space.pack(space.origin)))
        else:
            starts = map(space.random_set_up, [chance] * _STARTS)

        def following(state: Packed) -> list[Packed]:
            return [each for each in space.successors(state) if each < space.won]

        def rank(state: Packed, depth: int) -> int:
            return depth - _ESCAPE_COST * space.monkeys(state).bit_count()

        met = islice(best_first(islice(starts, _STARTS), following, rank, self._tree), _BOARDS_IN_MEMORY)
        while True:
            for _, state in islice(met, _BOARDS_A_SLICE):
                self._reached[board := space.without_ban(state)] = state
                if board in self._wanted and (first := self.complete(self._wanted[board])):
                    return first
            yield 1
