"""Local worker processes, spoken to with pickles over their standard input and output.

`multiprocessing` will not do: spawning runs the caller's script again unless it has a main guard, and
forking is unsafe beside a notebook's threads.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, cast

from malpy.support.errors import WorkError
from malpy.support.messages import message

_ATTEMPTS = 3
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent alone, which then ends its workers
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)

    def ask(self, request: bytes) -> bytes:
        _send(request, self.requests)
        return cast(bytes, pickle.load(self.replies))

    def release(self) -> None:
        self.process.kill()
        self.process.wait()
        self.replies.close()
        with suppress(OSError):
            self.requests.close()


class Processes:
    """Up to `size` workers, started when needed. A piece whose worker dies is given to a new one."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, _Worker] = {}  # by the thread that speaks to each
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, work: Callable[[Any], Any], piece: Any) -> Future[bytes]:
        return self._threads.submit(self._ask, pickle.dumps((work, piece)))

    def result(self, future: Future[bytes]) -> Any:
        value, error = pickle.loads(future.result())
        if error:
            raise error
        return value

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.release()

    def _ask(self, request: bytes) -> bytes:
        thread = threading.get_ident()
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed:
                    break
                worker = self._workers[thread] = self._workers.get(thread) or _Worker()
            try:
                return worker.ask(request)
            except (OSError, EOFError, pickle.UnpicklingError):
                with self._lock:
                    self._workers.pop(thread).release()
        raise WorkError(message("pieces.workers_die"))


def _send(data: bytes, stream: IO[bytes]) -> None:
    """Pickled once more, so that the stream stays in step even if the content cannot be loaded."""
    pickle.dump(data, stream)
    stream.flush()


def serve() -> None:
    """A worker's whole life."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not get in among the replies
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    try:
        while True:
            _send(_reply(requests.get()), replies)
    finally:
        os._exit(1)


def _listen(requests: SimpleQueue[bytes]) -> None:
    """Ends the worker, even in the middle of a piece, as soon as its parent is gone."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _reply(request: bytes) -> bytes:
    try:
        work, piece = pickle.loads(request)
        return pickle.dumps((work(piece), None))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return pickle.dumps((None, error))
