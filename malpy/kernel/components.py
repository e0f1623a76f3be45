"""Every component of the arrangements of some number of monkeys, without visiting the arrangements.

A cell is a group of the first half together with a group of the second: its arrangements are joined
already. A jump across the cut takes a monkey out of one half and brings it into the other, and neither
half needs to know more of the other than that. So whole cells are joined at once.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.grid import Fields, Places
from malpy.kernel.halves import Halves, cut_in_two, departures, fields_of, halves, index_of, join, number_sets
from malpy.kernel.ranks import require_indexable
from malpy.kernel.references import by_reference
from malpy.kernel.wide_words import first_bit, size
from malpy.support.budget import require_memory

Tick = Callable[[float], None]

_JOINS_AT_A_TIME = 10_000_000


@by_reference
class Components(NamedTuple):
    """An arrangement is two words, `low` for the first half and `high` for the second."""

    monkeys: int
    halves: Halves
    first_cell: Array  # [first half's group]: plus the second half's group, that is the cell
    of_cell: Array  # [cell]: its component
    sizes: Array  # [component]
    examples: Array  # [component, half]: one of its arrangements


def components(layout: Layout, monkeys: int, tick: Tick = lambda _: None) -> Components:
    """`tick` is told now and then what share of the work is done."""
    tables = halves(layout, monkeys)
    groups = np.diff(tables.first_group)
    shares = np.repeat(np.arange(monkeys + 1), groups[0])
    partners = groups[1, monkeys - shares]
    cells = int(partners.sum())
    require_memory(4 * cells)
    require_indexable(cells)
    first_cell = np.cumsum(partners) - partners - tables.first_group[1, monkeys - shares]
    of_cell = np.arange(cells, dtype=np.int32)
    crossings = list(_crossings(layout, monkeys, tables))
    total, done = sum(len(leaving) * len(coming) for leaving, coming in crossings), 0
    for leaving, coming in crossings:
        _join_across(first_cell, leaving, coming, of_cell)
        done += len(leaving) * len(coming)
        tick(done / total)
    count = number_sets(of_cell)
    require_memory(24 * count)
    found = Components(
        monkeys=monkeys,
        halves=tables,
        first_cell=first_cell,
        of_cell=of_cell,
        sizes=np.zeros(count, np.int64),
        examples=np.empty((count, 2), np.int64),
    )
    _measure(found)
    return found


def example(found: Components, layout: Layout, component: int) -> list[Field]:
    """One arrangement of the component, in the order in which its monkeys are labelled."""
    low, high = found.examples[component].tolist()
    return [
        field
        for word, fields in zip((low, high), cut_in_two(layout), strict=True)
        for place, field in enumerate(fields)
        if word >> place & 1
    ]


def within(found: Components, layout: Layout, fields: Collection[Field]) -> Array:
    """For each component, whether one of its arrangements uses only these fields."""
    tables, met = found.halves, np.zeros(len(found.sizes), bool)
    place = Places(layout).of
    allowed = np.bitwise_or.reduce(tables.bits[[place[field] for field in fields]])
    first, second = (
        np.flatnonzero(np.logical_or.reduceat(tables.words & ~word == 0, tables.first_word[:-1]))
        for word in allowed
    )
    firsts, seconds = (
        np.split(groups, np.searchsorted(groups, bounds))[1:-1]
        for groups, bounds in zip((first, second), tables.first_group, strict=True)
    )
    for groups, partners in zip(firsts, reversed(seconds), strict=True):
        for group in groups:
            met[found.of_cell[found.first_cell[group] + partners]] = True
    return met


def _crossings(layout: Layout, monkeys: int, tables: Halves) -> Iterator[tuple[Array, Array]]:
    """Departures from the first half, each with those from the second that are its possible arrivals."""

    def by_share(half: int, segment: list[int], indices: range) -> list[Array]:
        pairs = departures(tables, half, segment, indices)
        return np.split(pairs, np.searchsorted(pairs[:, 0], tables.first_group[half, 1:-1]))

    place = Places(layout).of
    for line in ([place[field] for field in fields] for fields in layout.lines):
        # Stones are in neither list: one is always there to be jumped.
        first = [field for field in reversed(line) if tables.bits[field, 0]]
        second = [field for field in line if tables.bits[field, 1]]
        if not first or not second:
            continue
        # From next to the cut to next to the cut is a step, unless a stone stands between.
        ends = [(range(len(first)), range(len(second)))]
        if line.index(second[0]) == line.index(first[0]) + 1:
            ends = [(range(1), range(1, len(second))), (range(1, len(first)), range(len(second)))]
        for origins, landings in ends:
            arrivals = by_share(1, second, landings)
            for share, leaving in enumerate(by_share(0, first, origins)):
                if len(leaving) and len(coming := arrivals[monkeys + 1 - share]):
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
    words: int = tables.first_word[group + 1] - tables.first_word[group]
    return words


@helper
def partners_of(found: Components, group: int) -> tuple[int, int]:
    """The range of the groups that hold the rest of the monkeys."""
    rest = found.monkeys - size(found.halves.words[found.halves.first_word[group]])
    return found.halves.first_group[1, rest], found.halves.first_group[1, rest + 1]


@helper
def component_of(found: Components, low: int, high: int) -> int:
    tables = found.halves
    first = tables.group_of[index_of(tables, 0, low)]
    second = tables.group_of[index_of(tables, 1, high)]
    component: int = found.of_cell[found.first_cell[first] + second]
    return component


@helper
def tokens_of(tables: Halves, low: int, high: int) -> Fields:
    """The monkeys of an arrangement, and the stones."""
    return fields_of(tables, 0, low) | fields_of(tables, 1, high) | tables.grid.stones


@helper
def spread(tables: Halves, low: int, high: int, places: Array) -> None:
    """Write out the places of an arrangement."""
    for monkey in range(size(low) + size(high)):
        if low:
            places[monkey] = tables.place_of[0, first_bit(low)]
            low &= low - 1
        else:
            places[monkey] = tables.place_of[1, first_bit(high)]
            high &= high - 1
