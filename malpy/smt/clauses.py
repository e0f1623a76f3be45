"""Turns circuits into the clauses that a SAT solver reads.

A literal is the number of a variable, negative for its negation, and a clause says that one of its literals
is true. Gates with the same inputs get the same literal, so nothing is said twice.
"""

from collections.abc import Callable

from malpy.conditions.logic import Truth
from malpy.smt.circuits import All, Any, AtLeast, Bit, Count, Named, Not, Variable, parts_first
from malpy.support.budget import Budget

_TRUE = 1
_GATES_BETWEEN_LOOKS_AT_THE_CLOCK = 256

# A counter stands for some truths that are counted: one literal, or two counters together under a number of
# their own. If it is negative the false ones are meant, so a set and its complement share their clauses.
_Counter = int


class Encoder:
    """`add` is given each clause."""

    def __init__(self, add: Callable[[list[int]], object]) -> None:
        self._add, self._last_variable, self._budget = add, _TRUE, Budget()
        self.variables: dict[str, int] = {}
        self._literals: dict[int, int] = {}
        self._encoded: list[Bit] = []  # kept, since Python may give the `id` of a dead object to a new one
        self._conjunctions: dict[tuple[int, ...], int] = {}
        self._counter_of: dict[int, _Counter] = {}
        self._joined: dict[tuple[_Counter, _Counter], _Counter] = {}
        self._halves: dict[_Counter, tuple[_Counter, _Counter]] = {}
        self._at_least: dict[_Counter, list[int]] = {}  # for each number, its literal; or 0 until it is asked
        add([_TRUE])

    def require(self, truth: Truth, budget: Budget) -> None:
        """What stands at the top needs no literal of its own."""
        match truth:
            case All(parts=parts) | Named(parts=parts):
                for part in parts:
                    self.require(part, budget)
            case Any(parts=parts):
                self._add([self.literal(part, budget) for part in parts])
            case Not(parts=[AtLeast(parts=parts, number=2)]):
                self._require_at_most_one([self.literal(part, budget) for part in parts])
            case _:
                self._add([self.literal(truth, budget)])

    def _require_at_most_one(self, literals: list[int]) -> None:
        """Every position and move has many of these, and this takes a third of a counter's clauses."""
        an_earlier_one = literals[0]
        for literal in literals[1:]:
            this_or_earlier = self._new_variable()
            self._add([-an_earlier_one, -literal])
            self._add([-an_earlier_one, this_or_earlier])
            self._add([-literal, this_or_earlier])
            an_earlier_one = this_or_earlier

    def literal(self, truth: Truth, budget: Budget) -> int:
        if isinstance(truth, int):
            return _TRUE if truth else -_TRUE
        literals, self._budget = self._literals, budget
        self._encoded.append(truth)
        for bit in parts_first(truth, literals):
            literals[id(bit)] = self._gate(bit)
            if len(literals) % _GATES_BETWEEN_LOOKS_AT_THE_CLOCK == 0:
                budget.check(0)
        return literals[id(truth)]

    def _gate(self, bit: Bit) -> int:
        literals = self._literals
        if isinstance(bit, Not):
            return -literals[id(bit.parts[0])]
        if isinstance(bit, Variable):
            if bit.name not in self.variables:
                self.variables[bit.name] = self._new_variable()
            return self.variables[bit.name]
        if isinstance(bit, AtLeast):
            return self._reaches(self._counter(bit.count), bit.number)
        sign = -1 if isinstance(bit, Any) else 1
        return sign * self._conjunction(tuple(sorted({sign * literals[id(part)] for part in bit.parts})))

    def _new_variable(self) -> int:
        self._last_variable += 1
        return self._last_variable

    def _conjunction(self, parts: tuple[int, ...]) -> int:
        if len(parts) == 1:
            return parts[0]
        if parts not in self._conjunctions:
            whole = self._conjunctions[parts] = self._new_variable()
            for part in parts:
                self._add([-whole, part])
            self._add([whole, *[-part for part in parts]])
        return self._conjunctions[parts]

    def _counter(self, count: Count) -> _Counter:
        if not count.halves:
            return self._literals[id(count.truths[0])]
        if id(count) not in self._counter_of:
            left, right = map(self._counter, count.halves)
            sign = -1 if left < 0 else 1
            if (halves := (sign * left, sign * right)) not in self._joined:
                counter = self._joined[halves] = self._new_variable()
                self._halves[counter], self._at_least[counter] = halves, [_TRUE] + [0] * len(count.truths)
            self._counter_of[id(count)] = sign * self._joined[halves]
        return self._counter_of[id(count)]

    def _size(self, counter: _Counter) -> int:
        return len(self._at_least[abs(counter)]) - 1 if abs(counter) in self._at_least else 1

    def _reaches(self, counter: _Counter, number: int) -> int:
        """The literal for: at least so many of the counter's truths hold."""
        if number <= 0:
            return _TRUE
        literals = self._at_least.get(abs(counter))
        if literals is None:
            return counter if number == 1 else -_TRUE
        if number >= len(literals):
            return -_TRUE
        if counter < 0:
            return -self._reaches(-counter, len(literals) - number)
        return literals[number] or self._define(counter, number)

    def _define(self, counter: _Counter, number: int) -> int:
        """The number is reached just if the left half has some share of it, and the right half the rest."""
        self._budget.check(0)
        (left, right), whole, add = self._halves[counter], self._new_variable(), self._add
        least, most = max(0, number - self._size(right) - 1), min(number, self._size(left))
        has_share = self._reaches(left, least)
        for share in range(least, most + 1):
            has_more, has_the_rest = self._reaches(left, share + 1), self._reaches(right, number - share)
            if has_the_rest != -_TRUE:
                add([whole, -has_share, -has_the_rest])
            if has_the_rest != _TRUE:
                add([-whole, has_more, has_the_rest])
            has_share = has_more
        # These follow, but a solver would have to find them.
        literals = self._at_least[counter]
        if number > 1 and literals[number - 1]:
            add([-whole, literals[number - 1]])
        if number + 1 < len(literals) and literals[number + 1]:
            add([whole, -literals[number + 1]])
        literals[number] = whole
        return whole
