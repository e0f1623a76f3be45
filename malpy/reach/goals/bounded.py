"""Asks Z3 for a game of exactly so many moves, with all its colours, that answers a seating's question."""

from collections.abc import Iterator
from math import ceil

import z3

from malpy.conditions.translation import translated
from malpy.deduction.counting import start_endings
from malpy.model import moving
from malpy.model.position import Pattern
from malpy.reach.seating import Seating
from malpy.search.colouring import FaceDownGame
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition
from malpy.smt.truths import Truth, alike, at_most, every, formula, implies, negated, some
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_LONGEST_TIMEOUT_MS = 2**31 - 1
_MARGIN_MS = 50  # so that our clock, and not the solver's, ends the wait


class ColouredUnrolling:
    """Each move is added once, and serves every longer game."""

    def __init__(self, seating: Seating) -> None:
        self.seating, start, rules = seating, seating.start, seating.rules
        self._first = first = SymbolicPosition.unknown(rules, seating.seats)
        self._moves: list[SymbolicMove] = []
        self._solver = z3.SolverFor("QF_FD")
        self._require(first.is_well_formed())
        if start is None:
            self._require(first.is_set_up())
            return
        troops = (
            at_most(first.tokens[c].values(), rules.troop(start.players)) for c in rules.colours(start.seats)
        )
        endings = (alike(first.is_won, won) for won in start_endings(start, rules))
        self._require(every([*_fits(first, start.pattern()), *troops, some(endings)]))

    def _require(self, truth: Truth) -> None:
        self._solver.add(formula(truth))

    def game_of(self, length: int, budget: Budget) -> FaceDownGame | None:
        """None is a proof that there is none. Lengths must be asked for in rising order."""
        while len(self._moves) < length:
            budget.check()
            before = self._moves[-1].after if self._moves else self._first
            self._moves.append(SymbolicMove.unknown(before, f"move_{len(self._moves)}"))
            self._require(self._moves[-1].is_legal)
        end, condition = self._moves[-1].after if length else self._first, self.seating.condition
        asked = z3.FreshBool("asked")
        meets = translated(condition, end) if condition else True
        self._require(implies(asked, every([*_fits(end, self.seating.pattern), meets])))
        self._solver.set(timeout=ceil(min(budget.left * 1000 + _MARGIN_MS, _LONGEST_TIMEOUT_MS)))
        answer = self._solver.check(asked)
        if answer == z3.unknown:
            budget.check(0)
            cause = self._solver.reason_unknown()
            raise UndecidedError(message("claims.solver_gave_up", name=f"{length} moves", cause=cause))
        if answer == z3.unsat:
            return None
        model = self._solver.model()
        first, last = self._first.position_in(model), end.position_in(model)
        moves = tuple(move.move_in(model) for move in self._moves)
        wins = moving.winner(last.board, last.seats) is not None
        return FaceDownGame(tuple(first.board.monkeys()), moves, wins, last.board)


def _fits(state: SymbolicPosition, pattern: Pattern) -> Iterator[Truth]:
    for field in state.fields:
        if field in pattern.board:
            yield state.holds(field, pattern.board[field])
        elif field not in pattern.open_fields:
            yield negated(state.taken(field))
    if pattern.turn:
        yield state.turns[pattern.turn - 1]
    if pattern.last:
        yield state.last_is(pattern.last)
