"""Best-first search from a position back to a set-up. Run to its end, it has listed a closed set."""

import math
from collections import Counter
from collections.abc import Iterable

from malpy.deduction.regions import Region
from malpy.reach.backwards import NOTHING, Backwards, Demand, Node
from malpy.reach.closed_fields import ClosedFields
from malpy.reach.estimate import Tuning, estimate_for, loneliness
from malpy.reach.openings import Openings
from malpy.search.best_first import Frontier

# Tokens, greys, and the number of moves still to come modulo the players (0 if the turn is ignored).
Key = tuple[int, int, int]


class BackwardSearch:
    """The game's length must make it seat `turn` of `players` to move; with 1 of 1, any length does."""

    def __init__(self, backwards: Backwards, tuning: Tuning, turn: int, players: int) -> None:
        self.tuning = tuning
        self.backwards = backwards
        self.turn = turn
        self.players = players
        self.closed_fields = ClosedFields(backwards)
        self.region_never_full: Region | None = None  # one that the search has leant on
        # The demand under which each board was met. A second, different one opens the rest of its past.
        self.met: dict[Key, Demand] = {}
        self.looked_at = 0
        self._estimate = estimate_for(backwards)
        # Each node waits with its estimate, and with the demand of an earlier visit to its board.
        self._frontier: Frontier[tuple[Node, int, Demand | None]] = Frontier(newest_first=True)
        # A second visit only opens the jump that the ban had ruled out. That is needed to come back from
        # a loop, or under `same-monkey`; otherwise it can wait until nothing else is left.
        self._second_visits_wait = players == 1 and not backwards.rules.bans_jumper
        self._landings: Counter[tuple[int, int]] = Counter()

    @property
    def is_exhausted(self) -> bool:
        return not self._frontier

    def add(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            estimate = self._estimate.distance(node.tokens, node.escapes)
            self._meet(node, self.backwards.demand(node.move), estimate, fresh_start=True)

    def run(self, boards: int, openings: Openings | None = None) -> Node | None:
        """Look at up to that many boards, and return a set-up if one comes up or an opening is met."""
        for _ in range(boards):
            if not self._frontier:
                break
            node, estimate, already = self._frontier.pop()
            self.looked_at += 1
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
            change = weight[origin] - weight[landing | grey] - self._estimate.escape_cost * undone
            its_demand = NOTHING if ban_is_idle and landing else backwards.demand(move)
            self._meet(earlier, its_demand, estimate + change, fresh_start=undone > 0)

    def _meet(self, node: Node, demand: Demand, estimate: int, *, fresh_start: bool) -> None:
        key = (node.tokens, node.greys, node.depth % self.players)
        first = self.met.get(key)
        if first in (NOTHING, demand):
            return
        # Jumps never cross a closed set's border, so it is enough to ask where a run of jumps begins.
        if first is None and fresh_start and self._is_cut_off(node):
            return
        self.met[key] = demand if first is None else NOTHING
        if first is not None and self._second_visits_wait:
            self._frontier.push(math.inf, (node, estimate, first))
            return
        # On a plateau, prefer the fields that have been tried least: that frees stranded monkeys.
        landing = (estimate, node.move[0] if node.move else 0)
        self._landings[landing] += 1
        priority = estimate + self.tuning.repeat_cost * self._landings[landing]
        if node.escapes:
            priority += self._estimate.escape_missing(node, self.tuning)
        if self.tuning.company:
            priority += loneliness(self.backwards.geometry, node.tokens, self.tuning.company)
        self._frontier.push(priority, (node, estimate, first))

    def _is_cut_off(self, node: Node) -> bool:
        if self.backwards.overfills_a_region(node):
            return True
        if region := self.backwards.region_never_full(node):
            self.region_never_full = region
            return True
        return not node.escapes and self.closed_fields.rule_out(node.tokens)
