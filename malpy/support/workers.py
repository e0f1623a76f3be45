"""The one kind of worker: a Python process that does jobs for us, and can be killed at any moment.

Jobs and replies are pickles on its standard input and output, so it needs no file. It ends, with all that it
started, as soon as its input closes, which happens however its parent ends.

`multiprocessing` will not do: spawning runs the caller's script again unless it has a main guard, and
forking is unsafe beside a notebook's threads.
"""

import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NoReturn, Self, cast

from malpy.support.budget import Budget
from malpy.support.errors import WorkError
from malpy.support.messages import message

OUTPUT_KEPT = 20_000  # bytes
_TICK = 0.2  # seconds; on Windows, Ctrl-C is noticed only between two waits
_SECONDS_TO_DRAIN = 1.0
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_YIELDED, _RETURNED, _RAISED = b"y", b"r", b"e"


class WorkerLostError(WorkError):
    """The worker died, or was stopped, before it had finished the job."""


class Job:
    """A piece of work that a worker has been given."""

    def __init__(self, worker: "Worker") -> None:
        self._worker = worker
        self._ended = threading.Event()
        # Replies stay pickled until they are asked for, so that no import runs in a background thread.
        self._yielded: list[bytes] = []
        self._last_reply: bytes | None = None

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended, in any way, within that time."""
        patience = Budget() if seconds is None else Budget(seconds)
        while not self._ended.wait(min(_TICK, patience.left)):
            if not self._worker.is_alive:
                self._worker.stop()  # something that it started may be holding its pipe open
            elif patience.is_over:
                return False
        return True

    @property
    def is_lost(self) -> bool:
        return self._ended.is_set() and self._last_reply is None

    def result(self) -> Any:
        """Waits, and then returns or raises what the work did. A lost job raises `WorkerLostError`."""
        self.wait()
        if self._last_reply is None:
            raise WorkerLostError(message("pieces.worker_lost"))
        value = pickle.loads(self._last_reply[1:])
        if self._last_reply.startswith(_RAISED):
            raise value
        return value

    def yielded(self) -> Iterator[Any]:
        """If the work is a generator, what it has yielded so far. This survives the worker's end."""
        return (pickle.loads(reply[1:]) for reply in self._yielded[:])


class Worker:
    """Starts at once, and does its jobs in the order given. Leaving a `with` block stops it.

    What it prints goes to our standard error, or with `capture` to `output`.
    """

    def __init__(self, *, capture: bool = False) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if capture else None if sys.stderr else subprocess.DEVNULL,
            # In a group of its own, so that Ctrl-C reaches only us, and so that we can end what it starts.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._jobs: deque[Job] = deque()
        self._output = b""
        self._sending, self._stopping = threading.Lock(), threading.Lock()
        self._is_deaf = self._is_stopped = False
        readers = [self._read_replies, self._read_output] if capture else [self._read_replies]
        self._readers = [threading.Thread(target=read, daemon=True) for read in readers]
        for reader in self._readers:
            reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def is_alive(self) -> bool:
        return not self._is_deaf and self._process.poll() is None

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    @property
    def output(self) -> str:
        """The end of what it printed. It is whole once the worker is stopped."""
        return self._output.decode(errors="replace").replace("\r\n", "\n")

    def submit(self, work: Callable[..., object], /, *arguments: object) -> Job:
        """`work` must be importable by name, or a `functools.partial` of such a function."""
        job, request = Job(self), pickle.dumps((work, arguments))
        with self._sending, suppress(OSError, ValueError):  # if it has ended, the job will show that
            self._jobs.append(job)
            _send(request, self._requests)
        return job

    def stop(self) -> None:
        """Kills it and whatever it started. Any thread may call this, and more than once."""
        with self._stopping:
            if not self._is_stopped:
                if self._process.poll() is None:
                    _kill_descendants(self._process.pid)
                _kill_group(self._process.pid)
                self._process.kill()
                self._process.wait()
                self._is_stopped = True
                with suppress(OSError):
                    self._requests.close()
                for reader in self._readers:
                    reader.join(_SECONDS_TO_DRAIN)
            self._give_up_jobs()

    def _read_replies(self) -> None:
        with cast(IO[bytes], self._process.stdout) as replies, suppress(OSError, IndexError):
            while reply := _receive(replies):
                if reply.startswith(_YIELDED):
                    self._jobs[0]._yielded.append(reply)
                else:
                    job = self._jobs.popleft()
                    job._last_reply = reply
                    job._ended.set()
        with suppress(subprocess.TimeoutExpired):  # so that a lost job comes with the worker's own exit code
            self._process.wait(_SECONDS_TO_DRAIN)
        self._is_deaf = True
        self._give_up_jobs()

    def _read_output(self) -> None:
        with cast(io.BufferedReader, self._process.stderr) as stream:
            while chunk := stream.read1():
                self._output = (self._output + chunk)[-OUTPUT_KEPT:]

    def _give_up_jobs(self) -> None:
        with suppress(IndexError):
            while True:
                self._jobs.popleft()._ended.set()


def _kill_descendants(ancestor: int) -> None:
    """Again and again, since a dying process may leave orphans, which the ancestor may adopt."""
    import psutil

    killed: set[psutil.Process] = set()
    with suppress(psutil.Error):
        while found := set(psutil.Process(ancestor).children(recursive=True)) - killed:
            for process in found:
                _kill_group(process.pid)
                with suppress(psutil.Error):
                    process.kill()
            killed |= found


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _send(data: bytes, stream: IO[bytes]) -> None:
    """With its length first, so that the stream stays in step even if the content cannot be loaded."""
    stream.write(len(data).to_bytes(8))
    stream.write(data)
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes:
    """Empty once the other side is gone."""
    length = int.from_bytes(stream.read(8))
    data = stream.read(length)
    return data if len(data) == length else b""


def serve() -> NoReturn:
    """A worker's whole life."""
    # The pipes move out of the way, so that neither `input` nor `print` in a job can disturb them.
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows code page may have no Polish letters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    try:
        while True:
            for reply in _replies_to(requests.get()):
                _send(reply, replies)
    except SystemExit as leaving:
        os._exit(leaving.code if isinstance(leaving.code, int) else 1)
    finally:
        os._exit(1)


def _listen(incoming: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    """Ends the worker, even in the middle of a job, as soon as its parent is gone."""
    try:
        while request := _receive(incoming):
            requests.put(request)
        _kill_descendants(os.getpid())
        _kill_group(os.getpid())
    finally:
        os._exit(1)


def _replies_to(request: bytes) -> Iterator[bytes]:
    try:
        work, arguments = pickle.loads(request)
        result = work(*arguments)
        if isinstance(result, Generator):
            yield from (_YIELDED + pickle.dumps(value) for value in result)
            result = None
        yield _RETURNED + pickle.dumps(result)
    except Exception as error:
        yield _RAISED + _pickled_error(error)


def _pickled_error(error: Exception) -> bytes:
    where = traceback.format_exc()
    try:
        error.add_note(where)
        pickle.loads(data := pickle.dumps(error))
    except Exception:  # not every error can be sent, or made again from its arguments
        return pickle.dumps(RuntimeError(where))
    return data
