"""A few worker processes, shared fairly. A search in a thread would hold up every other request."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, LifoQueue, SimpleQueue
from threading import Lock, Thread
from typing import Any

from malpy.support.errors import MalpyError
from malpy.support.messages import message

WORKER = (sys.executable, "-P", "-m", "malpy.page.worker")
MOST_QUESTIONS = 16  # being answered or waiting, in one pool
_TICK = 0.05


class NoAnswerError(MalpyError):
    """The search was stopped, or never began. It says nothing about the position."""


@dataclass(frozen=True, eq=False)
class _Ticket:
    """A question that has a worker, or wants one."""

    deadline: float
    abandoned: Callable[[], bool]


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
    """At most `size` processes. One starts at once, and the others when they are needed.

    After `share` seconds a search gives its worker up to a question that has none.
    """

    def __init__(self, size: int, share: float, command: Sequence[str] = WORKER) -> None:
        self._size = size
        self._share = share
        self._command = command
        self._lock = Lock()
        self._closed = False
        self._tickets: set[_Ticket] = set()
        self._started: set[_Process] = set()
        self._free: LifoQueue[_Process | None] = LifoQueue()
        for _ in range(size - 1):
            self._free.put(None)
        self._free.put(self._start())

    def ask(
        self, question: Mapping[str, object], seconds: float, abandoned: Callable[[], bool]
    ) -> dict[str, Any]:
        """A worker's answer within `seconds`, or `NoAnswerError`."""
        ticket = _Ticket(time.monotonic() + seconds, abandoned)
        with self._lock:
            if len(self._tickets) >= MOST_QUESTIONS:
                raise NoAnswerError(message("page.busy"))
            self._tickets.add(ticket)
        try:
            with self._worker(ticket) as process:
                process.send(json.dumps(question).encode() + b"\n")
                return self._wait(process, ticket)
        finally:
            with self._lock:
                self._tickets.discard(ticket)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            running = list(self._started)
        for process in running:
            self._stop(process)

    @contextmanager
    def _worker(self, ticket: _Ticket) -> Iterator[_Process]:
        """One that fails to answer is stopped, so that a late answer cannot reach the next question."""
        process = self._take(ticket)
        try:
            if process is None or not process.is_alive:
                self._stop(process)
                process = self._start()
            yield process
        except BaseException:
            self._stop(process)
            raise
        finally:
            self._free.put(process if process and process.is_alive else None)

    def _take(self, ticket: _Ticket) -> _Process | None:
        """None is the right to start one."""
        while time.monotonic() < ticket.deadline and not ticket.abandoned():
            with suppress(Empty):
                return self._free.get(timeout=_TICK)
        raise NoAnswerError(message("page.busy"))

    def _wait(self, process: _Process, ticket: _Ticket) -> dict[str, Any]:
        share_ends = time.monotonic() + self._share
        while (now := time.monotonic()) < ticket.deadline:
            with suppress(Empty):
                line = process.lines.get(timeout=_TICK)
                if not line.endswith(b"\n"):
                    raise NoAnswerError(message("page.search_failed"))
                return dict(json.loads(line))
            # Even an abandoned search gets its share: most end sooner than a new process starts.
            if now > share_ends and self._gives_way(ticket):
                raise NoAnswerError(message("page.busy"))
        raise NoAnswerError(message("page.out_of_time"))

    def _gives_way(self, ticket: _Ticket) -> bool:
        """The ticket goes at once, so that one waiting question stops only one search."""
        with self._lock:
            if ticket.abandoned() or len(self._tickets) > self._size:
                self._tickets.discard(ticket)
            return ticket not in self._tickets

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
