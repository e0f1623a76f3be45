"""Exact values for two players, from the kernel's analysis of all that can follow.

Each function raises `OutOfBudgetError` if that is too much. Importing this module loads Numba.
"""

import math
from collections.abc import Sequence

from malpy.explore.best_play.solution import SetUpValue, Solution, Value, following, voids_on_return
from malpy.kernel.retrograde import WIN, Scores, before
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget


def solved(position: Position, rules: Rules, budget: Budget, most_nodes: float) -> Solution:
    """The model makes the first move, and each move of the main line."""
    void = position if voids_on_return(rules) else None
    scores = Scores(list(following(position, rules).values()), rules, budget, most_nodes, void)

    def scored_moves(now: Position) -> dict[Move, int]:
        afters = following(now, rules)
        return dict(zip(afters, map(before, scores.of(list(afters.values()))), strict=True))

    firsts = scored_moves(position)
    best = max(firsts.values())
    value, in_moves = _value(best)
    line, now = [], position
    for _ in range(in_moves or 0):
        moves = scored_moves(now)
        line.append(max(moves, key=moves.__getitem__))
        now = moving.after(now, line[-1])
    wins = [(move, WIN - score) for move, score in firsts.items() if score > 0]
    wins.sort(key=lambda win: win[1])
    best_moves = tuple(move for move, score in firsts.items() if score == best)
    return Solution(position, rules, None, tuple(wins), tuple(line), (), None, value, in_moves, best_moves)


def values_of(
    positions: Sequence[Position], rules: Rules, budget: Budget, most_nodes: float = math.inf
) -> list[SetUpValue]:
    """For any positions with the same stones and seats, each for its seat to move."""
    scores = Scores(positions, rules, budget, most_nodes).of(positions)
    return [SetUpValue(each, *_value(score)) for each, score in zip(positions, scores, strict=True)]


def _value(score: int) -> tuple[Value, int | None]:
    if score == 0:
        return Value.DRAW, None
    return Value.WIN if score > 0 else Value.LOSS, WIN - abs(score)
