"""Truths, sets of fields and numbers that are not known, as Boolean circuits.

They mix with the known values of `conditions.logic`. So running the rules on them gives a formula that says
what the rules say, in every position at once. No solver is involved until `solving` is asked.
"""

import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from malpy.board.field import Field, Outline, bits
from malpy.conditions.logic import FALSE, TRUE, Fields, Number, Truth, Unknown, are_equal, count, number_if
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

# A short `All` is copied into a longer one, and so is an `Any`, which saves the solver a variable.
_MOST_PARTS_COPIED = 8
# A remainder takes a truth for each value that it can pass.
_LARGEST_DIVISOR = 1000
_SERIALS = itertools.count()


class Bit(Unknown):
    """A truth, made of its `parts`. Beside a set it stands for all fields or none."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple["Bit", ...]) -> None:
        self.parts = parts

    def __and__(self, other: Fields) -> Fields:
        return _both(self, other) if _is_truth(other) else _as_set(other) & self

    def __or__(self, other: Fields) -> Fields:
        return _either(self, other) if _is_truth(other) else _as_set(other) | self

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "Bit":
        return Not((self,))

    def number_if(self, number: int) -> Number:
        if number < 0:
            return number + (~self).number_if(-number)
        return Tally((Count.of([self] * number),), 0) if number else 0


class Variable(Bit):
    """Two with the same name are the same variable."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.parts, self.name = (), name


class Not(Bit):
    __slots__ = ()

    def __invert__(self) -> Bit:
        return self.parts[0]


class All(Bit):
    __slots__ = ()


class Any(Bit):
    __slots__ = ()


class AtLeast(Bit):
    __slots__ = ("count", "number")

    def __init__(self, count: "Count", number: int) -> None:
        self.parts, self.count, self.number = count.truths, count, number


class Named(Bit):
    """The same as its one part. An exported file defines it under this name, and `says` what it is."""

    __slots__ = ("name", "says", "serial")

    def __init__(self, name: str, truth: Bit, says: str) -> None:
        self.parts, self.name, self.says, self.serial = (truth,), name, says, next(_SERIALS)


@dataclass(frozen=True, eq=False)
class Fact:
    """Something that a solver is told, with the name and the comment that it has in an exported file.

    A hint follows from the other facts, and only saves the solver time.
    """

    name: str
    says: str
    truth: Truth
    is_hint: bool = False


def denial(*facts: Fact) -> Fact:
    """That they do not all hold."""
    if len(facts) == 1:
        return Fact(f"not_{facts[0].name}", f"Suppose that this fails: {facts[0].says}", ~facts[0].truth)
    says = f"Suppose that one of these fails: {' '.join(fact.says for fact in facts)}"
    return Fact("one_fails", says, ~every(named(fact.name, fact.truth, fact.says) for fact in facts))


def parts_first(root: Bit, done: Container[int]) -> Iterator[Bit]:
    """Each bit of the circuit, after its parts. The caller adds the `id` of each to `done`."""
    path = [] if id(root) in done else [(root, iter(root.parts))]
    while path:
        for part in path[-1][1]:
            if id(part) not in done:
                path.append((part, iter(part.parts)))
                break
        else:
            yield path.pop()[0]


def every(truths: Iterable[Truth]) -> Truth:
    """As `logic.all_of` for truths, but with one gate for them all."""
    return _gate(All, truths)


def some(truths: Iterable[Truth]) -> Truth:
    return _gate(Any, truths)


def _gate(kind: type[Bit], truths: Iterable[Truth]) -> Truth:
    of_none, dual = (TRUE, Any) if kind is All else (FALSE, All)
    parts: list[Bit] = []
    for truth in truths:
        if isinstance(truth, int):
            if truth != of_none:
                return truth
        elif isinstance(truth, kind) and len(truth.parts) < _MOST_PARTS_COPIED:
            parts += truth.parts
        elif (
            isinstance(truth, Not)
            and isinstance(inner := truth.parts[0], dual)
            and len(inner.parts) < _MOST_PARTS_COPIED
        ):
            parts += [~part for part in inner.parts]
        else:
            parts.append(truth)
    return kind(tuple(parts)) if len(parts) > 1 else parts[0] if parts else of_none


def alike(one: Truth, other: Truth) -> Truth:
    return (~one | other) & (one | ~other)


def same_fields(one: Fields, other: Fields) -> Truth:
    """As `logic.are_same`, but said field by field, which is how a reader would."""
    sets = _as_set(one), _as_set(other)
    places = {**sets[0].members, **sets[1].members}
    return every([*(alike(has(one, p), has(other, p)) for p in places), alike(sets[0].rest, sets[1].rest)])


def named(name: str, truth: Truth, says: str = "") -> Truth:
    needs_none = isinstance(truth, int) or (isinstance(truth, Variable) and truth.name == name)
    return truth if needs_none else Named(name, truth, says)


def named_fields(name: str, fields: Fields, outline: Outline, says: str = "") -> Fields:
    """The same fields of the board, each under its name: `red_b2`."""
    return field_set({f.bit: named(f"{name}_{f}", has(fields, f.bit), says) for f in outline.fields})


def unknown_fields(name: str, fields: Iterable[Field]) -> Fields:
    """Any of these fields, with a variable for each."""
    return field_set({field.bit: Variable(f"{name}_{field}") for field in fields})


def how_many(truths: Iterable[Truth]) -> Number:
    return count(field_set({1 << place: truth for place, truth in enumerate(truths)}))


def _both(one: Truth, other: Truth) -> Truth:
    return one if other is TRUE else _gate(All, (one, other))


def _either(one: Truth, other: Truth) -> Truth:
    return one if other is FALSE else _gate(Any, (one, other))


def _is_truth(value: Fields) -> bool:
    return isinstance(value, Bit) or (isinstance(value, int) and value in (TRUE, FALSE))


class FieldSet(Unknown):
    """`members` says, for a field's bit, whether the field is in the set. `rest` says it of the others."""

    def __init__(self, members: Mapping[int, Truth], rest: Truth = FALSE) -> None:
        self.members, self.rest = members, rest
        # The skeleton asks the same of a set for each row of the board, so all answers are kept.
        self._within: dict[int, Fields] = {}

    def __and__(self, other: Fields) -> Fields:
        if not isinstance(other, int):
            return self._joined(_as_set(other), _both, FALSE)
        if other not in self._within:
            self._within[other] = self._joined(_as_set(other), _both, FALSE)
        return self._within[other]

    def __or__(self, other: Fields) -> Fields:
        return self._joined(_as_set(other), _either, TRUE)

    __rand__, __ror__ = __and__, __or__

    def _joined(self, other: Fields, join: Callable[[Truth, Truth], Truth], decisive: int) -> Fields:
        """Where one set's `rest` is `decisive`, the other set's members need not be looked at."""
        if not isinstance(other, FieldSet):
            return NotImplemented  # Python then asks the other kind of set
        deciding = [each.members for each in (self, other) if each.rest is decisive]
        places = min(deciding, key=len) if deciding else {**self.members, **other.members}
        mine, theirs = self.members.get, other.members.get
        members = {place: join(mine(place, self.rest), theirs(place, other.rest)) for place in places}
        return field_set(members, join(self.rest, other.rest))

    def __invert__(self) -> "FieldSet":
        return self._complement

    def has_any(self) -> Truth:
        return self._has_any

    def count(self) -> Number:
        return self._count

    @cached_property
    def _complement(self) -> "FieldSet":
        return FieldSet({place: ~truth for place, truth in self.members.items()}, ~self.rest)

    @cached_property
    def _has_any(self) -> Truth:
        return some([*self.members.values(), self.rest])

    @cached_property
    def _count(self) -> Number:
        assert self.rest is FALSE, "only fields of the board can be counted"
        unknown = {place: truth for place, truth in self.members.items() if isinstance(truth, Bit)}
        known = sum(truth is TRUE for truth in self.members.values())
        return Tally((Count.of_fields(unknown),), known) if unknown else known

    def near(self, outline: Outline) -> Fields:
        around = {place: bits(outline.neighbours_of(place)) for place in bits(outline.everywhere)}
        return field_set({place: some(has(self, each) for each in around[place]) for place in around})


def field_set(members: Mapping[int, Truth], rest: Truth = FALSE) -> Fields:
    """An `int` if every member is known."""
    differing = {place: truth for place, truth in members.items() if truth is not rest}
    if isinstance(rest, int) and all(isinstance(truth, int) for truth in differing.values()):
        return rest ^ sum(differing)
    return FieldSet(differing, rest)


def has(fields: Fields, place: int) -> Truth:
    """Whether the field with this bit is in the set."""
    if isinstance(fields, int):
        return TRUE if fields & place else FALSE
    return fields if isinstance(fields, Bit) else fields.members.get(place, fields.rest)


def _as_set(value: Fields) -> Fields:
    if isinstance(value, Bit):
        return FieldSet({}, value)
    if isinstance(value, int):
        rest = TRUE if value < 0 else FALSE
        return FieldSet(dict.fromkeys(bits(value ^ rest), ~rest), rest)
    return value


class Count:
    """How many of some truths hold: of one truth, or of two smaller counts together.

    `is_sum` tells a sum of numbers from the halves of one count.
    """

    def __init__(
        self, truths: tuple[Bit, ...], halves: tuple["Count", ...] = (), is_sum: bool = False
    ) -> None:
        self.truths, self.halves, self.is_sum = truths, halves, is_sum

    @staticmethod
    def of(truths: Sequence[Bit]) -> "Count":
        return Count.together([Count((truth,)) for truth in truths])

    @staticmethod
    def together(counts: Sequence["Count"], *, is_sum: bool = False) -> "Count":
        if len(counts) == 1:
            return counts[0]
        middle = len(counts) // 2
        left, right = (Count.together(part, is_sum=is_sum) for part in (counts[:middle], counts[middle:]))
        return Count(left.truths + right.truths, (left, right), is_sum)

    @staticmethod
    def of_fields(members: Mapping[int, Bit]) -> "Count":
        """Every set is halved between the same fields. A solver can then compare two counts half by half."""
        level = {place.bit_length() - 1: Count((truth,)) for place, truth in sorted(members.items())}
        while len(level) > 1:
            pairs: dict[int, list[Count]] = {}
            for index, each in level.items():
                pairs.setdefault(index // 2, []).append(each)
            level = {index: Count.together(pair) for index, pair in pairs.items()}
        return next(iter(level.values()))

    @cached_property
    def of_the_false(self) -> "Count":
        halves = [half.of_the_false for half in self.halves]
        return Count.together(halves, is_sum=self.is_sum) if halves else Count((~self.truths[0],))


class Tally(Unknown):
    """A number: some counts and a constant, added up."""

    __slots__ = ("constant", "counts")

    def __init__(self, counts: tuple[Count, ...], constant: int) -> None:
        self.counts, self.constant = counts, constant

    @property
    def _most(self) -> int:
        return self.constant + sum(len(each.truths) for each in self.counts)

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Tally):
            return Tally(self.counts + other.counts, self.constant + other.constant)
        return Tally(self.counts, self.constant + other) if isinstance(other, int) else other + self

    __radd__ = __add__

    def __neg__(self) -> "Tally":
        return Tally(tuple(each.of_the_false for each in self.counts), -self._most)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: int) -> Number:
        return -self + other

    def __mod__(self, divisor: int) -> Number:
        if self.constant // divisor == self._most // divisor:
            return self - self.constant // divisor * divisor
        if divisor > _LARGEST_DIVISOR:
            raise UndecidedError(message("ties.large_divisor", limit=_LARGEST_DIVISOR))
        values = range(self.constant, self._most + 1)
        is_value = {value: are_equal(self, value) for value in values}
        remainders = sorted({value % divisor for value in values})
        # A remainder is the least one, plus each step up to it.
        return remainders[0] + sum(
            number_if(some(is_value[value] for value in values if value % divisor >= higher), higher - lower)
            for lower, higher in itertools.pairwise(remainders)
        )

    def is_positive(self) -> Truth:
        if self.constant > 0 or self._most <= 0:
            return TRUE if self.constant > 0 else FALSE
        return AtLeast(Count.together(self.counts, is_sum=True), 1 - self.constant)


class Example:
    """A value for every variable: those named are true. It gives each circuit a known value."""

    def __init__(self, true_variables: Container[str]) -> None:
        self._true_variables = true_variables
        self._values: dict[int, bool] = {}
        self._asked: list[Bit] = []  # kept, since Python may give the `id` of a dead object to a new one

    def value(self, unknown: Fields | Number) -> int:
        if isinstance(unknown, int):
            return unknown
        if isinstance(unknown, Tally):
            return unknown.constant + sum(self.holds(bit) for each in unknown.counts for bit in each.truths)
        if isinstance(unknown, FieldSet):
            rest = self.value(unknown.rest)
            return rest ^ sum(place for place, truth in unknown.members.items() if self.value(truth) != rest)
        return TRUE if self.holds(unknown) else FALSE

    def holds(self, truth: Truth) -> bool:
        if isinstance(truth, int):
            return bool(truth)
        self._asked.append(truth)
        for bit in parts_first(truth, self._values):
            self._values[id(bit)] = self._value_of(bit, [self._values[id(part)] for part in bit.parts])
        return self._values[id(truth)]

    def _value_of(self, bit: Bit, parts: list[bool]) -> bool:
        if isinstance(bit, Variable):
            return bit.name in self._true_variables
        if isinstance(bit, AtLeast):
            return sum(parts) >= bit.number
        return not parts[0] if isinstance(bit, Not) else any(parts) if isinstance(bit, Any) else all(parts)
