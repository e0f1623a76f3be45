"""Somebody else's program on the far end of two pipes. Whatever it does costs bounded time and memory."""

import json
import os
import selectors
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import groupby, islice
from typing import Self

from malpy.interop.vectors.protocol import ProtocolError
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import InputError, MalpyError
from malpy.support.files import KIB, MIB, describe
from malpy.support.messages import excerpt, message

if sys.platform == "win32":
    from malpy.interop.conformance.launching_on_windows import launched
else:
    from malpy.interop.conformance.launching import launched

LINE_LIMIT = MIB
_STDERR_KEPT = 4 * KIB
_STDERR_LINES = 12
_FRAMES_KEPT = 3
_CHUNK = 64 * KIB
_LAST_WORDS_SECONDS = 0.5


class Engine:
    """A context manager. `timeout` is for each answer, and `budget` for all of them."""

    def __init__(self, command: Sequence[str], *, timeout: float, budget: Budget) -> None:
        self._program = command[0]
        self._timeout = timeout
        self._budget = budget
        self._unsent = b""
        self._output = bytearray()
        self._errors = b""
        self._report = b""
        self._has_answered = False
        self._silent = False  # it has closed its standard output
        self._running = ExitStack()
        self._stdin, self._stdout, self._stderr, reports = self._running.enter_context(launched(command))
        self._selector = getattr(selectors, "PollSelector", selectors.SelectSelector)()
        for source in (self._stdout, self._stderr, reports):
            self._selector.register(source, selectors.EVENT_READ, source)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def stderr(self) -> tuple[str, ...]:
        """The last lines that it wrote there."""
        lines = self._errors.decode(errors="replace").replace("\t", "    ").splitlines()
        # Node, Java and .NET print the error first, so a deep stack would push it out.
        runs = groupby(filter(str.strip, lines), key=lambda line: line.lstrip().startswith("at "))
        kept = [
            line for are_frames, run in runs for line in islice(run, _FRAMES_KEPT if are_frames else None)
        ]
        return tuple(excerpt(line, 200) for line in kept[-_STDERR_LINES:])

    def ask(self, request: Mapping[str, object]) -> dict[str, object]:
        self._pump(0)
        if unasked := self._take_line():
            raise ProtocolError(message("engine.unasked", line=excerpt(unasked, 200)))
        self._unsent += json.dumps(request).encode() + b"\n"
        self._send()
        line = self._await_line()
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            key = "engine.bare_list" if isinstance(reply, list) else "engine.rubbish"
            raise ProtocolError(message(key, line=excerpt(line, 200)))
        self._has_answered = True
        return reply

    def _await_line(self) -> str:
        patience = self._budget.at_most(self._timeout)
        out_of_budget = self._budget.left <= self._timeout
        while not (line := self._take_line()):
            if self._silent or self._report:
                patience = patience.at_most(_LAST_WORDS_SECONDS)
            if patience.is_over or not self._selector.get_map():
                raise self._why_no_line(out_of_budget=out_of_budget)
            self._pump(patience.left)
        return line

    def _take_line(self) -> str:
        """The next line that is not blank, or "" if none is complete."""
        del self._output[: len(self._output) - len(self._output.lstrip())]
        end = self._output.find(b"\n")
        if end > LINE_LIMIT or (end < 0 and len(self._output) > LINE_LIMIT):
            begins = excerpt(self._output[:200].decode(errors="replace"))
            raise ProtocolError(message("engine.flood", limit=LINE_LIMIT // MIB, line=begins))
        if end < 0:
            return ""
        line = self._output[:end].decode("utf-8-sig", errors="replace").strip()
        del self._output[: end + 1]
        return line

    def _why_no_line(self, *, out_of_budget: bool) -> MalpyError:
        word, _, number = self._report.decode().partition(" ")
        if word == "errno":
            error = OSError(int(number), os.strerror(int(number)))
            return InputError(message("engine.cannot_start", program=self._program, cause=describe(error)))
        if self._output:
            line = excerpt(self._output[:400].decode(errors="replace"), 200)
            unfinished = message("engine.unfinished", line=line)
        else:
            unfinished = message("engine.looping" if self._has_answered else "engine.flush")
        if word == "exit" and int(number) < 0:
            return ProtocolError(message("engine.killed", signal=signal.strsignal(-int(number))))
        if word == "exit":
            key = "engine.exited_mid_line" if self._output else "engine.exited"
            return ProtocolError(message(key, code=int(number), hint=unfinished))
        if self._silent:
            return ProtocolError(message("engine.closed"))
        if out_of_budget:
            return OutOfBudgetError(message("engine.budget"))
        return OutOfBudgetError(message("engine.hung", seconds=self._timeout, hint=unfinished))

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except ConnectionError:  # why it stopped listening will show on the other streams
            self._unsent = b""
        if len(self._unsent) > _CHUNK:
            raise ProtocolError(message("engine.never_reads"))
        if bool(self._unsent) != (self._stdin in self._selector.get_map()):
            if self._unsent:
                self._selector.register(self._stdin, selectors.EVENT_WRITE)
            else:
                self._selector.unregister(self._stdin)

    def _pump(self, seconds: float) -> None:
        """Move at most a chunk on each stream that is ready."""
        for key, _ in self._selector.select(min(seconds, 60)):
            if key.fileobj is self._stdin:
                self._send()
                continue
            chunk = key.data.read(_CHUNK)
            if not chunk:
                self._selector.unregister(key.fileobj)
            if key.fileobj is self._stdout:
                self._output += chunk
                self._silent = not chunk
            elif key.fileobj is self._stderr:
                self._errors = (self._errors + chunk)[-_STDERR_KEPT:]
            else:
                self._report += chunk
