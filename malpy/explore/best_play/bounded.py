"""What a search of bounded depth proves: wins and losses, and never a draw. Importing this loads Numba."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from malpy.explore.best_play.solution import Solution, Value, following, voids_on_return
from malpy.kernel.looking_ahead import ForcedWins
from malpy.kernel.needs import DEEPEST
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget, OutOfBudgetError


class Prover:
    """For positions with the seats and the stones of `like`. The model makes every move that it reports.

    A line is the positions of a round so far, from the one that is being solved.
    """

    def __init__(self, like: Position, rules: Rules, deepest: int = DEEPEST) -> None:
        self._rules, self._search = rules, ForcedWins(like, rules, deepest)

    def forced_wins(self, position: Position, depth: int, budget: Budget) -> Solution:
        """Every first move that forces a win within `depth` moves."""
        firsts, seat = following(position, self._rules), position.turn
        within: dict[Move, int] = {}
        undecided, line, searched, duals = dict(firsts), tuple[Move, ...](), 0, None
        with suppress(OutOfBudgetError):
            for limit in range(1, depth + 1):
                for tried, (move, after) in enumerate(firsts.items(), len(firsts) * searched + 1):
                    if move not in within and self._wins([position], after, seat, limit, budget):
                        line = line or self._main_line(position, move, seat, limit, budget)
                        within[move] = limit
                    if move in within or limit == depth:
                        undecided.pop(move, None)
                    budget.report(tried, len(firsts) * depth)
                searched = limit
            duals = self._duals(position, line, depth, budget)
        wins = tuple(within.items())
        return Solution(position, self._rules, depth, wins, line, tuple(undecided), searched, duals=duals)

    def deepened(
        self, position: Position, budget: Budget, known: Solution | None = None, deepest: int = DEEPEST
    ) -> Solution:
        """Look ever deeper for a forced win by either of two players, in a round that is going on.

        It goes on from what is `known`, until the value is found or the budget is over.
        """
        if known and known.value:
            return known
        firsts = following(position, self._rules)
        known = known or Solution(position, self._rules, None, (), (), tuple(firsts), searched=0)
        with suppress(OutOfBudgetError):
            while known.value is None and (limit := (known.searched or 0) + 1) <= deepest:
                known = replace(self._decided(known, firsts, limit, budget), searched=limit)
        return known

    def _decided(self, known: Solution, firsts: dict[Move, Position], limit: int, budget: Budget) -> Solution:
        """Nothing is decided in fewer moves."""
        position = known.position
        own, rival = position.turn, 3 - position.turn

        def wins(seat: int, move: Move, moves: int) -> bool:
            return self._wins([position], firsts[move], seat, moves, budget)

        if best := [move for move in firsts if wins(own, move, limit)]:
            quickest = tuple((move, limit) for move in best)
            slower = tuple(move for move in firsts if move not in best)
            known = replace(known, value=Value.WIN, wins=quickest, undecided=slower)
        elif all(wins(rival, move, limit) for move in firsts):
            best = [move for move in firsts if not wins(rival, move, limit - 1)]
            known = replace(known, value=Value.LOSS, undecided=())
        else:
            return known
        line = self._main_line(position, best[0], own if known.value is Value.WIN else rival, limit, budget)
        return replace(known, in_moves=limit, main_line=line, best_moves=tuple(best))

    def _wins(self, line: Sequence[Position], after: Position, seat: int, moves: int, budget: Budget) -> bool:
        """Whether the seat wins in so many moves from the line's end, the first of them to `after`."""
        void = line if voids_on_return(self._rules) else ()
        return moves > 0 and self._search.wins(after, seat, moves - 1, void, budget)

    def _main_line(
        self, start: Position, first: Move, seat: int, length: int, budget: Budget
    ) -> tuple[Move, ...]:
        """The winner's quickest moves against the longest defence. Nothing wins sooner than `length`."""
        moves, now = [first], moving.after(start, first)
        for left in range(length - 1, 0, -1):
            move, now = next(
                (move, after)
                for move, after in following(now, self._rules).items()
                if self._wins([start], after, seat, left, budget)
                and not self._wins([start], after, seat, left - 1, budget)
            )
            moves.append(move)
        return tuple(moves)

    def _duals(
        self, start: Position, moves: Sequence[Move], depth: int, budget: Budget
    ) -> tuple[tuple[int, tuple[Move, ...]], ...]:
        line, found = [start], []
        for made, played in enumerate(moves):
            if made and line[-1].turn == start.turn:
                others, left = following(line[-1], self._rules), depth - made
                del others[played]
                also = (move for move in others if self._wins(line, others[move], start.turn, left, budget))
                found.append((made + 1, tuple(also)))
            line.append(moving.after(line[-1], played))
        return tuple(found)
