"""Runs compiled work on every core, in steps short enough to stop between."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event

_SECONDS_BETWEEN_LOOKS = 0.1


def run_all(tasks: Sequence[Iterator[None]], jobs: int, carry_on: Callable[[], bool]) -> bool:
    """Exhaust each iterator on one of `jobs` threads. False if `carry_on` called the work off first."""
    stop = Event()

    def exhaust(task: Iterator[None]) -> None:
        for _ in task:
            if stop.is_set():
                return

    pool = ThreadPoolExecutor(jobs)
    try:
        waiting = {pool.submit(exhaust, task) for task in tasks}
        while waiting:
            finished, waiting = wait(waiting, _SECONDS_BETWEEN_LOOKS, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            if waiting and not carry_on():
                return False
        return True
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
