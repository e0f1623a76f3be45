"""Starts an engine on Windows, which can wait on sockets but not on pipes: threads copy between the two."""

import ctypes
import errno
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, cast

from malpy.interop.conformance.launching import Streams

assert sys.platform == "win32"

_CHUNK = 65536
_SECONDS_TO_LEAVE = 0.3
# From the Windows API.
_EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE, _MAY_SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION of 64-bit Windows. We set only its flags."""

    _fields_ = (("times", ctypes.c_int64 * 2), ("flags", ctypes.c_uint32), ("others", ctypes.c_uint64 * 15))


@contextmanager
def launched(command: Sequence[str]) -> Iterator[Streams]:
    with ExitStack() as stack:
        ours, theirs = zip(*(socket.socketpair() for _ in Streams._fields), strict=True)
        for each in (*ours, *theirs):
            stack.enter_context(each)
        ours[0].setblocking(False)
        try:
            engine = subprocess.Popen(
                [shutil.which(command[0]) or command[0], *command[1:]],  # `which` finds npx.cmd too
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,  # out of reach of Ctrl-C
            )
        except OSError as error:
            theirs[3].sendall(f"errno {error.errno or errno.ENOEXEC}\n".encode())
        else:
            stack.callback(engine.kill)
            stack.enter_context(_family_of(engine.pid))
            stack.callback(_let_go, engine, ours[0])
            _connect(engine, *theirs)
        yield Streams(*(stack.enter_context(each.makefile("rwb", buffering=0)) for each in ours))


def _connect(engine: subprocess.Popen[bytes], *sockets: socket.socket) -> None:
    requests, answers, errors, reports = sockets
    stdin, stdout, stderr = cast(list[IO[bytes]], [engine.stdin, engine.stdout, engine.stderr])
    jobs = (
        partial(_copy, requests.recv, stdin.write, stdin.close),
        partial(_copy, stdout.read, answers.sendall, answers.close),
        partial(_copy, stderr.read, errors.sendall, errors.close),
        partial(_report_exit, engine, reports),
    )
    for job in jobs:
        threading.Thread(target=job, daemon=True).start()


def _copy(read: Callable[[int], bytes], write: Callable[[bytes], object], end: Callable[[], None]) -> None:
    with suppress(OSError):
        while chunk := read(_CHUNK):
            write(chunk)
    with suppress(OSError):
        end()


def _report_exit(engine: subprocess.Popen[bytes], reports: socket.socket) -> None:
    with suppress(OSError), reports:
        reports.sendall(f"exit {engine.wait()}\n".encode())


def _let_go(engine: subprocess.Popen[bytes], requests: socket.socket) -> None:
    requests.close()
    with suppress(subprocess.TimeoutExpired):
        engine.wait(_SECONDS_TO_LEAVE)


@contextmanager
def _family_of(pid: int) -> Iterator[None]:
    """A job object: Windows kills all of its processes once its handle closes, however we end."""
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    process = ctypes.c_void_p(kernel.OpenProcess(_MAY_SET_QUOTA_AND_TERMINATE, False, pid))
    limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
    kernel.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    kernel.AssignProcessToJobObject(job, process)
    kernel.CloseHandle(process)
    try:
        yield
    finally:
        kernel.CloseHandle(job)
