"""Builds a table of distances, breadth first on every core.

A step takes the arrangements at one distance in a few rows, and gives their new neighbours the next distance.
To repeat a step does no harm, so a draft of the table and the number of steps done are enough to resume.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.distances import FAR, TABLES, DistanceTable, Numbering, entry_of
from malpy.kernel.grid import Grid, landing_of, origin_of
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter, run_all
from malpy.kernel.wide_words import LONGEST_LIST, first_bit, places_in, room_for_a_list, scratch
from malpy.support.budget import Budget, cores, require_memory

_ENTRIES_A_STEP = 500_000
_SECONDS_BETWEEN_DRAFTS = 15.0
_HEAD = 8  # bytes of a draft, for the number of steps done

_entry_of: Callable[[Any, int, int], int] = helper(entry_of)  # a table has all that an index has


def built_table(numbers: Numbering, budget: Budget) -> DistanceTable:
    """Progress is in per cent. However this is stopped, the next call goes on from about there."""
    require_memory(2 * numbers.entries)
    draft_name = f"{numbers.name}.draft"
    draft = bytearray(TABLES.load(draft_name) or _begun(numbers))
    steps_done = np.frombuffer(draft, np.int64, count=1)
    table = _Table(numbers, np.frombuffer(draft, np.uint8, offset=_HEAD))
    first_rows = np.searchsorted(numbers.row_starts, range(0, numbers.entries, _ENTRIES_A_STEP))
    portions = list(pairwise([*first_rows.tolist(), len(numbers.rows)]))
    distance, first = divmod(int(steps_done[0]), len(portions))
    expanded, saved_at = int(np.count_nonzero(table.distances < distance)), budget.spent
    try:
        while distance < FAR - 1 and draft.find(distance, _HEAD) >= 0:
            calls = [(table, distance, *rows) for rows in portions[first:]]
            for count in run_all(_Table.give_next_distance, calls, cores(), budget):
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


class _Table(Compiled):
    def __init__(self, numbers: Numbering, distances: Array) -> None:
        self.grid, self.distances = Grid(numbers.layout), distances
        self.place_of = np.array(self.grid.places(numbers.bit))  # [bit of a code]
        self.bit_of = np.zeros(self.grid.width, np.int64)  # [place]
        self.bit_of[self.place_of] = list(numbers.bit.values())
        self.rows, self.row_starts, self.inner_words = numbers.rows, numbers.row_starts, numbers.inner_words
        self.inner_width, self.turns, self.offset, self.images, self.rank = numbers.index

    @entry
    def give_next_distance(self, distance: int, first_row: int, end_row: int, _: Meter) -> int:
        """Gives how many arrangements in these rows have this one."""
        count = 0
        for row in range(first_row, end_row):
            outer = self.rows[row] << self.inner_width
            first_rank = self.row_starts[row] - self.offset[self.rows[row]]
            for nth, known in enumerate(self.distances[self.row_starts[row] : self.row_starts[row + 1]]):
                if known == distance:
                    self._reach_neighbours(outer | self.inner_words[first_rank + nth], distance + 1)
                    count += 1
        return count

    def _reach_neighbours(self, code: int, distance: int) -> None:
        """Threads may write one byte at once, but then they write the same."""
        grid, monkeys = self.grid, self.grid.nothing
        for bit in places_in(code):
            monkeys |= grid.single(self.place_of[bit])
        jumps, codes, entries = room_for_a_list(), scratch(code, LONGEST_LIST), room_for_a_list()
        count = grid.list_rows(monkeys, monkeys | grid.stones, jumps)
        # All the entries are found before any is read, so that the processor fetches them side by side.
        for n in range(count):
            codes[n] = code ^ self.bit_of[origin_of(jumps[n])] ^ self.bit_of[landing_of(jumps[n])]
            entries[n] = _entry_of(self, codes[n], first_bit(self.turns[codes[n] >> self.inner_width]))
        for n in range(count):
            if self.distances[entries[n]] == FAR:
                # Where the outer word is symmetric, several entries hold images of one arrangement.
                for symmetry in places_in(self.turns[codes[n] >> self.inner_width]):
                    self.distances[_entry_of(self, codes[n], symmetry)] = distance
