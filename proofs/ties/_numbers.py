"""Lets the follower run code on whole numbers with unknown binary digits, such as the checker's boards."""

import ast
import operator
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from malpy.checker import grid
from malpy.smt.circuits import FALSE, TRUE, Bit, BitCount, either, every, one_of, some
from malpy.smt.following.expressions import UNSET
from malpy.smt.following.follower import Follower
from malpy.smt.following.operations import Doubt
from malpy.smt.following.sources import names_set_in, scratch_names
from malpy.smt.following.values import BoundMethod, Choice, Items, Opaque, Symbolic, choice, options_of


@dataclass(eq=False)
class Binary(Symbolic):
    """A whole number. Every binary digit that is not in `bits` is `rest`, which is true in a negative one."""

    bits: Mapping[int, Bit]
    rest: Bit = FALSE

    @cached_property
    def key(self) -> frozenset[tuple[int, Bit]]:
        return frozenset(self.bits.items())

    def at(self, place: int) -> Bit:
        return self.bits.get(place, self.rest)


def binary(bits: Mapping[int, Bit], rest: Bit = FALSE) -> Binary:
    return Binary({place: bit for place, bit in bits.items() if bit is not rest}, rest)


@cache
def _known(number: int) -> Binary:
    rest, differing = (TRUE, ~number) if number < 0 else (FALSE, number)
    return Binary({place: ~rest for place in range(differing.bit_length()) if differing >> place & 1}, rest)


def as_binary(value: Any) -> Binary | None:
    """None for what is no whole number."""
    if isinstance(value, Binary | int):
        return value if isinstance(value, Binary) else _known(value)
    result = None
    for bit, option in reversed(value.options) if isinstance(value, Choice) else ():
        if (number := as_binary(option)) is None:
            return None
        result = _by_digit(partial(either, bit), number, result) if result else number
    return result


def _by_digit(join: Callable[[Bit, Bit], Bit], one: Binary, other: Binary) -> Binary:
    places = one.bits.keys() | other.bits.keys()
    return binary({p: join(one.at(p), other.at(p)) for p in places}, join(one.rest, other.rest))


def _bitwise(join: Callable[[Bit, Bit], Bit], one: Binary, other: Binary) -> Binary:
    """As `_by_digit`, for `&`, `|` and `^`, but quicker where one of the two has few digits."""
    few, many = sorted((one, other), key=lambda number: len(number.bits))
    changed = {place: join(bit, many.at(place)) for place, bit in few.bits.items()}
    if join is operator.and_ and few.rest is FALSE:
        return binary(changed)
    if few.rest is (TRUE if join is operator.and_ else FALSE):
        return binary({**many.bits, **changed}, many.rest)
    return _by_digit(join, one, other)


def is_zero(number: Binary) -> Bit:
    return ~some([number.rest, *number.bits.values()])


def are_equal(one: Any, other: Any) -> Bit:
    left, right = as_binary(one), as_binary(other)
    return is_zero(_bitwise(operator.xor, left, right)) if left and right else FALSE


def _shifted(number: Binary, distance: int) -> Binary:
    moved = {place + distance: bit for place, bit in number.bits.items() if place + distance >= 0}
    return binary(dict.fromkeys(range(distance), FALSE) | moved, number.rest)


def _product(number: Binary, factor: int) -> Binary | None:
    """Only where nothing is carried, as when a field is multiplied by a digit."""
    places = [(place + shift, bit) for place, bit in number.bits.items() for shift in _known(factor).bits]
    fits = factor >= 0 and number.rest is FALSE and len(dict(places)) == len(places)
    return Binary(dict(places)) if fits else None


def _has_binary(value: Any) -> bool:
    return any(isinstance(option, Binary) for _, option in options_of(value))


def _is_board(value: Any) -> bool:
    """As against a set of fields, which uses only the lowest bit of each hexadecimal digit."""
    return isinstance(value, Binary) and any(place % 4 == 3 for place in value.bits)


class NamedCount:
    """How many digits of a number are 1, as an unknown of its own, since a solver is slow with adders.

    Whatever is proved for any value of the count holds for the right one.
    """

    def __init__(self, name: str, number: Binary) -> None:
        self.number = number
        self.exactly = one_of(name, len(number.bits) + 1)

    def options(self) -> list[tuple[Bit, int]]:
        return [(bit, count) for count, bit in enumerate(self.exactly)]

    def equals(self, options: list[tuple[Bit, int]]) -> Bit:
        return some(bit & self.exactly[count] for bit, count in options if count < len(self.exactly))

    def is_right(self) -> Bit:
        return self.equals(BitCount(self.number.bits.values()).options())


class NumberFollower(Follower):
    """A loop over `members` would take a turn for every field, and nested ones for every pair.

    So where such a loop only yields, and straight to whoever called `follow`, it takes one turn: for the
    unknown field that the `witnesses` give for its variable. That finds some of what is yielded, and
    never anything that is not. Such a loop over a method that is `passed_over` takes no turn at all.
    """

    def __init__(self, tick: Callable[[], None], is_proved: Callable[[Bit], bool]) -> None:
        super().__init__(tick=tick)
        self._is_proved = is_proved
        self.passed_over: list[object] = []
        self._gathering: set[str] = set()
        self.familiar: list[Binary] = []
        self._recognised: dict[frozenset[tuple[int, Bit]], Binary] = {}
        self.counts: dict[Binary, NamedCount] = {}
        self._witnesses: Mapping[str, Binary] = {}
        self._known_in_full: dict[Hashable, Any] = self._known

    def recognised(self, value: Any) -> Any:
        """The `familiar` number that this one is proved to equal, if any. Each such step spares the solver
        the same reasoning over and over, and gives equal numbers one count."""
        if not isinstance(value, Binary) or value.rest is not FALSE:
            return value
        if (key := value.key) not in self._recognised:
            alike = (each for each in self.familiar if each.bits.keys() == value.bits.keys())
            self._recognised[key] = next((e for e in alike if self._is_proved(are_equal(value, e))), value)
        return self._recognised[key]

    def _as_one(self, value: Any) -> Any:
        """A loop that ends early gives a choice of numbers. Often the last would have been the same."""
        numbers = [option for _, option in options_of(value) if isinstance(option, Binary)]
        if len(numbers) > 1 and as_binary(value):
            last = numbers[-1]
            if self._is_proved(every(~bit | are_equal(option, last) for bit, option in value.options)):
                return last
        return value

    def count_of(self, number: Binary) -> NamedCount:
        if (number := self.recognised(number)) not in self.counts:
            self.counts[number] = NamedCount(f"count{len(self.counts)}", number)
        return self.counts[number]

    def yielded_for(self, witnesses: Mapping[str, Binary], function: Any, *arguments: Any) -> Any:
        self._witnesses, self._known = witnesses, {} if witnesses else self._known_in_full
        try:
            return self.follow(function, *arguments)
        finally:
            self._witnesses, self._known = {}, self._known_in_full

    def value(self, node: ast.AST) -> Any:
        """Whatever is used as a value is worked out in full."""
        if not self._witnesses or isinstance(node, ast.YieldFrom):
            return super().value(node)
        outer = self._witnesses, self._known
        self._witnesses, self._known = {}, self._known_in_full
        try:
            return super().value(node)
        finally:
            self._witnesses, self._known = outer

    def value_of_yield_from(self, node: ast.YieldFrom) -> None:
        call = node.value
        if not isinstance(call, ast.Call) or call.keywords:
            return super().value_of_yield_from(node)
        assert self.frame.yielded
        function, arguments = self.value(call.func), [self.value(each) for each in call.args]
        return self.items_extend(self.frame.yielded, self.call(function, *arguments))

    def run_for(self, node: ast.For) -> None:
        call, witness = node.iter, self._witnesses.get(ast.unparse(node.target))
        if not (self._witnesses and self.frame.yielded and isinstance(call, ast.Call) and _only_yields(node)):
            return super().run_for(node)
        function = self.value(call.func)
        if isinstance(function, BoundMethod) and function.function in self.passed_over:
            self.frame.names.update(dict.fromkeys(names_set_in(node), UNSET))
            return None
        if not witness or function is not grid.members or not (fields := as_binary(self.value(*call.args))):
            return super().run_for(node)
        is_member = ~is_zero(_bitwise(operator.and_, fields, witness))
        self.frame.names["<witness>"] = Items(list, [(is_member, witness)], ordered=False)
        loop = ast.For(node.target, ast.Name("<witness>", ast.Load()), node.body, [], lineno=node.lineno)
        return super().run_for(loop)

    def run_aug_assign(self, node: ast.AugAssign) -> None:
        self._gathering.add(ast.unparse(node.target))
        super().run_aug_assign(node)

    def branch(
        self, test: Bit, then: Callable[[], None], otherwise: Callable[[], None] = lambda: None
    ) -> None:
        """What a loop gathers with `|=` stays one number, and does not become a choice for every turn."""
        super().branch(test, then, otherwise)
        for name in self._gathering & self.frame.names.keys():
            if _has_binary(value := self.frame.look_up(name)) and (number := as_binary(value)):
                self.frame.names[name] = number

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if function is grid.members and any(map(_has_binary, arguments)):
            fields = as_binary(*arguments)
            if fields is None or fields.rest is not FALSE:
                return self.doubt()
            return self.made(Iterator, [(bit, 1 << place) for place, bit in sorted(fields.bits.items())])
        if isinstance(function, BoundMethod) and isinstance(number := function.receiver, Binary):
            self.doubt(number.rest)
            return choice(self.count_of(number).options())
        arguments = tuple(self.recognised(each) if _is_board(each) else each for each in arguments)
        return self._as_one(super().call(function, *arguments, **keywords))

    def attribute(self, value: Any, name: str) -> Any:
        if not _has_binary(value):
            return super().attribute(value, name)
        number = as_binary(value)
        return BoundMethod(name, number) if number and name == "bit_count" else self.doubt()

    def doubt(self, where: Bit = TRUE, doubt: Doubt | None = None) -> Opaque:
        """Where a line surely cannot be followed, nothing after it is, since its loops might never end."""
        value = super().doubt(where, doubt)
        if where is TRUE:
            self.here = FALSE
        return value

    def truth(self, value: Any) -> Bit:
        return ~is_zero(value) if isinstance(value, Binary) else super().truth(value)

    def equal(self, one: Any, other: Any) -> Bit:
        if (_has_binary(one) or _has_binary(other)) and as_binary(one) and as_binary(other):
            return are_equal(one, other)
        return super().equal(one, other)

    def binary(self, apply: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        # A choice of many numbers, such as the union that a loop gathers, is kept digit by digit.
        is_bitwise = apply in (operator.and_, operator.or_, operator.xor)
        is_open = _has_binary(left) or _has_binary(right) or (is_bitwise and isinstance(left, Choice))
        if not is_open or not (one := as_binary(left)) or not (other := as_binary(right)):
            return super().binary(apply, left, right)
        if is_bitwise:
            return _bitwise(apply, one, other)
        if apply is operator.mul and not _has_binary(right):
            return self.for_each(right, lambda factor: _product(one, factor) or self.doubt())
        if apply in (operator.lshift, operator.rshift) and isinstance(right, int) and right >= 0:
            return _shifted(one, right if apply is operator.lshift else -right)
        return self.doubt()

    def natively(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if function is operator.invert and _has_binary(*arguments) and (number := as_binary(*arguments)):
            return Binary({place: ~bit for place, bit in number.bits.items()}, ~number.rest)
        return super().natively(function, *arguments)


@cache
def _only_yields(loop: ast.For) -> bool:
    """Whether no turn of the loop has any bearing on another, or on what comes after the loop."""
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    for node in nodes:
        is_call = isinstance(node, ast.Expr) and not isinstance(node.value, ast.Yield | ast.YieldFrom)
        is_flag = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        if is_call or is_flag or isinstance(node, ast.Return | ast.Break | ast.AugAssign):
            return False
    return not loop.orelse and scratch_names(loop) is not None
