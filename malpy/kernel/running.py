"""How long compiled work is watched and stopped: it counts its steps, and now and then calls Python."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from malpy.kernel.objects import Compiled
from malpy.support.budget import Budget

# Is told what share of some work is done.
Tick = Callable[[float], None]

_STEPS_BETWEEN_CALLS = 1 << 18
_SECONDS_BETWEEN_LOOKS = 0.1
_CALLS_AHEAD = 64  # for each thread, so that one slow call does not leave the others idle


class Meter(Compiled):
    """The listener is told how many steps were made since its last call. If it raises, so does the work."""

    def __init__(self, listener: Callable[[int], None]) -> None:
        self.listener = listener
        self.untold = np.zeros(16, np.int64)  # one number, in a cache line that no other thread shares

    def spend(self, steps: int) -> None:
        self.untold[0] += steps
        if self.untold[0] >= _STEPS_BETWEEN_CALLS:
            steps, self.untold[0] = self.untold[0], 0
            _call_python(self.listener, steps)


def ticking(tick: Tick, total: int) -> Meter:
    """For work of about `total` steps."""
    done = 0

    def listener(steps: int) -> None:
        nonlocal done
        done += steps
        tick(min(1, done / total))

    return Meter(listener)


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
        meter = Meter(note)
        result = work(*arguments, meter)
        note(int(meter.untold[0]))
        return result

    def submitted() -> Iterator[Future[object]]:
        for number, arguments in enumerate(calls):
            if number == 0:  # compile on this thread, where Ctrl-C is heard
                work.compile(tuple(map(numba.typeof, (*arguments, Meter(note)))))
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
