"""Every component of the arrangements of some number of monkeys, without visiting the arrangements.

A cell is a group of the first half together with a group of the second: its arrangements are joined
already. A jump across the cut takes a monkey out of one half and brings it into the other, and neither
half needs to know more of the other than that. So whole cells are joined at once.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, count_bits, entry, helper, lowest_bit
from malpy.kernel.halves import Halves, departures, halves, index_of, join, number_sets
from malpy.kernel.layout import lines, neighbours, numbers
from malpy.kernel.memory import require_room
from malpy.model.field import Field, fields

Tick = Callable[[float], None]

_JOINS_AT_A_TIME = 10_000_000


class Components(NamedTuple):
    """An arrangement is two words, `low` for the first half and `high` for the second."""

    monkeys: int
    steps: Array
    bits: Array  # [field, half]
    halves: Halves
    first_cell: Array  # [first half's group]: plus the second half's group, that is the cell
    of_cell: Array  # [cell]: its component
    sizes: Array  # [component]
    examples: Array  # [component, half]: one of its arrangements


def components(radius: int, monkeys: int, tick: Tick = lambda _: None) -> Components:
    """`tick` is told now and then what share of the work is done."""
    tables = halves(radius, monkeys)
    groups = np.diff(tables.first_group)
    shares = np.repeat(np.arange(len(groups)), groups)
    partners = groups[monkeys - shares]
    cells = int(partners.sum())
    require_room(4 * cells, entries=cells)
    first_cell = np.cumsum(partners) - partners - tables.first_group[monkeys - shares]
    of_cell = np.arange(cells, dtype=np.int32)
    crossings = list(_crossings(radius, monkeys, tables))
    total, done = sum(len(leaving) * len(coming) for leaving, coming in crossings), 0
    for leaving, coming in crossings:
        _join_across(first_cell, leaving, coming, of_cell)
        done += len(leaving) * len(coming)
        tick(done / total)
    count = number_sets(of_cell)
    require_room(24 * count)
    found = Components(
        monkeys=monkeys,
        steps=neighbours(radius),
        bits=np.array([words_of(radius, [field]) for field in fields(radius)]),
        halves=tables,
        first_cell=first_cell,
        of_cell=of_cell,
        sizes=np.zeros(count, np.int64),
        examples=np.empty((count, 2), np.int64),
    )
    _measure(found)
    return found


def words_of(radius: int, taken: Iterable[Field]) -> tuple[int, int]:
    stone = len(fields(radius)) // 2
    places = [numbers(radius)[field] for field in taken]
    return sum(1 << n for n in places if n < stone), sum(1 << 2 * stone - n for n in places if n > stone)


def example(found: Components, radius: int, component: int) -> list[Field]:
    """One arrangement of the component."""
    taken = (found.bits & found.examples[component]).any(axis=1)
    return [field for field, is_taken in zip(fields(radius), taken, strict=True) if is_taken]


def within(found: Components, low: int, high: int) -> Array:
    """For each component, whether one of its arrangements uses only these fields."""
    tables, met = found.halves, np.zeros(len(found.sizes), bool)
    shares = np.bitwise_count(tables.words[tables.first_word[:-1]])
    first, second = (
        np.logical_or.reduceat(tables.words & ~allowed == 0, tables.first_word[:-1])
        for allowed in (low, high)
    )
    for share in set(shares.tolist()):
        partners = np.flatnonzero(second & (shares == found.monkeys - share))
        for group in np.flatnonzero(first & (shares == share)):
            met[found.of_cell[found.first_cell[group] + partners]] = True
    return met


def _crossings(radius: int, monkeys: int, tables: Halves) -> Iterator[tuple[Array, Array]]:
    """Departures from the first half, each with those from the second that are its possible arrivals."""
    stone = tables.width

    @cache
    def by_share(segment: tuple[int, ...], places: range) -> list[Array]:
        pairs = departures(tables, segment, places)
        return np.split(pairs, np.searchsorted(pairs[:, 0], tables.first_group[1:-1]))

    for line in lines(radius):
        first = tuple(field for field in reversed(line) if field < stone)
        second = tuple(2 * stone - field for field in line if field > stone)
        if not first or not second:
            continue
        # From next to the cut to next to the cut is a step, unless the stone stands between.
        ends = [(range(len(first)), range(len(second)))]
        if stone not in line:
            ends = [(range(1), range(1, len(second))), (range(1, len(first)), range(len(second)))]
        for origins, landings in ends:
            for share, leaving in enumerate(by_share(first, origins)):
                if len(leaving) and len(coming := by_share(second, landings)[monkeys + 1 - share]):
                    step = max(1, _JOINS_AT_A_TIME // len(coming))
                    yield from ((leaving[at : at + step], coming) for at in range(0, len(leaving), step))


@entry
def _join_across(first_cell: Array, leaving: Array, coming: Array, parent: Array) -> None:
    for one in range(len(leaving)):
        before, after = first_cell[leaving[one, 0]], first_cell[leaving[one, 1]]
        for other in range(len(coming)):
            join(parent, before + coming[other, 1], after + coming[other, 0])


@entry
def _measure(found: Components) -> None:
    tables = found.halves
    for first in range(len(found.first_cell)):
        begin, end = partners_of(found, first)
        for second in range(begin, end):
            component = found.of_cell[found.first_cell[first] + second]
            found.sizes[component] += size_of(tables, first) * size_of(tables, second)
            found.examples[component, 0] = tables.words[tables.first_word[first]]
            found.examples[component, 1] = tables.words[tables.first_word[second]]


@helper
def size_of(tables: Halves, group: int) -> int:
    size: int = tables.first_word[group + 1] - tables.first_word[group]
    return size


@helper
def partners_of(found: Components, group: int) -> tuple[int, int]:
    """The range of the groups that hold the rest of the monkeys."""
    rest = found.monkeys - count_bits(found.halves.words[found.halves.first_word[group]])
    return found.halves.first_group[rest], found.halves.first_group[rest + 1]


@helper
def component_of(found: Components, low: int, high: int) -> int:
    tables = found.halves
    cell = found.first_cell[tables.group_of[index_of(tables, low)]] + tables.group_of[index_of(tables, high)]
    component: int = found.of_cell[cell]
    return component


@helper
def spread(stone: int, low: int, high: int, places: Array) -> None:
    """Write out the fields of an arrangement."""
    for monkey in range(count_bits(low) + count_bits(high)):
        if low:
            places[monkey] = lowest_bit(low)
            low &= low - 1
        else:
            places[monkey] = 2 * stone - lowest_bit(high)
            high &= high - 1
