"""Somebody else's program on the far end of two pipes. Whatever it does costs bounded time and memory.

This runs in one of our workers. So the engine ends, with all that it started, however malpy ends.
"""

import ctypes
import json
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from io import BufferedReader
from queue import Empty, Queue
from typing import IO, Any, cast

from malpy.interop.conformance.replies import ProtocolError, read_reply
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import InputError, MalpyError
from malpy.support.files import MIB, describe
from malpy.support.messages import excerpt, message

LAST_WORDS_SECONDS = 0.5
_LINE_LIMIT = 16 * MIB  # under `chain = 4`, a position can have 130,000 moves
_CHUNKS_AHEAD = 16
_TICK = 0.1
_PR_SET_CHILD_SUBREAPER = 36


def ask_in_turn(
    command: tuple[str, ...], requests: Sequence[Mapping[str, Any]], timeout: float, budget: Budget
) -> Iterator[dict[str, Any]]:
    """The replies, until one fails. `timeout` is for each, and `budget` for the whole test."""
    for request in requests:
        yield read_reply(_started(command).ask(json.dumps(request), timeout, budget), request)


def let_go(command: tuple[str, ...]) -> None:
    with suppress(OSError, subprocess.TimeoutExpired):
        _started(command).requests.close()
        _started(command).process.wait(LAST_WORDS_SECONDS)


class _Engine:
    def __init__(self, command: tuple[str, ...]) -> None:
        if sys.platform == "linux":  # a process that detaches itself then becomes our child, and can be found
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        program = shutil.which(command[0]) if sys.platform == "win32" else None  # it finds npx.cmd too
        words, pipe = [program or command[0], *command[1:]], subprocess.PIPE
        try:
            self.process = subprocess.Popen(words, stdin=pipe, stdout=pipe, process_group=0)
        except OSError as error:
            raise InputError(
                message("engine.cannot_start", program=command[0], cause=describe(error))
            ) from None
        self.requests = cast(IO[bytes], self.process.stdin)
        self._chunks: Queue[bytes] = Queue(_CHUNKS_AHEAD)  # an empty one ends them
        self._output = bytearray()
        self._has_answered = self._is_silent = False
        threading.Thread(target=self._read, daemon=True).start()

    def ask(self, request: str, timeout: float, budget: Budget) -> str:
        self._receive(0)
        if unasked := self._take_line():
            raise ProtocolError(message("engine.unasked", line=excerpt(unasked, 200)))
        with suppress(OSError):  # why it stopped listening will show in its output or its exit code
            self.requests.write(request.encode() + b"\n")
            self.requests.flush()
        patience, is_last_chance = budget.at_most(timeout), budget.left <= timeout
        while not (line := self._take_line()):
            has_ended = self.process.poll() is not None
            if self._is_silent or has_ended:
                patience = patience.at_most(LAST_WORDS_SECONDS)
            if patience.is_over or (self._is_silent and has_ended):
                raise self._why_no_line(None if is_last_chance else timeout)
            self._receive(min(_TICK, patience.left))
        self._has_answered = True
        return line

    def _read(self) -> None:
        while chunk := cast(BufferedReader, self.process.stdout).read1():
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
        if end > _LINE_LIMIT or (end < 0 and len(self._output) > _LINE_LIMIT):
            begins = excerpt(self._output[:200].decode(errors="replace"))
            raise ProtocolError(message("engine.flood", limit=_LINE_LIMIT // MIB, line=begins))
        if end < 0:
            return ""
        line, self._output = self._output[:end], self._output[end:].lstrip()
        return line.decode("utf-8-sig", errors="replace").strip()

    def _why_no_line(self, timeout: float | None) -> MalpyError:
        """With no `timeout`, it is the time for the whole test that ran out."""
        if self._output:
            hint = message(
                "engine.unfinished", line=excerpt(self._output[:400].decode(errors="replace"), 200)
            )
        else:
            hint = message("engine.looping" if self._has_answered else "engine.flush")
        code = self.process.poll()
        if code is not None and code < 0:
            return ProtocolError(message("engine.killed", signal=signal.strsignal(-code)))
        if code is not None:
            key = "engine.exited_mid_line" if self._output else "engine.exited"
            return ProtocolError(message(key, code=code, hint=hint))
        if self._is_silent:
            return ProtocolError(message("engine.closed"))
        if timeout is None:
            return OutOfBudgetError(message("engine.budget"))
        return OutOfBudgetError(message("engine.hung", seconds=timeout, hint=hint))


@cache
def _started(command: tuple[str, ...]) -> _Engine:
    return _Engine(command)
