"""Shares a few workers fairly among the page's readers. A search in a thread would hold up every request."""

from collections.abc import Callable
from importlib import import_module
from threading import Lock
from typing import TypeVar, cast

from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message
from malpy.support.pool import TICK, Pool
from malpy.support.workers import WorkerLostError

MOST_QUESTIONS = 16  # being answered or waiting, in one pool

_Result = TypeVar("_Result")


class FairShare:
    """At most `size` workers. After `share` seconds a search gives its own up to a question with none."""

    def __init__(self, size: int, share: float) -> None:
        self._pool = Pool(size)
        self._share = share
        self._lock = Lock()
        self._questions: set[object] = set()  # those that have a worker, or want one
        with self._pool.lend() as first:
            first.submit(_get_ready)

    def ask(self, work: Callable[[], _Result], budget: Budget, abandoned: Callable[[], bool]) -> _Result:
        """What `work` returns or raises in a worker, within the budget; or else `UndecidedError`."""

        def require_wanted() -> None:
            if budget.is_over or abandoned():
                raise UndecidedError(message("page.busy"))

        with self._lock:
            if len(self._questions) >= MOST_QUESTIONS:
                raise UndecidedError(message("page.busy"))
            self._questions.add(question := object())
        try:
            with self._pool.lend(require_wanted) as worker:
                job, share = worker.submit(work), Budget(self._share)
                while not job.wait(TICK):
                    if budget.is_over:
                        raise UndecidedError(message("page.out_of_time"))
                    # Even an abandoned search gets its share: most end sooner than a new process starts.
                    if share.is_over and self._gives_way(question, abandoned()):
                        raise UndecidedError(message("page.busy"))
            return cast(_Result, job.result())
        except WorkerLostError:
            raise UndecidedError(message("page.search_failed")) from None
        finally:
            with self._lock:
                self._questions.discard(question)

    def close(self) -> None:
        self._pool.close()

    def _gives_way(self, question: object, is_abandoned: bool) -> bool:
        """It is struck off at once, so that one waiting question stops only one search."""
        with self._lock:
            if is_abandoned or len(self._questions) > self._pool.size:
                self._questions.discard(question)
            return question not in self._questions


def _get_ready() -> None:
    """The first worker loads the code while it waits for a question."""
    import_module("malpy.page.routes")
