"""The one pool: a few workers on this machine, lent to one thread at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, LifoQueue
from threading import Lock
from typing import Any

from malpy.support.errors import WorkError
from malpy.support.messages import message
from malpy.support.workers import Job, Worker, WorkerLostError

TICK = 0.05  # seconds between two looks at whether to go on waiting
_ATTEMPTS = 3


class Pool:
    """It has `size` places, and starts a worker in one when that is needed."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._lock, self._is_closed = Lock(), False
        self._workers: dict[int, Worker] = {}
        self._free_places: LifoQueue[int] = LifoQueue()
        for place in range(size):
            self._free_places.put(place)

    @contextmanager
    def lend(self, meanwhile: Callable[[], None] = lambda: None) -> Iterator[Worker]:
        """Waits for a free worker, calling `meanwhile`, which may raise to give up.

        An error in the block stops the worker, so that nobody has to wait behind a job that was given up.
        """
        place = None
        while place is None:
            meanwhile()
            with suppress(Empty):
                place = self._free_places.get(timeout=TICK)
        try:
            yield self._live_worker(place)
        except BaseException:
            self._stop(place)
            raise
        finally:
            self._free_places.put(place)

    def finish(self, work: Callable[[Any], Any], piece: Any) -> Job:
        """Waits until the piece is done. If its worker dies, it is given to a new one."""
        for _ in range(_ATTEMPTS):
            with self.lend() as worker:
                job = worker.submit(work, piece)
                job.wait()
            if not job.is_lost:
                return job
        raise WorkError(message("pieces.workers_die"))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for place in range(self.size):
            self._stop(place)

    def _live_worker(self, place: int) -> Worker:
        if (worker := self._workers.get(place)) and worker.is_alive:
            return worker
        self._stop(place)
        with self._lock:
            if self._is_closed:
                raise WorkerLostError(message("pieces.worker_lost"))
            self._workers[place] = Worker()
            return self._workers[place]

    def _stop(self, place: int) -> None:
        if worker := self._workers.get(place):
            worker.stop()
