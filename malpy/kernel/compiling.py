"""How functions are compiled: cached where that can be done, and open to Ctrl-C meanwhile.

Compiled code allocates nothing. Python owns every array, so that memory is known before the work starts.
Numba's own cache watches only the calling file, so ours replaces it. That and `_nrt` are private names of
Numba's, which is why the project bounds Numba's version.
"""

import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from types import FrameType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.cgutils import false_bit
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import intrinsic
from numpy.typing import NDArray

from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.cache import Cache
from malpy.support.messages import message

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# A helper is compiled once for each type of its arguments, so small numbers are widened first.
widened = cast(Callable[[int], int], np.int64)

# Without reference counting, passing arrays around costs nothing, and there is less to compile.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_COMPILED = Cache("compiled", rests_on=("malpy.kernel",), most_bytes=64 * 2**20)

_SECONDS_TO_COMPILE = 4.0
_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)


def helper(function: _Function) -> _Function:
    """Compile a function that only compiled code calls."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def entry(function: _Function) -> _Function:
    """Compile a function that Python calls. It lets other threads run, and must return soon."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)

    @wraps(function)
    def call(*arguments: object) -> object:
        if compiled.overloads:
            return compiled(*arguments)
        with _interruptible_compiler():
            return compiled(*arguments)

    return cast(_Function, call)


@contextmanager
def compiling_within(budget: Budget) -> Iterator[None]:
    """The compiler cannot be stopped half way. So inside this block it is not started if time is short."""
    token = _budget.set(budget)
    try:
        yield
    finally:
        _budget.reset(token)


class _Cache(NullCache):  # type: ignore[misc]
    """Keyed by all of the kernel's source and not by its place, so copies of one version share it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: object, context: Any) -> object:
        context.refresh()
        content = _COMPILED.load(self._name(signature, context.codegen()))
        if content is not None:
            return CompileResult._rebuild(context, *pickle.loads(content))
        if (budget := _budget.get()) and budget.left < _SECONDS_TO_COMPILE:
            raise OutOfBudgetError(message("budget.out_of_time"))
        return None

    def save_overload(self, signature: object, compiled: Any) -> None:
        _COMPILED.save(self._name(signature, compiled.codegen), dumps(compiled._reduce()))

    def _name(self, signature: object, codegen: Any) -> str:
        function, processor = self._function, codegen.magic_tuple()
        versions = sys.version, np.__version__, numba.__version__
        return f"{function.__module__} {function.__qualname__} {signature} {processor} {versions}"


@contextmanager
def _interruptible_compiler() -> Iterator[None]:
    """LLVM's callbacks would print a KeyboardInterrupt and carry on, so inside them Ctrl-C is put off."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    interrupted = False

    def note(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        interrupted = True
        modules = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
        if not any(module.startswith("llvmlite.binding") for module in modules):
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if interrupted:
            raise KeyboardInterrupt


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    """LLVM picks the processor's own instruction, or a portable sequence where there is none."""

    def declare(context: object, word: object) -> object:
        return numba.int64(numba.int64), lambda _, builder, __, arguments: emit(builder, arguments[0])

    return cast(Callable[[int], int], intrinsic(declare))


count_bits = _instruction(lambda builder, word: builder.ctpop(word))
lowest_bit = _instruction(lambda builder, word: builder.cttz(word, false_bit))
highest_bit = _instruction(lambda builder, word: builder.sub(word.type(63), builder.ctlz(word, false_bit)))


def _declare_claim_bit(context: object, bitmap: Any, index: object) -> object:
    def emit(context: Any, builder: Any, signature: object, arguments: Any) -> object:
        words, place = context.make_array(bitmap)(context, builder, arguments[0]).data, arguments[1]
        word = builder.gep(words, [builder.lshr(place, place.type(6))])
        bit = builder.shl(place.type(1), builder.and_(place, place.type(63)))
        before = builder.atomic_rmw("or", word, bit, "monotonic")
        return builder.icmp_unsigned("==", builder.and_(before, bit), place.type(0))

    return numba.boolean(bitmap, numba.int64), emit


# Sets a bit in an array of words. Of all the threads that do so, it tells just one that the bit was clear.
claim_bit = cast(Callable[[Array, int], bool], intrinsic(_declare_claim_bit))


def _declare_exchange(context: object, words: Any, index: object, word: object) -> object:
    def emit(context: Any, builder: Any, signature: object, arguments: Any) -> object:
        first = context.make_array(words)(context, builder, arguments[0]).data
        return builder.atomic_rmw("xchg", builder.gep(first, [arguments[1]]), arguments[2], "acq_rel")

    return numba.int64(words, numba.int64, numba.int64), emit


# Puts a word into an array and gives the one that was there, in one step that no other thread can split.
exchange = cast(Callable[[Array, int, int], int], intrinsic(_declare_exchange))
