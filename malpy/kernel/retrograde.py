"""Who wins each of the `BoardsAhead` with best play, worked out backwards from the ends of the round.

The nth sweep finds the wins and the losses in n moves. When a sweep finds none, all that is left is drawn:
neither seat can force a win there, so play is stuck or endless.

A score is for the seat to move: `WIN - n` for a win in n moves, `n - WIN` for a loss, and 0 for neither.
A ban takes away one label, so a node needs only its best score, that score's label, and the best of the rest.
"""

import math
from collections.abc import Sequence

import numpy as np

from malpy.kernel.compiling import compiling_within, entry, helper
from malpy.kernel.futures import ENDS, LOST, NO_BAN, PASS, WON, BoardsAhead
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter, run_all
from malpy.kernel.situations import PLACING
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget, cores, require_memory

WIN = 2**23 - 2

_NO_MOVE = -WIN - 1
_NODES_AT_A_TIME = 200_000


class Scores(Compiled):
    """Of some positions and of all that can follow them, unless that is too much for the budget."""

    def __init__(
        self,
        positions: Sequence[Position],
        rules: Rules,
        budget: Budget,
        most_nodes: float = math.inf,
        void: Position | None = None,
    ) -> None:
        with compiling_within(budget):
            self.graph = BoardsAhead(positions, rules, budget, most_nodes, void)
            require_memory(8 * self.graph.nodes())
            self.words = np.zeros(self.graph.nodes(), np.int64)
            self.words[LOST], self.words[WON] = _packed(-WIN, -WIN, NO_BAN), _packed(WIN, WIN, NO_BAN)
            moves = 1
            # The later parts of a move are settled first, in the same sweep as its first.
            stages = (PLACING, *reversed(range(rules.chain)))
            while sum(self._sweep(stage, moves, budget) for stage in stages):
                moves += 1

    def _sweep(self, stage: int, moves: int, budget: Budget) -> int:
        calls = ((self, first, stage, moves) for first in range(ENDS, len(self.words), _NODES_AT_A_TIME))
        return sum(run_all(Scores._score_some, calls, cores(), budget))

    def of(self, positions: Sequence[Position]) -> list[int]:
        """One that the graph does not have gets 0. It leaves out the other moves where one wins at once."""
        found = self.graph.nodes_of(positions)
        return [self._score(node, ban) if node < len(self.words) else 0 for node, ban in found]

    def _score(self, node: int, ban: int) -> int:
        word = int(self.words[node])
        if ban != NO_BAN and ban == word & 0xFFFF:
            return ((word >> 16 & 0xFFFFFF) ^ 0x800000) - 0x800000
        return word >> 40

    @entry
    def _score_some(self, first: int, stage: int, moves: int, _: Meter) -> int:
        """By the wins and losses of up to so many moves. Gives how many nodes have changed."""
        graph, words, changed = self.graph, self.words, 0
        for node in range(first, min(len(words), first + _NODES_AT_A_TIME)):
            old = words[node]
            is_settled = old >> 40 and (old >> 16 & 0xFFFFFF or old & 0xFFFF == NO_BAN)
            if graph.stages[node] != stage or is_settled:
                continue
            best, second, best_label = _NO_MOVE, _NO_MOVE, NO_BAN
            for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
                target, label = graph.targets[edge], graph.labels[edge, 0]
                score = self._score(target, graph.labels[edge, 1])
                if not graph.stages[target]:
                    score = _compiled_before(score)
                if abs(score) < WIN - moves:  # a quicker win may yet be found
                    score = 0
                if label == PASS:
                    second = score
                elif label == best_label:
                    best = max(best, score)
                elif score > best:
                    best, second, best_label = score, best, label
                else:
                    second = max(second, score)
            best, second = 0 if best == _NO_MOVE else best, 0 if second == _NO_MOVE else second
            words[node] = _compiled_packed(best, second, best_label)
            changed += words[node] != old
        return changed


def _packed(best: int, second: int, label: int) -> int:
    """One word, so that a thread never reads half of what another writes."""
    return best << 40 | (second & 0xFFFFFF) << 16 | label


def before(score: int) -> int:
    """The score of a move, from that of the position that it leads to."""
    return (score > 0) - (score < 0) - score


_compiled_packed, _compiled_before = helper(_packed), helper(before)
