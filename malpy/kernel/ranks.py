"""Numbers the sets of one size, so that they can index a table. A set's rank is how many are smaller."""

from collections.abc import Collection
from functools import cache

import numpy as np

from malpy.kernel.compiling import Array
from malpy.kernel.grid import Fields, Grid
from malpy.kernel.objects import Compiled
from malpy.kernel.wide_words import WIDTHS, places_in

_TOO_MANY = 2**62  # to index anything


class Ranking(Compiled):
    """For the sets of some places, or of any."""

    def __init__(self, grid: Grid, places: Collection[int] = range(WIDTHS[-1])) -> None:
        self.grid = grid
        # [place, k]: how many of the sets have k members, all below the place.
        self.choose = np.full_like(_binomials(), _TOO_MANY)
        self.choose[sorted(places)] = _binomials()[: len(places)]

    def rank(self, members: Fields) -> int:
        smaller = 0
        for nth, place in enumerate(places_in(members), 1):
            smaller += self.choose[place, nth]
        return smaller

    def with_rank(self, size: int, smaller: int) -> Fields:
        members, place = self.grid.nothing, self.grid.width - 1
        for nth in range(size, 0, -1):
            while self.choose[place, nth] > smaller:
                place -= 1
            members, smaller = members | self.grid.single(place), smaller - self.choose[place, nth]
        return members


@cache
def _binomials() -> Array:
    choose = np.zeros((WIDTHS[-1], 129), np.uint64)
    choose[:, 0] = 1
    for n in range(1, len(choose)):
        choose[n, 1:] = np.minimum(_TOO_MANY, choose[n - 1, 1:] + choose[n - 1, :-1])
    return choose.astype(np.int64)
