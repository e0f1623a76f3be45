"""Numbers the sets of one size, so that they can index a table. A set's rank is how many are smaller."""

from collections.abc import Collection
from functools import cache
from math import comb

import numpy as np

from malpy.kernel.compiling import Array, helper
from malpy.kernel.grid import Fields, WordGrid, single
from malpy.kernel.wide_words import WIDTHS, places_in

_TOO_MANY = 2**62  # to index anything


@cache
def binomials() -> Array:
    """`[n, k]` is n choose k. This is the ranking of the sets that may have any bit."""
    choose = np.zeros((WIDTHS[-1], 129), np.uint64)
    choose[:, 0] = 1
    for n in range(1, len(choose)):
        choose[n, 1:] = np.minimum(_TOO_MANY, choose[n - 1, 1:] + choose[n - 1, :-1])
    return choose.astype(np.int64)


def ranking_of(places: Collection[int]) -> Array:
    """For the sets of these places: `[place, k]` is how many of them have k members, all below the place."""
    ranking = np.full_like(binomials(), _TOO_MANY)
    ranking[sorted(places)] = binomials()[: len(places)]
    return ranking


@helper
def rank(ranking: Array, members: Fields) -> int:
    smaller = 0
    for nth, place in enumerate(places_in(members), 1):
        smaller += ranking[place, nth]
    return smaller


@helper
def with_rank(grid: WordGrid, ranking: Array, size: int, smaller: int) -> Fields:
    members, place = grid.nothing, grid.width - 1
    for nth in range(size, 0, -1):
        while ranking[place, nth] > smaller:
            place -= 1
        members, smaller = members | single(grid, place), smaller - ranking[place, nth]
    return members


def subsets(width: int, size: int) -> Array:
    """Every number of `width` bits with `size` of them set, in order of rank."""
    if 2 * size > width:
        return np.ascontiguousarray((1 << width) - 1 ^ subsets(width, width - size)[::-1])
    words = np.zeros(1, np.int64)
    for taken in range(size):
        words = np.concatenate([words[: comb(n, taken)] | 1 << n for n in range(taken, width)])
    return words
