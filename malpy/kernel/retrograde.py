"""Who wins each of the `BoardsAhead` with best play, worked out backwards from the ends of the round.

The nth sweep finds the wins and the losses in n moves. When a sweep finds none, all that is left is drawn:
neither seat can force a win there, so play is stuck or endless.

A score is for the seat to move: `WIN - n` for a win in n moves, `n - WIN` for a loss, and 0 for neither.
A ban takes away one label, so a node needs only its best score, that score's label, and the best of the rest.
"""

import math
from collections.abc import Sequence
from itertools import count

import numpy as np

from malpy.kernel.compiling import Array, compiling_within, entry, helper
from malpy.kernel.futures import ENDS, LOST, NO_BAN, PASS, WON, BoardsAhead
from malpy.kernel.running import Meter, run_all
from malpy.kernel.situations import PLACING
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget, cores, require_memory

WIN = 2**23 - 2

_NO_MOVE = -WIN - 1
_NODES_AT_A_TIME = 200_000


class Scores:
    """For all that can follow the positions: see `BoardsAhead`. If that is too much, the budget's error."""

    def __init__(
        self,
        positions: Sequence[Position],
        rules: Rules,
        budget: Budget,
        most_nodes: float = math.inf,
        void: Position | None = None,
    ) -> None:
        with compiling_within(budget):
            self._future = future = BoardsAhead(positions, rules, budget, most_nodes, void)
            require_memory(8 * future.nodes())
            self._words = words = np.zeros(future.nodes(), np.int64)
            words[LOST], words[WON] = _packed(-WIN, -WIN, NO_BAN), _packed(WIN, WIN, NO_BAN)
            for moves in count(1):
                changed = 0
                # The later parts of a move are settled first, in the same sweep as its first.
                for stage in (PLACING, *reversed(range(rules.chain))):
                    firsts = range(ENDS, len(words), _NODES_AT_A_TIME)
                    calls = [(future, words, first, stage, moves) for first in firsts]
                    changed += sum(run_all(_sweep, calls, cores(), budget))
                if not changed:
                    break

    def of(self, positions: Sequence[Position]) -> list[int]:
        """One that the future does not have gets 0. It leaves out the other moves where one wins at once."""
        found = self._future.nodes_of(positions)
        return [_score(int(self._words[node]), ban) if node < len(self._words) else 0 for node, ban in found]


def _packed(best: int, second: int, label: int) -> int:
    """One word, so that a thread never reads half of what another writes."""
    return best << 40 | (second & 0xFFFFFF) << 16 | label


def _score(word: int, ban: int) -> int:
    if ban != NO_BAN and ban == word & 0xFFFF:
        return ((word >> 16 & 0xFFFFFF) ^ 0x800000) - 0x800000
    return word >> 40


def before(score: int) -> int:
    """The score of a move, from that of the position that it leads to."""
    return (score > 0) - (score < 0) - score


_packed_compiled, _score_compiled, _before_compiled = helper(_packed), helper(_score), helper(before)


@entry
def _sweep(graph: BoardsAhead, words: Array, first: int, stage: int, moves: int, _: Meter) -> int:
    """Score some nodes by the wins and losses of up to so many moves. Gives how many have changed."""
    changed = 0
    for node in range(first, min(len(words), first + _NODES_AT_A_TIME)):
        is_settled = words[node] >> 40 and (words[node] >> 16 & 0xFFFFFF or words[node] & 0xFFFF == NO_BAN)
        if graph.stages[node] != stage or is_settled:
            continue
        best, second, best_label = _NO_MOVE, _NO_MOVE, NO_BAN
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            target, label = graph.targets[edge], graph.labels[edge, 0]
            score = _score_compiled(words[target], graph.labels[edge, 1])
            if not graph.stages[target]:
                score = _before_compiled(score)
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
        word = _packed_compiled(
            0 if best == _NO_MOVE else best, 0 if second == _NO_MOVE else second, best_label
        )
        changed += word != words[node]
        words[node] = word
    return changed
