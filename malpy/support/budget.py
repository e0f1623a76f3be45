"""What a job may spend in time, memory and cores, and whom it tells of its progress."""

import math
import os
import time
from collections.abc import Callable

from malpy.support.cgroups import core_quotas, memory_left
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

Progress = Callable[[int, int | None], None]
"""Told how much is done, and of how much if that is known."""

JOBS_LIMIT = 256
_SHARE_OF_MEMORY = 0.8


class OutOfBudgetError(UndecidedError):
    """The time or the memory ran out, so the answer is unknown."""


class Budget:
    """The clock starts when the budget is made. With no `seconds` there is no deadline.

    `steps` limits the work itself, as `check` counts it, for a result that is the same on every machine.
    """

    def __init__(
        self, seconds: float = math.inf, progress: Progress | None = None, *, steps: float = math.inf
    ) -> None:
        self._began = time.monotonic()
        self._deadline = self._began + seconds
        self._progress = progress
        self.steps_left = steps
        self._whole: Budget | None = None

    @property
    def spent(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def is_over(self) -> bool:
        return self.steps_left < 0 or time.monotonic() >= self._deadline

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self._whole:
            self._whole.spend(steps)

    def check(self, steps: int = 1) -> None:
        """Count that much work, and stop the job if the budget is used up."""
        self.spend(steps)
        if self.is_over:
            raise OutOfBudgetError(message("budget.out_of_time"))

    def at_most(self, seconds: float = math.inf, *, steps: float = math.inf) -> "Budget":
        """A budget for one part of the job. It never outlasts this one."""
        part = Budget(min(seconds, self.left), self._progress, steps=min(steps, self.steps_left))
        part._whole = self
        return part

    def share(self, fraction: float) -> "Budget":
        return self.at_most(self.left * fraction, steps=self.steps_left * fraction)

    def report(self, done: int, total: int | None = None) -> None:
        if self._progress:
            self._progress(done, total)

    def __getstate__(self) -> dict[str, object]:
        # The monotonic clock is the machine's, so the deadline holds in a worker. The listener stays here.
        return {**vars(self), "_progress": None}


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, JOBS_LIMIT, *core_quotas())


def free_memory() -> int:
    """The bytes that one more piece of work may take."""
    import psutil

    free = min([psutil.virtual_memory().available, *memory_left()])
    return max(0, int(free * _SHARE_OF_MEMORY))


def require_memory(needed: float) -> None:
    """Refuse work of that many bytes before it is begun, if it would not fit."""
    if needed > (free := free_memory()):
        raise OutOfBudgetError(message("budget.no_room", needed=needed / 2**30, free=free / 2**30))
