import os
import signal
from pathlib import Path

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and every process that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The tests keep their own cache, so that they neither fill the user's nor depend on it.
os.environ.setdefault("MALPY_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "malpy"))

# Hundreds of tests start malpy as a process, which would compile its source each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
