"""No output may replace an input.

Files are compared by what they are on the disk, so a link or another spelling of a path changes nothing.
`support.files` reports every file that it reads here, and asks before it writes one.
"""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, NamedTuple

from malpy.support.errors import InputError
from malpy.support.messages import Message, message

_Identity = tuple[int, int]


class _Run(NamedTuple):
    inputs: dict[_Identity, Message | str]
    outputs: dict[_Identity | str, str]


_RUN: ContextVar[_Run | None] = ContextVar("run", default=None)


@contextmanager
def guarding_inputs(outputs: Sequence[str | Path] = ()) -> Iterator[None]:
    """Inside, a file that was read cannot be written.

    With `outputs` named in advance, the refusal comes as the input is opened, and not after the work.
    """
    planned: dict[_Identity | str, str] = {}
    for path in outputs:
        place = _identity(path) if os.path.exists(path) else os.path.normcase(os.path.realpath(path))
        if place in planned:
            raise InputError(message("input.written_twice", path=str(path)))
        if place:
            planned[place] = str(path)
    token = _RUN.set(_RUN.get() or _Run({}, planned))  # a call within a command is part of its run
    try:
        yield
    finally:
        _RUN.reset(token)


def note_input(file: IO[bytes] | str | Path, name: Message | str) -> None:
    if (run := _RUN.get()) and (identity := _identity(file)):
        if identity in run.outputs:
            raise _refusal(run.outputs[identity], name)
        run.inputs.setdefault(identity, name)


def require_not_input(path: str | Path) -> None:
    if (run := _RUN.get()) and (identity := _identity(path)) and identity in run.inputs:
        raise _refusal(str(path), run.inputs[identity])


def _refusal(path: str, name: Message | str) -> InputError:
    return InputError(message("input.cannot_write", path=path, cause=message("input.is_an_input", name=name)))


def _identity(file: IO[bytes] | str | Path) -> _Identity | None:
    """None for a pipe, a terminal or a missing file, where nothing can be lost."""
    try:
        # `files.writing` resolves a path first, which lets `missing/../in.txt` through to `in.txt`.
        found = os.stat(os.path.realpath(file) if isinstance(file, str | Path) else file.fileno())
    except (OSError, ValueError):
        return None
    # Some network drives number every file 0.
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) and found.st_ino else None
