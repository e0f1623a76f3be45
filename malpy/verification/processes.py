"""Runs tasks in workers of their own, so that one that hangs or dies costs only itself."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from malpy.support.workers import Worker

_POLL_SECONDS = 0.01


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


class _Running:
    def __init__(self, task: Task) -> None:
        self.task, self.began = task, time.monotonic()
        self.worker = Worker(capture=True)
        self.job = self.worker.submit(task.work)

    def finished(self) -> Finished | None:
        has_ended, seconds = self.job.wait(0), time.monotonic() - self.began
        if not has_ended and seconds < self.task.seconds:
            return None
        self.worker.stop()
        code, output, values = 0 if has_ended else None, self.worker.output, []
        if has_ended and self.job.is_lost:
            code = self.worker.exit_code
        elif has_ended:
            try:
                self.job.result()
            except Exception as error:
                code, output = 1, output + "".join(getattr(error, "__notes__", [str(error)]))
        with suppress(Exception):  # a value may hold a class that only its own process knew
            values.extend(self.job.yielded())
        return Finished(self.task.key, values, code, seconds, output)


class Pool:
    """Runs the tasks in the order added, `jobs` at a time. Leaving the `with` block ends every process."""

    def __init__(self, jobs: int, on_start: Callable[[str], None]) -> None:
        self._jobs, self._on_start = jobs, on_start
        self._waiting: deque[Task] = deque()
        self._running: list[_Running] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for running in self._running:
            running.worker.stop()

    def add(self, task: Task) -> None:
        self._waiting.append(task)

    def __iter__(self) -> Iterator[Finished]:
        """Each task as it ends. More may be added meanwhile."""
        while self._waiting or self._running:
            while self._waiting and len(self._running) < self._jobs:
                task = self._waiting.popleft()
                self._running.append(_Running(task))
                self._on_start(task.key)
            time.sleep(_POLL_SECONDS)
            for running in self._running[:]:
                if finished := running.finished():
                    self._running.remove(running)
                    yield finished
