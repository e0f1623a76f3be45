"""Keeps the checks of our own engines that held, so that a run of the user's claims need not repeat them."""

import json
import os
import pickle
import sys
import time
from collections.abc import Mapping

from malpy import specification
from malpy.claims.outcome import HOLDING
from malpy.claims.running.attempt import ClaimAttempt
from malpy.model.rules import Rules
from malpy.support.cache import Cache

# For each file, its size and the time of its last change; None if it is gone.
Stamps = Mapping[str, tuple[int, int] | None]


def loaded_files() -> list[str]:
    """All that this process has run or read as rules, in whichever package or library it lies."""
    modules = (vars(module).get("__file__") for module in list(sys.modules.values()) if module)
    return [*filter(None, modules), *map(str, specification.folder().glob("*.toml"))]


class KeptChecks:
    """Make it before any worker starts. A result counts only while no file that it rests on has changed."""

    def __init__(self, rules: Rules, timeout: float) -> None:
        self._began = time.time_ns()
        self._cache = Cache("checks", rests_on=("malpy", "malpy.spec", "malpy.proofs"), most_bytes=2**26)
        self._circumstances = json.dumps([rules.to_json(), timeout, sys.version, sys.path])

    def load(self, claim_id: str) -> ClaimAttempt | None:
        content = self._cache.load(f"{claim_id} {self._circumstances}")
        if content is None:
            return None
        made: ClaimAttempt
        stamps, made = pickle.loads(content)
        return made if stamps == _stamps(list(stamps)) else None

    def save(self, claim_id: str, made: ClaimAttempt, files: list[str]) -> None:
        stamps = _stamps(files)
        # A file that changed during the run may have been loaded as it was before.
        is_settled = all(stamp is None or stamp[1] < self._began for stamp in stamps.values())
        if made.outcome.status in HOLDING and is_settled:
            self._cache.save(f"{claim_id} {self._circumstances}", pickle.dumps((stamps, made)))


def _stamps(files: list[str]) -> Stamps:
    return {file: _stamp(file) for file in files}


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        facts = os.stat(file)
    except OSError:
        return None
    return facts.st_size, facts.st_mtime_ns
