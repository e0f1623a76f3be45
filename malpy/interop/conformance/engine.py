"""Somebody else's program on the far end of two pipes. Whatever it does costs bounded time and memory.

One of our workers starts it and speaks to it. So it ends, with all that it started, however malpy ends.
"""

import ctypes
import json
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from io import BufferedReader
from itertools import groupby, islice
from queue import Empty, Queue
from typing import IO, Self, cast

from malpy.interop.vectors.protocol import ProtocolError
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import InputError, MalpyError
from malpy.support.files import MIB, describe
from malpy.support.messages import excerpt, message
from malpy.support.workers import Worker, WorkerLostError

LINE_LIMIT = 16 * MIB  # under `chain = 4`, a position can have 130,000 moves
_STDERR_LINES = 12
_FRAMES_KEPT = 3
_CHUNKS_AHEAD = 16
_TICK = 0.1
_LAST_WORDS_SECONDS = 0.5
_SECONDS_TO_REPORT = 10  # for the worker, once the engine's time is up
_PR_SET_CHILD_SUBREAPER = 36


class Engine:
    """A context manager. `timeout` is for each answer, and `budget` for all of them."""

    def __init__(self, command: tuple[str, ...], *, timeout: float, budget: Budget) -> None:
        self._command, self._timeout, self._budget = command, timeout, budget
        self._worker = Worker(capture=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._worker:
            self._worker.submit(_let_go, self._command).wait(2 * _LAST_WORDS_SECONDS)

    def last_words(self) -> tuple[str, ...]:
        """Stops it, and gives the last lines of its standard error."""
        self._worker.stop()
        lines = self._worker.output.replace("\t", "    ").splitlines()
        # Node, Java and .NET print the error first, so a deep stack would push it out.
        runs = groupby(filter(str.strip, lines), key=lambda line: line.lstrip().startswith("at "))
        kept = [
            line for are_frames, run in runs for line in islice(run, _FRAMES_KEPT if are_frames else None)
        ]
        return tuple(excerpt(line, 200) for line in kept[-_STDERR_LINES:])

    def ask(self, request: Mapping[str, object]) -> dict[str, object]:
        job = self._worker.submit(_ask, self._command, json.dumps(request), self._timeout, self._budget)
        if not job.wait(min(self._timeout, self._budget.left) + _SECONDS_TO_REPORT):
            raise ProtocolError(message("engine.never_reads"))  # only a write can hold the worker up
        try:
            line = job.result()
        except WorkerLostError as lost:
            raise OutOfBudgetError(lost.message) from None
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            key = "engine.bare_list" if isinstance(reply, list) else "engine.rubbish"
            raise ProtocolError(message(key, line=excerpt(line, 200)))
        return reply


# The rest runs in the worker.


def _ask(command: tuple[str, ...], request: str, timeout: float, budget: Budget) -> str:
    return _started(command).ask(request, timeout, budget)


def _let_go(command: tuple[str, ...]) -> None:
    if _started.cache_info().currsize:
        _started(command).let_go()


class _EnginePipes:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._requests = cast(IO[bytes], process.stdin)
        self._chunks: Queue[bytes] = Queue(_CHUNKS_AHEAD)  # an empty one ends them
        self._output = bytearray()
        self._has_answered = self._is_silent = False
        threading.Thread(target=self._read, daemon=True).start()

    def ask(self, request: str, timeout: float, budget: Budget) -> str:
        self._receive(0)
        if unasked := self._take_line():
            raise ProtocolError(message("engine.unasked", line=excerpt(unasked, 200)))
        with suppress(OSError):  # why it stopped listening will show in its output or its exit code
            self._requests.write(request.encode() + b"\n")
            self._requests.flush()
        patience, is_last_chance = budget.at_most(timeout), budget.left <= timeout
        while not (line := self._take_line()):
            if self._is_silent or self._process.poll() is not None:
                patience = patience.at_most(_LAST_WORDS_SECONDS)
            if patience.is_over or (self._is_silent and self._process.poll() is not None):
                raise self._why_no_line(None if is_last_chance else timeout)
            self._receive(min(_TICK, patience.left))
        self._has_answered = True
        return line

    def let_go(self) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            self._requests.close()
            self._process.wait(_LAST_WORDS_SECONDS)

    def _read(self) -> None:
        while chunk := cast(BufferedReader, self._process.stdout).read1(MIB):
            self._chunks.put(chunk)
        self._chunks.put(b"")

    def _receive(self, seconds: float) -> None:
        with suppress(Empty):
            chunk = self._chunks.get(timeout=seconds)
            self._output += chunk if self._output else chunk.lstrip()
            self._is_silent = not chunk

    def _take_line(self) -> str:
        """The next line that is not blank, or "" if none is complete."""
        end = self._output.find(b"\n")
        if end > LINE_LIMIT or (end < 0 and len(self._output) > LINE_LIMIT):
            begins = excerpt(self._output[:200].decode(errors="replace"))
            raise ProtocolError(message("engine.flood", limit=LINE_LIMIT // MIB, line=begins))
        if end < 0:
            return ""
        line, self._output = self._output[:end], self._output[end:].lstrip()
        return line.decode("utf-8-sig", errors="replace").strip()

    def _why_no_line(self, timeout: float | None) -> MalpyError:
        """With no `timeout`, it is the time for the whole test that ran out."""
        if self._output:
            line = excerpt(self._output[:400].decode(errors="replace"), 200)
            unfinished = message("engine.unfinished", line=line)
        else:
            unfinished = message("engine.looping" if self._has_answered else "engine.flush")
        code = self._process.poll()
        if code is not None and code < 0:
            return ProtocolError(message("engine.killed", signal=signal.strsignal(-code)))
        if code is not None:
            key = "engine.exited_mid_line" if self._output else "engine.exited"
            return ProtocolError(message(key, code=code, hint=unfinished))
        if self._is_silent:
            return ProtocolError(message("engine.closed"))
        if timeout is None:
            return OutOfBudgetError(message("engine.budget"))
        return OutOfBudgetError(message("engine.hung", seconds=timeout, hint=unfinished))


@cache
def _started(command: tuple[str, ...]) -> _EnginePipes:
    if sys.platform == "linux":  # a process that detaches itself then becomes our child, and can be found
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    program = shutil.which(command[0]) if sys.platform == "win32" else None  # it finds npx.cmd too
    words, pipe = [program or command[0], *command[1:]], subprocess.PIPE
    try:
        return _EnginePipes(subprocess.Popen(words, stdin=pipe, stdout=pipe, process_group=0))
    except OSError as error:
        raise InputError(message("engine.cannot_start", program=command[0], cause=describe(error))) from None
