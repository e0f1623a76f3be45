"""A script that stands between malpy and an engine, so that no process outlives the test.

    python keeper.py LIFELINE COMMAND...

It starts the command on its own standard streams and reports on the socket LIFELINE: `errno N` if it could
not, `exit N` when the command ends. When the other end of the socket closes, however malpy ended, it kills
the command and all that it started. It is a process of its own because only so can it adopt orphans.
"""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import sys
import threading

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_TO_LEAVE = 0.3


def keep(lifeline: socket.socket, command: list[str]) -> None:
    if sys.platform == "linux":  # a process that detaches itself then becomes our child, not init's
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        engine = subprocess.Popen(command, process_group=0)
    except OSError as error:
        lifeline.sendall(f"errno {error.errno}\n".encode())
        return
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    watcher = threading.Thread(target=_report_exit, args=(engine, lifeline), daemon=True)
    watcher.start()
    try:
        with contextlib.suppress(OSError):
            lifeline.recv(1)
        watcher.join(_SECONDS_TO_LEAVE)
    finally:
        _kill_all(engine.pid)


def _report_exit(engine: subprocess.Popen[bytes], lifeline: socket.socket) -> None:
    with contextlib.suppress(OSError):
        lifeline.sendall(f"exit {engine.wait()}\n".encode())


def _kill_all(group: int) -> None:
    doomed = psutil.Process().children(recursive=True)
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    while doomed:
        for process in doomed:
            with contextlib.suppress(psutil.Error):
                process.kill()
        if psutil.wait_procs(doomed, timeout=1)[1] == doomed:
            return  # they are beyond our rights, or stuck in the kernel
        doomed = psutil.Process().children(recursive=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keep(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
