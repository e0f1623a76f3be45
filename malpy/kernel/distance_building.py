"""Builds a table of distances, breadth first on every core.

A step takes the arrangements at one distance in a few rows, and gives their new neighbours the next distance.
To repeat a step does no harm, so a draft of the table and the number of steps done are enough to resume.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.distances import FAR, TABLES, DistanceTable, Index, Numbering, entry_of
from malpy.kernel.grid import WAYS, Places, WordGrid, list_rows, single
from malpy.kernel.threads import run_all
from malpy.kernel.wide_words import first_bit
from malpy.support.budget import Budget, require_memory
from malpy.support.cores import cores

_ENTRIES_A_STEP = 200_000
_SECONDS_BETWEEN_DRAFTS = 15.0
_BYTES_FOR_THE_STEP = 8

_entry_of = helper(entry_of)


class _Table(NamedTuple):
    grid: WordGrid
    place_of: Array  # [bit of a code]
    bit_of: Array  # [place]
    lookup: Index
    rows: Array
    row_starts: Array
    inner_words: Array
    first_inner: Array  # [row]: where its inner words begin
    distances: Array


def built_table(numbers: Numbering, budget: Budget) -> DistanceTable:
    """Progress is in per cent. However this is stopped, the next call goes on from about there."""
    require_memory(2 * numbers.entries)
    draft_name = f"{numbers.name}.draft"
    draft = _resumed(draft_name, numbers) or _begun(numbers)
    step_done = np.frombuffer(draft, np.int64, count=1)
    table = _table(numbers, np.frombuffer(draft, np.uint8, offset=_BYTES_FOR_THE_STEP))
    portions = list(pairwise([*range(0, numbers.entries, _ENTRIES_A_STEP), numbers.entries]))
    _give_next_distance(
        table, np.zeros(0, np.int64), *_scratch(numbers)
    )  # compile here, where Ctrl-C is heard
    first_distance, saved_at = int(step_done[0]) // len(portions), budget.spent
    expanded = [int(np.count_nonzero(table.distances < first_distance))]

    def work(steps: Iterator[int], finished: set[int]) -> Iterator[None]:
        for step in steps:
            distance, (begin, end) = step // len(portions), portions[step % len(portions)]
            entries = begin + np.flatnonzero(table.distances[begin:end] == distance)
            _give_next_distance(table, entries, *_scratch(numbers))
            expanded.append(len(entries))
            finished.add(step)
            yield

    def save_draft() -> None:
        while int(step_done[0]) in finished:
            step_done[0] += 1
        TABLES.save(draft_name, draft)

    def meanwhile() -> None:
        budget.report(100 * sum(expanded) // numbers.entries, 100)
        budget.check()

    finished: set[int] = set()
    try:
        for distance in range(first_distance, FAR - 1):
            if not (table.distances == distance).any():
                break
            steps = iter(
                range(max(int(step_done[0]), distance * len(portions)), (distance + 1) * len(portions))
            )
            meanwhile()
            run_all([work(steps, finished) for _ in range(cores())], cores(), meanwhile)
            if budget.spent > saved_at + _SECONDS_BETWEEN_DRAFTS:
                save_draft()
                saved_at = budget.spent
    except BaseException:
        save_draft()
        raise
    distances = memoryview(draft)[_BYTES_FOR_THE_STEP:]
    TABLES.save(numbers.name, distances)
    TABLES.remove(draft_name)
    numbers.table = DistanceTable(numbers, distances)
    return numbers.table


def _resumed(name: str, numbers: Numbering) -> memoryview | None:
    saved = TABLES.load(name)
    is_whole = saved is not None and len(saved) == _BYTES_FOR_THE_STEP + numbers.entries
    return np.array(saved).data if is_whole else None


def _begun(numbers: Numbering) -> memoryview:
    """No step done, and only the set-ups reached."""
    draft = np.full(_BYTES_FOR_THE_STEP + numbers.entries, FAR, np.uint8)
    draft[:_BYTES_FOR_THE_STEP] = 0
    start = sum(numbers.bit[field] for field in numbers.layout.start_fields)
    outer, inner = divmod(start, 1 << numbers.index.inner_width)
    on_start = [np.flatnonzero(words & ~inner == 0) for words in numbers.inner_words]
    for row in np.flatnonzero((numbers.rows & ~outer == 0) & (numbers.shares >= 0)):
        draft[_BYTES_FOR_THE_STEP + numbers.row_starts[row] + on_start[numbers.shares[row]]] = 0
    return draft.data


def _table(numbers: Numbering, distances: Array) -> _Table:
    places = Places(numbers.layout)
    place_of, bit_of = np.array([places.of[field] for field in numbers.bit]), np.zeros(places.width, np.int64)
    bit_of[place_of] = list(numbers.bit.values())
    return _Table(
        grid=places.grid,
        place_of=place_of,
        bit_of=bit_of,
        lookup=numbers.index,
        rows=numbers.rows,
        row_starts=numbers.row_starts,
        inner_words=np.concatenate(numbers.inner_words),
        first_inner=np.cumsum([0, *map(len, numbers.inner_words)])[np.maximum(numbers.shares, 0)],
        distances=distances,
    )


def _scratch(numbers: Numbering) -> tuple[Array, Array]:
    return np.zeros((WAYS * numbers.monkeys, 2), np.int64), np.zeros((WAYS * numbers.monkeys, 2), np.int64)


@entry
def _give_next_distance(table: _Table, entries: Array, jumps: Array, neighbours: Array) -> None:
    """`entries` are in order. Threads may write one byte at once, but then they write the same."""
    grid, index, row = table.grid, table.lookup, 0
    for at in entries:
        while table.row_starts[row + 1] <= at:
            row += 1
        code = table.rows[row] << index.inner_width
        code |= table.inner_words[table.first_inner[row] + at - table.row_starts[row]]
        monkeys, left = grid.nothing, code
        while left:
            monkeys |= single(grid, table.place_of[first_bit(left)])
            left &= left - 1
        count = list_rows(grid, monkeys, monkeys | grid.stones, jumps)
        # All the entries are found before any is read, so that the processor fetches them side by side.
        for n in range(count):
            after = code ^ table.bit_of[jumps[n, 0]] ^ table.bit_of[jumps[n, 1]]
            symmetry = first_bit(index.turns[after >> index.inner_width])
            neighbours[n, 0], neighbours[n, 1] = after, _entry_of(index, after, symmetry)
        for n in range(count):
            if table.distances[neighbours[n, 1]] == FAR:
                # Where the outer word is symmetric, several entries hold images of one arrangement.
                turns = index.turns[neighbours[n, 0] >> index.inner_width]
                for symmetry in range(len(index.images)):
                    if turns >> symmetry & 1:
                        image = _entry_of(index, neighbours[n, 0], symmetry)
                        table.distances[image] = table.distances[at] + 1
