"""The boards nearest to a set-up, each with a way there, for a search backwards to aim at.

A set-up is a small target where few ways lead to it: on a crowded board, or with a given turn under a
strict ban. Openings can complete a game, but play no part in a proof.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice

from malpy.reach.backwards import Node
from malpy.reach.question import Question
from malpy.reach.routes import FromTheStart, joined

_SET_UPS = 1_000
_BOARDS_IN_MEMORY = 200_000
_BOARDS_A_SLICE = 10_000
# An escape has a move for each field of its grey, and these would crowd out the jumps.
_ESCAPE_COST = 4


class Openings:
    """A whole game's length must make it seat `turn` of `players` to move, as for a `Search`."""

    def __init__(self, question: Question, turn: int, players: int) -> None:
        self._question = question
        self._turn = turn
        self._players = players
        # Both by tokens, greys, and the moves from the set-up modulo the players.
        self._reached: dict[tuple[int, int, int], Node] = {}
        self._wanted: dict[tuple[int, int, int], Node] = {}

    def complete(self, node: Node) -> Node | None:
        """The set-up of a game that goes on as this node of a search does, if an opening fits it."""
        key = (node.tokens, node.greys, (self._turn - 1 - node.depth) % self._players)
        self._wanted[key] = node
        return self._fitted(self._reached[key], node) if key in self._reached else None

    def _fitted(self, opening: Node, rest: Node) -> Node | None:
        back = self._question.backwards
        if opening.move and back.meets(opening.move, back.demand(rest.move)):
            return joined(opening, rest)
        return None

    def grow(self) -> Iterator[Node | None]:
        """None after each slice of work, until an opening fits a node that `complete` was asked about."""
        route, reached, order = FromTheStart(self._question), self._reached, count()
        queue: list[tuple[int, int, Node]] = []
        nodes: Iterator[Node] = islice(route.first(), _SET_UPS)
        while len(reached) < _BOARDS_IN_MEMORY:
            for node in nodes:
                key = (node.tokens, node.greys, node.depth % self._players)
                if node.won:
                    continue
                if key in self._wanted and (set_up := self._fitted(node, self._wanted[key])):
                    yield set_up
                if key not in reached:
                    reached[key] = node
                    heappush(queue, (node.depth + _ESCAPE_COST * node.escapes, next(order), node))
                    if len(reached) % _BOARDS_A_SLICE == 0:
                        yield None
            if not queue:
                return
            nodes = route.following(heappop(queue)[-1])
