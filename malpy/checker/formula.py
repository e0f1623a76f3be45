"""The positions that a no has still to rule out, as one formula.

It allows a position that fits the question and the counts, and is the first in its game to do so: a start, or
one legal move after a position that does not fit. Closures exclude more. A search asks the formula for
positions until there is none; the checker rebuilds it and finds none.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from malpy.board.tokens import Token
from malpy.checker.backwards import ClosedBackwards, Listing
from malpy.checker.certificate import Closure
from malpy.checker.entries import ANY_TURN
from malpy.checker.invariants import Excluded, counted, has_fewer
from malpy.checker.question import Case, anywhere
from malpy.conditions.logic import FALSE, TRUE, Truth
from malpy.model.position import Position
from malpy.smt import hints
from malpy.smt.circuits import Fact, every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.smt.unrolling import question_facts
from malpy.support.budget import Budget

_HITS_BEFORE_ALL = 20  # listed boards that are struck off one by one, before all of their closure is

# A search has a formula for each case, and they share these. A position keeps the words that it worked out.
_unknown = lru_cache(maxsize=32)(SymbolicPosition.unknown)
_listing = lru_cache(maxsize=8)(Listing)


class Remaining:
    """The costly parts are added only when needed: the counts, the move before and the listed boards."""

    def __init__(self, case: Case) -> None:
        self.case, self._hits = case, dict[Excluded, int]()
        self.state = now = _unknown(case.rules, case.seats, "now")
        self._solver, self._stages = Solver(puts_hints_off=True), [self._require_a_past, self._require_counts]
        if case.faults:
            self._require(FALSE)
        else:
            self._counted = counted(now, case.pattern, case.start)
            self._solver.require(
                now.is_well_formed, *hints.sums(now, case.first.tokens), *is_asked_for(now, case)
            )
            self._solver.require(Fact("", "", self._counted, is_hint=True))

    def _require(self, part: Truth) -> None:
        self._solver.require(Fact("", "", part))

    def _require_counts(self) -> None:
        self._require(self._counted)

    def _require_a_past(self) -> None:
        case, start = self.case, self.case.start
        before, is_start = _unknown(case.rules, case.seats, "before"), self.state.is_start(start)
        self._require(
            is_start | counted(before, anywhere(case.rules), start) & has_a_real_last(before, start)
        )
        for fact in first_step_to(self.state, before, case):
            self._solver.require(replace(fact, truth=is_start | fact.truth))

    def exclude(self, closure: Closure) -> None:
        """Leave out what a set closed backwards asserts. Whether it is closed is not checked here."""
        self.exclude_all(ClosedBackwards(_listing((closure,), self.case.rules.layout), self.case))

    def exclude_all(self, closed: ClosedBackwards) -> None:
        excluded = Excluded(self.state, closed)
        self._require(~excluded.by_closed_fields() & ~excluded.as_any_end())
        self._hits[excluded] = 0

    def _strike_if_listed(self, position: Position) -> bool:
        for excluded, hits in self._hits.items():
            listed, board = excluded.listing.boards, excluded.closed.palette.number(position.board)
            for turn in (ANY_TURN, position.turn):
                if position.last not in listed.get(turn, {}).get(board, [position.last]):
                    self._hits[excluded] += 1
                    this_one = ~self.state.referee.is_won & excluded.as_board(board, turn)
                    self._require(~(excluded.as_any_board() if hits == _HITS_BEFORE_ALL else this_one))
                    return True
        return False

    def has_fewer(self, least: Iterable[tuple[Token, int]]) -> Truth:
        return has_fewer(self.state, least)

    def propose(self, budget: Budget, also: Truth = TRUE) -> Position | None:
        """A position that is left, if there is one. `also` holds for this call only."""
        while example := self._solver.example(budget, also):
            if self._stages:
                self._stages.pop()()
                continue
            position = self.state.position_in(example)
            if example.holds(self.state.referee.is_won) or not self._strike_if_listed(position):
                return position
        return None


def is_asked_for(position: SymbolicPosition, case: Case) -> list[Fact]:
    return question_facts(position, case.pattern, case.condition, case.first.tokens)


def has_a_real_last(position: SymbolicPosition, start: Position | None) -> Truth:
    """Only a start can have a last jump that its board does not show."""
    return position.last_jump_shows | position.is_start(start) if start else position.last_jump_shows


def first_step_to(now: SymbolicPosition, before: SymbolicPosition, case: Case) -> Iterator[Fact]:
    """That a legal move leads from `before` to `now`, and that the question does not ask for `before`."""
    move = SymbolicMove(before, leads_to="after")
    yield from (before.is_well_formed, move.is_legal, *hints.changes(move, case.first.tokens, now))
    yield Fact("it_leads_here", f"`{now.name}` is the position after the move.", now.is_same_as(move.after))
    # With `next` the question has a move of its own in it, and cannot be denied.
    reads_next = case.condition and case.condition.reads_next
    is_first = TRUE if reads_next else ~every(fact.truth for fact in is_asked_for(before, case))
    yield Fact("it_is_the_first", f"`{before.name}` does not yet answer the question.", is_first)
