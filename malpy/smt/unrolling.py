"""A round move by move, for a solver: every game of a given length at once.

Repetition is left out, which can only add games. A shortest game repeats no position on its way.
"""

from collections.abc import Sequence

from malpy.conditions.condition import Condition
from malpy.deduction.counting import first_totals
from malpy.model.move import Move
from malpy.model.position import Pattern, Position, Seats
from malpy.model.rules import Rules
from malpy.smt import hints
from malpy.smt.circuits import Fact
from malpy.smt.obligations import Ledger
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.support.budget import Budget

Played = tuple[Position, tuple[Move, ...]]


def question_facts(
    position: SymbolicPosition, pattern: Pattern | None, condition: Condition | None, most: int
) -> list[Fact]:
    """That the question asks for this position. With `next` it has a move in it, and cannot be negated."""
    name, facts, following = position.name, [], None
    if pattern:
        says = f"The question: `{name}` fits {pattern}"
        facts.append(Fact("question_position", says, position.fits(pattern)))
    if condition and condition.reads_next:
        move = SymbolicMove(position, f"move_from_{name}", f"next_of_{name}")
        facts, following = [*facts, move.is_legal, *hints.changes(move, most)], move.after
    if condition:
        says = f"The question: `{name}` meets the condition {condition.text}"
        facts.append(Fact("question_where", says, position.meets(condition, following)))
    return facts


class Unrolling:
    """Play from `start`, or from any set-up. The `ledger` is told of every question and its answer."""

    def __init__(
        self, rules: Rules, seats: Seats, start: Position | None = None, ledger: Ledger | None = None
    ) -> None:
        self._first = first = SymbolicPosition.first(rules, seats, start)
        self._most_tokens = first_totals(len(seats), rules, start).tokens  # a grey only replaces a monkey
        self._ledger, self._moves = ledger, list[SymbolicMove]()
        names = ", ".join(colour.name.lower() for colour in seats)
        what = f"the given start, {start}, in any colouring" if start else f"any set-up of the seats {names}"
        is_start = Fact("start_is_a_start", f"`start` is {what}.", first.is_start(start))
        self._start = [first.is_well_formed, is_start, *hints.sums(first, self._most_tokens)]
        self._solver, self._length = Solver(self._start), 0

    def after(self, length: int) -> SymbolicPosition:
        """The position after so many moves."""
        for number in range(len(self._moves) + 1, length + 1):
            self._moves.append(SymbolicMove(self.after(number - 1), f"move{number}", f"after{number}"))
        return self._moves[length - 1].after if length else self._first

    def move(self, number: int) -> SymbolicMove:
        """The first has the number 1."""
        self.after(number)
        return self._moves[number - 1]

    def _made(self, number: int) -> list[Fact]:
        return [self.move(number).is_legal, *hints.changes(self.move(number), self._most_tokens)]

    def games(self, length: int) -> list[Fact]:
        """That the variables spell a game of this many moves."""
        return [*self._start, *(fact for number in range(1, length + 1) for fact in self._made(number))]

    def ending(self, pattern: Pattern | None, condition: Condition | None, length: int) -> list[Fact]:
        return question_facts(self.after(length), pattern, condition, self._most_tokens)

    def game_to(
        self, pattern: Pattern | None, condition: Condition | None, length: int, budget: Budget
    ) -> Played | None:
        """A game of exactly this many moves to a position that fits. None is a proof that there is none."""
        return self.game_with(self.ending(pattern, condition, length), length, budget)

    def game_with(self, wanted: Sequence[Fact], length: int, budget: Budget) -> Played | None:
        """As `game_to`, for any facts about the positions on the way."""
        if length < self._length:  # what the solver has been told would leave out the games that end here
            self._solver, self._length = Solver(self._start), 0
        while self._length < length:
            budget.check(0)
            self._solver.require(*self._made(self._length + 1))
            self._length += 1
        example = self._solver.example(budget, *(fact.truth for fact in wanted))
        if self._ledger:
            name = f"seats {''.join(self._first.seats)}, {length} moves"
            self._ledger.note(name, [*self._solver.facts, *wanted], "sat" if example else "unsat")
        if example is None:
            return None
        return self._first.position_in(example), tuple(move.move_in(example) for move in self._moves[:length])
