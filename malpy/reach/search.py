"""Best-first search from a position back to a set-up. Run to its end, it has listed a closed set."""

import time
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush

from malpy.bitboard import bits
from malpy.model.field import Field
from malpy.reach.backwards import NOTHING, Backwards, Demand, Node
from malpy.reach.closed_fields import ClosedFields

# About 400 bytes each; past this the answer is "unknown".
BOARDS_IN_MEMORY = 2_000_000

# The three were tuned on uniformly drawn positions; they affect speed, never the verdict.
_ESCAPE_COST = 4
_RIM_PULL = 2
_REPEAT_COST = 0.3

# Tokens, greys, and the number of moves still to come modulo the players (0 if the turn is ignored).
Key = tuple[int, int, int]


class OutOfBudgetError(Exception):
    """Time or memory ran out. It never leaves the package: the answer becomes "unknown"."""


class Estimate:
    """How far a board looks from a set-up: the squared distances of its tokens from the start fields."""

    def __init__(self, backwards: Backwards) -> None:
        field, starts = backwards.geometry.field, backwards.rules.start_fields
        self.weight = {bit: min(_steps(f, start) for start in starts) ** 2 for bit, f in field.items()}
        self.weight |= {0: 0, backwards.geometry.stone: 0}
        self.rings = [
            sum(bit for bit, f in field.items() if f.distance == distance)
            for distance in range(backwards.rules.radius, -1, -1)
        ]
        self.step_outwards = max(self.weight[bit] for bit in bits(self.rings[0])) + _RIM_PULL

    def of(self, node: Node) -> int:
        return sum(self.weight[bit] for bit in bits(node.tokens)) + _ESCAPE_COST * node.escapes

    def rim_missing(self, tokens: int) -> int:
        """An escape can be taken back only beside a token on the rim."""
        return self.step_outwards * next(steps for steps, ring in enumerate(self.rings) if tokens & ring)


def _steps(one: Field, other: Field) -> int:
    return Field(one.r - other.r, one.q - other.q, one.radius).distance


@lru_cache(maxsize=64)
def _estimate(backwards: Backwards) -> Estimate:
    return Estimate(backwards)


class Search:
    """With `turn` and `players`, the game's length must make it that seat's turn."""

    def __init__(self, backwards: Backwards, *, turn: int = 1, players: int = 1) -> None:
        self.backwards = backwards
        self.turn = turn
        self.players = players
        self.closed_fields = ClosedFields(backwards)
        # The demand under which each board was met. A second, different one opens the rest of its past.
        self.met: dict[Key, Demand] = {}
        self._estimate = _estimate(backwards)
        self._queue: list[tuple[float, int, int, Node]] = []
        self._met_again: list[tuple[Node, Demand]] = []
        self._landings: Counter[tuple[int, int]] = Counter()

    @property
    def is_exhausted(self) -> bool:
        return not self._queue and not self._met_again

    def add(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._meet(node, self._estimate.of(node), fresh_start=True)

    def run(self, deadline: float, boards: int) -> Node | None:
        """Look at up to that many boards, and return a set-up if one comes up."""
        for count in range(boards):
            if count % 64 == 0 and (time.monotonic() > deadline or len(self.met) > BOARDS_IN_MEMORY):
                raise OutOfBudgetError
            if self._queue:
                _, _, estimate, node = heappop(self._queue)
                already: Demand | None = None
            elif self._met_again:
                node, already = self._met_again.pop()
                estimate = self._estimate.of(node)
            else:
                break
            if self.backwards.is_set_up(node) and node.depth % self.players == self.turn - 1:
                return node
            self._expand(node, estimate, already)
        return None

    def _expand(self, node: Node, estimate: int, already: Demand | None) -> None:
        backwards, weight = self.backwards, self._estimate.weight
        demand = backwards.demand(node.move)
        for earlier in backwards.earlier(node):
            move = earlier.move
            assert move is not None
            if not backwards.meets(move, demand) or (already is not None and backwards.meets(move, already)):
                continue
            origin, landing, grey = move
            undone = node.escapes - earlier.escapes
            change = weight[origin] - weight[landing | grey] - _ESCAPE_COST * undone
            self._meet(earlier, estimate + change, fresh_start=undone > 0)

    def _meet(self, node: Node, estimate: int, *, fresh_start: bool) -> None:
        key = (node.tokens, node.greys, node.depth % self.players)
        demand = self.backwards.demand(node.move)
        first = self.met.get(key)
        if first is not None:
            if first not in (NOTHING, demand):
                self.met[key] = NOTHING
                self._met_again.append((node, first))
            return
        # Jumps never cross a closed set's border, so it is enough to ask where a run of jumps begins.
        if fresh_start and not node.escapes and self.closed_fields.confine(node.tokens):
            return
        self.met[key] = demand
        # On a plateau, prefer the fields that have been tried least: that frees stranded monkeys.
        landing = (estimate, node.move[0] if node.move else 0)
        self._landings[landing] += 1
        priority = estimate + _REPEAT_COST * self._landings[landing]
        if node.escapes:
            priority += self._estimate.rim_missing(node.tokens)
        heappush(self._queue, (priority, -len(self.met), estimate, node))
