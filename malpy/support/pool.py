"""The one pool: a few workers on this machine, lent to one thread at a time."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from queue import Empty, LifoQueue
from threading import Lock
from typing import Any

from malpy.support.errors import WorkError
from malpy.support.messages import message
from malpy.support.workers import Job, Worker, WorkerLostError

TICK = 0.05  # seconds between two looks at whether to go on waiting; Windows notices Ctrl-C only then
_ATTEMPTS = 3


class Pool:
    """At most `size` workers, started when they are needed."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size)
        self._lock = Lock()
        self._closed = False
        self._started: set[Worker] = set()
        self._free: LifoQueue[Worker | None] = LifoQueue()  # None is the right to start one
        for _ in range(size):
            self._free.put(None)

    @contextmanager
    def lend(self, meanwhile: Callable[[], None] = lambda: None) -> Iterator[Worker]:
        """Waits for a free worker, calling `meanwhile`, which may raise to give up.

        An error in the block stops the worker, so that nobody has to wait behind a job that was given up.
        """
        worker = self._take(meanwhile)
        try:
            if worker is None or not worker.is_alive:
                self._stop(worker)
                worker = self._start()
            yield worker
        except BaseException:
            self._stop(worker)
            raise
        finally:
            self._free.put(worker)

    def submit(self, work: Callable[[Any], Any], piece: Any) -> Future[Job]:
        """A piece whose worker dies is given to a new one."""
        return self._threads.submit(self._finished, work, piece)

    def result(self, future: Future[Job]) -> Any:
        while not future.done():
            wait([future], TICK)
        return future.result().result()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            running = list(self._started)
        for worker in running:
            self._stop(worker)
        self._threads.shutdown(cancel_futures=True)

    def _finished(self, work: Callable[[Any], Any], piece: Any) -> Job:
        for _ in range(_ATTEMPTS):
            with self.lend() as worker:
                job = worker.submit(work, piece)
                job.wait()
            if not job.is_lost:
                return job
        raise WorkError(message("pieces.workers_die"))

    def _take(self, meanwhile: Callable[[], None]) -> Worker | None:
        while True:
            meanwhile()
            with suppress(Empty):
                return self._free.get(timeout=TICK)

    def _start(self) -> Worker:
        with self._lock:
            if self._closed:
                raise WorkerLostError(message("pieces.worker_lost"))
            worker = Worker()
            self._started.add(worker)
        return worker

    def _stop(self, worker: Worker | None) -> None:
        if worker:
            worker.stop()
            with self._lock:
                self._started.discard(worker)
