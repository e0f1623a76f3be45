"""How functions are compiled: cached where that can be done, and open to Ctrl-C meanwhile.

Compiled code allocates nothing. Python owns every array, so that memory is known before the work starts.
Numba watches only the file of an `entry`: after editing a `helper` in another file, delete `__pycache__`.
"""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from types import FrameType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.cgutils import false_bit
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# A helper is compiled once for each type of its arguments, so small numbers are widened first.
widened = cast(Callable[[int], int], np.int64)

# Without reference counting, passing arrays around costs nothing, and there is less to compile.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: _Function) -> _Function:
    """Compile a function that only compiled code calls."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def entry(function: _Function) -> _Function:
    """Compile a function that Python calls. It lets other threads run, and must return soon."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # no folder can be written: compile in each process
        compiled._cache = _OptionalCache(function)

    @wraps(function)
    def call(*arguments: object) -> object:
        if compiled.overloads:
            return compiled(*arguments)
        with _interruptible_compiler():
            return compiled(*arguments)

    return cast(_Function, call)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A cache that is damaged, full or somebody else's only costs time."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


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
