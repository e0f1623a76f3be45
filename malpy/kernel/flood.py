"""The size of one component, by visiting its arrangements: a second opinion that shares no argument with
`components`. Breadth first on every core, with a bit for each arrangement, at its rank.
"""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, claim_bit, count_bits, entry, helper, highest_bit, lowest_bit
from malpy.kernel.layout import FOREST, WAYS, binomials, neighbours, numbers, rank
from malpy.kernel.memory import TooLargeError, require_room
from malpy.model.field import Field, symmetries
from malpy.support.cores import cores
from malpy.support.messages import message

WIDEST = 4
_AT_A_TIME = 4096
_SYMMETRIES = 12


class _Flood(NamedTuple):
    """An arrangement is a word with a bit for each field."""

    rays: Array  # [field, direction]: the set of fields that way
    nearest: Array  # [field, direction]: the first of them
    images: Array  # [field, symmetry]: its bit, in a word without the stone's
    symmetric: bool
    choose: Array
    seen: Array


def component_size(
    radius: int, arrangement: Collection[Field], *, use_symmetry: bool = True, jobs: int | None = None
) -> int:
    """How many arrangements jumps on the board can make of this one, itself included.

    With symmetry, one arrangement stands for all its images. That is right only for symmetries that map the
    component to itself, as any does that fixes one of its arrangements. The search notes those, and is run
    again with only them if they do not generate all twelve.
    """
    if radius > WIDEST:
        raise TooLargeError(message("census.too_wide", radius=radius, most=WIDEST))
    number = numbers(radius)
    group = [tuple(number[each[field]] for field in number) for each in symmetries(radius)]
    seed = sum(1 << number[field] for field in set(arrangement))
    search = partial(_search, radius, seed, jobs or cores())
    if not use_symmetry:
        return search(group[:1])[0]
    size, fixing = search(group)
    proven = {each for index, each in enumerate(group) if fixing >> index & 1}
    while products := {tuple(one[n] for n in other) for one in proven for other in proven} - proven:
        proven |= products
    return size if len(proven) == len(group) else search(sorted(proven))[0]


def _search(radius: int, seed: int, jobs: int, group: list[tuple[int, ...]]) -> tuple[int, int]:
    """The size, and a bit for each symmetry that fixes an arrangement. The identity comes first."""
    flood, monkeys = _flood(radius, seed.bit_count(), group), seed.bit_count()

    def expand(some: Array) -> tuple[Array, int, int]:
        found = np.empty(len(some) * monkeys * WAYS, np.int64)
        count, size, fixing = _expand(flood, some, found, np.empty(_SYMMETRIES, np.int64))
        return found[:count].copy(), size, fixing

    least = int(flood.images[_members(seed)].sum(axis=0).min())
    first = sum(comb(place, nth) for nth, place in enumerate(_members(least), 1))
    flood.seen[first >> 6] = np.left_shift(1, first & 63)
    results, size, fixing = [expand(np.array([seed]))], 0, 0
    pool = ThreadPoolExecutor(jobs)
    try:
        while results:
            for _, more, also_fixing in results:
                size, fixing = size + more, fixing | also_fixing
            frontier = np.concatenate([found for found, _, _ in results])
            results.clear()
            portions = (frontier[at : at + _AT_A_TIME] for at in range(0, len(frontier), _AT_A_TIME))
            results = list(pool.map(expand, portions))
    finally:
        pool.shutdown(cancel_futures=True)
    return size, fixing


def _members(word: int) -> list[int]:
    return [place for place in range(word.bit_length()) if word >> place & 1]


def _flood(radius: int, monkeys: int, group: list[tuple[int, ...]]) -> _Flood:
    steps = neighbours(radius)
    arrangements = comb(len(steps) - 1, monkeys)
    require_room(arrangements / 8 + 4 * arrangements / len(group))
    nearest = np.where(steps == FOREST, 0, 1 << np.maximum(steps, 0))
    rays = nearest
    for _ in range(2 * radius):
        rays = nearest | np.where(steps == FOREST, 0, rays[steps, np.arange(WAYS)])
    # A smaller group is repeated, so that the compiled loops have a fixed length.
    images = np.array(group * (_SYMMETRIES // len(group))).T
    images = np.ascontiguousarray(1 << images - (images > len(steps) // 2))
    return _Flood(
        rays, nearest, images, len(group) > 1, binomials(), np.zeros(arrangements // 64 + 1, np.int64)
    )


@entry
def _expand(flood: _Flood, some: Array, found: Array, views: Array) -> tuple[int, int, int]:
    """List the unseen neighbours. Gives how many, the size of the orbits of `some`, and what fixes them."""
    count = size = fixing = 0
    stone = 1 << len(flood.rays) // 2
    for arrangement in some:
        fixed_by = (
            _look_from_all_sides(flood, arrangement, views) if flood.symmetric else (1 << _SYMMETRIES) - 1
        )
        size, fixing = size + _SYMMETRIES // count_bits(fixed_by), fixing | fixed_by
        listed = _list_neighbours(flood, arrangement, stone, found, count)
        for neighbour in found[count:listed]:
            if flood.symmetric:
                changed = neighbour ^ arrangement
                one, other, least = lowest_bit(changed), highest_bit(changed), 1 << 62
                for side in range(_SYMMETRIES):
                    least = min(least, views[side] ^ flood.images[one, side] ^ flood.images[other, side])
            else:
                least = neighbour & stone - 1 | neighbour >> 1 & -stone
            index = rank(flood.choose, least)
            if not flood.seen[index >> 6] >> (index & 63) & 1 and claim_bit(flood.seen, index):
                found[count] = neighbour
                count += 1
    return count, size, fixing


@helper
def _look_from_all_sides(flood: _Flood, arrangement: int, views: Array) -> int:
    """Fill `views` with the images. Gives a bit for each that is the arrangement itself."""
    for side in range(_SYMMETRIES):
        views[side] = 0
    while arrangement:
        field = lowest_bit(arrangement)
        arrangement &= arrangement - 1
        for side in range(_SYMMETRIES):
            views[side] |= flood.images[field, side]
    fixed_by = 0
    for side in range(_SYMMETRIES):
        fixed_by |= (views[side] == views[0]) << side
    return fixed_by


@helper
def _list_neighbours(flood: _Flood, arrangement: int, stone: int, found: Array, count: int) -> int:
    """Without branches: each direction writes a neighbour, and only a real jump keeps it."""
    free, left = ~(arrangement | stone), arrangement
    while left:
        origin = lowest_bit(left)
        left &= left - 1
        for way in range(WAYS):
            ahead = flood.rays[origin, way] & free
            target = ahead & -ahead if way < WAYS // 2 else ahead & 1 << highest_bit(ahead | 1)
            found[count] = arrangement ^ 1 << origin | target
            count += target & ~flood.nearest[origin, way] != 0
    return count
