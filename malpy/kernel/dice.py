"""Chance in compiled code: SplitMix64, whose whole state is the one number in an array."""

import numpy as np

from malpy.kernel.compiling import Array, helper
from malpy.kernel.grid import NOWHERE, Fields
from malpy.kernel.wide_words import places_in, size

_STEP, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


@helper
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return bits ^ bits >> np.uint64(31)


@helper
def seed_dice(dice: Array, seed: np.uint64, number: int) -> None:
    """Each number has throws of its own, so it does not matter which worker takes it."""
    dice[0] = _mixed(_mixed(seed + _STEP) + np.uint64(number) * _STEP)


@helper
def below(dice: Array, limit: int) -> int:
    """From 0 up. The limit must be under 2**24, which keeps the chances equal to one part in 2**16."""
    dice[0] += _STEP
    return int(np.int64((_mixed(dice[0]) >> np.uint64(24)) * np.uint64(limit) >> np.uint64(40)))


@helper
def nth_of(fields: Fields, nth: int) -> int:
    for place in places_in(fields):
        if nth == 0:
            return place
        nth -= 1
    return NOWHERE


@helper
def any_one_of(dice: Array, fields: Fields) -> int:
    return nth_of(fields, below(dice, size(fields)))
