"""Follows Python's statements."""

import ast
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from malpy.smt.circuits import FALSE, TRUE, Bit, every, several, some
from malpy.smt.following.expressions import OPERATORS, UNSET, Expressions, Names, merged_names
from malpy.smt.following.library import split
from malpy.smt.following.operations import Raising, changes_to, kind_of
from malpy.smt.following.sources import (
    can_leave_function,
    method_name,
    names_read_in,
    names_set_in,
    scratch_names,
)
from malpy.smt.following.values import Choice, Instance, Opaque, Options, Table, is_plain, options_of, picked

_MOST_TURNS = 150  # of a `while` loop
Branches = list[tuple[Bit, Names]]


@dataclass
class _Exits:
    """Where a loop's `break` and `continue` were reached, and with what variables."""

    broke: Branches = field(default_factory=list)
    continued: Branches = field(default_factory=list)


class Statements(Expressions):
    """`run_if` follows an `ast.If`, and so on. A kind of node without a method is a doubt."""

    def __init__(self) -> None:
        super().__init__()
        self._loops: list[_Exits] = []
        self._handling: list[type] = []

    def run(self, block: list[ast.stmt]) -> None:
        for statement in block:
            if self.here is FALSE:
                return
            self.file, self.line = self.frame.file, statement.lineno
            follow = getattr(self, method_name("run", type(statement).__name__), None)
            if follow:
                follow(statement)
            else:
                self.doubt()

    def branch(
        self, test: Bit, then: Callable[[], None], otherwise: Callable[[], None] = lambda: None
    ) -> None:
        if test is TRUE or test is FALSE:
            return then() if test is TRUE else otherwise()
        before, names, ends, is_whole = self.here, self.frame.names, [], True
        for condition, work in ((test, then), (~test, otherwise)):
            self.here, self.frame.names = before & condition, dict(names)
            if (began := self.here) is not FALSE:
                work()
            is_whole &= self.here is began
            ends.append((self.here, condition, self.frame.names))
        self.here = before if is_whole else ends[0][0] | ends[1][0]
        self.frame.names = merged_names([(FALSE if end is FALSE else c, n) for end, c, n in ends])
        return None

    def _meet(self, others: Branches) -> None:
        if others:
            branches = [*others, (self.here, self.frame.names)]
            self.here, self.frame.names = some(bit for bit, _ in branches), merged_names(branches)

    def _leave(self, to: Branches) -> None:
        to.append((self.here, dict(self.frame.names)))
        self.here = FALSE

    def run_expr(self, node: ast.Expr) -> None:
        self.value(node.value)

    def run_pass(self, node: ast.Pass) -> None:
        pass

    def run_return(self, node: ast.Return) -> None:
        value = node.value and self.value(node.value)
        self.frame.returns.append((self.here, value))
        self.here = FALSE

    def run_if(self, node: ast.If) -> None:
        test = self.truth(self.value(node.test))
        self.branch(test, partial(self.run, node.body), partial(self.run, node.orelse))

    def run_assert(self, node: ast.Assert) -> None:
        self.fail(AssertionError, ~self.truth(self.value(node.test)))

    def run_assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def run_ann_assign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def run_aug_assign(self, node: ast.AugAssign) -> None:
        old, more = self.value(node.target), self.value(node.value)
        apply = OPERATORS.get(type(node.op))
        in_place = {
            (list, operator.add): "extend",
            (set, operator.or_): "update",
            (dict, operator.or_): "update",
        }
        kinds = {kind_of(option) for _, option in options_of(old)}
        if len(kinds) == 1 and (method := in_place.get((*kinds, apply))):  # type: ignore[arg-type]
            self.call(self.attribute(old, method), more)
        elif (
            apply is None
            or kinds & {list, set, dict}
            or (self.activation.is_order_unknown and kinds != {int})
        ):
            self.assign(node.target, self.doubt())
        else:
            self.assign(node.target, self.binary(apply, old, more))

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.frame.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target.elts, value)
        elif isinstance(target, ast.Subscript):
            container, key = self.value(target.value), self.value(target.slice)
            self.for_each(container, lambda option: self._set_item(option, key, value))
        elif isinstance(target, ast.Attribute):
            self.for_each(self.value(target.value), lambda option: self._set(option, target.attr, value))
        else:
            self.doubt()

    def _unpack(self, targets: list[ast.expr], value: Any) -> None:
        if type(value) is not tuple or len(value) != len(targets):
            places = [*self.places(self.in_order(value)), *[(FALSE, UNSET)] * (len(targets) + 1)]
            self.fail(ValueError, ~places[len(targets) - 1][0] | places[len(targets)][0])
            value = tuple(entry for _, entry in places)
        if any(isinstance(target, ast.Starred) for target in targets):
            self.doubt()
        for target, entry in zip(targets, value, strict=False):
            self.assign(target, entry)

    def _set_item(self, container: Any, key: Any, value: Any) -> None:
        if isinstance(container, Table):
            if self.may_change(container):
                self.store(container, key, value, self.here)
        elif not (isinstance(container, Opaque) and container.is_inert):
            self.doubt()

    def _set(self, instance: Any, name: str, value: Any) -> None:
        is_own = isinstance(instance, Instance) and instance.owner is self.activation
        if (
            not is_own
            or self.activation.is_order_unknown
            or self.special(instance, "__setattr__")
            or instance.kind.__setattr__ is not object.__setattr__
            or isinstance(getattr(instance.kind, name, 0), property)
        ):
            self.doubt()
        else:
            instance.attributes[name] = picked(self.here, value, instance.attributes.get(name, value))

    def run_delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                self.call(self.attribute(self.value(target.value), "pop"), self.value(target.slice))
            else:
                self.assign(target, UNSET if isinstance(target, ast.Name) else self.doubt())

    def run_function_def(self, node: ast.FunctionDef) -> None:
        self.frame.names[node.name] = self.doubt() if node.decorator_list else self.value_of_lambda(node)

    def run_import(self, node: ast.Import) -> None:
        for name in node.names:
            module = __import__(name.name)
            self.frame.names[name.asname or module.__name__] = (
                sys.modules[name.name] if name.asname else module
            )

    def run_import_from(self, node: ast.ImportFrom) -> None:
        wanted = [name.name for name in node.names]
        module = __import__(node.module or "", dict(self.frame.module), None, wanted, node.level)
        for name in node.names:
            self.frame.names[name.asname or name.name] = self.attribute(module, name.name)

    def run_break(self, node: ast.Break) -> None:
        self._leave(self._loops[-1].broke)

    def run_continue(self, node: ast.Continue) -> None:
        self._leave(self._loops[-1].continued)

    def _turn(self, body: list[ast.stmt], exits: _Exits) -> None:
        self._loops.append(exits)
        self.run(body)
        self._loops.pop()
        self._meet(exits.continued)
        exits.continued = []

    def run_while(self, node: ast.While) -> None:
        # A counter that is a choice would never run out, since its spent options are not dropped.
        for name in sorted(names_read_in(node.test) & names_set_in(node)):
            if isinstance(value := self.frame.look_up(name), Choice) and value.is_of_plain_values:
                return self._while_for_each(node, name, value.options)
        return self._while(node)

    def _while_for_each(self, node: ast.While, name: str, options: Options) -> None:
        before, names, ends = self.here, self.frame.names, Branches()
        for bit, option in options:
            self.here, self.frame.names = before & bit, names | {name: option}
            self.run_while(node)
            self._leave(ends)
        self._meet(ends)

    def _while(self, node: ast.While) -> None:
        before, exits, ended = self.here, _Exits(), Branches()
        for _ in range(_MOST_TURNS):
            if self.here is FALSE:
                break
            self.line = node.lineno
            test = self.truth(self.value(node.test))
            ended.append((self.here & ~test, dict(self.frame.names)))
            self.here &= test
            self._turn(node.body, exits)
        self.doubt()
        self.here = FALSE
        self._meet(ended)
        self._after_loop(node, exits, before)

    def run_for(self, node: ast.For) -> None:
        before, exits, activation = self.here, _Exits(), self.activation
        source = self.value(node.iter)
        items, changes = self.items(source), changes_to(source)
        scratch = frozenset[str]() if items.ordered else scratch_names(node)
        if scratch is None:
            self.doubt(several(bit for bit, _ in items.entries))
        forgotten = dict.fromkeys(scratch or (), UNSET)

        def one_turn(entry: Any) -> None:
            self.assign(node.target, entry)
            self._turn(node.body, exits)
            self.frame.names.update(forgotten)

        was_unknown = activation.is_order_unknown
        activation.is_order_unknown |= not items.ordered
        self.frame.names.update(forgotten)
        for bit, entry in split(items.entries):
            self.branch(bit, partial(one_turn, entry))
        activation.is_order_unknown = was_unknown
        self._after_loop(node, exits, before)
        self.frame.names.update(forgotten)
        ended, self.here, self.line = self.here, before, node.lineno
        self.check_unchanged(items)
        if changes_to(source) != changes:
            self.doubt()
        self.here = ended

    def _after_loop(self, loop: ast.For | ast.While, exits: _Exits, before: Bit) -> None:
        self.run(loop.orelse)
        self._meet(exits.broke)
        if not self.activation.trying and not can_leave_function(loop):
            self.here = before  # the same, errors aside, and far simpler

    def run_raise(self, node: ast.Raise) -> None:
        errors = self.value(node.exc) if node.exc else self._handling[-1] if self._handling else RuntimeError
        for bit, error in options_of(errors):
            kind = error if isinstance(error, type) else kind_of(error)
            if issubclass(kind, BaseException):
                self.fail(kind, bit)
            else:
                self.doubt(bit)
        self.here = FALSE

    def run_try(self, node: ast.Try) -> None:
        activation, frame = self.activation, self.frame
        if node.finalbody:
            self.doubt()
        earlier, failed = len(activation.raised), activation.failed
        activation.trying.append(lambda: dict(frame.names))
        self.run(node.body)
        activation.trying.pop()
        raised = activation.raised[earlier:]
        activation.raised[earlier:], activation.failed = [], failed
        self.run(node.orelse)
        ends = Branches()
        for raising in raised:
            self._leave(ends)
            self._handle(raising, node.handlers)
        self._meet(ends)

    def _handle(self, raising: Raising, handlers: list[ast.ExceptHandler]) -> None:
        self.here, self.frame.names = raising.where, dict(raising.names or {})
        for handler in handlers:
            caught = self.value(handler.type) if handler.type else BaseException
            if not is_plain(caught):
                self.doubt()
            elif issubclass(raising.kind, caught):
                if handler.name:
                    self.frame.names[handler.name] = Instance(raising.kind, {})
                self._handling.append(raising.kind)
                self.run(handler.body)
                self._handling.pop()
                return
        self.fail(raising.kind)

    def run_match(self, node: ast.Match) -> None:
        self._cases(self.value(node.subject), node.cases)

    def _cases(self, subject: Any, cases: list[ast.match_case]) -> None:
        if cases:
            case, *others = cases
            fits = self._fits(case.pattern, subject)
            if case.guard:
                fits &= self.truth(self.value_under(fits, case.guard))
            self.branch(fits, partial(self.run, case.body), partial(self._cases, subject, others))

    def _fits(self, pattern: ast.pattern, subject: Any) -> Bit:
        match pattern:
            case ast.MatchValue(value=value):
                return self.equal(subject, self.value(value))
            case ast.MatchSingleton(value=value):
                return self.same(subject, value)
            case ast.MatchOr(patterns=patterns):
                fits = FALSE
                for each in patterns:
                    fits |= self.tested_under(~fits, partial(self._fits, each), subject)
                return fits
            case ast.MatchAs(pattern=inner, name=name):
                fits = self._fits(inner, subject) if inner else TRUE
                if name:
                    old = self.frame.look_up(name)
                    self.frame.names[name] = picked(
                        self.here & fits, subject, subject if old is UNSET else old
                    )
                return fits
            case ast.MatchSequence(patterns=patterns) if type(subject) is tuple and len(subject) == len(
                patterns
            ):
                return every(self._fits(each, part) for each, part in zip(patterns, subject, strict=True))
            case ast.MatchClass(cls=cls, patterns=patterns, kwd_attrs=names, kwd_patterns=named):
                kind = self.value(cls)
                if len(patterns) <= len(getattr(kind, "__match_args__", ())):
                    fits = self.truth(self.builtin_isinstance(subject, kind))
                    names = [*getattr(kind, "__match_args__", ())[: len(patterns)], *names]
                    for name, each in zip(names, [*patterns, *named], strict=True):
                        part = self.under(fits, self.attribute, subject, name)
                        fits &= self.tested_under(fits, partial(self._fits, each), part)
                    return fits
        return self.truth(self.doubt())
