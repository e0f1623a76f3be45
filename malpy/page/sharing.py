"""Shares a few workers fairly among the page's readers. A search in a thread would hold up every request."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from threading import Lock
from typing import TypeVar, cast

from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message
from malpy.support.pool import TICK, Pool
from malpy.support.workers import Job, WorkerLostError

MOST_QUESTIONS = 16  # being answered or waiting, in one pool

_Result = TypeVar("_Result")


class NoAnswerError(UndecidedError):
    """The search was stopped, or never began. It says nothing about the position."""


@dataclass(frozen=True, eq=False)
class _Ticket:
    """A question that has a worker, or wants one."""

    budget: Budget
    abandoned: Callable[[], bool]

    def require_wanted(self) -> None:
        if self.budget.is_over or self.abandoned():
            raise NoAnswerError(message("page.busy"))


class FairShare:
    """At most `size` workers. After `share` seconds a search gives its worker up to a question that has none.

    One worker starts at once, and imports the module named by `preload` while it waits for a question.
    """

    def __init__(self, size: int, share: float, preload: str = __name__) -> None:
        self._pool = Pool(size)
        self._share = share
        self._lock = Lock()
        self._tickets: set[_Ticket] = set()
        with self._pool.lend() as first:
            first.submit(_load, preload)

    def ask(self, work: Callable[[], _Result], budget: Budget, abandoned: Callable[[], bool]) -> _Result:
        """What `work` returns or raises in a worker, within the budget; or else `NoAnswerError`."""
        ticket = _Ticket(budget, abandoned)
        with self._lock:
            if len(self._tickets) >= MOST_QUESTIONS:
                raise NoAnswerError(message("page.busy"))
            self._tickets.add(ticket)
        try:
            with self._pool.lend(ticket.require_wanted) as worker:
                job = worker.submit(work)
                self._wait(job, ticket)
            return cast(_Result, job.result())
        except WorkerLostError:
            raise NoAnswerError(message("page.search_failed")) from None
        finally:
            with self._lock:
                self._tickets.discard(ticket)

    def close(self) -> None:
        self._pool.close()

    def _wait(self, job: Job, ticket: _Ticket) -> None:
        share = Budget(self._share)
        while not job.wait(TICK):
            if ticket.budget.is_over:
                raise NoAnswerError(message("page.out_of_time"))
            # Even an abandoned search gets its share: most end sooner than a new process starts.
            if share.is_over and self._gives_way(ticket):
                raise NoAnswerError(message("page.busy"))

    def _gives_way(self, ticket: _Ticket) -> bool:
        """The ticket goes at once, so that one waiting question stops only one search."""
        with self._lock:
            if ticket.abandoned() or len(self._tickets) > self._pool.size:
                self._tickets.discard(ticket)
            return ticket not in self._tickets


def _load(module: str) -> None:
    import_module(module)
