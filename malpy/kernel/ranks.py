"""Numbers the subsets of one size, each held as the bits of a plain word, so that they can index a table."""

from functools import cache
from math import comb

import numpy as np

from malpy.kernel.compiling import Array, helper
from malpy.kernel.wide_words import first_bit
from malpy.support.budget import OutOfBudgetError
from malpy.support.messages import message


def as_word(bits: int) -> int:
    """The lowest 64 bits as the signed number that compiled code holds."""
    return (bits + 2**63) % 2**64 - 2**63


def require_indexable(entries: int) -> None:
    """Refuse a table that is too long for the 32-bit numbers that index it."""
    if entries >= 2**31:
        raise OutOfBudgetError(message("census.table_too_long", entries=entries))


@cache
def binomials() -> Array:
    """`[n, k]` is n choose k, or 0 where that is too large to index anything."""
    return np.array([[ways if (ways := comb(n, k)) < 2**63 else 0 for k in range(129)] for n in range(129)])


@helper
def rank(choose: Array, members: int) -> int:
    """How many smaller words have as many bits set as `members`."""
    smaller = size = 0
    while members:
        size += 1
        smaller += choose[first_bit(members), size]
        members &= members - 1
    return smaller


def subsets(width: int, size: int) -> Array:
    """Every word of `width` bits with `size` of them set, in order of `rank`."""
    if 2 * size > width:
        return np.ascontiguousarray(as_word((1 << width) - 1) ^ subsets(width, width - size)[::-1])
    words = np.zeros(1, np.int64)
    for taken in range(size):
        words = np.concatenate([words[: comb(n, taken)] | as_word(1 << n) for n in range(taken, width)])
    return words
