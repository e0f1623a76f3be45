"""How functions are compiled: cached where that can be done, and open to Ctrl-C meanwhile.

Compiled code allocates nothing. Python owns every array, so that memory is known before the work starts.
Numba's own cache watches only the calling file, so ours replaces it. That, `_nrt` and the helpers' library
use private names of Numba's, which is why the project bounds Numba's version.
"""

import pickle
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps
from numpy.typing import NDArray

from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.cache import Cache
from malpy.support.messages import message

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without reference counting, passing arrays around costs nothing, and there is less to compile.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Any other of Numba's settings may change the code that it makes.
_IDLE_SETTINGS = re.compile("THREAD|CACHE|CUDA|DISABLE_JIT")

# The rules reach compiled code only as data, so no change to them can make it stale.
_COMPILED = Cache("compiled", rests_on=("malpy.kernel",), most_bytes=64 * 2**20)

_SECONDS_TO_COMPILE = 4.0
_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)


def helper(function: _Function) -> _Function:
    """Compile a function that only compiled code calls. It is copied into each caller."""
    return _compiled(function, _HelperCompiler, no_cpython_wrapper=True, forceinline=True)


def large_helper(function: _Function) -> _Function:
    """As `helper`, but its callers share one copy, which is sooner compiled.

    It may call itself, but only if it is a plain function and no method.
    """
    return _compiled(function, _HelperCompiler, no_cpython_wrapper=True, forceinline=False)


def entry(function: _Function) -> _Function:
    """Compile a function that Python calls. It lets other threads run. If it takes long, it needs a meter."""
    compiled: Any = _compiled(function, Compiler, nogil=True)
    compiled._cache = _Cache(function)
    return cast(_Function, compiled)


@contextmanager
def compiling_within(budget: Budget) -> Iterator[None]:
    """The compiler cannot be stopped half way. So inside this block it is not started if time is short."""
    token = _budget.set(budget)
    try:
        yield
    finally:
        _budget.reset(token)


def require_indexable(entries: int) -> None:
    """Refuse a table that is too long for the 32-bit numbers that index it."""
    if entries >= 2**31:
        raise OutOfBudgetError(message("census.table_too_long", entries=entries))


def _compiled(function: _Function, compiler: type, **options: bool) -> _Function:
    return cast(_Function, _Dispatcher(function, targetoptions=_OPTIONS | options, pipeline_class=compiler))


class _HelperCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: object, target: Any, _: object, *others: object) -> None:
        super().__init__(typing, target, _HelperLibrary(target.codegen(), "helper"), *others)


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """A helper runs only as part of an entry, so only there is it optimised and made machine code."""
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba would compile a helper anew for each constant, and each size of integer, that it is given."""
        plain = [numba.types.unliteral(each) for each in arguments]
        wide = [numba.int64 if isinstance(t, numba.types.Integer) and t.bitwidth < 64 else t for t in plain]
        return super().get_call_template(wide, keywords)

    def compile(self, signature: object) -> Any:
        """Python cannot run wide words, so `NUMBA_DISABLE_JIT` holds only for other people's code."""
        with _interruptible_compiler(), global_compiler_lock:
            disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
            try:
                return super().compile(signature)
            finally:
                numba.config.DISABLE_JIT = disabled


class _Cache(NullCache):  # type: ignore[misc]
    """Keyed by all of the kernel's source and not by its place, so copies of one version share it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: object, context: Any) -> object:
        """Our code needs none of Numba's libraries, so the slow `context.refresh()` is left out."""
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
        settings = sorted(
            (name, repr(value))
            for name, value in vars(numba.config).items()
            if name.isupper() and not _IDLE_SETTINGS.search(name)
        )
        return f"{function.__module__} {function.__qualname__} {signature} {processor} {versions} {settings}"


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
