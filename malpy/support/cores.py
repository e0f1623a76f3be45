"""How many workers this machine has room for."""

import os

from malpy.support.cgroups import core_quotas

JOBS_LIMIT = 256


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, JOBS_LIMIT, *core_quotas())
