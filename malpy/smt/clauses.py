"""Turns circuits into the clauses that a SAT solver reads.

A literal is the number of a variable, negative for its negation, and a clause says that one of its literals
is true. Gates with the same inputs get the same literal, so nothing is said twice.
"""

from collections.abc import Callable

from malpy.conditions.logic import Truth
from malpy.smt.circuits import All, AtLeast, Bit, Count, Not, Variable, parts_first
from malpy.support.budget import Budget

_TRUE = 1
_GATES_BETWEEN_LOOKS_AT_THE_CLOCK = 256


class _Counter:
    """Literals that count. `at_least` has one for each number that has been asked about."""

    def __init__(self, size: int, halves: tuple["_View", ...], at_least: dict[int, int]) -> None:
        self.size, self.halves, self.at_least = size, halves, at_least


# A counter, and whether the false ones are meant. A set and its complement then share all their literals.
_View = tuple[_Counter, bool]


class Encoder:
    """`add` is given each clause."""

    def __init__(self, add: Callable[[list[int]], object]) -> None:
        self._add, self._last_variable, self._budget = add, _TRUE, Budget()
        self.variables: dict[str, int] = {}
        self._literals: dict[int, int] = {}
        self._encoded: list[Bit] = []  # kept, since Python may give the `id` of a dead object to a new one
        self._conjunctions: dict[frozenset[int], int] = {}
        self._counters: dict[object, _Counter] = {}
        self._views: dict[int, _View] = {}
        add([_TRUE])

    def require(self, truth: Truth, budget: Budget) -> None:
        """A conjunction or a disjunction at the top needs no literal of its own."""
        for part in truth.parts if isinstance(truth, All) else [truth]:
            if isinstance(part, Not) and isinstance(part.parts[0], All):
                self._add([-self.literal(each, budget) for each in part.parts[0].parts])
            else:
                self._add([self.literal(part, budget)])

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
            return self._at_least(self._view(bit.count), bit.number)
        return self._conjunction(frozenset([literals[id(part)] for part in bit.parts]))

    def _new_variable(self) -> int:
        self._last_variable += 1
        return self._last_variable

    def _conjunction(self, parts: frozenset[int]) -> int:
        if len(parts) == 1:
            return min(parts)
        if parts not in self._conjunctions:
            whole = self._conjunctions[parts] = self._new_variable()
            for part in parts:
                self._add([-whole, part])
            self._add([whole, *(-part for part in parts)])
        return self._conjunctions[parts]

    def _view(self, count: Count) -> _View:
        if id(count) not in self._views:
            if count.halves:
                (left, is_turned), (right, is_right_turned) = map(self._view, count.halves)
                halves = (left, False), (right, is_right_turned != is_turned)
                counter = self._counters.setdefault(halves, _Counter(len(count.truths), halves, {}))
            else:
                literal = self._literals[id(count.truths[0])]
                is_turned = literal < 0
                counter = self._counters.setdefault(abs(literal), _Counter(1, (), {1: abs(literal)}))
            self._views[id(count)] = counter, is_turned
        return self._views[id(count)]

    def _at_least(self, view: _View, number: int) -> int:
        counter, is_turned = view
        if not 0 < number <= counter.size:
            return _TRUE if number <= 0 else -_TRUE
        if is_turned:
            return -self._at_least((counter, False), counter.size - number + 1)
        if number not in counter.at_least:
            self._define(counter, number)
        return counter.at_least[number]

    def _define(self, counter: _Counter, number: int) -> None:
        """The number is reached just if the left half has some share of it, and the right half the rest."""
        self._budget.check(0)
        (left, right), whole = counter.halves, self._new_variable()
        for share in range(max(0, number - right[0].size - 1), min(number, left[0].size) + 1):
            rest = self._at_least(right, number - share)
            self._add_unless_true(whole, -self._at_least(left, share), -rest)
            self._add_unless_true(-whole, self._at_least(left, share + 1), rest)
        # These follow, but a solver would have to find them.
        self._add_unless_true(-whole, counter.at_least.get(number - 1, _TRUE))
        self._add_unless_true(whole, -counter.at_least.get(number + 1, -_TRUE))
        counter.at_least[number] = whole

    def _add_unless_true(self, *clause: int) -> None:
        if _TRUE not in clause:
            self._add(list(clause))
