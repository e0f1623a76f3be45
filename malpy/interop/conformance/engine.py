"""Somebody else's program on the far end of two pipes. Whatever it does costs bounded time and memory."""

import json
import os
import selectors
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Self

from malpy.interop.vectors.protocol import ProtocolError
from malpy.support.errors import InputError, MalpyError
from malpy.support.files import KIB, MIB, describe
from malpy.support.messages import excerpt, message

LINE_LIMIT = MIB
_STDERR_KEPT = 4 * KIB
_STDERR_LINES = 12
_FRAMES_KEPT = 3
_CHUNK = 64 * KIB
_LAST_WORDS_SECONDS = 0.5
_KEEPER_SECONDS = 10.0


class OutOfTimeError(MalpyError):
    """The engine may yet be right, but we have waited long enough."""


class Engine:
    """A context manager. `timeout` is for each answer, and `deadline` (monotonic) for all of them."""

    def __init__(self, command: Sequence[str], *, timeout: float, deadline: float) -> None:
        if os.name != "posix":
            raise InputError(message("engine.needs_posix"))
        self._program = command[0]
        self._timeout = timeout
        self._deadline = deadline
        self._unsent = b""
        self._output = bytearray()
        self._errors = b""
        self._report = b""
        self._has_answered = False
        self._silent = False  # it has closed its standard output
        self._lifeline, theirs = socket.socketpair()
        with theirs:
            script = Path(__file__).with_name("keeper.py")
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", script, str(theirs.fileno()), *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # out of reach of Ctrl-C, which we answer by closing the lifeline
            )
        pipes = (self._keeper.stdin, self._keeper.stdout, self._keeper.stderr)
        self._stdin, self._stdout, self._stderr = filter(None, pipes)
        os.set_blocking(self._stdin.fileno(), False)
        self._selector = selectors.PollSelector()
        for source in (self._stdout, self._stderr, self._lifeline):
            self._selector.register(source, selectors.EVENT_READ)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lifeline.close()
        self._stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(_KEEPER_SECONDS)
        self._stdout.close()
        self._stderr.close()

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
        give_up = min(time.monotonic() + self._timeout, self._deadline)
        out_of_budget = give_up == self._deadline
        while not (line := self._take_line()):
            now = time.monotonic()
            if self._silent or self._report:
                give_up = min(give_up, now + _LAST_WORDS_SECONDS)
            if now >= give_up or not self._selector.get_map():
                raise self._why_no_line(out_of_budget=out_of_budget)
            self._pump(give_up - now)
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
            return OutOfTimeError(message("engine.budget"))
        return OutOfTimeError(message("engine.hung", seconds=self._timeout, hint=unfinished))

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # why it stopped listening will show on the other streams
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
            chunk = os.read(key.fd, _CHUNK)
            if not chunk:
                self._selector.unregister(key.fileobj)
            if key.fileobj is self._stdout:
                self._output += chunk
                self._silent = not chunk
            elif key.fileobj is self._stderr:
                self._errors = (self._errors + chunk)[-_STDERR_KEPT:]
            else:
                self._report += chunk
