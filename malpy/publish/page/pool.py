"""A few worker processes, shared fairly. A search in a thread would hold up every other request."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, LifoQueue, SimpleQueue
from threading import Lock, Thread
from typing import Any

from malpy.errors import MalpyError
from malpy.messages import message

WORKER = (sys.executable, "-P", "-m", "malpy.publish.page.worker")
MOST_QUESTIONS = 16  # being answered or waiting, in one pool
FAIR_SHARE = 2.0  # seconds that a search may keep its worker from one who waits
_TICK = 0.05


class NoAnswerError(MalpyError):
    """The search was stopped, or never began. It says nothing about the position."""


class _Process:
    def __init__(self, command: Sequence[str]) -> None:
        # In its own session, so that Ctrl-C reaches the server alone.
        self._child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as output:
            for line in output:
                self.lines.put(line)
        self.lines.put(b"")

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def send(self, line: bytes) -> None:
        assert self._child.stdin
        with suppress(OSError, ValueError):  # it has ended, which `lines` will show
            self._child.stdin.write(line)
            self._child.stdin.flush()

    def stop(self) -> None:
        assert self._child.stdin
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            self._child.stdin.close()


class Pool:
    """At most `size` processes. One starts at once, and the others when they are needed."""

    def __init__(self, size: int, command: Sequence[str] = WORKER) -> None:
        self._size = size
        self._command = command
        self._lock = Lock()
        self._closed = False
        self._questions = 0
        self._started: set[_Process] = set()
        self._free: LifoQueue[_Process | None] = LifoQueue()
        for _ in range(size - 1):
            self._free.put(None)
        self._free.put(self._start())

    def ask(
        self, question: Mapping[str, object], seconds: float, abandoned: Callable[[], bool] = bool
    ) -> dict[str, Any]:
        """A worker's answer within `seconds`, or `NoAnswerError`."""
        deadline = time.monotonic() + seconds
        with self._lock:
            if self._questions >= MOST_QUESTIONS:
                raise NoAnswerError(message("page.busy"))
            self._questions += 1
        try:
            process = self._take(deadline, abandoned)
            try:
                if process is None or not process.is_alive:
                    self._stop(process)
                    process = self._start()
                process.send(json.dumps(question).encode() + b"\n")
                return self._wait(process, deadline, abandoned)
            except BaseException:
                self._stop(process)
                process = None
                raise
            finally:
                self._free.put(process)
        finally:
            with self._lock:
                self._questions -= 1

    def close(self) -> None:
        with self._lock:
            self._closed = True
            running = list(self._started)
        for process in running:
            self._stop(process)

    def _take(self, deadline: float, abandoned: Callable[[], bool]) -> _Process | None:
        while time.monotonic() < deadline and not abandoned():
            with suppress(Empty):
                return self._free.get(timeout=_TICK)
        raise NoAnswerError(message("page.busy"))

    def _wait(self, process: _Process, deadline: float, abandoned: Callable[[], bool]) -> dict[str, Any]:
        share_ends = time.monotonic() + FAIR_SHARE
        while (now := time.monotonic()) < deadline:
            with suppress(Empty):
                line = process.lines.get(timeout=_TICK)
                if not line.endswith(b"\n"):
                    raise NoAnswerError(message("page.search_failed"))
                return dict(json.loads(line))
            # Even an abandoned search gets its share: most end sooner than a new process starts.
            if now > share_ends and (abandoned() or self._questions > self._size):
                raise NoAnswerError(message("page.busy"))
        raise NoAnswerError(message("page.out_of_time"))

    def _start(self) -> _Process:
        with self._lock:
            if self._closed:
                raise NoAnswerError(message("page.search_failed"))
            process = _Process(self._command)
            self._started.add(process)
        return process

    def _stop(self, process: _Process | None) -> None:
        if process:
            process.stop()
            with self._lock:
                self._started.discard(process)
