"""The positions that a no has still to rule out, as one formula.

It allows a position that fits the question and the counts, and is the first in its game to do so: a start, or
one legal move after a position that does not fit. Closures exclude more. A search asks the formula for
positions until there is none; the checker rebuilds it and finds none.
"""

from collections.abc import Iterable
from functools import lru_cache

from malpy.checker.backwards import Listing, Unreachable
from malpy.checker.certificate import Closure, anywhere
from malpy.checker.entries import ANY_TURN
from malpy.checker.grid import grid_of
from malpy.checker.invariants import Boards, counted, is_outside_closed_fields
from malpy.conditions.condition import Condition
from malpy.conditions.logic import TRUE, Truth, at_most, count
from malpy.deduction.counting import faults, seats_matter
from malpy.model.board import Token
from malpy.model.layout import Layout
from malpy.model.position import Pattern, Position, Seats
from malpy.model.rules import Rules
from malpy.smt import hints
from malpy.smt.circuits import Fact, every, some
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.smt.unrolling import most_tokens, question_facts
from malpy.support.budget import Budget

_HITS_BEFORE_ALL = 20  # listed boards that are struck off one by one, before all of their closure is


class Remaining:
    """The costly parts, the move before and the listed boards, are added only once they are needed."""

    def __init__(
        self,
        pattern: Pattern,
        condition: Condition | None,
        seats: Seats,
        rules: Rules,
        start: Position | None = None,
    ) -> None:
        self.pattern, self.condition = pattern, condition
        self.seats, self.rules, self.start = seats, rules, start
        self.state, self._most = SymbolicPosition.unknown(rules, seats), most_tokens(rules, seats, start)
        self._has_past = False
        self._hits: dict[Unreachable, int] = {}
        self._boards = Boards(self.state)
        self._solver = Solver([self.state.is_well_formed, *hints.sums(self.state, self._most)])
        self._require(counted(self.state, pattern, start), 0 if faults(pattern, seats, rules, start) else -1)
        self._solver.require(*question_facts(self.state, pattern, condition, self._most))

    def _require(self, *truths: Truth) -> None:
        self._solver.require(Fact("", "", every(truths)))

    def _require_a_past(self) -> None:
        self._has_past, now, start = True, self.state, self.start
        before = SymbolicPosition.unknown(self.rules, self.seats, "before")
        move = SymbolicMove(before)
        parts = [before.is_well_formed, move.is_legal, *hints.changes(move, self._most, now)]
        follows = [*(part.truth for part in parts), now.is_same_as(move.after)]
        follows += [
            counted(before, anywhere(self.rules), start),
            before.last_jump_shows | before.is_start(start),
        ]
        if not (self.condition and self.condition.reads_next):
            follows.append(~every(f.truth for f in question_facts(before, self.pattern, self.condition, 0)))
        self._require(now.is_start(start) | every(follows))

    def exclude(self, closure: Closure) -> None:
        """Leave out what a set closed backwards asserts. Whether it is closed is not checked here."""
        self.exclude_all(
            Unreachable(_listing(closure, self.rules.layout), self.rules, self.seats, self.start)
        )

    def exclude_all(self, unreachable: Unreachable) -> None:
        self._require(is_outside_closed_fields(self.state, unreachable))
        for end in unreachable.listing.ends:
            other_last = ~self.state.last_is(end.last) if end.last else 0
            self._strike(unreachable, end.board, end.won, end.turn, other_last)
        self._hits[unreachable] = 0

    def _strike(self, unreachable: Unreachable, board: int, won: bool, turn: int, *unless: Truth) -> None:
        state, is_won = self.state, self.state.referee.is_won
        is_it = self._boards.shows(unreachable.grid.board(board), unreachable.mover.palette.shown)
        other_turn = (
            0 if turn == ANY_TURN else -1 if turn > len(self.seats) else ~state.moment.turns[turn - 1]
        )
        self._require(some([~is_it, other_turn, ~is_won if won else is_won, *unless]))

    def _strike_if_listed(self, position: Position, budget: Budget) -> bool:
        for unreachable, hits in self._hits.items():
            listed, board = unreachable.listing.boards, unreachable.mover.palette.number(position.board)
            for turn in (ANY_TURN, position.turn):
                if position.last in listed.get(turn, {}).get(board, [position.last]):
                    continue
                self._hits[unreachable] += 1
                everything = ((turn, board) for turn, boards in listed.items() for board in boards)
                for at, each in everything if hits == _HITS_BEFORE_ALL else [(turn, board)]:
                    budget.check(0)
                    excepted = map(self.state.last_is, sorted(listed[at][each], key=str))
                    self._strike(unreachable, each, False, at, *excepted)
                return True
        return False

    def has_fewer(self, least: Iterable[tuple[str, int]]) -> Truth:
        """Whether the board has fewer monkeys of some sign than `least` says."""
        return some(at_most(count(self.state.holding(Token(sign))), fewest - 1) for sign, fewest in least)

    def propose(self, budget: Budget, also: Truth = TRUE) -> Position | None:
        """A position that is left, if there is one. `also` holds for this call only."""
        while example := self._solver.example(budget, also):
            position = self.state.position_in(example)
            if not self._has_past:
                self._require_a_past()
            elif example.holds(self.state.referee.is_won) or not self._strike_if_listed(position, budget):
                return position
        return None

    counterexample = propose

    def sought(self, position: Position) -> Pattern:
        """The position with only the words that the question reads."""
        condition = self.condition
        reads_turn = self.pattern.turn or (condition and (condition.reads_turn or seats_matter(self.rules)))
        reads_last = self.pattern.last or (condition and condition.reads_ban)
        turn, last = position.turn if reads_turn else None, position.last if reads_last else None
        return Pattern(position.board, self.seats, turn, last, seats_given=True)


@lru_cache(maxsize=8)
def _listing(closure: Closure, layout: Layout) -> Listing:
    return Listing([closure], grid_of(layout))
