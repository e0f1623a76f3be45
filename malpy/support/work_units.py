"""Runs independent pieces of work in this process, in local processes, or on a Dask cluster.

Results come in the order of the pieces, and a piece draws all its randomness from `seeded`, so where
it ran, and how often it was begun, cannot show in the result.
"""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any, TypeVar

from malpy.support.arguments import as_jobs, refuse_with

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")

SEED_LIMIT = 2**64 - 1


def seeded(seed: int, *place: object) -> random.Random:
    """A generator of its own for each place in a job, such as a round's number."""
    return random.Random("/".join(map(str, (seed, *place))))


@contextmanager
def results_of(
    work: Callable[[_Piece], _Result],
    pieces: Iterable[_Piece],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    threads: bool = False,
    ahead: int = 16,
) -> Iterator[Iterator[_Result]]:
    """Gives `work(piece)` for each piece, in order; leaving the block stops all work.

    `work` must be importable by name, or a `functools.partial` of such a function. `pieces` may be endless:
    only `ahead` of them for each worker are read before their results, so that one slow piece leaves no
    worker idle. With `threads`, local work stays in this process. That suits compiled code, which must be
    told to stop before the block is left.
    """
    if scheduler is not None:
        from malpy.support.cluster import Cluster

        refuse_with("scheduler", jobs=jobs)
        with closing(Cluster(scheduler)) as cluster:
            submitted = (cluster.submit(work, piece) for piece in pieces)
            yield map(cluster.result, _in_order(submitted, lambda: ahead * cluster.size))
        return
    size = as_jobs(jobs)
    if size == 1 and not threads:
        yield map(work, pieces)
        return
    with ExitStack() as stack:
        executor = ThreadPoolExecutor(size)
        stack.callback(executor.shutdown, cancel_futures=True)
        task: Callable[[_Piece], Any] = work
        if not threads:  # each thread then only waits for a worker
            from malpy.support.pool import Pool

            task = partial(stack.enter_context(closing(Pool(size))).finish, work)
        submitted = (executor.submit(task, piece) for piece in pieces)
        done = map(_result, _in_order(submitted, lambda: ahead * size))
        yield done if threads else (job.result() for job in done)


def _in_order(submitted: Iterator[Future[Any]], room: Callable[[], int]) -> Iterator[Future[Any]]:
    """Each future once it is done, or once as many wait as there is room for."""
    waiting: deque[Future[Any]] = deque()
    for future in submitted:
        waiting.append(future)
        while waiting and (waiting[0].done() or len(waiting) >= room()):
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


def _result(future: Future[Any]) -> Any:
    while not future.done():
        wait([future], 0.1)  # Windows notices Ctrl-C only between two waits
    return future.result()
