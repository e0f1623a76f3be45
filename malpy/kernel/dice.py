"""Chance in compiled code: SplitMix64."""

import numpy as np

from malpy.kernel.compiling import helper
from malpy.kernel.grid import NOWHERE, Fields
from malpy.kernel.objects import Compiled
from malpy.kernel.wide_words import places_in, size

_STEP, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


class SplitMix(Compiled):
    def __init__(self) -> None:
        self.state = np.zeros(16, np.uint64)  # one number, in a cache line that no other thread shares

    def seed(self, seed: np.uint64, number: int) -> None:
        """Each number has throws of its own, so it does not matter which worker takes it."""
        self.state[0] = _mixed(_mixed(seed + _STEP) + np.uint64(number) * _STEP)

    def below(self, limit: int) -> int:
        """From 0 up. The limit must be under 2**24, which keeps the chances equal to one part in 2**16."""
        self.state[0] += _STEP
        return int(np.int64((_mixed(self.state[0]) >> np.uint64(24)) * np.uint64(limit) >> np.uint64(40)))

    def any_one_of(self, fields: Fields) -> int:
        return nth_of(fields, self.below(size(fields)))


@helper
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return bits ^ bits >> np.uint64(31)


@helper
def nth_of(fields: Fields, nth: int) -> int:
    for place in places_in(fields):
        if nth == 0:
            return place
        nth -= 1
    return NOWHERE
