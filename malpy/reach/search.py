"""Best-first search from a position back to a set-up. Run to its end, it has listed a closed set."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from heapq import heappop, heappush

from malpy.reach.backwards import NOTHING, Backwards, Demand, Node
from malpy.reach.closed_fields import ClosedFields
from malpy.reach.estimate import ESCAPE_COST, Tuning, estimate_for
from malpy.reach.openings import Openings

# Tokens, greys, and the number of moves still to come modulo the players (0 if the turn is ignored).
Key = tuple[int, int, int]


class OutOfBudgetError(Exception):
    """Time or memory ran out. It never leaves the package: the answer becomes "unknown"."""


class BackwardSearch:
    """The game's length must make it seat `turn` of `players` to move; with 1 of 1, any length does."""

    def __init__(self, backwards: Backwards, tuning: Tuning, turn: int, players: int) -> None:
        self.tuning = tuning
        self.backwards = backwards
        self.turn = turn
        self.players = players
        self.closed_fields = ClosedFields(backwards)
        # The demand under which each board was met. A second, different one opens the rest of its past.
        self.met: dict[Key, Demand] = {}
        self._estimate = estimate_for(backwards)
        self._queue: list[tuple[float, int, int, Node, Demand | None]] = []
        self._pushed = 0
        # A second visit only opens the jump that the ban had ruled out. That is needed to come back from
        # a loop, or under `same-monkey`; otherwise it can wait until nothing else is left.
        self._second_visits_wait = players == 1 and backwards.rules.undo_ban != "same-monkey"
        self._landings: Counter[tuple[int, int]] = Counter()

    @property
    def is_exhausted(self) -> bool:
        return not self._queue

    def add(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            estimate = self._estimate.distance(node.tokens, node.escapes)
            self._meet(node, self.backwards.demand(node.move), estimate, fresh_start=True)

    def run(self, deadline: float, boards: int, openings: Openings | None = None) -> Node | None:
        """Look at up to that many boards, and return a set-up if one comes up or an opening is met."""
        for count in range(boards):
            if count % 16 == 0 and time.monotonic() > deadline:
                raise OutOfBudgetError
            if not self._queue:
                break
            _, _, estimate, node, already = heappop(self._queue)
            if self.backwards.is_set_up(node) and node.depth % self.players == self.turn - 1:
                return node
            if openings and (set_up := openings.complete(node)):
                return set_up
            self._expand(node, estimate, already)
        return None

    def _expand(self, node: Node, estimate: int, already: Demand | None) -> None:
        backwards, weight, met = self.backwards, self._estimate.weight, self.met
        demand = backwards.demand(node.move)
        # The exact ban bars only the way back to this board. If all of its past is open, that is no loss.
        ban_is_idle = self._second_visits_wait and met[node.tokens, node.greys, 0] == NOTHING
        phase = (node.depth + 1) % self.players
        for earlier in backwards.earlier(node):
            move = earlier.move
            if move is None or met.get((earlier.tokens, earlier.greys, phase)) == NOTHING:
                continue
            if not backwards.meets(move, demand) or (already is not None and backwards.meets(move, already)):
                continue
            origin, landing, grey = move
            undone = node.escapes - earlier.escapes
            change = weight[origin] - weight[landing | grey] - ESCAPE_COST * undone
            its_demand = NOTHING if ban_is_idle and landing else backwards.demand(move)
            self._meet(earlier, its_demand, estimate + change, fresh_start=undone > 0)

    def _meet(self, node: Node, demand: Demand, estimate: int, *, fresh_start: bool) -> None:
        key = (node.tokens, node.greys, node.depth % self.players)
        first = self.met.get(key)
        if first in (NOTHING, demand):
            return
        # Jumps never cross a closed set's border, so it is enough to ask where a run of jumps begins.
        if first is None and fresh_start and not node.escapes and self.closed_fields.confine(node.tokens):
            return
        self.met[key] = demand if first is None else NOTHING
        self._pushed += 1
        if first is not None and self._second_visits_wait:
            heappush(self._queue, (math.inf, -self._pushed, estimate, node, first))
            return
        # On a plateau, prefer the fields that have been tried least: that frees stranded monkeys.
        landing = (estimate, node.move[0] if node.move else 0)
        self._landings[landing] += 1
        priority = estimate + self.tuning.repeat_cost * self._landings[landing]
        if node.escapes:
            priority += self._estimate.rim_missing(node.tokens)
        if self.tuning.company:
            priority += self._estimate.loneliness(node.tokens, self.tuning.company)
        heappush(self._queue, (priority, -self._pushed, estimate, node, first))
