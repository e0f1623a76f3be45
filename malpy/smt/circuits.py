"""Boolean circuits that share their parts: built many times faster than Z3's terms, and simplified as built.

Two circuits that are put together in the same way are the same object, which spares the solver most work.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import accumulate, count, pairwise
from operator import and_
from typing import NoReturn

import z3

from malpy.smt import terms

_SERIALS = count()
_NO_PARTS: "frozenset[Bit]" = frozenset()


class Bit:
    """An input, the conjunction of `parts`, or the opposite of one of these. Write `&`, `|`, `^` and `~`."""

    __slots__ = ("is_negation", "name", "opposite", "parts", "serial", "term")
    opposite: "Bit"

    def __init__(self, name: str = "", parts: "frozenset[Bit]" = _NO_PARTS, of: "Bit | None" = None) -> None:
        self.name, self.parts, self.serial, self.is_negation = name, parts, next(_SERIALS), of is not None
        self.term: z3.BoolRef | None = None
        self.opposite = Bit(of=self) if of is None else of

    def __invert__(self) -> "Bit":
        return self.opposite

    def __and__(self, other: "Bit") -> "Bit":
        if other is TRUE or other is self or other in self.parts:
            return self
        if self is TRUE or self in other.parts:
            return other
        if self is FALSE or other is FALSE or other is self.opposite:
            return FALSE
        if other.opposite in self.parts or self.opposite in other.parts:
            return FALSE
        return _gate(frozenset((self, other)))

    def __or__(self, other: "Bit") -> "Bit":
        return (self.opposite & other.opposite).opposite

    def __xor__(self, other: "Bit") -> "Bit":
        return FALSE if self is other else (self & ~other) | (~self & other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a circuit has no truth value; compare it with `is TRUE`")


TRUE = Bit()
FALSE = ~TRUE
_GATES: dict[frozenset[Bit], Bit] = {}


def _gate(parts: frozenset[Bit]) -> Bit:
    if parts not in _GATES:
        _GATES[parts] = Bit(parts=parts)
    return _GATES[parts]


@cache
def named(name: str) -> Bit:
    """The input of that name. Its Z3 term is `z3.Bool(name)`."""
    return Bit(name)


def constant(truth: bool) -> Bit:
    return TRUE if truth else FALSE


def every(bits: Iterable[Bit]) -> Bit:
    parts = frozenset(bits) - {TRUE}
    if len(parts) <= 2:
        one, other, *_ = *parts, TRUE, TRUE
        return one & other
    return FALSE if FALSE in parts or any(part.opposite in parts for part in parts) else _gate(parts)


def some(bits: Iterable[Bit]) -> Bit:
    return every([bit.opposite for bit in bits]).opposite


def either(condition: Bit, then: Bit, otherwise: Bit) -> Bit:
    return then if then is otherwise else (condition & then) | (~condition & otherwise)


def one_of(name: str, options: int) -> list[Bit]:
    """That many bits, of which exactly one is true whatever the inputs are: the first whose input is."""
    chosen, none_yet = [], TRUE
    for number in range(options - 1):
        chosen.append(none_yet & named(f"{name}_{number}"))
        none_yet &= ~named(f"{name}_{number}")
    return [*chosen, none_yet]


class BitCount:
    """How many of the bits are true."""

    def __init__(self, bits: Iterable[Bit] = ()) -> None:
        self._bits: list[Bit] = []
        self._at_least = [TRUE]
        for bit in bits:
            self.add(bit)

    def add(self, bit: Bit) -> None:
        if bit is not FALSE:
            before = [*self._at_least, FALSE]
            self._at_least = [TRUE, *(before[n] | (before[n - 1] & bit) for n in range(1, len(before)))]
            # Put together as `any` is, so that "the count is not 0" and "there is one" are the same circuit.
            self._bits.append(bit)
            self._at_least[1] = some(self._bits)

    def at_least(self, number: int) -> Bit:
        # Each implies the one before anyway, but a solver takes long to find that out.
        return reduce(and_, self._at_least[: max(0, number) + 1]) if number < len(self._at_least) else FALSE

    def exactly(self, number: int) -> Bit:
        return self.at_least(number) & ~self.at_least(number + 1)

    def options(self) -> list[tuple[Bit, int]]:
        at_least = [*accumulate(self._at_least, and_), FALSE]
        return [(enough & ~more, number) for number, (enough, more) in enumerate(pairwise(at_least))]


def several(bits: Iterable[Bit]) -> Bit:
    """Whether two or more are true."""
    one, two = FALSE, FALSE
    for bit in bits:
        one, two = one | bit, two | (one & bit)
    return two


def term(bit: Bit) -> z3.BoolRef:
    """The same in Z3."""
    for each in _parts_first([bit], skip_built=True):
        if each.is_negation:
            each.term = terms.negated(each.opposite.term)
        elif each.name:
            each.term = z3.Bool(each.name)
        else:
            each.term = terms.all_of(part.term for part in sorted(each.parts, key=_serial))
    return bit.term


def inputs_of(bits: Iterable[Bit]) -> list[Bit]:
    return [bit for bit in _parts_first(bits) if bit.name]


def evaluated(bits: Sequence[Bit], inputs: Mapping[Bit, int]) -> list[int]:
    """In many cases at once: binary digit n of each number belongs to case n. An input left out is false."""
    values: dict[Bit, int] = {}
    for bit in _parts_first(bits):
        value = ~values[bit.opposite] if bit.is_negation else inputs.get(bit, 0) if bit.name else -1
        for part in bit.parts:
            value &= values[part]
        values[bit] = value
    return [values[bit] for bit in bits]


def true_inputs(chosen: Iterable[Bit]) -> set[Bit]:
    """The inputs to set, and no others, so that each of these inputs and options of `one_of` is true."""
    return {part for bit in chosen for part in (bit, *bit.parts) if part.name}


def _serial(bit: Bit) -> int:
    return bit.serial


def _parts_first(bits: Iterable[Bit], *, skip_built: bool = False) -> list[Bit]:
    waiting, found = list(bits), set()
    while waiting:
        bit = waiting.pop()
        if bit not in found and not (skip_built and bit.term is not None):
            found.add(bit)
            waiting += [bit.opposite] if bit.is_negation else bit.parts
    return sorted(found, key=_serial)
