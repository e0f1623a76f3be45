"""Python's basic operations on values that depend on the inputs: truth, equality, membership and indexing."""

import dataclasses
import operator
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from types import FunctionType, MappingProxyType, MemberDescriptorType
from typing import Any, NamedTuple

from malpy.smt.circuits import FALSE, TRUE, Bit, BitCount, constant, every, named, several, some
from malpy.smt.following.values import (
    NO_VALUE,
    Choice,
    Instance,
    Items,
    Opaque,
    Options,
    Symbolic,
    Table,
    choice,
    identity,
    is_generated,
    is_plain,
    options_of,
    picked,
    spread,
)

SETS = (set, frozenset)
MAPPINGS = (dict, MappingProxyType)
_VIEWS = (KeysView, ValuesView, ItemsView)
_UNKNOWNS = count()
MISSING: Any = object()


class Doubt(NamedTuple):
    """A line that could not be followed."""

    file: str
    line: int


@dataclass
class Raising:
    """Where the code raises an error of that kind. Within a `try`, `names` has its variables then."""

    where: Bit
    kind: type
    names: dict[str, Any] | None


@dataclass(eq=False)
class Activation:
    """One call, followed as if nothing were known of its caller, so that its result serves every caller."""

    raised: list[Raising] = field(default_factory=list)
    failed: Bit = FALSE
    doubts: dict[Doubt, Bit] = field(default_factory=dict)
    trying: list[Callable[[], dict[str, Any]]] = field(default_factory=list)
    is_order_unknown: bool = False


class Operations:
    """`here` is the condition under which the line being followed is reached."""

    def __init__(self) -> None:
        self.here, self.activation = TRUE, Activation()
        self.file, self.line = "", 0

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError

    def attribute(self, value: Any, name: str) -> Any:
        raise NotImplementedError

    def fail(self, kind: type, where: Bit = TRUE) -> Any:
        """An error is raised. Following goes on, since it is cheaper to disregard the result afterwards."""
        activation = self.activation
        if (first := self.here & where & ~activation.failed) is not FALSE:
            names = activation.trying[-1]() if activation.trying else None
            activation.raised.append(Raising(first, kind, names))
            activation.failed |= first
        if where is TRUE or activation.trying:
            self.here &= ~where
        return NO_VALUE

    def doubt(self, where: Bit = TRUE, doubt: Doubt | None = None) -> Opaque:
        """The line cannot be followed."""
        activation, doubt = self.activation, doubt or Doubt(self.file, self.line)
        if (reached := self.here & where & ~activation.failed) is not FALSE:
            activation.doubts[doubt] = activation.doubts.get(doubt, FALSE) | reached
        return Opaque(is_inert=True)

    def under(self, condition: Bit, work: Callable[..., Any], *arguments: Any) -> Any:
        before = self.here
        self.here = narrowed = before & condition
        result = NO_VALUE if narrowed is FALSE else work(*arguments)
        self.here = before if self.here is narrowed else self.here | (before & ~condition)
        return result

    def for_each(self, value: Any, work: Callable[[Any], Any]) -> Any:
        """`work` on each option of a choice."""
        if type(value) is not Choice:
            return work(value)
        return choice([(bit, self.under(bit, work, option)) for bit, option in value.options])

    def where(self, value: Choice, test: Callable[[Any], Bit]) -> Bit:
        """For which options of the choice the test holds."""
        truths = [(bit, self.tested_under(bit, test, option)) for bit, option in value.options]
        if truths and all(truth is truths[0][1] for _, truth in truths):
            return truths[0][1]
        return some(bit & truth for bit, truth in truths if truth is not FALSE)

    def tested_under(self, bit: Bit, test: Callable[[Any], Bit], option: Any) -> Bit:
        truth = self.under(bit, test, option)
        return truth if isinstance(truth, Bit) else FALSE

    def natively(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Let Python call a function that has no effects, on every plain value of the arguments."""
        if is_plain(arguments):
            rows: Options | None = [(TRUE, arguments)]
        elif any(isinstance(each, Opaque) and each.is_inert for each in arguments):
            return Opaque(is_inert=True)
        elif (rows := spread(tuple(map(self._used_up, arguments)))) is None:
            return self.doubt()
        results = []
        for bit, row in rows or ():
            if any(isinstance(each, Iterator) for each in row):  # it would remember having been read
                results.append((bit, self.doubt(bit)))
                continue
            try:
                result = function(*row)
                if isinstance(result, Iterator):
                    result = self.made(Iterator, [(TRUE, entry) for entry in result])
                results.append((bit, result))
            except Exception as error:
                self.fail(type(error), bit)
        return results[0][1] if len(results) == 1 else choice(results)

    def _used_up(self, value: Any) -> Any:
        return self.items(value) if isinstance(value, Items) else value

    def unknown_bit(self) -> Bit:
        return named(f"unknown_{next(_UNKNOWNS)}")

    def made(self, kind: type, entries: Options, ordered: bool = True) -> Any:
        """A new collection."""
        entries = [entry for entry in entries if entry[0] is not FALSE]
        if kind in SETS:
            return Items(kind, self.distinct(entries), False, self.activation)
        if kind is tuple and ordered and all(bit is TRUE for bit, _ in entries):
            return tuple(value for _, value in entries)
        return Items(kind, entries, ordered or len(entries) < 2, self.activation)

    def plain_entries(self, entries: Options) -> Options:
        found: Options = []
        for outer, entry in entries:
            if (options := spread(entry)) is None:
                self.doubt(outer)
            found += [(outer & inner, value) for inner, value in options or ()]
        return found

    def distinct(self, entries: Options) -> Options:
        bits: dict[Any, list[Bit]] = {}
        for bit, value in self.plain_entries(entries):
            if type(value).__hash__ is None:
                self.fail(TypeError, bit)
            else:
                bits.setdefault(value, []).append(bit)
        return [(some(each), value) for value, each in bits.items()]

    def special(self, value: Any, name: str) -> FunctionType | None:
        """The method, if the value's class has it in Python source."""
        method = member_of(kind_of(value), name)
        return method if isinstance(method, FunctionType) and not is_generated(method) else None

    def truth(self, value: Any) -> Bit:
        if value is True or value is False or value is None:
            return constant(bool(value))
        if isinstance(value, Choice):
            if len(value.options) == 2 and value.options[0][1] is True and value.options[1][1] is False:
                return value.options[0][0]
            return self.where(value, self.truth)
        if isinstance(value, Items):
            return TRUE if value.kind is Iterator else some(bit for bit, _ in value.entries)
        if isinstance(value, Table):
            return some(bit for bit, _ in value.entries.values())
        if isinstance(value, Opaque):
            return self.unknown_bit()
        if method := self.special(value, "__bool__") or self.special(value, "__len__"):
            return self.truth(self.call(method, value))
        return constant(bool(value))

    def same(self, one: Any, other: Any) -> Bit:
        """Python's `is`. Which equal values are one object is known only for None, booleans and the like."""
        if isinstance(one, Choice) and _is_unique(other) and one.is_of_plain_values:
            return _any_of(one, [bit for bit, option in one.options if option is other])
        if isinstance(one, Choice) and one is not other:
            return self.where(one, lambda option: self.same(option, other))
        if isinstance(other, Choice) and one is not other:
            return self.where(other, lambda option: self.same(one, option))
        if isinstance(one, Opaque) or isinstance(other, Opaque):
            return TRUE if one is other else self.unknown_bit()
        if _is_unique(one) or kind_of(one) is not kind_of(other):
            return constant(one is other)
        return FALSE if is_plain((one, other)) and one != other else self.unknown_bit()

    def equal(self, one: Any, other: Any) -> Bit:
        if one is other and isinstance(one, Items):
            return TRUE
        if isinstance(other, Choice) and is_plain(one):
            one, other = other, one
        if isinstance(one, Choice) and is_plain(other) and one.is_of_plain_values:
            return _any_of(one, [bit for bit, option in one.options if option == other])
        if isinstance(one, Choice):
            return TRUE if one is other else self.where(one, lambda option: self.equal(option, other))
        if isinstance(other, Choice):
            return self.where(other, lambda option: self.equal(one, option))
        if is_plain(one) and is_plain(other):
            return constant(one == other)
        if isinstance(one, Opaque) or isinstance(other, Opaque):
            return TRUE if one is other else self.unknown_bit()
        for left, right in ((one, other), (other, one)):
            if method := self.special(left, "__eq__"):
                answer = options_of(self.call(method, left, right))
                return some(bit & self.truth(said) for bit, said in answer if said is not NotImplemented)
        return self._alike(one, other)

    def _alike(self, one: Any, other: Any) -> Bit:
        kinds = kind_of(one), kind_of(other)
        if dataclasses.is_dataclass(kinds[0]) and kinds[0] is kinds[1] and is_generated(kinds[0].__eq__):
            names = [each.name for each in dataclasses.fields(kinds[0]) if each.compare]
            return every(self.equal(self.attribute(one, n), self.attribute(other, n)) for n in names)
        if all(issubclass(kind, SETS) for kind in kinds):
            return self.is_subset(one, other) & self.is_subset(other, one)
        if all(issubclass(kind, dict) for kind in kinds):
            left, right = (self.table(each).entries for each in (one, other))
            pairs = [(left.get(k, (FALSE, None)), right.get(k, (FALSE, None))) for k in left | right]
            return every(~(a ^ b) & (~a | self.equal(x, y)) for (a, x), (b, y) in pairs)
        if any(all(issubclass(kind, sequence) for kind in kinds) for sequence in (tuple, list)):
            ours, theirs = (self.places(self.in_order(each)) for each in (one, other))
            missing: Options = [(FALSE, None)] * abs(len(ours) - len(theirs))
            rows = zip([*ours, *missing], [*theirs, *missing], strict=False)
            return every(~(a ^ b) & (~a | self.equal(x, y)) for (a, x), (b, y) in rows)
        return self.same(one, other)

    def is_subset(self, one: Any, other: Any) -> Bit:
        return every(~bit | self.contains(other, value) for bit, value in self.items(one).entries)

    def contains(self, container: Any, value: Any) -> Bit:
        if isinstance(container, Choice):
            tests = [
                (bit, self.tested_under(bit, lambda o: self.contains(o, value), o))
                for bit, o in container.options
            ]
            return some(bit & truth for bit, truth in tests)
        if isinstance(container, Opaque) or (isinstance(container, str) and isinstance(value, Opaque)):
            return self.unknown_bit()
        if isinstance(container, Table):
            keys = self.distinct([(TRUE, value)])
            return some(bit & container.entries.get(key, (FALSE,))[0] for bit, key in keys)
        if method := self.special(container, "__contains__"):
            return self.truth(self.call(method, container, value))
        if isinstance(container, str) or (is_plain(container) and is_plain(value)):
            return self.truth(self.natively(operator.contains, container, value))
        return some(bit & self.equal(entry, value) for bit, entry in self.items(container).entries)

    def items(self, value: Any) -> Items:
        """What a loop over the value would meet."""
        if isinstance(value, Items):
            if value.kind is Iterator:
                self.doubt(value.used)
                value.used |= self.here
                self.check_unchanged(value)
            return value
        if isinstance(value, Choice):
            return self._joined([(bit, self.under(bit, self.items, each)) for bit, each in value.options])
        if isinstance(value, Table):
            return Items(list, [(bit, key) for key, (bit, _) in value.entries.items()], value.ordered)
        if method := self.special(value, "__iter__"):
            return self.items(self.call(method, value))
        if isinstance(value, (tuple, list, str, bytes, range, *SETS, *MAPPINGS, *_VIEWS, type(Enum))):
            entries: Options = [(TRUE, entry) for entry in value]
            return Items(list, entries, not isinstance(value, SETS) or len(entries) < 2)
        if (
            isinstance(value, Opaque)
            or hasattr(kind_of(value), "__iter__")
            or self.special(value, "__getitem__")
        ):
            self.doubt()
        else:
            self.fail(TypeError)
        return Items(list, [])

    def _joined(self, options: Options) -> Items:
        """One collection for a choice of them. What they all begin with is listed once."""
        reached = [(bit, items) for bit, items in options if isinstance(items, Items)]
        shared = 0
        for column in zip(*(items.entries for _, items in reached), strict=False):
            if any(bit is not column[0][0] or identity(v) != identity(column[0][1]) for bit, v in column):
                break
            shared += 1
        entries = reached[0][1].entries[:shared] if reached else []
        entries += [(outer & bit, value) for outer, items in reached for bit, value in items.entries[shared:]]
        read = [note for _, items in reached for note in items.read]
        return Items(list, entries, all(items.ordered for _, items in reached), read=read)

    def check_unchanged(self, iterator: Items) -> None:
        for look_up, name, value, changes in iterator.read:
            if look_up(name) is not value or changes_to(value) != changes:
                self.doubt()

    def in_order(self, value: Any) -> Options:
        """The entries, for a use to which their order matters."""
        items = self.items(value)
        if not items.ordered:
            self.doubt(several(bit for bit, _ in items.entries))
        return items.entries

    def numbered(self, entries: Options) -> list[tuple[Bit, Any, Any]]:
        """Each entry with its index, which depends on how many before it are there."""
        earlier, found = BitCount(), []
        for bit, value in entries:
            found.append((bit, choice(earlier.options()), value))
            earlier.add(bit)
        return found

    def places(self, entries: Options) -> Options:
        """For index 0, 1 and so on: whether there is an entry, and which."""
        if all(bit is TRUE for bit, _ in entries):
            return entries
        columns: list[Options] = [[] for _ in entries]
        for bit, index, value in self.numbered(entries):
            for at, number in options_of(index):
                columns[number].append((bit & at, value))
        return [(some(bit for bit, _ in column), choice(column)) for column in columns]

    def first(self, entries: Options) -> tuple[Bit, Any]:
        """Whether there is an entry, and the first one."""
        options, none_yet = [], TRUE
        for bit, value in entries:
            options.append((none_yet & bit, value))
            none_yet &= ~bit
        return ~none_yet, choice(options)

    def table(self, value: Any) -> Table:
        """As `dict(value)`."""
        if isinstance(value, Table):
            return Table(dict(value.entries), value.ordered, self.activation)
        made = Table({}, True, self.activation)
        for outer, option in options_of(value):
            self.under(outer, self._fill, made, outer, option)
        return made

    def _fill(self, table: Table, outer: Bit, source: Any) -> None:
        items, has_keys = self.items(source), hasattr(kind_of(source), "keys")
        table.ordered &= items.ordered
        for bit, entry in items.entries:
            if has_keys:
                key, value = entry, self.under(bit, self.subscript, source, entry)
            else:
                key, value = (self.under(bit, self.subscript, entry, n) for n in (0, 1))
            self.store(table, key, value, outer & bit, may_overwrite=has_keys or items.ordered)

    def store(self, table: Table, key: Any, value: Any, where: Bit, *, may_overwrite: bool = True) -> None:
        for bit, plain_key in self.distinct([(where, key)]):
            there, old = table.entries.get(plain_key, (FALSE, value))
            if not may_overwrite:
                self.doubt(bit & there & ~self.equal(old, value))
            # A key that comes back goes to the end, but its entry here keeps its place.
            table.ordered &= there is TRUE or plain_key not in table.entries
            table.entries[plain_key] = there | bit, value if there is FALSE else picked(bit, value, old)

    def look_up(self, table: Table, key: Any) -> tuple[Bit, Any]:
        """Whether the key is there, and its value if so."""
        found = [(bit, table.entries[k]) for bit, k in self.distinct([(TRUE, key)]) if k in table.entries]
        values = [(bit, value) for bit, (there, value) in found if there is not FALSE]
        return some(bit & there for bit, (there, _) in found), choice(values)

    def subscript(self, container: Any, key: Any) -> Any:
        if isinstance(container, Choice):
            return self.for_each(container, lambda option: self.subscript(option, key))
        if isinstance(container, Table):
            there, value = self.look_up(container, key)
            self.fail(KeyError, ~there)
            return value
        if method := self.special(container, "__getitem__"):
            return self.call(method, container, key)
        if is_plain(container) or kind_of(container) not in (tuple, list):
            if hasattr(container, "__missing__") or not (
                is_plain(container) or isinstance(container, Opaque)
            ):
                return self.doubt()
            return self.natively(operator.getitem, container, key)
        return self.for_each(key, lambda option: self._indexed(container, option))

    def _indexed(self, sequence: Any, index: Any) -> Any:
        entries = self.in_order(sequence)
        if isinstance(index, slice):
            if all(bit is TRUE for bit, _ in entries):
                return self.made(kind_of(sequence), entries[index])
            if index.step is not None:
                return (
                    self.made(kind_of(sequence), entries[::-1])
                    if index == slice(None, None, -1)
                    else self.doubt()
                )
            from_start, to_stop = self._from(entries, index.start or 0), self._from(entries, index.stop)
            kept = zip(entries, from_start, to_stop, strict=True)
            return self.made(kind_of(sequence), [(bit & a & ~b, value) for (bit, value), a, b in kept])
        if not isinstance(index, int):
            return self.doubt() if isinstance(index, Symbolic) else self.fail(TypeError)
        entries, index = (entries, index) if index >= 0 else (entries[::-1], -index - 1)
        places = self.places(entries) if index else [self.first(entries)]
        there, value = places[index] if index < len(places) else (FALSE, NO_VALUE)
        self.fail(IndexError, ~there)
        return value

    def _from(self, entries: Options, index: int | None) -> list[Bit]:
        """For each entry, whether it stands at that index or later."""
        if index is None:
            return [FALSE] * len(entries)
        if index < 0:
            return [~bit for bit in self._from(entries[::-1], -index)[::-1]]
        earlier, found = BitCount(), []
        for bit, _ in entries:
            found.append(earlier.at_least(index))
            earlier.add(bit)
        return found


def kind_of(value: Any) -> type:
    """The type that Python would see. Not for a choice."""
    return (
        value.kind
        if isinstance(value, Instance | Items)
        else dict
        if isinstance(value, Table)
        else type(value)
    )


def member_of(kind: type, name: str) -> Any:
    """What the class gives to its instances under that name. A slot gives nothing."""
    for base in kind.__mro__:
        if (member := vars(base).get(name, MISSING)) is not MISSING:
            return MISSING if isinstance(member, MemberDescriptorType) else member
    return MISSING


def changes_to(value: Any) -> int:
    return sum(option.changes for _, option in options_of(value) if isinstance(option, Items | Table))


def _is_unique(value: Any) -> bool:
    return value is None or isinstance(value, Enum | bool | type)


def _any_of(value: Choice, bits: list[Bit]) -> Bit:
    return TRUE if bits and len(bits) == len(value.options) else some(bits)
