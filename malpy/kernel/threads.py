"""Runs compiled work on every core, in steps short enough to stop between."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event

_SECONDS_BETWEEN_LOOKS = 0.1


def run_all(tasks: Sequence[Iterator[None]], jobs: int, meanwhile: Callable[[], None]) -> None:
    """Exhaust each iterator on one of `jobs` threads.

    `meanwhile` is called now and then. If it raises, as a budget does, each thread ends its step and stops.
    """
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
            if waiting:
                meanwhile()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
