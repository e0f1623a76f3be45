"""The positions that a no has still to rule out, as one formula.

It allows what fits the question and the counts, and is a start or follows a legal move, less what closures
exclude. A search asks it for positions until there is none; the checker rebuilds it and finds none.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

import z3

from malpy.checker.backwards import Listing, Unreachable
from malpy.checker.certificate import Closure
from malpy.checker.entries import ANY_TURN
from malpy.checker.grid import DIGITS, HIDDEN, WHOLE_DIGIT, grid_of
from malpy.conditions.condition import Condition
from malpy.conditions.translation import translated
from malpy.deduction.counting import allowed_totals, colour_bounds, faults
from malpy.deduction.regions import regions
from malpy.model.board import Token
from malpy.model.move import Jump
from malpy.model.moving import winner
from malpy.model.position import Last, Pattern, Position, Seats
from malpy.model.rules import Rules
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition, unknown_fields
from malpy.smt.truths import (
    Truth,
    alike,
    at_most,
    both,
    either,
    every,
    formula,
    implies,
    negated,
    some,
)
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import message

_LONGEST_TIMEOUT_MS = 2**31 - 1


class Counted:
    """How many of some truths hold. Each comparison is built once, when it is first needed."""

    def __init__(self, truths: Iterable[Truth]) -> None:
        counted = list(truths)
        self.at_most = cache(lambda most: at_most(counted, most))

    def equals(self, number: int) -> Truth:
        return both(self.at_most(number), negated(self.at_most(number - 1)))


class Frame:
    """The parts of the formula that are the same for every question."""

    def __init__(self, rules: Rules, seats: Seats) -> None:
        self.state = state = SymbolicPosition.unknown(rules, seats)
        self.monkeys = Counted(state.monkeys.values())
        self.taken = Counted(map(state.taken, state.fields))
        self.counts = {kind: Counted(where.values()) for kind, where in state.tokens.items()}
        self.is_well_formed, self.is_set_up = state.is_well_formed(), state.is_set_up()
        before = _renamed(state, "before")
        parts = (unknown_fields(f"before_move_{part}", state.fields) for part in ("from", "to", "grey"))
        move = SymbolicMove(before, *parts)
        self.follows_a_move = both(before.is_well_formed(), move.is_legal, _same(move.after, state))
        self.follows_a_jump = before.last_jump_fits()


_frame = lru_cache(maxsize=32)(Frame)


def _renamed(state: SymbolicPosition, name: str) -> SymbolicPosition:
    return replace(
        state,
        tokens={kind: unknown_fields(f"{name}_{kind.name.lower()}", state.fields) for kind in state.tokens},
        turns=tuple(z3.Bool(f"{name}_turn_{seat}") for seat in range(1, len(state.turns) + 1)),
        lasts={last: z3.Bool(f"{name}_last_{last}") for last in Last},
        last_origin=unknown_fields(f"{name}_last_from", state.fields),
        last_landing=unknown_fields(f"{name}_last_to", state.fields),
    )


def _same(one: SymbolicPosition, other: SymbolicPosition) -> Truth:
    def parts(state: SymbolicPosition) -> list[Truth]:
        tables = (*state.tokens.values(), state.last_origin, state.last_landing)
        by_field = [table[field] for table in tables for field in state.fields]
        return [*by_field, *state.turns, *(state.lasts[last] for last in Last)]

    return every(map(alike, parts(one), parts(other)))


class Remaining:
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
        self._frame = _frame(rules, seats)
        self.state = self._frame.state
        self.solver = z3.SolverFor("QF_FD")
        self.require(self._frame.is_well_formed, *self._counts(), self._has_a_past(), *self._fits(pattern))
        if condition:
            self.require(translated(condition, self.state))

    def require(self, *truths: Truth) -> None:
        for truth in truths:
            term = formula(truth)
            z3.Z3_solver_assert(term.ctx_ref(), self.solver.solver, term.ast)  # far quicker than `add`

    def _counts(self) -> Iterator[Truth]:
        frame, state, asked = self._frame, self.state, (self.pattern, self.seats, self.rules, self.start)
        yield not faults(*asked)
        yield some(
            both(
                frame.monkeys.equals(totals.monkeys),
                frame.counts[Token.GREY].equals(totals.greys),
                frame.taken.equals(totals.monkeys + totals.greys),
                state.is_won if totals.won else negated(state.is_won),
            )
            for totals in allowed_totals(*asked)
        )
        for colour, (_, most) in colour_bounds(
            self.pattern, self.seats, None, self.rules, self.start
        ).items():
            yield frame.counts[colour].at_most(most)
        for fields, most in regions(self.rules.layout, self.start):
            yield at_most((state.monkeys[field] for field in sorted(fields)), most)

    def _has_a_past(self) -> Truth:
        frame, start = self._frame, self.start
        # Only a start can have a last jump that its board does not show, and a pass may follow from that.
        odd_ban = start is not None and isinstance(start.last, Jump)
        moved = both(frame.follows_a_move, either(odd_ban, frame.follows_a_jump))
        if start is None:
            return either(moved, frame.is_set_up)
        return either(moved, every(self._fits(start.pattern())))

    def _fits(self, pattern: Pattern) -> Iterator[Truth]:
        state, last = self.state, pattern.last
        for field in state.fields:
            if field in pattern.board:
                yield state.holds(field, pattern.board[field])
            elif field not in pattern.open_fields:
                yield negated(state.taken(field))
        if pattern.turn:
            yield pattern.turn <= len(state.turns) and state.turns[pattern.turn - 1]
        # The Booleans cannot spell a last jump from or onto a stone, which a start may have.
        if last and (isinstance(last, Last) or {last.origin, last.landing} <= set(state.fields)):
            yield state.last_is(last)

    def exclude(self, closure: Closure) -> None:
        """Leave out what a set closed backwards asserts. Whether it is closed is not checked here."""
        listing = Listing([closure], grid_of(self.rules.layout))
        self.exclude_all(Unreachable(listing, self.rules, self.seats, self.start))

    def exclude_all(self, unreachable: Unreachable, budget: Budget | None = None) -> None:
        frame, state, grid, first = self._frame, self.state, unreachable.grid, unreachable.starts.totals

        def has_token_outside(inside: int) -> Truth:
            return some(state.taken(field) for field in state.fields if not grid.place[field] & inside)

        for inside in unreachable.never_within:
            self.require(either(has_token_outside(inside), frame.monkeys.at_most(first.monkeys - 1)))
        for inside in unreachable.never_outside:
            self.require(
                implies(frame.counts[Token.GREY].at_most(first.greys), negated(has_token_outside(inside)))
            )
        unlike = self._unlike(unreachable.mover.palette.shown)

        def differences(board: int, won: bool, turn: int) -> list[Truth]:
            if budget:
                budget.check()
            found = [digits.get(board >> shift & WHOLE_DIGIT, True) for shift, digits in unlike]
            other_turn = turn != ANY_TURN and (turn > len(self.seats) or negated(state.turns[turn - 1]))
            return [*found, other_turn, negated(state.is_won) if won else state.is_won]

        for turn, boards in unreachable.listing.boards.items():
            for board, excepted in boards.items():
                lasts = map(state.last_is, sorted(excepted, key=str))
                self.require(either(*differences(board, False, turn), *lasts))
        for end in unreachable.listing.ends:
            other_last = end.last is not None and negated(state.last_is(end.last))
            self.require(either(*differences(end.board, end.won, end.turn), other_last))

    def _unlike(self, shown: tuple[Token, ...]) -> list[tuple[int, dict[int, Truth]]]:
        """For each field, where its digit is in a board, and for each digit that the field lacks it."""
        state, grid, found = self.state, grid_of(self.rules.layout), []
        for field in state.fields:
            digits = {DIGITS[token]: negated(state.holds(field, token)) for token in (*shown, Token.GREY)}
            digits[0] = state.taken(field)
            digits[HIDDEN] = either(negated(state.monkeys[field]), *(state.holds(field, c) for c in shown))
            found.append((grid.place[field].bit_length() - 1, digits))
        return found

    def has_fewer(self, least: Iterable[tuple[str, int]]) -> Truth:
        """Whether the board has fewer monkeys of some sign than `least` says."""
        counts = {Token.FACE_DOWN: self._frame.monkeys, **self._frame.counts}
        none = Counted(())
        return some(counts.get(Token(sign), none).at_most(fewest - 1) for sign, fewest in least)

    def propose(
        self, budget: Budget, also: Condition | Truth | None = None, avoiding: Iterable[Position] = ()
    ) -> Position | None:
        """A position that is left, if there is one. `also` and `avoiding` hold for this call only."""
        extra = [negated(self.state.equals(position)) for position in avoiding]
        if also is not None:
            extra.append(translated(also, self.state) if isinstance(also, Condition) else also)
        switch = z3.FreshBool("asked")
        self.require(implies(switch, every(extra)))
        budget.check()
        self.solver.set(timeout=math.ceil(min(budget.left * 1000, _LONGEST_TIMEOUT_MS)))
        answer = self.solver.check(switch)
        if answer == z3.unknown:
            raise OutOfBudgetError(message("budget.out_of_time"))
        return self.state.position_in(self.solver.model()) if answer == z3.sat else None

    def sought(self, position: Position) -> Pattern:
        """The position with only the words that the question reads."""
        pattern, condition = self.pattern, self.condition
        turn = position.turn if pattern.turn or (condition and condition.reads_turn) else None
        last = position.last if pattern.last or (condition and condition.reads_ban) else None
        return Pattern(position.board, self.seats, turn, last, seats_given=True)

    def end(self, position: Position, colours: str = "") -> str:
        """The line of `Closure.ends` for a position that no game reaches."""
        sought, board = self.sought(position), position.board
        hidden = {field: Token.FACE_DOWN for field in board.monkeys() if board[field] not in colours}
        words = [str(board.put_all(hidden)), "won" if winner(board, self.seats) else ""]
        words += [
            f"{word}={value}" for word, value in (("turn", sought.turn), ("last", sought.last)) if value
        ]
        return " ".join(filter(None, words))
