"""Keeps the checks of our own engines that held, so that a run of the user's claims need not repeat them."""

import json
import os
import pickle
import sys
import time
from contextlib import suppress
from dataclasses import replace

from malpy.claims.outcome import HOLDING
from malpy.claims.running.attempt import ClaimAttempt
from malpy.model.rules import Rules
from malpy.support.cache import Cache


class KeptChecks:
    """Make it before any worker starts. A result counts only while no file that it rests on has changed."""

    def __init__(self, rules: Rules, timeout: float) -> None:
        self._began = time.time_ns()
        self._cache = Cache("checks", rests_on=("malpy", "malpy.spec", "malpy.proofs"), most_bytes=2**26)
        self._circumstances = json.dumps([rules.to_json(), timeout, sys.version, sys.path])

    def load(self, claim_id: str) -> ClaimAttempt | None:
        if content := self._cache.load(f"{claim_id} {self._circumstances}"):
            stamps, made = pickle.loads(content)
            return replace(made, seconds=0.0) if stamps == _stamps(made) else None
        return None

    def save(self, claim_id: str, made: ClaimAttempt) -> None:
        stamps = _stamps(made)
        # A file that changed during the run may have been loaded as it was before.
        if made.outcome.status in HOLDING and all(changed < self._began for _, _, changed in stamps):
            self._cache.save(f"{claim_id} {self._circumstances}", pickle.dumps((stamps, made)))


def _stamps(made: ClaimAttempt) -> list[tuple[str, int, int]]:
    """Each of its files that is still there, with its size and the time of its last change."""
    stamps = []
    for file in made.files:
        with suppress(OSError):
            facts = os.stat(file)
            stamps.append((file, facts.st_size, facts.st_mtime_ns))
    return stamps
