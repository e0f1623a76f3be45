"""The components of each half of the board, under the jumps that stay inside it.

The fields without a stone are cut in two, in reading order, so any straight line crosses the cut once at
most. A filling is the monkeys that stand in one half. To keep them apart from the components of the whole
board, those of a half are called groups.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, entry, helper, require_indexable
from malpy.kernel.grid import WAYS, Fields, Places, WordGrid, row_from, single
from malpy.kernel.ranks import rank, ranking_of, with_rank
from malpy.kernel.references import by_reference
from malpy.kernel.running import Meter, spend
from malpy.kernel.wide_words import places_in, size, wide_zeros
from malpy.support.budget import require_memory

BYTES_A_FILLING = 48


@by_reference
class Half(NamedTuple):
    """Fillings are indexed by their number of monkeys, and then by their rank. So are the groups."""

    grid: WordGrid
    fields: Fields
    ranking: Array
    first_index: Array  # [monkeys]
    group_of: Array  # [index]
    first_group: Array  # [monkeys]
    fillings: Array  # group by group
    first_filling: Array  # [group]
    on_start: Array  # [group]: whether one of its fillings has only start fields


def cut_in_two(layout: Layout) -> tuple[Sequence[Field], Sequence[Field]]:
    fields = layout.monkey_fields
    return fields[: len(fields) // 2], fields[len(fields) // 2 :]


def count_fillings(layout: Layout, fields: Sequence[Field], monkeys: int) -> list[int]:
    """For a share of 0, 1, … of the monkeys. There are none if the rest would not fit into the other half."""
    room = len(layout.monkey_fields) - len(fields)
    return [comb(len(fields), share) if 0 <= monkeys - share <= room else 0 for share in range(monkeys + 2)]


def half_of(layout: Layout, fields: Sequence[Field], monkeys: int, meter: Meter) -> Half:
    places, counts = Places(layout), count_fillings(layout, fields, monkeys)
    require_memory(sum(counts) * BYTES_A_FILLING)
    require_indexable(count := sum(counts))
    first_index, group_of = np.cumsum([0, *counts]), np.arange(count, dtype=np.int32)
    # Until they are joined, each filling is a group by itself.
    half = Half(
        grid=places.grid,
        fields=places.compiled(fields),
        ranking=ranking_of([places.of[field] for field in fields]),
        first_index=first_index,
        group_of=group_of,
        first_group=first_index,
        fillings=wide_zeros(places.width, count),
        first_filling=np.zeros(0, np.int64),
        on_start=np.zeros(count, bool),
    )
    _join_inside(half, places.compiled(layout.start_fields), meter)
    groups = number_sets(group_of)
    return half._replace(
        first_group=np.array([group_of[index] if index < count else groups for index in first_index], int),
        fillings=half.fillings[np.argsort(group_of, kind="stable")],
        first_filling=np.concatenate([[0], np.cumsum(np.bincount(group_of))]),
        on_start=np.bincount(group_of[half.on_start], minlength=groups) > 0,
    )


def departures(half: Half, line: Sequence[int], origins: range) -> list[Array]:
    """For each share of the monkeys: each (group before, group after) of one leaving the half along a line.

    `line` has its places from the cut inwards, and the monkey stands on one of the `origins` in it.
    """
    pairs = np.empty((len(half.fillings) * len(origins), 2), np.int32)
    last_from = np.full(len(half.on_start), -1, np.int32)
    pairs = pairs[: _list_departures(half, np.array(line[: origins.stop]), origins.start, last_from, pairs)]
    return np.split(pairs.copy(), np.searchsorted(pairs[:, 0], half.first_group[1:-1]))


@helper
def index_of(half: Half, monkeys: Fields) -> int:
    """Of those monkeys that stand in the half."""
    index: int = half.first_index[size(monkeys & half.fields)] + rank(half.ranking, monkeys & half.fields)
    return index


@helper
def size_of(half: Half, group: int) -> int:
    fillings: int = half.first_filling[group + 1] - half.first_filling[group]
    return fillings


@helper
def filling_of(half: Half, group: int, nth: int) -> Fields:
    filling: Fields = half.fillings[half.first_filling[group] + nth]
    return filling


@helper
def _root(parent: Array, member: int) -> int:
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


@helper
def join(parent: Array, one: int, other: int) -> None:
    """Union-find, in which a parent is never greater than its child."""
    if parent[one] != parent[other]:
        one, other = _root(parent, one), _root(parent, other)
        parent[max(one, other)] = min(one, other)


@entry
def number_sets(parent: Array) -> int:
    """Replace each parent by the number of its set, in order of first members. Gives how many there are."""
    sets = 0
    for member in range(len(parent)):
        if parent[member] == member:
            parent[member] = sets
            sets += 1
        else:
            parent[member] = parent[parent[member]]
    return sets


@entry
def _join_inside(half: Half, start: Fields, meter: Meter) -> None:
    grid = half.grid
    for share in range(len(half.first_index) - 1):
        for index in range(half.first_index[share], half.first_index[share + 1]):
            spend(meter, 1)
            filling = with_rank(grid, half.ranking, share, index - half.first_index[share])
            half.fillings[index], half.on_start[index] = filling, not filling & ~start
            for origin in places_in(filling):
                for way in range(WAYS // 2):  # the other ways give these jumps backwards
                    over, landing = row_from(grid, filling | grid.stones, origin, way)
                    if over and single(grid, landing) & half.fields:
                        after = filling ^ single(grid, origin) ^ single(grid, landing)
                        join(half.group_of, index, index_of(half, after))


@entry
def _list_departures(half: Half, line: Array, nearest: int, last_from: Array, pairs: Array) -> int:
    """No monkey can leave a filling that has the fewest. `last_from` serves to list each pair once."""
    found, fewest = 0, size(half.fillings[0])
    for group in range(half.first_group[fewest + 1], half.first_group[-1]):
        for filling in half.fillings[half.first_filling[group] : half.first_filling[group + 1]]:
            for nth, place in enumerate(line):
                origin = single(half.grid, place)
                if not filling & origin:
                    break
                if nth >= nearest:
                    after = half.group_of[index_of(half, filling ^ origin)]
                    if last_from[after] != group:
                        last_from[after], pairs[found, 0], pairs[found, 1] = group, group, after
                        found += 1
    return found
