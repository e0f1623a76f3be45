"""Unsigned words of 64, 128 or 256 bits for compiled code, which Numba lacks and LLVM has.

In compiled code a wide word takes `& | ^ ~ == != <` and a test of truth, as an `int` does, so it is annotated
as one. Code that uses them is compiled once for each width that it meets.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from malpy.kernel.compiling import Array

WIDTHS = (64, 128, 256)
# No board has so many rows to jump along, nor so many parts of a move to choose from.
LONGEST_LIST = 6 * 128

_LIMB = ir.IntType(64)
_SCATTER = 0x2545F4914F6CDD1D


class Wide(bytes):
    """One wide word, as Python holds it."""


def wide(width: int, bits: int) -> int:
    """A wide word for an attribute of a `Compiled` object. Python can do nothing else with it."""
    return cast(int, Wide(bits.to_bytes(width // 8, "little")))


class _WideArray(np.ndarray[Any, Any]):
    """To compiled code its items are wide words. To Python they are records of that size."""


def wide_zeros(width: int, shape: int | tuple[int, int]) -> Array:
    return np.zeros(shape, [("wide_word", np.uint64, (width // 64,))]).view(_WideArray)


def wide_array(width: int, rows: Sequence[Sequence[int]], columns: int) -> Array:
    array = wide_zeros(width, (len(rows), columns))
    data = b"".join(word.to_bytes(width // 8, "little") for row in rows for word in row)
    array.flat[:] = np.frombuffer(data, array.dtype)
    return array


class _WideType(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"wide{width}")


register_model(_WideType)(lambda known, kind: models.PrimitiveModel(known, kind, ir.IntType(kind.width)))
typeof_impl.register(Wide)(lambda word, _: _WideType(8 * len(word)))
typeof_impl.register(_WideArray)(
    lambda array, _: numba.types.Array(_WideType(8 * array.itemsize), array.ndim, "C", aligned=False)
)


def _define(operation: object, operands: int, emit: Callable[..., Any], result: object = None) -> None:
    def result_for(one: object, other: object = None) -> object:
        return (result or one) if isinstance(one, _WideType) and other in (None, one) else None

    typer = (lambda one: result_for(one)) if operands == 1 else (lambda one, other: result_for(one, other))
    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, *[_WideType] * operands)(lambda _, builder, __, words: emit(builder, *words))


for _plain, _in_place, _emit in (
    (operator.and_, operator.iand, ir.IRBuilder.and_),
    (operator.or_, operator.ior, ir.IRBuilder.or_),
    (operator.xor, operator.ixor, ir.IRBuilder.xor),
):
    _define(_plain, 2, _emit)
    _define(_in_place, 2, _emit)
_define(operator.invert, 1, ir.IRBuilder.not_)
_define(operator.eq, 2, lambda builder, *words: builder.icmp_unsigned("==", *words), types.boolean)
_define(operator.ne, 2, lambda builder, *words: builder.icmp_unsigned("!=", *words), types.boolean)
_define(operator.lt, 2, lambda builder, *words: builder.icmp_unsigned("<", *words), types.boolean)
_define(bool, 1, cgutils.is_true, types.boolean)
_define(operator.not_, 1, cgutils.is_null, types.boolean)


def _as_limb(builder: Any, word: Any) -> object:
    return builder.trunc(word, _LIMB) if word.type.width > _LIMB.width else builder.zext(word, _LIMB)


def _to_number(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def declare(context: object, word: object) -> object:
        return numba.int64(word), lambda _, builder, __, words: _as_limb(builder, emit(builder, words[0]))

    return cast(Callable[[int], int], intrinsic(declare))


def _emit_hash(builder: Any, word: Any) -> object:
    mixed = _LIMB(0)
    for shift in range(0, word.type.width, 64):
        limb = builder.trunc(builder.lshr(word, word.type(shift)), _LIMB)
        mixed = builder.mul(builder.xor(mixed, limb), _LIMB(_SCATTER))
        mixed = builder.xor(mixed, builder.lshr(mixed, _LIMB(32)))
    return mixed


# These take a plain integer too.
as_number = _to_number(lambda builder, word: word)
size = _to_number(lambda builder, word: builder.ctpop(word))
first_bit = _to_number(lambda builder, word: builder.cttz(word, cgutils.false_bit))
hashed = _to_number(_emit_hash)


class _Places(numba.types.SimpleIteratorType):  # type: ignore[misc]
    """Its value is the address of the bits that are still to come."""

    def __init__(self, word: object) -> None:
        self.word = word
        super().__init__(f"places in {word}", numba.int64)


def _declare_places(context: object, word: Any) -> object:
    return _Places(word)(word), lambda _, builder, __, words: cgutils.alloca_once_value(builder, words[0])


def _next_place(context: object, builder: Any, signature: object, addresses: Any, result: Any) -> None:
    bits = builder.load(addresses[0])
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), addresses[0])
    result.set_valid(cgutils.is_true(builder, bits))
    result.yield_(_as_limb(builder, builder.cttz(bits, cgutils.false_bit)))


register_model(_Places)(
    lambda known, kind: models.PrimitiveModel(known, kind, known[kind.word].get_value_type().as_pointer())
)
lower_builtin("iternext", _Places)(iternext_impl(RefType.UNTRACKED)(_next_place))


def _declare_as_wide(context: object, like: Any, number: object) -> object:
    return like(like, numba.int64), lambda _, builder, __, given: builder.sext(given[1], given[0].type)


def _declare_rotated(context: object, word: Any, places: object) -> object:
    def emit(context: object, builder: Any, signature: object, arguments: Any) -> object:
        bits = arguments[0]
        shape = ir.FunctionType(bits.type, [bits.type] * 3)
        funnel = cgutils.get_or_insert_function(builder.module, shape, f"llvm.fshl.i{word.width}")
        return builder.call(funnel, [bits, bits, builder.sext(arguments[1], bits.type)])

    return word(word, numba.int64), emit


def _declare_scratch(context: object, like: Any, count: Any) -> object:
    def emit(context: object, builder: Any, signature: object, arguments: Any) -> object:
        return cgutils.alloca_once(builder, arguments[0].type, count.literal_value)

    return numba.types.CPointer(like)(like, count), emit


def _declare_list(context: object) -> object:
    def emit(context: object, builder: Any, signature: object, arguments: object) -> object:
        return cgutils.alloca_once(builder, ir.IntType(32), LONGEST_LIST)

    return numba.types.CPointer(numba.int32)(), emit


def _declare_exchange(context: object, words: Any, index: object, word: object) -> object:
    def emit(context: Any, builder: Any, signature: object, arguments: Any) -> object:
        first = context.make_array(words)(context, builder, arguments[0]).data
        return builder.atomic_rmw("xchg", builder.gep(first, [arguments[1]]), arguments[2], "acq_rel")

    return numba.int64(words, numba.int64, numba.int64), emit


# A number as a word that is as wide as the first argument. `as_number` gives it back.
as_wide = cast(Callable[[int, int], int], intrinsic(_declare_as_wide))
# Room for a constant number of values like the first argument, until the calling function returns.
scratch = cast(Callable[[object, int], Array], intrinsic(prefer_literal=True)(_declare_scratch))
# The same for the longest list of 32-bit numbers.
room_for_a_list = cast(Callable[[], Array], intrinsic(_declare_list))
# Puts a 64-bit integer into an array and gives the one that was there, in a step that no thread can split.
exchange = cast(Callable[[Array, int, int], int], intrinsic(_declare_exchange))
# The numbers of the bits that are set, from the lowest up. It takes a plain integer too.
places_in = cast(Callable[[int], Iterator[int]], intrinsic(_declare_places))
# Each bit moved so many places up (or down, if negative). What leaves at one end comes in at the other.
rotated = cast(Callable[[int, int], int], intrinsic(_declare_rotated))
