"""Python's operators, built-in functions and methods, for values that depend on the inputs."""

import builtins
import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from malpy.smt.circuits import FALSE, TRUE, Bit, constant, every, several, some
from malpy.smt.following.operations import MISSING, SETS, Operations, kind_of
from malpy.smt.following.values import (
    NO_VALUE,
    Choice,
    Instance,
    Items,
    Opaque,
    Options,
    Table,
    boolean,
    counted,
    counts_of,
    is_plain,
    options_of,
    picked,
    spread,
)

_SET_METHODS = {"union": operator.or_, "intersection": operator.and_, "difference": operator.sub}


class Library(Operations):
    """`builtin_len` stands for `len`, `items_count` for `list.count`, and `table_get` for `dict.get`."""

    def builtin(self, function: Any) -> Callable[..., Any] | None:
        name = getattr(function, "__name__", "")
        if getattr(builtins, name, None) is not function:
            return None
        if function in (list, tuple, *SETS):
            return partial(self._collected, function)
        return getattr(self, f"builtin_{name}", None)

    def _collected(self, kind: type, source: Any = ()) -> Any:
        if isinstance(source, Opaque) and source.is_inert:
            return source
        items = self.items(source)
        return self.made(kind, items.entries, items.ordered)

    def binary(self, apply: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        if is_plain(left) and is_plain(right):
            return self.natively(apply, left, right)
        if apply is operator.add and (ours := counts_of(left)):
            if theirs := counts_of(right):
                return counted([*ours[0], *theirs[0]], ours[1] + theirs[1])
            if isinstance(right, Choice) and right.options and all(type(v) is bool for _, v in right.options):
                return counted([*ours[0], self.truth(right)], ours[1])
        kinds = {kind_of(option) for side in (left, right) for _, option in options_of(side)}
        if apply is operator.add and kinds in ({list}, {tuple}):
            first, second = self.items(left), self.items(right)
            return self.made(kinds.pop(), first.entries + second.entries, first.ordered and second.ordered)
        if apply is operator.or_ and kinds == {dict}:
            return self.merged(self.table(left), right)
        if kinds and all(issubclass(kind, SETS) for kind in kinds) and not isinstance(left, Choice):
            return self._of_sets(apply, left, right)
        if kinds & {set, frozenset} and isinstance(left, Choice):
            return self.for_each(left, lambda option: self.binary(apply, option, right))
        if apply is operator.add and kinds == {str, Opaque}:
            return Opaque()
        return self.natively(apply, left, right)

    def _of_sets(self, apply: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        if apply in (operator.le, operator.lt, operator.ge, operator.gt):
            small, large = (left, right) if apply in (operator.le, operator.lt) else (right, left)
            is_proper = ~self.is_subset(large, small) if apply in (operator.lt, operator.gt) else TRUE
            return boolean(self.is_subset(small, large) & is_proper)
        if apply not in (operator.or_, operator.and_, operator.sub, operator.xor):
            return self.doubt()
        found = []
        for _, value in self.distinct(self.items(left).entries + self.items(right).entries):
            ours, theirs = self.contains(left, value), self.contains(right, value)
            found.append((ours & ~theirs if apply is operator.sub else apply(ours, theirs), value))
        return self.made(frozenset if issubclass(kind_of(left), frozenset) else set, found)

    def merged(self, table: Table, more: Any, where: Bit = TRUE) -> Table:
        added = self.table(more)
        table.ordered &= added.ordered
        for key, (bit, value) in added.entries.items():
            self.store(table, key, value, where & bit)
        return table

    def text(self, value: Any, convert: Callable[[Any], str] = str) -> Any:
        """As `str(value)`. A text that can take too many forms is opaque."""

        def of_one(option: Any) -> Any:
            if convert in (str, format) and isinstance(option, Instance):
                method = self.special(option, "__str__")
                if method and not self.special(option, "__format__"):
                    return self.call(method, option)
            return Opaque() if spread(option) is None else self.natively(convert, option)

        return self.natively(convert, value) if is_plain(value) else self.for_each(value, of_one)

    def joined(self, separator: str, parts: Any) -> Any:
        items = self.items(parts)
        whole = Items(list, items.entries, items.ordered)
        return Opaque() if spread(whole) is None else self.natively(separator.join, whole)

    def mapped(self, function: Any, entries: Options) -> Options:
        return [(bit, self.under(bit, self.call, function, value)) for bit, value in split(entries)]

    def builtin_len(self, value: Any) -> Any:
        if isinstance(value, Choice):
            return self.for_each(value, self.builtin_len)
        if method := self.special(value, "__len__"):
            return self.call(method, value)
        if isinstance(value, Opaque):
            return Opaque(is_inert=True)
        if not hasattr(kind_of(value), "__len__"):
            return self.fail(TypeError)
        return counted(bit for bit, _ in self.items(value).entries)

    def builtin_bool(self, value: Any = False) -> Any:
        return boolean(self.truth(value))

    def builtin_str(self, value: Any = "") -> Any:
        return self.text(value)

    def builtin_repr(self, value: Any) -> Any:
        return self.text(value, repr)

    def builtin_isinstance(self, value: Any, kinds: Any) -> Any:
        if not is_plain(kinds):
            return self.doubt()

        def test(option: Any) -> Bit:
            if isinstance(option, Opaque):
                return self.unknown_bit()
            return constant(
                isinstance(option, kinds) if is_plain(option) else issubclass(kind_of(option), kinds)
            )

        return boolean(self.where(value, test) if isinstance(value, Choice) else test(value))

    def builtin_type(self, value: Any) -> Any:
        def of_one(option: Any) -> Any:
            return Opaque() if kind_of(option) in (Opaque, Iterator) else kind_of(option)

        return self.for_each(value, of_one)

    def builtin_hasattr(self, value: Any, name: Any) -> Any:
        def has(option: Any) -> Any:
            if isinstance(option, Opaque) or not isinstance(name, str) or self.special(option, "__getattr__"):
                return self.doubt()
            if isinstance(option, Instance) and name in option.attributes:
                return True
            return hasattr(option if is_plain(option) else kind_of(option), name)

        return self.for_each(value, has)

    def builtin_getattr(self, value: Any, name: Any, default: Any = MISSING) -> Any:
        def got(option: Any) -> Any:
            if not isinstance(name, str):
                return self.doubt()
            is_missing = default is not MISSING and self.builtin_hasattr(option, name) is False
            return default if is_missing else self.attribute(option, name)

        return self.for_each(value, got)

    def builtin_any(self, source: Any) -> Any:
        return boolean(some(bit & self.truth(value) for bit, value in self.items(source).entries))

    def builtin_all(self, source: Any) -> Any:
        return boolean(every(~bit | self.truth(value) for bit, value in self.items(source).entries))

    def builtin_sum(self, source: Any, start: Any = 0) -> Any:
        items = self.items(source)
        if all(type(v) in (int, bool) and v in (0, 1) for _, e in items.entries for _, v in options_of(e)):
            ones = counted(bit & self.truth(value) for bit, value in items.entries)
            return self.binary(operator.add, start, ones)
        for bit, value in (
            items.entries if type(start) is int else self.in_order(Items(list, items.entries, items.ordered))
        ):
            start = picked(bit, self.under(bit, self.binary, operator.add, start, value), start)
        return start

    def builtin_iter(self, source: Any) -> Any:
        items = self.items(source)
        return self.made(Iterator, items.entries, items.ordered)

    def builtin_next(self, source: Any, default: Any = MISSING) -> Any:
        if any(kind_of(option) is not Iterator for _, option in options_of(source)):
            return self.doubt()
        items = self.items(source)
        if not items.ordered:
            self.doubt(several(bit for bit, _ in self.distinct(items.entries)))
        return self._first_or(items.entries, default, StopIteration)

    def _first_or(self, entries: Options, default: Any, error: type) -> Any:
        there, value = self.first(entries)
        if default is MISSING:
            self.fail(error, ~there)
            return value
        return picked(there, value, default)

    def builtin_sorted(self, source: Any, *, key: Any = None, reverse: Any = False) -> Any:
        items = self.items(source)
        entries = self.plain_entries(items.entries)
        keys = entries if key is None else self.mapped(key, entries)
        keyed = [
            (plain_key, bit, value)
            for (_, value), entry in zip(entries, keys, strict=True)
            for bit, plain_key in self.plain_entries([entry])
        ]
        if not is_plain(reverse):
            return self.doubt()
        try:
            keyed.sort(key=operator.itemgetter(0), reverse=reverse)
        except TypeError:
            return self.doubt()
        has_ties = key is not None and any(a[0] == b[0] for a, b in pairwise(keyed))
        return self.made(list, [(bit, value) for _, bit, value in keyed], items.ordered or not has_ties)

    def _extreme(self, largest: bool, *values: Any, key: Any = None, default: Any = MISSING) -> Any:
        if len(values) > 1 and key is None:
            return self.natively(max if largest else min, *values)
        ranked = self.builtin_sorted(values if len(values) > 1 else values[0], key=key, reverse=largest)
        return self._first_or(self.in_order(ranked), default, ValueError)

    def builtin_min(self, *values: Any, **options: Any) -> Any:
        return self._extreme(False, *values, **options)

    def builtin_max(self, *values: Any, **options: Any) -> Any:
        return self._extreme(True, *values, **options)

    def builtin_reversed(self, source: Any) -> Any:
        items = self.items(source)
        return self.made(Iterator, items.entries[::-1], items.ordered)

    def builtin_enumerate(self, source: Any, start: Any = 0) -> Any:
        rows = self.numbered(self.in_order(source))
        return self.made(Iterator, [(bit, (self.binary(operator.add, n, start), v)) for bit, n, v in rows])

    def builtin_zip(self, *sources: Any, strict: Any = False) -> Any:
        columns = [self.places(self.in_order(source)) for source in sources]
        if strict is not False:
            lengths = [counted(bit for bit, _ in column) for column in columns]
            self.fail(ValueError, self.truth(strict) & some(~self.equal(n, lengths[0]) for n in lengths[1:]))
        rows = zip(*columns, strict=False)
        return self.made(Iterator, [(every(b for b, _ in row), tuple(v for _, v in row)) for row in rows])

    def builtin_map(self, function: Any, source: Any) -> Any:
        items = self.items(source)
        return self.made(Iterator, self.mapped(function, items.entries), items.ordered)

    def builtin_filter(self, function: Any, source: Any) -> Any:
        items = self.items(source)
        entries = split(items.entries)
        tests = entries if function is None else self.mapped(function, entries)
        kept = [(bit & self.truth(test), v) for (bit, v), (_, test) in zip(entries, tests, strict=True)]
        return self.made(Iterator, kept, items.ordered)

    def builtin_dict(self, source: Any = (), /, **more: Any) -> Any:
        if isinstance(source, Opaque) and source.is_inert:
            return source
        return self.merged(self.table(source), more) if more else self.table(source)

    def chained(self, sources: Any) -> Any:
        outer = self.items(sources)
        parts = [(bit, self.under(bit, self.items, source)) for bit, source in outer.entries]
        reached = [(bit, items) for bit, items in parts if isinstance(items, Items)]
        entries = [(outer_bit & bit, value) for outer_bit, items in reached for bit, value in items.entries]
        return self.made(Iterator, entries, outer.ordered and all(items.ordered for _, items in reached))

    def from_keys(self, keys: Any, value: Any = None) -> Any:
        items = self.items(keys)
        return self.table(Items(list, [(bit, (key, value)) for bit, key in items.entries], items.ordered))

    def method(self, receiver: Any, name: str) -> Callable[..., Any] | None:
        """That of a list, tuple, set or dictionary."""
        if name in _SET_METHODS and issubclass(kind_of(receiver), SETS):
            return lambda other: self.binary(_SET_METHODS[name], receiver, self._collected(set, other))
        method = getattr(self, f"{'table' if kind_of(receiver) is dict else 'items'}_{name}", None)
        return method and partial(method, receiver)

    def may_change(self, value: Any, *, in_any_order: bool = False) -> bool:
        """Only a call's own collections may change. Anything else could be remembered for the next move."""
        is_blind = in_any_order or not self.activation.is_order_unknown
        if getattr(value, "owner", None) is not self.activation or not is_blind:
            self.doubt()
            return False
        value.changes += 1
        value.ordered &= not self.activation.is_order_unknown
        return True

    def items_count(self, items: Any, wanted: Any) -> Any:
        entries = self.items(items).entries

        def of_one(one: Any) -> Any:
            return counted(bit & self.equal(value, one) for bit, value in entries)

        return self.for_each(wanted, of_one)

    def items_index(self, items: Any, wanted: Any) -> Any:
        rows = self.numbered(self.in_order(items))
        return self._first_or([(bit & self.equal(v, wanted), n) for bit, n, v in rows], MISSING, ValueError)

    def items_copy(self, items: Any) -> Any:
        return self._collected(kind_of(items), items)

    def items_issubset(self, items: Any, other: Any) -> Any:
        return boolean(self.is_subset(items, self._collected(set, other)))

    def items_issuperset(self, items: Any, other: Any) -> Any:
        return boolean(self.is_subset(other, items))

    def items_isdisjoint(self, items: Any, other: Any) -> Any:
        return boolean(~some(bit & self.contains(items, v) for bit, v in self.items(other).entries))

    def items_extend(self, items: Items, source: Any) -> None:
        more = self.items(source)
        if self.may_change(items, in_any_order=True):
            entries = items.entries + [(self.here & bit, value) for bit, value in more.entries]
            items.entries = self.distinct(entries) if items.kind is set else entries
            items.ordered &= more.ordered
            self.check_unchanged(more)

    def items_append(self, items: Items, value: Any) -> None:
        self.items_extend(items, (value,))

    items_add, items_update = items_append, items_extend

    def items_insert(self, items: Items, index: Any, value: Any) -> None:
        if index != 0:
            self.doubt()
        elif self.may_change(items):
            items.entries = [(self.here, value), *items.entries]

    def items_discard(self, items: Items, wanted: Any) -> None:
        if self.may_change(items):
            kept, looking = [], self.here
            for bit, value in items.entries:
                is_it = bit & self.equal(value, wanted)
                kept.append((bit & ~(looking & is_it), value))
                looking &= ~is_it
            items.entries = kept

    def items_remove(self, items: Items, wanted: Any) -> None:
        self.fail(KeyError if items.kind is set else ValueError, ~self.contains(items, wanted))
        self.items_discard(items, wanted)

    def items_pop(self, items: Items, index: Any = -1) -> Any:
        if index not in (0, -1) or items.kind is set:
            return self.doubt()
        value = self.subscript(items, index)
        self._becomes(items, self.subscript(items, slice(1, None) if index == 0 else slice(None, -1)))
        return value

    def items_sort(self, items: Items, **options: Any) -> None:
        self._becomes(items, self.builtin_sorted(items, **options))

    def items_reverse(self, items: Items) -> None:
        self._becomes(items, self.builtin_reversed(items))

    def items_clear(self, items: Items) -> None:
        self._becomes(items, ())

    def _becomes(self, items: Items, new: Any) -> None:
        whole = self.items(picked(self.here, new, Items(list, items.entries, items.ordered)))
        if self.may_change(items):
            items.entries, items.ordered = whole.entries, whole.ordered

    def table_get(self, table: Any, key: Any, default: Any = None) -> Any:
        there, value = self.look_up(table if isinstance(table, Table) else self.table(table), key)
        return picked(there, value, default)

    def table_keys(self, table: Table) -> Any:
        return self._view(table, frozenset, [(bit, key) for key, (bit, _) in table.entries.items()])

    def table_values(self, table: Table) -> Any:
        return self._view(table, tuple, list(table.entries.values()))

    def table_items(self, table: Table) -> Any:
        return self._view(table, tuple, [(bit, (key, value)) for key, (bit, value) in table.entries.items()])

    def _view(self, table: Table, kind: type, entries: Options) -> Items:
        """A copy, though Python's would follow later changes; so the dictionary may not change any more."""
        table.owner = None
        return Items(kind, [entry for entry in entries if entry[0] is not FALSE], table.ordered)

    def table_copy(self, table: Table) -> Any:
        return self.table(table)

    def table_update(self, table: Table, more: Any) -> None:
        if self.may_change(table):
            self.merged(table, more, self.here)

    def table_pop(self, table: Table, key: Any, default: Any = MISSING) -> Any:
        value = self.subscript(table, key) if default is MISSING else self.table_get(table, key, default)
        if not self.may_change(table):
            return NO_VALUE
        for bit, plain_key in self.distinct([(self.here, key)]):
            if plain_key in table.entries:
                there, old = table.entries[plain_key]
                table.entries[plain_key] = there & ~bit, old
        return value


def split(entries: Options) -> Options:
    """The same entries, with a choice made into one entry for each option, which is quicker to follow."""
    return [(outer & inner, option) for outer, entry in entries for inner, option in options_of(entry)]
