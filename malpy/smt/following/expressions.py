"""Follows Python's expressions."""

import ast
import builtins
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from malpy.smt.circuits import FALSE, TRUE, Bit, every
from malpy.smt.following.library import Library, split
from malpy.smt.following.operations import changes_to
from malpy.smt.following.sources import Definition, method_name, names_read_in, names_set_by_walrus
from malpy.smt.following.values import (
    NO_VALUE,
    Choice,
    Items,
    Opaque,
    Options,
    Symbolic,
    boolean,
    choice,
    options_of,
    picked,
    spread,
)

Names = dict[str, Any]
UNSET = Opaque()  # the value of a variable that has none, or none that can be relied on

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_CONVERSIONS: dict[int, Callable[[Any], str]] = {-1: format, ord("s"): str, ord("r"): repr, ord("a"): ascii}


@dataclass(eq=False)
class _Merged:
    """A variable that branches have set differently. Most are never read again, so the work is put off."""

    branches: Options

    @cached_property
    def chosen(self) -> Any:
        waiting = [self]  # not by recursion, since a long loop makes a long chain of these
        while waiting:
            last = waiting[-1]
            if earlier := [v for _, v in last.branches if type(v) is _Merged and "chosen" not in vars(v)]:
                waiting += earlier
            else:
                options = [(bit, v.chosen if type(v) is _Merged else v) for bit, v in last.branches]
                vars(waiting.pop()).setdefault("chosen", choice(options))
        return self.chosen


@dataclass(eq=False)
class CallFrame:
    """A function being followed. Names that are not its own are those of `outer`, or else the module's."""

    names: Names
    module: Mapping[str, Any]
    file: str
    outer: "CallFrame | None" = None
    returns: Options = field(default_factory=list)
    yielded: Items | None = None
    is_over: bool = False

    def look_up(self, name: str) -> Any:
        if name in self.names:
            value = self.names[name]
            return value.chosen if type(value) is _Merged else value
        if self.outer:
            return UNSET if self.outer.is_over else self.outer.look_up(name)
        return self.module.get(name, getattr(builtins, name, UNSET))


@dataclass(eq=False)
class NestedFunction(Symbolic):
    """A function that the code being followed has defined."""

    definition: Definition
    frame: CallFrame
    defaults: Names


class Expressions(Library):
    """`value_of_name` follows an `ast.Name`, and so on. A kind of node without a method is a doubt."""

    frame: CallFrame

    def assign(self, target: ast.expr, value: Any) -> None:
        raise NotImplementedError

    def value(self, node: ast.AST) -> Any:
        follow = getattr(self, method_name("value_of", type(node).__name__), None)
        return follow(node) if follow else self.doubt()

    def value_under(self, condition: Bit, node: ast.AST) -> Any:
        if condition is TRUE:
            return self.value(node)
        if not names_set_by_walrus(node):
            return self.under(condition, self.value, node)
        before = self.frame.names
        self.frame.names = dict(before)
        result = self.under(condition, self.value, node)
        self.frame.names = merged_names([(condition, self.frame.names), (~condition, before)])
        return result

    def value_of_constant(self, node: ast.Constant) -> Any:
        return node.value

    def value_of_name(self, node: ast.Name) -> Any:
        value = self.frame.look_up(node.id)
        if isinstance(value, Symbolic):
            for bit, option in options_of(value):
                if option is UNSET:
                    self.doubt(bit)
        return value

    def value_of_named_expr(self, node: ast.NamedExpr) -> Any:
        self.assign(node.target, value := self.value(node.value))
        return value

    def value_of_attribute(self, node: ast.Attribute) -> Any:
        return self.attribute(self.value(node.value), node.attr)

    def value_of_subscript(self, node: ast.Subscript) -> Any:
        return self.subscript(self.value(node.value), self.value(node.slice))

    def value_of_slice(self, node: ast.Slice) -> Any:
        return self.natively(
            slice, *(part and self.value(part) for part in (node.lower, node.upper, node.step))
        )

    def value_of_bool_op(self, node: ast.BoolOp) -> Any:
        result = self.value(node.values[0])
        for operand in node.values[1:]:
            goes_on = self.truth(result) if isinstance(node.op, ast.And) else ~self.truth(result)
            if goes_on is FALSE:
                break
            following = self.value_under(goes_on, operand)
            if _is_boolean(result) and _is_boolean(following):
                join = operator.and_ if isinstance(node.op, ast.And) else operator.or_
                result = boolean(join(self.truth(result), self.truth(following)))
            else:
                result = picked(goes_on, following, result)
        return result

    def value_of_if_exp(self, node: ast.IfExp) -> Any:
        test = self.truth(self.value(node.test))
        return picked(test, self.value_under(test, node.body), self.value_under(~test, node.orelse))

    def value_of_unary_op(self, node: ast.UnaryOp) -> Any:
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            return boolean(~self.truth(operand))
        return self.natively(OPERATORS[type(node.op)], operand)

    def value_of_bin_op(self, node: ast.BinOp) -> Any:
        left, right = self.value(node.left), self.value(node.right)
        return (
            self.binary(OPERATORS[type(node.op)], left, right) if type(node.op) in OPERATORS else self.doubt()
        )

    def value_of_compare(self, node: ast.Compare) -> Any:
        left, holds = self.value(node.left), TRUE
        for comparison, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value_under(holds, operand)
            holds &= self.tested_under(holds, partial(self._compared, comparison, left), right)
            left = right
        return boolean(holds)

    def _compared(self, comparison: ast.cmpop, left: Any, right: Any) -> Bit:
        if isinstance(comparison, ast.Is | ast.IsNot):
            holds = self.same(left, right)
        elif isinstance(comparison, ast.Eq | ast.NotEq):
            holds = self.equal(left, right)
        elif isinstance(comparison, ast.In | ast.NotIn):
            holds = self.contains(right, left)
        else:
            holds = self.truth(self.binary(OPERATORS[type(comparison)], left, right))
        return ~holds if isinstance(comparison, ast.IsNot | ast.NotEq | ast.NotIn) else holds

    def _display(self, kind: type, nodes: list[ast.expr]) -> Any:
        entries: Options = []
        ordered = True
        for node in nodes:
            if isinstance(node, ast.Starred):
                items = self.items(self.value(node.value))
                entries, ordered = entries + items.entries, ordered and items.ordered
            else:
                entries.append((TRUE, self.value(node)))
        return self.made(kind, entries, ordered)

    def value_of_tuple(self, node: ast.Tuple) -> Any:
        return self._display(tuple, node.elts)

    def value_of_list(self, node: ast.List) -> Any:
        return self._display(list, node.elts)

    def value_of_set(self, node: ast.Set) -> Any:
        return self._display(set, node.elts)

    def value_of_dict(self, node: ast.Dict) -> Any:
        table = self.table(())
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                self.merged(table, self.value(value))
            else:
                self.store(table, self.value(key), self.value(value), TRUE)
        return table

    def _comprehension(self, kind: type, element: ast.expr, clauses: list[ast.comprehension]) -> Any:
        found, frame = Items(kind, []), self.frame
        source = self.value(clauses[0].iter)
        self.frame = CallFrame({}, frame.module, frame.file, frame)
        self._loop(found, element, clauses, source, TRUE)
        # `:=` in a comprehension sets a variable of the function around it, which is not followed.
        for name in names_set_by_walrus(element, *clauses):
            frame.names[name] = UNSET
        self.frame = frame
        return self.made(kind, found.entries, found.ordered)

    def _loop(
        self, found: Items, element: ast.expr, clauses: list[ast.comprehension], source: Any, outer: Bit
    ) -> None:
        items, (clause, *inner) = self.items(source), clauses
        found.ordered &= items.ordered

        def one_turn(bit: Bit, entry: Any) -> None:
            self.frame.names.update(dict.fromkeys(names_set_by_walrus(element, *clauses), UNSET))
            self.assign(clause.target, entry)
            wanted = TRUE
            for test in clause.ifs:
                wanted &= self.truth(self.under(wanted, self.value, test))
            if inner:
                following = self.under(wanted, self.value, inner[0].iter)
                self.under(wanted, self._loop, found, element, inner, following, outer & bit & wanted)
            else:
                found.entries.append((outer & bit & wanted, self.under(wanted, self.value, element)))

        for bit, entry in split(items.entries):
            self.under(bit, one_turn, bit, entry)

    def value_of_list_comp(self, node: ast.ListComp) -> Any:
        return self._comprehension(list, node.elt, node.generators)

    def value_of_set_comp(self, node: ast.SetComp) -> Any:
        return self._comprehension(set, node.elt, node.generators)

    def value_of_dict_comp(self, node: ast.DictComp) -> Any:
        return self.table(self._comprehension(list, ast.Tuple([node.key, node.value]), node.generators))

    def value_of_generator_exp(self, node: ast.GeneratorExp) -> Any:
        iterator = self._comprehension(Iterator, node.elt, node.generators)
        if not self.frame.outer:
            read = (
                (name, self.frame.look_up(name)) for name in names_read_in(node) & self.frame.names.keys()
            )
            iterator.read = [(self.frame.look_up, name, value, changes_to(value)) for name, value in read]
        return iterator

    def value_of_joined_str(self, node: ast.JoinedStr) -> Any:
        return self.joined("", tuple(map(self.value, node.values)))

    def value_of_formatted_value(self, node: ast.FormattedValue) -> Any:
        value = self.value(node.value)
        if node.format_spec is None or node.conversion != -1:
            value = self.text(value, _CONVERSIONS[node.conversion])
        return self.natively(format, value, self.value(node.format_spec)) if node.format_spec else value

    def value_of_lambda(self, node: Definition) -> Any:
        given = node.args
        positional = [*given.posonlyargs, *given.args][::-1]
        pairs = [
            *zip(positional, given.defaults[::-1], strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        return NestedFunction(
            node, self.frame, {name.arg: self.value(value) for name, value in pairs if value}
        )

    def value_of_call(self, node: ast.Call) -> Any:
        function, arguments = self.value(node.func), self._display(tuple, node.args)
        keywords: dict[Any, Any] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            named = {keyword.arg: (TRUE, value)} if keyword.arg else self.table(value).entries
            self.doubt(~every(there for there, _ in named.values()))
            keywords |= {name: each for name, (_, each) in named.items()}
        if self.here is FALSE:
            return NO_VALUE
        if not isinstance(arguments, tuple):
            if (rows := spread(arguments)) is None:
                return self.doubt()
            arguments = Choice(rows)
        return self.for_each(arguments, lambda row: self.call(function, *row, **keywords))

    def value_of_yield(self, node: ast.Yield) -> None:
        assert self.frame.yielded
        self.items_append(self.frame.yielded, node.value and self.value(node.value))

    def value_of_yield_from(self, node: ast.YieldFrom) -> None:
        assert self.frame.yielded
        self.items_extend(self.frame.yielded, self.value(node.value))


def merged_names(branches: list[tuple[Bit, Names]]) -> Names:
    """The variables after branches have met again."""
    reached = [(bit, names) for bit, names in branches if bit is not FALSE] or branches
    merged = dict(reached[0][1])
    for name in {name for _, names in reached[1:] for name in names} | merged.keys():
        values = [(bit, names.get(name, UNSET)) for bit, names in reached]
        if any(value is not values[0][1] for _, value in values):
            merged[name] = _Merged(values)
    return merged


def _is_boolean(value: Any) -> bool:
    return all(type(option) is bool for _, option in options_of(value))
