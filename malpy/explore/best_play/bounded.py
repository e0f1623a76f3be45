"""What a search of bounded depth proves: wins and losses, and never a draw."""

from contextlib import suppress
from dataclasses import replace

from malpy.explore.best_play.prover import DEEPEST, Prover
from malpy.explore.best_play.solution import Solution, Value
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.search.states import Packed, StateSpace
from malpy.support.budget import Budget, OutOfBudgetError


def forced_wins(position: Position, rules: Rules, depth: int, budget: Budget) -> Solution:
    """Every first move that forces a win within `depth` moves."""
    space = StateSpace(position, rules)
    prover, firsts = Prover(space, position.turn, budget), space.successors(space.root)
    within: dict[Packed, int] = {}
    undecided, line, searched = list(firsts), [space.root], 0
    with suppress(OutOfBudgetError):
        for limit in range(1, depth + 1):
            for tried, first in enumerate(firsts, len(firsts) * searched + 1):
                if first not in within and prover.wins_after(first, limit):
                    line = line if within else prover.main_line(first, limit)
                    within[first] = limit
                if first in undecided and (first in within or limit == depth):
                    undecided.remove(first)
                budget.report(tried, len(firsts) * depth)
            searched = limit
    wins = tuple((space.move(space.root, first), limit) for first, limit in within.items())
    open_moves = tuple(space.move(space.root, first) for first in undecided)
    return Solution(position, rules, depth, wins, space.moves(line), open_moves, searched)


class Deepening:
    """Looks ever deeper for a forced win by either of two players, in a round that is going on.

    `solution` is what is known so far.
    """

    def __init__(self, position: Position, rules: Rules) -> None:
        self._space = space = StateSpace(position, rules)
        self._firsts = {first: space.move(space.root, first) for first in space.successors(space.root)}
        self._own, self._rival = (
            Prover(space, seat, Budget()) for seat in (position.turn, 3 - position.turn)
        )
        self.solution = Solution(position, rules, None, (), (), tuple(self._firsts.values()), searched=0)

    def deepen(self, budget: Budget, deepest: int = DEEPEST) -> Solution:
        """Go on until the value is known or the budget is over."""
        self._own.budget = self._rival.budget = budget
        with suppress(OutOfBudgetError):
            while self.solution.value is None and (limit := (self.solution.searched or 0) + 1) <= deepest:
                self.solution = replace(self._decided(limit), searched=limit)
        return self.solution

    def _decided(self, limit: int) -> Solution:
        """Nothing is decided in fewer moves."""
        firsts, solution = self._firsts, self.solution
        if best := [first for first in firsts if self._own.wins_after(first, limit)]:
            wins = tuple((firsts[first], limit) for first in best)
            slower = tuple(move for first, move in firsts.items() if first not in best)
            solution, winner = replace(solution, value=Value.WIN, wins=wins, undecided=slower), self._own
        elif all(self._rival.wins_after(first, limit) for first in firsts):
            best = [first for first in firsts if limit == 1 or not self._rival.wins_after(first, limit - 1)]
            solution, winner = replace(solution, value=Value.LOSS, undecided=()), self._rival
        else:
            return solution
        line = self._space.moves(winner.main_line(best[0], limit))
        return replace(
            solution, in_moves=limit, main_line=line, best_moves=tuple(firsts[first] for first in best)
        )
