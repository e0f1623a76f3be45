"""Runs tasks in processes of their own, so that one that hangs or dies costs only itself.

These are fresh interpreters, not `multiprocessing` children, which would import the caller's script again.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

_POLL_SECONDS = 0.01
_OUTPUT_LIMIT = 20_000
_FLOOD = 10_000_000
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import serve; serve(sys.argv[1])"
)


@dataclass(frozen=True)
class Task:
    """`work` can be pickled. What it yields is kept even if it then dies, or is stopped after `seconds`."""

    key: str
    work: Callable[[], Iterator[object]]
    seconds: float


@dataclass(frozen=True)
class Finished:
    """`code` is the exit code, or None if the time ran out. `output` is the end of what was printed."""

    key: str
    values: list[Any]
    code: int | None
    seconds: float
    output: str


class _Process:
    def __init__(self, task: Task, folder: Path) -> None:
        self.task, self.folder, self.began = task, folder, time.monotonic()
        (folder / "work").write_bytes(pickle.dumps(task.work))
        (folder / "values").touch()
        with (folder / "output").open("ab") as output:
            # A session of its own keeps Ctrl-C from it, and lets us end whatever it starts.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", _START, str(folder)],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                bufsize=0,
                start_new_session=True,
            )
        with suppress(BrokenPipeError):
            assert self.process.stdin
            self.process.stdin.write(pickle.dumps(sys.path))

    def finished(self) -> Finished | None:
        code, seconds = self.process.poll(), time.monotonic() - self.began
        if code is None and seconds < self.task.seconds:
            if (output := self.folder / "output").stat().st_size > _FLOOD:
                os.truncate(output, 0)  # a claim that prints without end must not fill the disk
            return None
        self.stop()
        return Finished(self.task.key, list(self._values()), code, seconds, self._output())

    def stop(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.communicate()

    def _values(self) -> Iterator[object]:
        # The last value may be cut short, or hold a class that only its own process knew.
        with (self.folder / "values").open("rb") as stream, suppress(Exception):
            while True:
                yield pickle.load(stream)

    def _output(self) -> str:
        with (self.folder / "output").open("rb") as stream:
            stream.seek(max(0, stream.seek(0, os.SEEK_END) - _OUTPUT_LIMIT))
            return stream.read().decode(errors="replace")


class Pool:
    """Runs the tasks in the order added, `jobs` at a time. Leaving the `with` block ends every process."""

    def __init__(self, jobs: int, on_start: Callable[[str], None]) -> None:
        self._jobs, self._on_start = jobs, on_start
        self._waiting: deque[Task] = deque()
        self._running: list[_Process] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="malpy-verify-", ignore_cleanup_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for process in self._running:
            process.stop()
        self._scratch.cleanup()

    def add(self, task: Task) -> None:
        self._waiting.append(task)

    def __iter__(self) -> Iterator[Finished]:
        """Each task as it ends. More may be added meanwhile."""
        while self._waiting or self._running:
            while self._waiting and len(self._running) < self._jobs:
                task = self._waiting.popleft()
                self._running.append(_Process(task, Path(tempfile.mkdtemp(dir=self._scratch.name))))
                self._on_start(task.key)
            time.sleep(_POLL_SECONDS)
            for process in self._running[:]:
                if finished := process.finished():
                    self._running.remove(process)
                    yield finished


def serve(folder: str) -> None:
    """The other side: do the work that was left in the folder."""
    threading.Thread(target=_end_with_parent, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    work = pickle.loads(Path(folder, "work").read_bytes())
    with Path(folder, "values").open("wb", buffering=0) as stream:
        for value in work():
            stream.write(pickle.dumps(value))
    os._exit(0)  # freeing a solver's terms one by one takes long


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)  # returns when the parent's end closes, however the parent ended
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
