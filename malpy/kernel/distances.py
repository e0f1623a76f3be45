"""The table of distances: for each arrangement, the fewest jumps that lead to it from a set-up.

It ignores the ban, so no game is shorter. This module finds and reads a table, and needs no compiler.

The fields are split into an outer and an inner part, each of which every symmetry maps onto itself. An
arrangement is turned so that its outer word is the least of its images. That word picks a row of the table,
and the turned inner word picks a byte in the row. Inner words go by their number of monkeys, so those of a
row lie together.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from malpy.board.drawing import drawing_of
from malpy.board.field import Field, Symmetry
from malpy.board.layout import Layout
from malpy.support.cache import Cache

# Further than this, or never reached.
FAR = 255
# So many take two cores about a minute.
MOST_ENTRIES = 250_000_000

TABLES = Cache(
    "distances", rests_on=("malpy.kernel", "malpy.board", "malpy.model", "malpy.spec"), most_bytes=2**30
)

_CHUNK = 11
_WIDEST_PART = 2 * _CHUNK


class Index(NamedTuple):
    """An arrangement's code is its outer word, followed by its inner word."""

    inner_width: int
    turns: NDArray[Any]  # [outer word]: a bit for each symmetry that makes it least
    offset: NDArray[Any]  # [outer word]: what to add to an inner word's rank
    images: NDArray[Any]  # [symmetry, low or high chunk, that chunk of an inner word]
    rank: NDArray[Any]  # [inner word]: its place in `inner_words`


def entry_of(index: Index, code: int, symmetry: int) -> int:
    """Plain Python here, and compiled too for building. `symmetry` must make the outer word least."""
    inner = code & (1 << index.inner_width) - 1
    turned = index.images[symmetry, 0, inner & (1 << _CHUNK) - 1] | index.images[symmetry, 1, inner >> _CHUNK]
    entry: int = index.offset[code >> index.inner_width] + index.rank[turned]
    return entry


class Numbering:
    """Where each arrangement of so many monkeys lies in the table. Get one from `numbering`."""

    def __init__(self, layout: Layout, monkeys: int, outer: Sequence[Field], inner: Sequence[Field]) -> None:
        self.layout, self.monkeys = layout, monkeys
        # Kept, so that a batch checks the seal only once, and builds a table only once if it cannot be saved.
        self.table: DistanceTable | None = None
        self.bit = {field: 1 << place for place, field in enumerate([*inner, *outer])}
        symmetries, words = layout.symmetries_keeping(layout.start_fields), np.arange(1 << len(outer))
        low, high = _chunk_images(outer, symmetries).transpose(1, 0, 2)
        images = high[:, : 1 + (len(words) - 1 >> _CHUNK), None] | low[:, None, : len(words)]
        images = images.reshape(len(symmetries), -1)
        least = images.min(axis=0)
        counts = np.bitwise_count(np.arange(1 << len(inner)))
        self.inner_words, rank = np.argsort(counts, kind="stable"), np.empty(len(counts), np.int32)
        rank[self.inner_words] = np.arange(len(counts))
        # For each row: its outer word, the monkeys left for the inner part, and its first entry.
        shares = monkeys - np.bitwise_count(words).astype(np.int8)
        self.rows = np.flatnonzero((least == words) & (shares >= 0) & (shares <= len(inner)))
        first_rank, shares = np.cumsum([0, *np.bincount(counts)]), shares[self.rows]
        self.row_starts = np.concatenate([[0], np.cumsum(np.diff(first_rank)[shares])])
        self.entries = int(self.row_starts[-1])
        offset = np.zeros(len(words), np.int32)
        offset[self.rows] = self.row_starts[:-1] - first_rank[shares]
        turns = np.zeros(len(words), np.uint16)
        for symmetry, image in enumerate(images):
            turns |= (image == least).astype(np.uint16) << symmetry
        self.index = Index(len(inner), turns, offset[least], _chunk_images(inner, symmetries), rank)

    @property
    def name(self) -> str:
        """The table's key in the cache."""
        return f"{self.monkeys} {drawing_of(self.layout)}"

    def saved_table(self) -> "DistanceTable | None":
        if self.table is None and (content := TABLES.load(self.name)) and len(content) == self.entries:
            self.table = DistanceTable(self, content)
        return self.table


class DistanceTable:
    def __init__(self, numbers: Numbering, distances: memoryview) -> None:
        self.distances = distances
        # Python reads a memoryview several times as fast as an array.
        self._index = Index(numbers.index.inner_width, *(cast(Any, part.data) for part in numbers.index[1:]))
        self._bits = [numbers.bit.get(field, 0) for field in numbers.layout.fields]

    def distance(self, taken: int) -> int:
        """Bit n of `taken` is the nth field in reading order. The stones may be among them or not."""
        index, code = self._index, 0
        while taken:
            last = taken.bit_length() - 1
            code, taken = code | self._bits[last], taken ^ 1 << last
        symmetry = index.turns[code >> index.inner_width].bit_length() - 1
        return self.distances[entry_of(index, code, symmetry)]


@lru_cache(maxsize=2)
def numbering(layout: Layout, monkeys: int) -> Numbering | None:
    """None if the table would be too large."""
    symmetries = layout.symmetries_keeping(layout.start_fields)
    orbits = {tuple(sorted({each[field] for each in symmetries})) for field in layout.monkey_fields}
    outer: list[Field] = []
    inner: list[Field] = []
    for orbit in sorted(sorted(orbits), key=len, reverse=True):
        min(outer, inner, key=len).extend(orbit)
    at_least = comb(len(layout.monkey_fields), monkeys) / len(symmetries)
    if max(len(outer), len(inner)) > _WIDEST_PART or at_least > MOST_ENTRIES:
        return None
    found = Numbering(layout, monkeys, outer, inner)
    return found if found.entries <= MOST_ENTRIES else None


def _chunk_images(fields: Sequence[Field], symmetries: Sequence[Symmetry]) -> NDArray[Any]:
    """`[symmetry, low or high chunk, that chunk of a word]` is the chunk's image."""
    bit: Mapping[Field, int] = {field: 1 << place for place, field in enumerate(fields)}
    moved = np.zeros((len(symmetries), _WIDEST_PART), np.int32)
    moved[:, : len(fields)] = [[bit[each[field]] for field in fields] for each in symmetries]
    chunks = np.arange(1 << _CHUNK, dtype=np.int32) >> np.arange(_CHUNK, dtype=np.int32)[:, None] & 1
    return moved.reshape(-1, 2, _CHUNK) @ chunks
