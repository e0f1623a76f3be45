"""How long compiled work is watched and stopped: it counts its steps, and now and then calls Python."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from malpy.kernel.compiling import Array, helper
from malpy.kernel.references import by_reference
from malpy.support.budget import Budget

# Is told what share of some work is done.
Tick = Callable[[float], None]

_STEPS_BETWEEN_CALLS = 1 << 18
_SECONDS_BETWEEN_LOOKS = 0.1
_CALLS_AHEAD = 64  # for each thread, so that one slow call does not leave the others idle


@by_reference
class Meter(NamedTuple):
    """The listener is told how many steps were made since its last call. If it raises, so does the work."""

    listener: Callable[[int], None]
    untold: Array  # just one number


def meter_for(listener: Callable[[int], None]) -> Meter:
    return Meter(listener, np.zeros(16, np.int64))  # so long that no other thread's shares its cache line


def ticking(tick: Tick, total: int) -> Meter:
    """For work of about `total` steps."""
    done = 0

    def listener(steps: int) -> None:
        nonlocal done
        done += steps
        tick(min(1, done / total))

    return meter_for(listener)


def _declare_call(context: object, function: object, number: object) -> object:
    def emit(context: Any, builder: Any, signature: object, arguments: Any) -> object:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        boxed = python.long_from_longlong(arguments[1])
        result = python.call_function_objargs(arguments[0], [boxed])
        python.decref(boxed)
        python.decref(result)
        python.gil_release(lock)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return numba.none(function, numba.int64), emit


_call_python = cast(Callable[[object, int], None], intrinsic(_declare_call))


@helper
def spend(meter: Meter, steps: int) -> None:
    meter.untold[0] += steps
    if meter.untold[0] >= _STEPS_BETWEEN_CALLS:
        steps, meter.untold[0] = meter.untold[0], 0
        _call_python(meter.listener, steps)


def run_all(
    work: Any, calls: Iterable[tuple[object, ...]], jobs: int, budget: Budget, expected: int | None = None
) -> Iterator[Any]:
    """The results of an entry, in order, from `jobs` threads. It gets a meter after each call's arguments.

    The steps are the budget's. If it is known how many are `expected`, they are reported as progress.
    """
    stop, unpaid, done = Event(), list[int](), 0

    def note(steps: int) -> None:
        if stop.is_set():
            raise CancelledError
        unpaid.append(steps)

    def call(arguments: tuple[object, ...]) -> object:
        meter = meter_for(note)
        result = work(*arguments, meter)
        note(int(meter.untold[0]))
        return result

    def submitted() -> Iterator[Future[object]]:
        for number, arguments in enumerate(calls):
            if number == 0:  # compile on this thread, where Ctrl-C is heard
                work.compile(tuple(map(numba.typeof, (*arguments, meter_for(note)))))
            yield pool.submit(call, arguments)

    pool, futures = ThreadPoolExecutor(jobs), submitted()
    try:
        waiting = deque(islice(futures, _CALLS_AHEAD * jobs))
        while waiting:
            future, is_done = waiting.popleft(), False
            while not is_done:
                budget.check(0)
                is_done = bool(wait([future], _SECONDS_BETWEEN_LOOKS).done)
                steps = sum(unpaid.pop() for _ in range(len(unpaid)))
                budget.spend(steps)
                if expected:
                    budget.report(done := min(expected, done + steps), expected)
            waiting.extend(islice(futures, 1))
            yield future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
