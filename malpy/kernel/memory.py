"""Refuses work that would not fit in memory, before it is begun."""

from contextlib import suppress
from pathlib import Path

import psutil

from malpy.support.errors import MalpyError
from malpy.support.messages import message

_SHARE_TO_USE = 0.8
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class TooLargeError(MalpyError):
    """The work is past what this machine, or the kernel, can hold."""


def available() -> int:
    """The bytes that one more piece of work may take."""
    free = psutil.virtual_memory().available
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(limit).read_text()) - psutil.Process().memory_info().rss)
    return max(0, int(free * _SHARE_TO_USE))


def require_room(needed: float, *, entries: int = 0) -> None:
    """`needed` is in bytes; `entries` is the length of a table that is indexed by 32-bit numbers."""
    if needed > (free := available()):
        raise TooLargeError(message("census.no_room", needed=needed / 2**30, free=free / 2**30))
    if entries >= 2**31:
        raise TooLargeError(message("census.table_too_long", entries=entries))
