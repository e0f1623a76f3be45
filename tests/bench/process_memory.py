"""This process's memory, as Linux reports it."""

import re
from pathlib import Path


def mebibytes(key):
    """`VmRSS` is what the process holds now, and `VmHWM` its peak."""
    return int(re.search(rf"{key}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
