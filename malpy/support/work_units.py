"""Runs independent pieces of work in this process, in local processes, or on a Dask cluster.

Results come in the order of the pieces, and a piece draws all its randomness from `seeded`, so where
it ran, and how often it was begun, cannot show in the result.
"""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeVar

from malpy.support.arguments import as_jobs, refuse_with

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")

SEED_LIMIT = 2**64 - 1
_AHEAD_PER_WORKER = 16  # enough that one slow piece does not leave the other workers idle


class _Workers(Protocol):
    @property
    def size(self) -> int: ...
    def submit(self, work: Callable[[Any], Any], piece: Any) -> Any: ...
    def result(self, future: Any) -> Any: ...
    def close(self) -> None: ...


def seeded(seed: int, *place: object) -> random.Random:
    """A generator of its own for each place in a job, such as a round's number."""
    return random.Random("/".join(map(str, (seed, *place))))


def spans(total: int, size: int) -> Iterator[range]:
    return (range(first, min(first + size, total)) for first in range(0, total, size))


@contextmanager
def results_of(
    work: Callable[[_Piece], _Result],
    pieces: Iterable[_Piece],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    threads: bool = False,
) -> Iterator[Iterator[_Result]]:
    """Gives `work(piece)` for each piece, in order; leaving the block stops all work.

    `work` must be importable by name, or a `functools.partial` of such a function. `pieces` is read only
    a little ahead of the results, so it may be endless.

    With `threads`, local work stays in this process. That suits compiled code, which must be told to stop
    before the block is left.
    """
    if scheduler is not None:
        refuse_with("scheduler", jobs=jobs)
    jobs = as_jobs(jobs)
    if scheduler is None and jobs == 1 and not threads:
        yield map(work, pieces)
        return
    with closing(_Threads(jobs) if threads and scheduler is None else _workers(jobs, scheduler)) as workers:
        yield _in_order(workers, work, pieces)


class _Threads:
    def __init__(self, size: int) -> None:
        self.size, self._pool = size, ThreadPoolExecutor(size)

    def submit(self, work: Callable[[Any], Any], piece: Any) -> Future[Any]:
        return self._pool.submit(work, piece)

    def result(self, future: Future[Any]) -> Any:
        while not future.done():
            wait([future], 0.1)  # Windows notices Ctrl-C only between two waits
        return future.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _workers(jobs: int, scheduler: str | None) -> _Workers:
    if scheduler is not None:
        from malpy.support.cluster import Cluster

        return Cluster(scheduler)
    from malpy.support.pool import Pool

    return Pool(jobs)


def _in_order(
    workers: _Workers, work: Callable[[_Piece], _Result], pieces: Iterable[_Piece]
) -> Iterator[_Result]:
    waiting: deque[Any] = deque()
    for piece in pieces:
        waiting.append(workers.submit(work, piece))
        while waiting and (waiting[0].done() or len(waiting) >= _AHEAD_PER_WORKER * workers.size):
            yield workers.result(waiting.popleft())
    while waiting:
        yield workers.result(waiting.popleft())
