"""This machine's cores as the place where pieces of work run."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from malpy.support.errors import WorkError
from malpy.support.messages import message
from malpy.support.workers import Job, Worker

_ATTEMPTS = 3
_TICK = 0.2  # seconds; on Windows, Ctrl-C is noticed only between two waits


class LocalPool:
    """Up to `size` workers, started when needed. A piece whose worker dies is given to a new one."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, Worker] = {}  # by the thread that speaks to each
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, work: Callable[[Any], Any], piece: Any) -> Future[Job]:
        return self._threads.submit(self._finished, work, piece)

    def result(self, future: Future[Job]) -> Any:
        while not future.done():
            wait([future], _TICK)
        return future.result().result()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.stop()
        self._threads.shutdown(cancel_futures=True)

    def _finished(self, work: Callable[[Any], Any], piece: Any) -> Job:
        thread = threading.get_ident()
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed:
                    break
                worker = self._workers[thread] = self._workers.get(thread) or Worker()
            job = worker.submit(work, piece)
            job.wait()
            if not job.is_lost:
                return job
            with self._lock:
                self._workers.pop(thread).stop()
        raise WorkError(message("pieces.workers_die"))
