"""Follows calls and attributes, and so whole programs."""

import dataclasses
import inspect
import zlib
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property, partial
from itertools import chain
from types import FunctionType, MethodType, ModuleType
from typing import Any, cast

from malpy.smt.circuits import FALSE, TRUE, Bit, some
from malpy.smt.following.expressions import UNSET, CallFrame, Names, NestedFunction
from malpy.smt.following.operations import (
    MAPPINGS,
    MISSING,
    Activation,
    Doubt,
    changes_to,
    kind_of,
    member_of,
)
from malpy.smt.following.sources import Definition, definition_of, is_generator, names_read_in, names_set_in
from malpy.smt.following.statements import Statements
from malpy.smt.following.values import (
    BoundMethod,
    Choice,
    Instance,
    Items,
    Opaque,
    Symbolic,
    Table,
    choice,
    identity,
    is_bare_dataclass,
    is_generated,
    is_plain,
    options_of,
    picked,
    spread,
)

_DEEPEST = 40  # calls within calls
_WITHOUT_EFFECTS = (abs, ascii, bin, chr, divmod, float, format, hex, int, issubclass, ord, pow, range, round)
_LIBRARIES = ("math", "cmath", "enum")
_FINITE_ITERATORS = ("combinations", "islice", "pairwise", "permutations", "product")
_IMMUTABLE = (str, bytes, int, float, tuple, frozenset, range)
_READING = (
    "copy",
    "count",
    "get",
    "index",
    "items",
    "keys",
    "values",
    "isdisjoint",
    "issubset",
    "issuperset",
)


@dataclass(frozen=True)
class Behaviour:
    """What a call does. `value` means something only where it neither `raises` nor reaches a doubt."""

    value: Any
    raises: Mapping[type, Bit]
    doubts: Mapping[Doubt, Bit]
    maker: Activation

    @property
    def fails(self) -> Bit:
        return some(self.raises.values())


class Follower(Statements):
    """Functions of the `trusted` modules are called as they are, on plain values. Those of `wording` only
    make text for people, so their results are opaque. Every other Python function is followed."""

    def __init__(
        self,
        trusted: Collection[str] = (),
        wording: Collection[str] = (),
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__()
        self._trusted, self._wording, self._tick = {*trusted, *_LIBRARIES}, wording, tick
        self._known: dict[Hashable, tuple[Behaviour, object]] = {}
        self._depth = 0

    def follow(self, function: Callable[..., Any], *arguments: Any) -> Behaviour:
        return self._apart(lambda: self.call(function, *arguments))

    def _apart(self, work: Callable[[], Any]) -> Behaviour:
        outer = self.here, self.activation
        self.here, self.activation = TRUE, Activation()
        value, inner = work(), self.activation
        self.here, self.activation = outer
        kinds = dict.fromkeys(raising.kind for raising in inner.raised)
        raises = {kind: some(each.where for each in inner.raised if each.kind is kind) for kind in kinds}
        return Behaviour(value, raises, inner.doubts, inner)

    def attribute(self, value: Any, name: str) -> Any:
        if isinstance(value, Choice):
            return self.for_each(value, lambda option: self.attribute(option, name))
        if isinstance(value, Opaque):
            return Opaque(is_inert=True) if value.is_inert else self.doubt()
        if isinstance(value, Instance) and name in value.attributes:
            return value.attributes[name]
        if isinstance(value, ModuleType | type):
            return self.natively(getattr, value, name)
        kind = kind_of(value)
        member = member_of(kind, name)
        if isinstance(member, cached_property) and is_plain(value) and kind.__module__ in self._trusted:
            return getattr(value, name)
        if isinstance(member, property | cached_property):
            return self.call(member.fget if isinstance(member, property) else member.func, value)
        if isinstance(member, FunctionType):
            return BoundMethod(member, value)
        if isinstance(member, staticmethod | classmethod):
            return getattr(kind, name)
        if inspect.ismethoddescriptor(member) and not hasattr(type(member), "__set__"):
            return BoundMethod(member if hasattr(member, "__wrapped__") else name, value)
        if name == "__class__":
            return kind
        if is_plain(value) and not self.special(value, "__getattr__"):
            return self.natively(getattr, value, name)
        if (
            member is MISSING
            and not self.special(value, "__getattr__")
            and not issubclass(kind, BaseException)
        ):
            return self.fail(AttributeError) if isinstance(value, Instance | Items | Table) else self.doubt()
        return self.doubt() if member is MISSING or hasattr(member, "__get__") else member

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(function, Choice):
            return self.for_each(function, lambda option: self.call(option, *arguments, **keywords))
        if isinstance(function, Opaque):
            return Opaque(is_inert=True) if function.is_inert else self.doubt()
        if isinstance(function, BoundMethod) and isinstance(function.function, str):
            return self._method(function.receiver, function.function, arguments, keywords)
        if isinstance(function, BoundMethod):
            return self.call(function.function, function.receiver, *arguments, **keywords)
        if isinstance(function, MethodType):
            return self.call(function.__func__, function.__self__, *arguments, **keywords)
        if isinstance(function, partial):
            return self.call(function.func, *function.args, *arguments, **(function.keywords | keywords))
        if isinstance(function, NestedFunction):
            frame = CallFrame({}, function.frame.module, function.frame.file, function.frame)
            return self._enter(function.definition, frame, function.defaults, arguments, keywords)
        module = getattr(function, "__module__", None)
        if module in self._wording:
            return Opaque(is_inert=True)
        if own := self._own_version(function):
            return self._if_it_fits(own, arguments, keywords)
        if module in self._trusted or _is_without_effects(function):
            return self._natively(function, arguments, keywords)
        if isinstance(function, FunctionType):
            return self._python(function, arguments, keywords)
        if isinstance(function, type):
            return self._construct(function, arguments, keywords)
        if hasattr(function, "cache_info"):
            return self._cached(function.__wrapped__, arguments, keywords)
        return self.doubt()

    def _own_version(self, function: Any) -> Callable[..., Any] | None:
        if isinstance(function, FunctionType):
            own = {dataclasses.replace: self._replaced, Mapping.get: self._get, Mapping.keys: self._keys}
            return (lambda _, value: value) if function is cast else own.get(function)  # type: ignore[call-overload]
        others: list[tuple[object, Callable[..., Any]]] = [
            (dict.fromkeys, self.from_keys),
            (chain, lambda *sources: self.chained(sources)),
            (chain.from_iterable, self.chained),
            (print, lambda *_, **__: None),
        ]
        return next((own for known, own in others if function == known), None) or self.builtin(function)

    def _if_it_fits(self, own: Callable[..., Any], arguments: tuple[Any, ...], keywords: Names) -> Any:
        """Our versions lack the rarer arguments of Python's."""
        try:
            return own(*arguments, **keywords)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            return self.doubt()

    def _natively(self, function: Any, arguments: tuple[Any, ...], keywords: Names) -> Any:
        def called(*values: Any) -> Any:
            count = len(arguments)
            return function(*values[:count], **dict(zip(keywords, values[count:], strict=True)))

        return self.natively(called if keywords else function, *arguments, *keywords.values())

    def _method(self, receiver: Any, name: str, arguments: tuple[Any, ...], keywords: Names) -> Any:
        if isinstance(receiver, str) and name == "join":
            return self._if_it_fits(partial(self.joined, receiver), arguments, keywords)
        is_ours = isinstance(receiver, Items | Table)
        if is_plain(receiver):
            is_reading = isinstance(receiver, (list, set, *MAPPINGS)) and name in _READING
            if not (is_reading or isinstance(receiver, _IMMUTABLE)):
                return self.doubt()
            if spread(arguments) is not None and not any(isinstance(each, Items) for each in arguments):
                return self._natively(getattr(receiver, name), arguments, keywords)
        if (is_ours or isinstance(receiver, tuple | list | set | frozenset)) and (
            own := self.method(receiver, name)
        ):
            return self._if_it_fits(own, arguments, keywords)
        return (
            self._natively(getattr(receiver, name), arguments, keywords)
            if is_plain(receiver)
            else self.doubt()
        )

    def _python(self, function: FunctionType, arguments: tuple[Any, ...], keywords: Names) -> Any:
        given = (*arguments, *keywords.values())
        if self._is_changeable(given):
            return self._enter_function(function, arguments, keywords)
        key = (function, identity(given), *keywords)
        if key not in self._known:
            self._tick()
            behaviour = self._apart(lambda: self._enter_function(function, arguments, keywords))
            self._known[key] = behaviour, given  # kept alive, since the key may hold their addresses
        behaviour = self._known[key][0]
        for doubt, where in behaviour.doubts.items():
            self.doubt(where, doubt)
        for kind, where in behaviour.raises.items():
            self.fail(kind, where)
        return self._handed_over(behaviour.value, behaviour.maker)

    def _is_changeable(self, value: Any) -> bool:
        """Whether the callee could change it, or find it changed the next time."""
        if type(value) is tuple:
            return any(map(self._is_changeable, value))
        if not isinstance(value, Symbolic):
            return False
        if isinstance(value, Choice):
            return not value.is_of_plain_values and any(self._is_changeable(v) for _, v in value.options)
        if isinstance(value, BoundMethod):
            return self._is_changeable(value.receiver)
        if isinstance(value, Instance) and value.owner is None:
            return self._is_changeable(tuple(value.attributes.values()))
        return value.owner is self.activation or isinstance(value, NestedFunction)

    def _handed_over(self, value: Any, maker: Activation) -> Any:
        """Each caller gets a new list or iterator of its own. One that others can reach stays read-only."""
        if isinstance(value, Choice) and not value.is_of_plain_values:
            if any(isinstance(option, Items | Table) for _, option in value.options):
                return Choice([(bit, self._handed_over(option, maker)) for bit, option in value.options])
        elif isinstance(value, Items | Table) and value.owner is maker:
            own = copy(value)
            own.entries, own.owner = copy(value.entries), self.activation
            return own
        return value

    def _cached(self, function: Any, arguments: tuple[Any, ...], keywords: Names) -> Any:
        """A cache hands the same object to every caller, so that must not change or be used up."""
        value = self.call(function, *arguments, **keywords)
        for bit, option in options_of(value):
            if isinstance(option, Items | Table):
                option.owner = None
                self.doubt(bit if kind_of(option) is Iterator else FALSE)
        return value

    def _enter_function(self, function: FunctionType, arguments: tuple[Any, ...], keywords: Names) -> Any:
        code = function.__code__
        if (definition := definition_of(code)) is None:
            return self.doubt()
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        frame = CallFrame(
            {name: cell.cell_contents for name, cell in cells}, function.__globals__, code.co_filename
        )
        positional = code.co_varnames[: code.co_argcount][::-1]
        defaults = dict(zip(positional, (function.__defaults__ or ())[::-1], strict=False))
        return self._enter(definition, frame, defaults | (function.__kwdefaults__ or {}), arguments, keywords)

    def _enter(
        self,
        definition: Definition,
        frame: CallFrame,
        defaults: Names,
        arguments: tuple[Any, ...],
        keywords: Names,
    ) -> Any:
        if self._depth > _DEEPEST:
            return self.doubt()
        if (bound := self._bound(definition, defaults, arguments, keywords)) is None:
            return self.fail(TypeError)
        frame.names |= dict.fromkeys(names_set_in(definition), UNSET) | bound
        frame.yielded = self.made(Iterator, []) if is_generator(definition) else None
        before, outer = self.here, (getattr(self, "frame", frame), self.file, self.line)
        self.frame, self.file, self.line = frame, frame.file, definition.lineno
        self._depth += 1
        if isinstance(definition.body, list):
            self.run(definition.body)
            frame.returns.append((self.here, None))
        else:
            value = self.value(definition.body)
            frame.returns.append((self.here, value))
        self._depth -= 1
        self.frame, self.file, self.line = outer
        frame.is_over = True
        self.here = some(bit for bit, _ in frame.returns) if self.activation.trying else before
        if frame.yielded:
            self._note_what_it_reads(frame.yielded, definition, frame.outer, bound)
        return frame.yielded or choice(frame.returns)

    def _note_what_it_reads(
        self, iterator: Items, body: Definition, outer: CallFrame | None, given: Names
    ) -> None:
        """Python runs a generator's body later, when what it reads may have changed."""
        sources: list[tuple[Callable[[str], Any], str]] = [(given.get, name) for name in given]
        sources += [(outer.look_up, name) for name in names_read_in(body) - given.keys()] if outer else []
        for look_up, name in sources:
            value = look_up(name)
            iterator.read.append((look_up, name, value, changes_to(value)))
            if isinstance(value, Instance | tuple) and self._is_changeable(value):
                self.doubt()

    def _bound(
        self, definition: Definition, defaults: Names, arguments: tuple[Any, ...], keywords: Names
    ) -> Names | None:
        declared = definition.args
        positional = [each.arg for each in (*declared.posonlyargs, *declared.args)]
        names = [*positional, *(each.arg for each in declared.kwonlyargs)]
        bound = dict(zip(positional, arguments, strict=False))
        extra = {name: value for name, value in keywords.items() if name not in names}
        if bound.keys() & keywords.keys() or (extra and not declared.kwarg):
            return None
        bound = defaults | bound | {name: value for name, value in keywords.items() if name in names}
        if declared.vararg:
            bound[declared.vararg.arg] = arguments[len(positional) :]
        elif len(arguments) > len(positional):
            return None
        if declared.kwarg:
            bound[declared.kwarg.arg] = self.table(extra)
        return bound if all(name in bound for name in names) else None

    def _construct(self, kind: Any, arguments: tuple[Any, ...], keywords: Names) -> Any:
        if issubclass(kind, BaseException):
            return Instance(kind, {})
        if issubclass(kind, Enum | tuple):
            return self._natively(kind, arguments, keywords)
        if kind.__new__ is not object.__new__:
            return self.doubt()
        initialise = member_of(kind, "__init__")
        if not is_generated(initialise):
            instance = Instance(kind, {}, self.activation)
            self.call(initialise, instance, *arguments, **keywords)
            return instance
        try:
            bound = _signature(kind).bind(*arguments, **keywords).arguments
        except TypeError:
            return self.fail(TypeError)
        attributes = {each.name: self._field(each, bound) for each in dataclasses.fields(kind)}
        if is_bare_dataclass(kind) and is_plain(tuple(attributes.values())):
            return kind(**attributes)
        instance = Instance(kind, attributes, None if is_bare_dataclass(kind) else self.activation)
        if hasattr(kind, "__post_init__"):
            self.call(kind.__post_init__, instance)
        return instance

    def _field(self, declared: "dataclasses.Field[Any]", bound: Mapping[str, Any]) -> Any:
        if declared.name in bound:
            return bound[declared.name]
        if declared.default_factory is not dataclasses.MISSING:
            return self.call(declared.default_factory)
        return self.doubt() if declared.default is dataclasses.MISSING else declared.default

    def _replaced(self, original: Any, /, **changes: Any) -> Any:
        def of_one(option: Any) -> Any:
            if not dataclasses.is_dataclass(kind := kind_of(option)):
                return self.doubt() if isinstance(option, Opaque) else self.fail(TypeError)
            kept = {
                each.name: self.attribute(option, each.name) for each in dataclasses.fields(kind) if each.init
            }
            return self.call(kind, **(kept | changes))

        return self.for_each(original, of_one)

    def _get(self, mapping: Any, key: Any, default: Any = None) -> Any:
        if self._is_changeable((mapping, key)):
            there = self.contains(mapping, key)
            return picked(there, self.under(there, self.subscript, mapping, key), default)
        found = self._apart(lambda: self.subscript(mapping, key))
        for doubt, where in found.doubts.items():
            self.doubt(where, doubt)
        for kind, where in found.raises.items():
            if not issubclass(kind, KeyError):
                self.fail(kind, where)
        return picked(found.fails, default, found.value)

    def _keys(self, mapping: Any) -> Any:
        return self.made(frozenset, self.items(mapping).entries)


_signature = cache(inspect.signature)


def _is_without_effects(function: Any) -> bool:
    if getattr(function, "__module__", None) == "itertools":
        return function.__name__ in _FINITE_ITERATORS
    return any(function is each for each in (*_WITHOUT_EFFECTS, zlib.crc32))
