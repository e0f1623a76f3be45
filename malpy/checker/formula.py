"""The positions that a no has still to rule out, as one formula.

It allows a position that fits the question and the counts, and is the first in its game to do so: a start, or
one legal move after a position that does not fit. Closures exclude more. A search asks the formula for
positions until there is none; the checker rebuilds it and finds none.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.checker import invariants
from malpy.checker.backwards import Listing, Unreachable
from malpy.checker.certificate import Closure
from malpy.checker.entries import ANY_TURN
from malpy.checker.invariants import Excluded, counted
from malpy.checker.question import Case, anywhere
from malpy.conditions.condition import Condition
from malpy.conditions.logic import FALSE, TRUE, Truth
from malpy.deduction.counting import faults
from malpy.model.position import Pattern, Position
from malpy.smt import hints
from malpy.smt.circuits import Fact, every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.smt.unrolling import most_tokens, question_facts
from malpy.support.budget import Budget

_HITS_BEFORE_ALL = 20  # listed boards that are struck off one by one, before all of their closure is


class Remaining:
    """The costly parts are added only when needed: the counts, the move before and the listed boards."""

    def __init__(self, case: Case) -> None:
        pattern, condition, seats, rules, start = (
            case.pattern,
            case.condition,
            case.seats,
            case.rules,
            case.start,
        )
        self.pattern, self.condition = pattern, condition
        self.seats, self.rules, self.start = seats, rules, start
        self.state, self._most = _unknown(rules, seats, "now"), most_tokens(rules, seats, start)
        self._hits: dict[Excluded, int] = {}
        self._solver, self._stages = Solver(puts_hints_off=True), [self._require_a_past, self._require_counts]
        if faults(pattern, seats, rules, start):
            self._require(FALSE)
        else:
            self._solver.require(self.state.is_well_formed, *hints.sums(self.state, self._most))
            self._solver.require(*question_facts(self.state, pattern, condition, self._most))
            self._counted = counted(self.state, pattern, start)
            self._solver.require(Fact("", "", self._counted, is_hint=True))

    def _require(self, part: Truth) -> None:
        self._solver.require(Fact("", "", part))

    def _require_counts(self) -> None:
        self._require(self._counted)

    def _require_a_past(self) -> None:
        now, start = self.state, self.start
        before, is_start = _unknown(self.rules, self.seats, "before"), now.is_start(start)
        self._require(
            is_start | counted(before, anywhere(self.rules), start) & has_a_real_last(before, start)
        )
        for fact in first_step_to(now, before, self.pattern, self.condition, self._most):
            self._solver.require(replace(fact, truth=is_start | fact.truth))

    def exclude(self, closure: Closure) -> None:
        """Leave out what a set closed backwards asserts. Whether it is closed is not checked here."""
        self.exclude_all(
            Unreachable(_listing(closure, self.rules.layout), self.rules, self.seats, self.start)
        )

    def exclude_all(self, unreachable: Unreachable) -> None:
        excluded = Excluded(self.state, unreachable)
        self._require(
            every([~excluded.by_closed_fields(), *(~excluded.as_end(e) for e in excluded.listing.ends)])
        )
        self._hits[excluded] = 0

    def _strike_if_listed(self, position: Position) -> bool:
        for excluded, hits in self._hits.items():
            listed, board = excluded.listing.boards, excluded.unreachable.palette.number(position.board)
            for turn in (ANY_TURN, position.turn):
                if position.last not in listed.get(turn, {}).get(board, [position.last]):
                    self._hits[excluded] += 1
                    this_one = ~self.state.referee.is_won & excluded.as_board(board, turn)
                    self._require(~(excluded.as_any_board() if hits == _HITS_BEFORE_ALL else this_one))
                    return True
        return False

    def has_fewer(self, least: Iterable[tuple[str, int]]) -> Truth:
        """Whether the board has fewer monkeys of some sign than `least` says."""
        return invariants.has_fewer(self.state, [(Token(sign), fewest) for sign, fewest in least])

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


def has_a_real_last(position: SymbolicPosition, start: Position | None) -> Truth:
    """Only a start can have a last jump that its board does not show."""
    return position.last_jump_shows | position.is_start(start) if start else position.last_jump_shows


def first_step_to(
    now: SymbolicPosition, before: SymbolicPosition, pattern: Pattern, condition: Condition | None, most: int
) -> Iterator[Fact]:
    """That a legal move leads from `before` to `now`, and that the question does not ask for `before`."""
    move = SymbolicMove(before, leads_to="after")
    yield from (before.is_well_formed, move.is_legal, *hints.changes(move, most, now))
    yield Fact("it_leads_here", f"`{now.name}` is the position after the move.", now.is_same_as(move.after))
    # With `next` the question has a move of its own in it, and cannot be denied.
    asked = [] if condition and condition.reads_next else question_facts(before, pattern, condition, most)
    is_first = ~every(fact.truth for fact in asked) if asked else TRUE
    yield Fact("it_is_the_first", f"`{before.name}` does not yet answer the question.", is_first)


# A position keeps the costly words that it has worked out.
_unknown = lru_cache(maxsize=32)(SymbolicPosition.unknown)


@lru_cache(maxsize=8)
def _listing(closure: Closure, layout: Layout) -> Listing:
    return Listing([closure], layout)
