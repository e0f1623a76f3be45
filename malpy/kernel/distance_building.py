"""Builds a table of distances, breadth first on every core.

A step takes the arrangements at one distance in a few rows, and gives their new neighbours the next distance.
To repeat a step does no harm, so a draft of the table and the number of steps done are enough to resume.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.distances import FAR, TABLES, DistanceTable, Index, Numbering, entry_of
from malpy.kernel.grid import MOST_ROWS, SHORT, Places, WordGrid, landing_of, list_rows, origin_of, single
from malpy.kernel.running import Meter, run_all
from malpy.kernel.wide_words import first_bit, places_in, scratch
from malpy.support.budget import Budget, require_memory
from malpy.support.cores import cores

_ENTRIES_A_STEP = 500_000
_SECONDS_BETWEEN_DRAFTS = 15.0
_HEAD = 8  # bytes of a draft, for the number of steps done

_entry_of = helper(entry_of)


class _Table(NamedTuple):
    grid: WordGrid
    place_of: Array  # [bit of a code]
    bit_of: Array  # [place]
    lookup: Index
    rows: Array
    row_starts: Array
    inner_words: Array
    distances: Array


def built_table(numbers: Numbering, budget: Budget) -> DistanceTable:
    """Progress is in per cent. However this is stopped, the next call goes on from about there."""
    require_memory(2 * numbers.entries)
    draft_name = f"{numbers.name}.draft"
    draft = bytearray(TABLES.load(draft_name) or _begun(numbers))
    steps_done = np.frombuffer(draft, np.int64, count=1)
    table = _table(numbers, np.frombuffer(draft, np.uint8, offset=_HEAD))
    first_rows = np.searchsorted(numbers.row_starts, range(0, numbers.entries, _ENTRIES_A_STEP))
    portions = list(pairwise([*first_rows.tolist(), len(numbers.rows)]))
    distance, first = divmod(int(steps_done[0]), len(portions))
    expanded, saved_at = int(np.count_nonzero(table.distances < distance)), budget.spent
    try:
        while distance < FAR - 1 and draft.find(distance, _HEAD) >= 0:
            calls = [(table, distance, *rows) for rows in portions[first:]]
            for count in run_all(_give_next_distance, calls, cores(), budget):
                steps_done[0] += 1
                budget.spend()
                budget.report(100 * (expanded := expanded + count) // numbers.entries, 100)
            distance, first = distance + 1, 0
            if budget.spent > saved_at + _SECONDS_BETWEEN_DRAFTS:
                TABLES.save(draft_name, memoryview(draft))
                saved_at = budget.spent
    except BaseException:
        TABLES.save(draft_name, memoryview(draft))
        raise
    numbers.table = DistanceTable(numbers, memoryview(draft)[_HEAD:])
    TABLES.save(numbers.name, numbers.table.distances)
    TABLES.remove(draft_name)
    return numbers.table


def _begun(numbers: Numbering) -> memoryview:
    """A draft with no step done, and only the set-ups reached."""
    draft = np.full(_HEAD + numbers.entries, FAR, np.uint8)
    draft[:_HEAD] = 0
    start = sum(numbers.bit[field] for field in numbers.layout.start_fields)
    outer, inner = divmod(start, 1 << numbers.index.inner_width)
    for row in np.flatnonzero(numbers.rows & ~outer == 0):
        entries = np.arange(*numbers.row_starts[row : row + 2])
        words = numbers.inner_words[entries - numbers.index.offset[numbers.rows[row]]]
        draft[_HEAD + entries[words & ~inner == 0]] = 0
    return draft.data


def _table(numbers: Numbering, distances: Array) -> _Table:
    places = Places(numbers.layout)
    place_of, bit_of = np.array([places.of[field] for field in numbers.bit]), np.zeros(places.width, np.int64)
    bit_of[place_of] = list(numbers.bit.values())
    rows = numbers.rows, numbers.row_starts, numbers.inner_words
    return _Table(places.grid, place_of, bit_of, numbers.index, *rows, distances)


@entry
def _give_next_distance(table: _Table, distance: int, first_row: int, end_row: int, _: Meter) -> int:
    """Gives how many arrangements in these rows have this one."""
    count = 0
    for row in range(first_row, end_row):
        outer, offset = table.rows[row] << table.lookup.inner_width, table.lookup.offset[table.rows[row]]
        for nth, known in enumerate(table.distances[table.row_starts[row] : table.row_starts[row + 1]]):
            if known == distance:
                _reach_neighbours(
                    table, outer | table.inner_words[table.row_starts[row] + nth - offset], distance + 1
                )
                count += 1
    return count


@helper
def _reach_neighbours(table: _Table, code: int, distance: int) -> None:
    """Threads may write one byte at once, but then they write the same."""
    grid, index, monkeys = table.grid, table.lookup, table.grid.nothing
    for bit in places_in(code):
        monkeys |= single(grid, table.place_of[bit])
    jumps, codes, entries = scratch(SHORT, MOST_ROWS), scratch(code, MOST_ROWS), scratch(code, MOST_ROWS)
    count = list_rows(grid, monkeys, monkeys | grid.stones, jumps)
    # All the entries are found before any is read, so that the processor fetches them side by side.
    for n in range(count):
        codes[n] = code ^ table.bit_of[origin_of(jumps[n])] ^ table.bit_of[landing_of(jumps[n])]
        entries[n] = _entry_of(index, codes[n], first_bit(index.turns[codes[n] >> index.inner_width]))
    for n in range(count):
        if table.distances[entries[n]] == FAR:
            # Where the outer word is symmetric, several entries hold images of one arrangement.
            for symmetry in places_in(index.turns[codes[n] >> index.inner_width]):
                table.distances[_entry_of(index, codes[n], symmetry)] = distance
