"""The limits that Linux puts on a container or a service, which the machine's own figures do not show.

A control group may lie inside others, and each of them limits it. loky and Dask read only one of them.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIP = Path("/proc/self/cgroup")
ROOT = Path("/sys/fs/cgroup")

# In version 2 of control groups, and in version 1.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)


def core_quotas() -> Iterator[int]:
    """For each group that has a quota, the cores that it would keep busy."""
    for group in _groups("cpu"):
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):  # "max" is no number, and no limit
                quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
                if quota > 0:
                    yield math.ceil(quota / period)


def memory_left() -> Iterator[int]:
    """For each group that has a limit, the bytes that all its processes, our workers too, leave free."""
    for group in _groups("memory"):
        for limit, usage, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                left = int((group / limit).read_text()) - int((group / usage).read_text())
                counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
                # Cached files count as used, but they give way.
                yield left + sum(int(counts.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))


def _groups(controller: str) -> Iterator[Path]:
    """Our group and those around it. A container sees only the inner ones, so some may not exist."""
    with suppress(OSError, ValueError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                ours = Path(name.lstrip("/"))
                yield from (ROOT / controllers / group for group in (ours, *ours.parents))
