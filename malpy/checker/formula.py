"""The positions that a no has still to rule out, as one formula.

It allows what fits the question and the counts, and is a start or follows a legal move, less what closures
exclude. A search asks it for positions until there is none; the checker rebuilds it and finds none.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import z3

from malpy.checker.backwards import Listing, Unreachable
from malpy.checker.certificate import Closure
from malpy.checker.entries import ANY_TURN
from malpy.checker.grid import DIGITS, HIDDEN, WHOLE_DIGIT, grid_of
from malpy.checker.mover import GridMover
from malpy.checker.tallies import CountingVocabulary, Numbers
from malpy.conditions.condition import Condition
from malpy.conditions.translation import said_of
from malpy.deduction.counting import allowed_totals, colour_bounds, faults, first_totals
from malpy.deduction.regions import regions
from malpy.model.board import COLOURS, Token
from malpy.model.layout import Layout
from malpy.model.move import Jump
from malpy.model.moving import winner
from malpy.model.position import Last, Pattern, Position, Seats
from malpy.model.rules import Rules
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition, unknown_fields
from malpy.smt.truths import Truth, alike, at_most, both, either, every, formula, implies, negated, some
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import message

_LONGEST_TIMEOUT_MS = 2**31 - 1
_EARLY = 0.1  # seconds
_HITS_BEFORE_ALL = 20  # listed boards that are struck off one by one, before all of their closure is


class FormulaBase:
    """The parts of the formula that are the same for every question, each built when it is first needed."""

    def __init__(self, rules: Rules, seats: Seats, most_tokens: int) -> None:
        self.state = state = SymbolicPosition.unknown(rules, seats)
        self.numbers = Numbers(state, most_tokens)
        self.is_well_formed = both(state.is_well_formed(), self.numbers.definition)

    @cached_property
    def next_move(self) -> SymbolicMove:
        return SymbolicMove.unknown(self.state)

    @cached_property
    def last_jump_fits(self) -> Truth:
        return self.state.last_jump_fits()

    @cached_property
    def last_move(self) -> SymbolicMove:
        parts = (unknown_fields(f"before_move_{part}", self.state.fields) for part in ("from", "to", "grey"))
        return SymbolicMove(_renamed(self.state, "before"), *parts)

    @cached_property
    def follows_last_move(self) -> Truth:
        move = self.last_move
        return both(move.before.is_well_formed(), move.is_legal, _same(move.after, self.state))


_base = lru_cache(maxsize=32)(FormulaBase)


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
    """The costly parts, the move before and the listed boards, are added only once a solution breaks them."""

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
        self._first = first = first_totals(len(seats), rules, start)
        self._base = base = _base(rules, seats, first.monkeys + first.greys)
        self.state, self._numbers = base.state, base.numbers
        self._reads_last = bool(pattern.last or (condition and condition.reads_ban))
        self._has_past = False
        self._hits: dict[Unreachable, int] = {}
        self._solver = z3.SimpleSolver()  # several times quicker here than the one for finite domains
        self._require(base.is_well_formed, *self._counts(), *self._fits(pattern), *self._meets_condition())
        if self._reads_last:
            self._require(either(self._is_start, self._last_move_fits()))

    def _require(self, *truths: Truth) -> None:
        for term in map(formula, truths):
            z3.Z3_solver_assert(term.ctx_ref(), self._solver.solver, term.ast)  # far quicker than `add`

    def _counts(self) -> Iterator[Truth]:
        numbers, state, asked = self._numbers, self.state, (self.pattern, self.seats, self.rules, self.start)
        yield not faults(*asked)
        yield some(
            both(
                numbers.monkeys.equals(totals.monkeys),
                numbers.of[Token.GREY].equals(totals.greys),
                numbers.tokens.equals(totals.monkeys + totals.greys),
                state.is_won if totals.won else negated(state.is_won),
            )
            for totals in allowed_totals(*asked)
        )
        bounds = colour_bounds(self.pattern, self.seats, None, self.rules, self.start)
        yield from (numbers.of[colour].at_most(most) for colour, (_, most) in bounds.items())
        # The round ends with its first winner, so only a start can have two.
        yield either(
            self.start is not None and self._is_start,
            at_most((numbers.of[c].at_most(0) for c in self.seats), 1),
        )
        for region in regions(self.rules, self.start):
            fields = sorted(region.fields)
            yield at_most((state.monkeys[field] for field in fields), region.most_monkeys)
            if region.most_greys < len(fields):
                yield at_most((state.holds(field, Token.GREY) for field in fields), region.most_greys)

    def _meets_condition(self) -> list[Truth]:
        if self.condition is None:
            return []
        facts: list[Truth] = []
        now, following = CountingVocabulary(self.state, self._numbers, facts), None
        if self.condition.reads_next:
            move = self._base.next_move
            facts.append(move.is_legal)
            following = CountingVocabulary(move.after, self._numbers, facts, move)
        return [said_of(self.condition, now, following), *facts]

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

    @cached_property
    def _starts(self) -> Pattern:
        """Every start fits it, and has the first totals."""
        if self.start:
            return self.start.pattern()
        return Pattern(self.rules.layout.bare_board(), None, 1, Last.NONE, frozenset(self.rules.start_fields))

    @cached_property
    def _is_start(self) -> Truth:
        return both(*self._fits(self._starts), self._numbers.monkeys.equals(self._first.monkeys))

    def _last_move_fits(self) -> Truth:
        state, has_escaped = self.state, self._numbers.monkeys.at_most(self._first.monkeys - 1)
        return both(
            self._base.last_jump_fits,
            negated(state.lasts[Last.NONE]),
            implies(state.lasts[Last.PASS], self.rules.has_passing),
            implies(state.lasts[Last.OUT], has_escaped),
            implies(state.is_won, state.lasts[Last.OUT]),
        )

    def _require_a_past(self) -> None:
        base, self._has_past = self._base, True
        # Only a start can have a last jump that its board does not show, and a pass may follow from that.
        has_odd_ban = self.start is not None and isinstance(self.start.last, Jump)
        ban_is_real = has_odd_ban or not self.rules.has_passing or base.last_move.before.last_jump_fits()
        self._require(
            either(self._is_start, both(base.follows_last_move, ban_is_real, self._last_move_fits()))
        )

    @cached_property
    def _mover(self) -> GridMover:
        return GridMover(self.rules, self.seats, "".join(COLOURS), self.start)

    def _lacks_a_past(self, position: Position, won: bool) -> bool:
        mover = self._mover
        starts = self._starts if self._reads_last else replace(self._starts, last=None)
        if starts.matches(position) and len(position.board.monkeys()) == self._first.monkeys:
            return False
        arrivals = mover.arrivals(mover.grid.number(position.board), won)
        return not any(not self._reads_last or mover.last(*link[1:3]) == position.last for link in arrivals)

    def exclude(self, closure: Closure) -> None:
        """Leave out what a set closed backwards asserts. Whether it is closed is not checked here."""
        self.exclude_all(
            Unreachable(_listing(closure, self.rules.layout), self.rules, self.seats, self.start)
        )

    def exclude_all(self, unreachable: Unreachable) -> None:
        numbers, state, grid, first = self._numbers, self.state, unreachable.grid, self._first

        def has_token_outside(inside: int) -> Truth:
            return some(state.taken(field) for field in state.fields if not grid.place[field] & inside)

        for inside in unreachable.never_within:
            self._require(either(has_token_outside(inside), numbers.monkeys.at_most(first.monkeys - 1)))
        for inside in unreachable.never_outside:
            self._require(
                implies(numbers.of[Token.GREY].at_most(first.greys), negated(has_token_outside(inside)))
            )
        for end in unreachable.listing.ends:
            other_last = end.last is not None and negated(state.last_is(end.last))
            self._strike(unreachable, end.board, end.won, end.turn, other_last)
        self._hits[unreachable] = 0

    def _strike(self, unreachable: Unreachable, board: int, won: bool, turn: int, *unless: Truth) -> None:
        state, unlike = self.state, _unlike(self.state, unreachable.mover.palette.shown)
        differences = [digits.get(board >> shift & WHOLE_DIGIT, True) for shift, digits in unlike]
        other_turn = turn != ANY_TURN and (turn > len(self.seats) or negated(state.turns[turn - 1]))
        self._require(
            either(*differences, other_turn, negated(state.is_won) if won else state.is_won, *unless)
        )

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
        numbers = {Token.FACE_DOWN: self._numbers.monkeys, **self._numbers.of}
        counted = ((numbers.get(Token(sign)), fewest) for sign, fewest in least)
        return some(number.at_most(fewest - 1) if number else fewest > 0 for number, fewest in counted)

    def propose(self, budget: Budget, also: Truth = True) -> Position | None:
        """A position that is left, if there is one. `also` holds for this call only."""
        switches = [] if also is True else [z3.FreshBool("asked")]
        self._require(*(implies(switch, also) for switch in switches))
        while position := self._solved(budget, switches):
            won = winner(position.board, self.seats) is not None
            if not self._has_past and self._lacks_a_past(position, won):
                self._require_a_past()
            elif won or not self._strike_if_listed(position, budget):
                break
        return position

    def counterexample(self, budget: Budget, also: Truth = True) -> Position | None:
        """As `propose`, but a position is given only if the whole formula allows it."""
        if self.propose(budget, also) is None:
            return None
        if not self._has_past:
            self._require_a_past()
        return self.propose(budget, also)

    def _solved(self, budget: Budget, switches: list[z3.BoolRef]) -> Position | None:
        budget.check()
        self._solver.set(timeout=math.ceil(min(budget.left * 1000, _LONGEST_TIMEOUT_MS)))
        answer = self._solver.check(*switches)
        if answer != z3.unknown:
            return self.state.position_in(self._solver.model()) if answer == z3.sat else None
        # Z3 takes Ctrl-C for itself, and then reports what it does when its time is up.
        if budget.left > _EARLY and any(
            word in self._solver.reason_unknown() for word in ("cancel", "keyboard")
        ):
            raise KeyboardInterrupt
        raise OutOfBudgetError(message("budget.out_of_time"))

    def sought(self, position: Position) -> Pattern:
        """The position with only the words that the question reads."""
        reads_turn = self.pattern.turn or (self.condition and self.condition.reads_turn)
        turn, last = position.turn if reads_turn else None, position.last if self._reads_last else None
        return Pattern(position.board, self.seats, turn, last, seats_given=True)


@lru_cache(maxsize=8)
def _listing(closure: Closure, layout: Layout) -> Listing:
    return Listing([closure], grid_of(layout))


@lru_cache(maxsize=32)
def _unlike(state: SymbolicPosition, shown: tuple[Token, ...]) -> list[tuple[int, dict[int, Truth]]]:
    """For each field, where its digit is in a board, and for each digit that the field lacks it."""
    grid, found = grid_of(state.rules.layout), []
    for field in state.fields:
        digits = {DIGITS[token]: negated(state.holds(field, token)) for token in (*shown, Token.GREY)}
        digits[0] = state.taken(field)
        digits[HIDDEN] = either(negated(state.monkeys[field]), *(state.holds(field, c) for c in shown))
        found.append((grid.place[field].bit_length() - 1, digits))
    return found
