"""Shares a few workers fairly among the page's readers. A search in a thread would hold up every request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from queue import Empty, LifoQueue
from threading import Lock
from typing import TypeVar, cast

from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message
from malpy.support.workers import Job, Worker

MOST_QUESTIONS = 16  # being answered or waiting, in one pool
_TICK = 0.05

_Result = TypeVar("_Result")


class NoAnswerError(UndecidedError):
    """The search was stopped, or never began. It says nothing about the position."""


@dataclass(frozen=True, eq=False)
class _Ticket:
    """A question that has a worker, or wants one."""

    budget: Budget
    abandoned: Callable[[], bool]


class Pool:
    """At most `size` workers. One starts at once, and the others when they are needed.

    After `share` seconds a search gives its worker up to a question that has none. The first worker
    imports the module named by `preload` while it waits for its first question.
    """

    def __init__(self, size: int, share: float, preload: str = __name__) -> None:
        self._size = size
        self._share = share
        self._lock = Lock()
        self._closed = False
        self._tickets: set[_Ticket] = set()
        self._started: set[Worker] = set()
        self._free: LifoQueue[Worker | None] = LifoQueue()
        for _ in range(size - 1):
            self._free.put(None)
        first = self._start()
        first.submit(_load, preload)
        self._free.put(first)

    def ask(self, work: Callable[[], _Result], budget: Budget, abandoned: Callable[[], bool]) -> _Result:
        """What `work` returns or raises in a worker, within the budget; or else `NoAnswerError`."""
        ticket = _Ticket(budget, abandoned)
        with self._lock:
            if len(self._tickets) >= MOST_QUESTIONS:
                raise NoAnswerError(message("page.busy"))
            self._tickets.add(ticket)
        try:
            with self._worker(ticket) as worker:
                job = worker.submit(work)
                self._wait(job, ticket)
        finally:
            with self._lock:
                self._tickets.discard(ticket)
        return cast(_Result, job.result())

    def close(self) -> None:
        with self._lock:
            self._closed = True
            running = list(self._started)
        for worker in running:
            self._stop(worker)

    @contextmanager
    def _worker(self, ticket: _Ticket) -> Iterator[Worker]:
        """One that fails to answer is stopped, so that the next question does not wait behind its job."""
        worker = self._take(ticket)
        try:
            if worker is None or not worker.is_alive:
                self._stop(worker)
                worker = self._start()
            yield worker
        except BaseException:
            self._stop(worker)
            raise
        finally:
            self._free.put(worker if worker and worker.is_alive else None)

    def _take(self, ticket: _Ticket) -> Worker | None:
        """None is the right to start one."""
        while not ticket.budget.is_over and not ticket.abandoned():
            with suppress(Empty):
                return self._free.get(timeout=_TICK)
        raise NoAnswerError(message("page.busy"))

    def _wait(self, job: Job, ticket: _Ticket) -> None:
        share = Budget(self._share)
        while not job.wait(_TICK):
            if ticket.budget.is_over:
                raise NoAnswerError(message("page.out_of_time"))
            # Even an abandoned search gets its share: most end sooner than a new process starts.
            if share.is_over and self._gives_way(ticket):
                raise NoAnswerError(message("page.busy"))
        if job.is_lost:
            raise NoAnswerError(message("page.search_failed"))

    def _gives_way(self, ticket: _Ticket) -> bool:
        """The ticket goes at once, so that one waiting question stops only one search."""
        with self._lock:
            if ticket.abandoned() or len(self._tickets) > self._size:
                self._tickets.discard(ticket)
            return ticket not in self._tickets

    def _start(self) -> Worker:
        with self._lock:
            if self._closed:
                raise NoAnswerError(message("page.search_failed"))
            worker = Worker()
            self._started.add(worker)
        return worker

    def _stop(self, worker: Worker | None) -> None:
        if worker:
            worker.stop()
            with self._lock:
                self._started.discard(worker)


def _load(module: str) -> None:
    import_module(module)
