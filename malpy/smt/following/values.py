"""Values that depend on the inputs. Any other value stands for itself, and is called plain."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from typing import Any, cast

from malpy.smt.circuits import FALSE, TRUE, Bit, BitCount, every, some

Options = list[tuple[Bit, Any]]
MOST_OPTIONS = 20_000


class Symbolic:
    """`owner` is the call that made the value. Only that call may change it."""

    owner: object = None


@dataclass(eq=False)
class Choice(Symbolic):
    """The value whose bit is true. Wherever the choice is used, exactly one is.

    If it is a number of true bits plus a constant, `counts` has those.
    """

    options: Options
    counts: tuple[tuple[Bit, ...], int] | None = None

    @cached_property
    def is_of_plain_values(self) -> bool:
        return all(is_plain(value) for _, value in self.options)


@dataclass(eq=False)
class Instance(Symbolic):
    """An object of a Python class."""

    kind: type
    attributes: dict[str, Any]
    owner: object = None


@dataclass(eq=False)
class Items(Symbolic):
    """A list, tuple, set or iterator of those entries whose bits are true.

    A board's tokens come in the order in which they were put down, which no input says: such entries are
    not `ordered`. An iterator is worked out at once, so it notes where it was `used` up, and what it
    `read` that might change before Python would have got to it.
    """

    kind: type
    entries: Options
    ordered: bool = True
    owner: object = None
    used: Bit = FALSE
    read: list[tuple[Any, str, Any, int]] = field(default_factory=list)
    changes: int = 0


@dataclass(eq=False)
class Table(Symbolic):
    """A dictionary with plain keys. Each has a bit, for whether it is there, and its value if so."""

    entries: dict[Any, tuple[Bit, Any]]
    ordered: bool = True
    owner: object = None
    changes: int = 0


@dataclass(eq=False)
class Opaque(Symbolic):
    """Nothing is known of it, so any test of it may go either way.

    What `is_inert` can be indexed, and its methods called, without an error or any effect that matters.
    """

    is_inert: bool = False


@dataclass(eq=False)
class BoundMethod(Symbolic):
    """`function` is a Python function, or the name of a method of a built-in type."""

    function: Any
    receiver: Any


NO_VALUE = Choice([])  # of an expression that always fails


def is_plain(value: Any) -> bool:
    return all(map(is_plain, value)) if type(value) is tuple else not isinstance(value, Symbolic)


def identity(value: Any) -> object:
    """Equal only for values that no code could tell apart. `1 == True`, so the type is part of it."""
    kind = type(value)
    if kind is tuple:
        return tuple(map(identity, value))
    if isinstance(value, Symbolic):
        return value
    try:
        hash(value)
    except TypeError:
        return id(value)
    return kind, value


def options_of(value: Any) -> Options:
    return value.options if type(value) is Choice else [(TRUE, value)]


def choice(options: Iterable[tuple[Bit, Any]]) -> Any:
    """The value that is each of these where its bit is true. Equal options become one."""
    options = [option for option in options if option[0] is not FALSE]
    if options and all(value is options[0][1] for _, value in options):
        return options[0][1]
    if (
        len(options) == 2
        and options[0][0] is ~options[1][0]
        and (count := _counted_if(*options[0], options[1][1]))
    ):
        return count
    grouped: dict[object, tuple[list[Bit], Any]] = {}
    for outer, given in options:
        for inner, value in options_of(given):
            if (bit := outer & inner) is not FALSE:
                grouped.setdefault(identity(value), ([], value))[0].append(bit)
    if len(grouped) == 1:
        return next(iter(grouped.values()))[1]
    return Choice([(some(bits), value) for bits, value in grouped.values()])


def counted(bits: Iterable[Bit], plus: int = 0) -> Any:
    """How many of the bits are true. However the code counts, the circuit is then the same."""
    listed = [bit for bit in bits if bit is not FALSE]
    unknown, plus = tuple(bit for bit in listed if bit is not TRUE), plus + listed.count(TRUE)
    options = [(bit, number + plus) for bit, number in BitCount(unknown).options() if bit is not FALSE]
    return Choice(options, (unknown, plus)) if unknown else plus


def counts_of(value: Any) -> tuple[tuple[Bit, ...], int] | None:
    return ((), value) if type(value) is int else value.counts if isinstance(value, Choice) else None


def _counted_if(condition: Bit, then: Any, otherwise: Any) -> Choice | None:
    """For `if condition: count += 1`, or `count += test`."""
    if not ((more := counts_of(then)) and (fewer := counts_of(otherwise))):
        return None
    if more == (fewer[0], fewer[1] + 1):
        return cast(Choice, counted([*fewer[0], condition], fewer[1]))
    if more[0] and (more[0][:-1], more[1]) == fewer and (bit := condition & more[0][-1]) is not FALSE:
        return cast(Choice, counted([*fewer[0], bit], fewer[1]))
    return None


def picked(condition: Bit, then: Any, otherwise: Any) -> Any:
    return choice([(condition, then), (~condition, otherwise)])


def boolean(bit: Bit) -> Any:
    return bit is TRUE if bit is TRUE or bit is FALSE else Choice([(bit, True), (~bit, False)])


@cache
def is_bare_dataclass(kind: type) -> bool:
    """Whether making one does no more than store its fields, for good."""
    if not dataclasses.is_dataclass(kind) or hasattr(kind, "__post_init__"):
        return False
    is_frozen = kind.__dataclass_params__.frozen  # type: ignore[attr-defined]
    return bool(is_frozen) and is_generated(kind.__init__) and all(f.init for f in dataclasses.fields(kind))


def is_generated(method: Any) -> bool:
    """Whether `dataclass` wrote it."""
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    return code is not None and code.co_filename == "<string>" and "__create_fn__" in code.co_qualname


def spread(value: Any) -> Options | None:
    """Every plain value that it can be; None if they are too many, or not known."""
    if is_plain(value):
        return [(TRUE, value)]
    if isinstance(value, Choice):
        found: Options = []
        for outer, option in value.options:
            if (inner := spread(option)) is None:
                return None
            found += [(outer & bit, plain) for bit, plain in inner]
        return found
    if isinstance(value, tuple):
        return _combinations([spread(part) for part in value])
    if isinstance(value, Instance) and is_bare_dataclass(value.kind):
        filled = spread(tuple(value.attributes.values()))
        names = value.attributes
        return filled and [(bit, value.kind(**dict(zip(names, row, strict=True)))) for bit, row in filled]
    if isinstance(value, Items) and (value.ordered or value.kind in (set, frozenset)):
        absent, kind = object(), list if value.kind is Iterator else value.kind
        rows = _combinations([spread(picked(bit, entry, absent)) for bit, entry in value.entries])
        return rows and [(bit, kind(entry for entry in row if entry is not absent)) for bit, row in rows]
    return None


def _combinations(parts: list[Options | None]) -> Options | None:
    known = [part for part in parts if part is not None]
    if len(known) < len(parts) or math.prod(map(len, known)) > MOST_OPTIONS:
        return None
    rows = ((every(bit for bit, _ in row), tuple(value for _, value in row)) for row in product(*known))
    return [(bit, row) for bit, row in rows if bit is not FALSE]
