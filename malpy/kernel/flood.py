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
from malpy.kernel.layout import FOREST, WAYS, binomials, field_flags, neighbours, numbers, rank
from malpy.model.field import Field
from malpy.model.layout import Layout
from malpy.support.budget import OutOfBudgetError, require_memory
from malpy.support.cores import cores
from malpy.support.messages import message

MOST_FIELDS = 62
_AT_A_TIME = 4096
_SYMMETRIES = 12


class _Flood(NamedTuple):
    """An arrangement is a word with a bit for each field."""

    rays: Array  # [field, direction]: the set of fields that way
    nearest: Array  # [field, direction]: the first of them
    stones: int
    images: Array  # [field, symmetry]: its bit, in a word without those of the stones
    symmetric: bool
    choose: Array
    seen: Array


def component_size(
    layout: Layout, arrangement: Collection[Field], *, use_symmetry: bool = True, jobs: int | None = None
) -> int:
    """How many arrangements jumps on the board can make of this one, itself included.

    With symmetry, one arrangement stands for all its images. That is right only for symmetries that map the
    component to itself, as any does that fixes one of its arrangements. The search notes those, and is run
    again with only them if they do not generate all that the board has.
    """
    number = numbers(layout.outline)
    if len(number) > MOST_FIELDS:
        raise OutOfBudgetError(message("census.too_wide", fields=len(number), most=MOST_FIELDS))
    group = [tuple(number[each[field]] for field in number) for each in layout.symmetries_keeping()]
    seed = sum(1 << number[field] for field in set(arrangement))
    search = partial(_search, layout, seed, jobs or cores())
    if not use_symmetry:
        return search(group[:1])[0]
    size, fixing = search(group)
    proven = {each for index, each in enumerate(group) if fixing >> index & 1}
    while products := {tuple(one[n] for n in other) for one in proven for other in proven} - proven:
        proven |= products
    return size if len(proven) == len(group) else search(sorted(proven))[0]


def _search(layout: Layout, seed: int, jobs: int, group: list[tuple[int, ...]]) -> tuple[int, int]:
    """The size, and a bit for each symmetry that fixes an arrangement. The identity comes first."""
    flood, monkeys = _flood(layout, seed.bit_count(), group), seed.bit_count()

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


def _flood(layout: Layout, monkeys: int, group: list[tuple[int, ...]]) -> _Flood:
    steps, stones = neighbours(layout.outline), field_flags(layout.outline, layout.stones)
    arrangements = comb(len(layout.monkey_fields), monkeys)
    require_memory(arrangements / 8 + 4 * arrangements / len(group))
    nearest = np.where(steps == FOREST, 0, 1 << np.maximum(steps, 0))
    rays = nearest
    for _ in range(max(map(len, layout.lines))):
        rays = nearest | np.where(steps == FOREST, 0, rays[steps, np.arange(WAYS)])
    # A smaller group is repeated, so that the compiled loops have a fixed length.
    images = np.array(group * (_SYMMETRIES // len(group))).T
    return _Flood(
        rays=rays,
        nearest=nearest,
        stones=sum(1 << field for field in np.flatnonzero(stones).tolist()),
        images=np.ascontiguousarray(1 << (np.cumsum(~stones) - ~stones)[images]),
        symmetric=len(group) > 1,
        choose=binomials(),
        seen=np.zeros(arrangements // 64 + 1, np.int64),
    )


@entry
def _expand(flood: _Flood, some: Array, found: Array, views: Array) -> tuple[int, int, int]:
    """List the unseen neighbours. Gives how many, the size of the orbits of `some`, and what fixes them."""
    count = size = fixing = 0
    for arrangement in some:
        fixed_by = _look_from_all_sides(flood, arrangement, views)
        size, fixing = size + _SYMMETRIES // count_bits(fixed_by), fixing | fixed_by
        listed = _list_neighbours(flood, arrangement, found, count)
        for neighbour in found[count:listed]:
            changed = neighbour ^ arrangement
            one, other = lowest_bit(changed), highest_bit(changed)
            least = views[0] ^ flood.images[one, 0] ^ flood.images[other, 0]
            if flood.symmetric:
                for side in range(_SYMMETRIES):
                    least = min(least, views[side] ^ flood.images[one, side] ^ flood.images[other, side])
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
def _list_neighbours(flood: _Flood, arrangement: int, found: Array, count: int) -> int:
    """Without branches: each direction writes a neighbour, and only a real jump keeps it."""
    free, left = ~(arrangement | flood.stones), arrangement
    while left:
        origin = lowest_bit(left)
        left &= left - 1
        for way in range(WAYS):
            ahead = flood.rays[origin, way] & free
            target = ahead & -ahead if way < WAYS // 2 else ahead & 1 << highest_bit(ahead | 1)
            found[count] = arrangement ^ 1 << origin | target
            count += target & ~flood.nearest[origin, way] != 0
    return count
