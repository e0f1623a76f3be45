"""The boards nearest to a set-up, each with a way there, for a search backwards to aim at.

A set-up is a small target where few ways lead to it: on a crowded board, or with a given turn under a
strict ban. Openings can complete a game, but play no part in a proof.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

from malpy.model.board import Token
from malpy.reach.backwards import Backwards, Node
from malpy.search.best_first import best_first
from malpy.search.states import Packed
from malpy.search.tree import Tree

_SET_UPS = 1_000
_BOARDS_IN_MEMORY = 200_000
_BOARDS_A_SLICE = 10_000
# An escape has a move for each field of its grey, and these would crowd out the jumps.
_ESCAPE_COST = 4


class Openings:
    """A whole game's length must make it seat `turn` of `players` to move, as for a `BackwardSearch`."""

    def __init__(self, back: Backwards, turn: int, players: int) -> None:
        self._back, self._turn, self._players = back, turn, players
        self._tree: Tree[Packed] | None = None
        # Both by tokens, greys, and the moves from the set-up modulo the players.
        self._reached: dict[tuple[int, int, int], Packed] = {}
        self._wanted: dict[tuple[int, int, int], Node] = {}

    def complete(self, node: Node) -> Node | None:
        """The set-up of a game that goes on as this node of a search does, if an opening fits it."""
        key = (node.tokens, node.greys, (self._turn - 1 - node.depth) % self._players)
        self._wanted[key] = node
        return self._fitted(self._reached[key], node) if key in self._reached else None

    def _fitted(self, opening: Packed, rest: Node) -> Node | None:
        assert self._tree
        back = self._back
        moves = [back.forwards.bit_move(*step) for step in pairwise(self._tree.path_to(opening))]
        if not moves or not back.meets(moves[-1], back.demand(rest.move)):
            return None
        for move in reversed(moves):
            rest = rest.before(move)
        return rest

    def grow(self) -> Iterator[Node | None]:
        """None after each slice of work, until an opening fits a node that `complete` was asked about."""
        space = self._back.forwards
        self._tree = Tree(space.without_ban)

        def following(state: Packed) -> list[Packed]:
            phase = space.as_note((space.note(state) + 1) % self._players)
            return [each | phase for each in space.successors(state) if each < space.won]

        def rank(state: Packed, depth: int) -> int:
            return depth - _ESCAPE_COST * space.monkeys(state).bit_count()

        met = best_first(islice(space.set_ups(), _SET_UPS), following, rank, self._tree)
        for number, (_, state) in enumerate(islice(met, _BOARDS_IN_MEMORY), 1):
            key = (state & space.everything, space.of(Token.GREY, state), space.note(state))
            self._reached[key] = state
            if key in self._wanted and (set_up := self._fitted(state, self._wanted[key])):
                yield set_up
            if number % _BOARDS_A_SLICE == 0:
                yield None
