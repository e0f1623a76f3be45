"""Starts an engine on Linux or macOS, so that it and all that it starts end when malpy does."""

import io
import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast

_KEEPER_SECONDS = 10.0


class Streams(NamedTuple):
    """Unbuffered, and fit for `selectors`. A write to `stdin` never waits.

    `reports` gives `errno N` if the engine could not be started, and `exit N` when it has ended.
    """

    stdin: io.RawIOBase
    stdout: io.RawIOBase
    stderr: io.RawIOBase
    reports: io.RawIOBase


@contextmanager
def launched(command: Sequence[str]) -> Iterator[Streams]:
    ours, theirs = socket.socketpair()
    with ours, theirs:  # our end stays open for as long as the file made from it
        lifeline = ours.makefile("rb", buffering=0)
        keeper = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("keeper.py"), str(theirs.fileno()), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            pass_fds=[theirs.fileno()],
            start_new_session=True,  # out of reach of Ctrl-C, which we answer by closing the lifeline
        )
    stdin, stdout, stderr = cast(list[io.RawIOBase], [keeper.stdin, keeper.stdout, keeper.stderr])
    with stdout, stderr:
        try:
            os.set_blocking(stdin.fileno(), False)
            yield Streams(stdin, stdout, stderr, lifeline)
        finally:
            lifeline.close()
            stdin.close()
            with suppress(subprocess.TimeoutExpired):
                keeper.wait(_KEEPER_SECONDS)
