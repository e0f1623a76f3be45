"""The components of each half of the board, under the jumps that stay inside it.

The fields without a stone are cut in two, in reading order, so any straight line crosses the cut once at
most. A filling of a half is a word, whose bits count from that half's end of the board. To keep them apart
from the components of the whole board, those of a half are called groups.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.grid import WAYS, Fields, Places, WordGrid, row_from, single
from malpy.kernel.ranks import as_word, binomials, rank, require_indexable, subsets
from malpy.kernel.references import by_reference
from malpy.kernel.wide_words import first_bit, size
from malpy.support.budget import require_memory

_WORDS_AT_A_TIME = 200_000
BYTES_A_WORD = 48


@by_reference
class Halves(NamedTuple):
    """Words are indexed by their half, their number of monkeys and their rank. So are the groups."""

    grid: WordGrid
    bits: Array  # [place, half]: its bit in that half's word, or 0
    place_of: Array  # [half, number of the bit]
    choose: Array
    first_index: Array  # [half, monkeys]
    first_group: Array  # [half, monkeys]
    group_of: Array  # [index]
    words: Array  # every word, group by group
    first_word: Array  # [group]: where it begins in `words`


def cut_in_two(layout: Layout) -> tuple[Sequence[Field], Sequence[Field]]:
    """The fields of each half, in the order of their bits."""
    fields = layout.monkey_fields
    return fields[: len(fields) // 2], fields[len(fields) // 2 :][::-1]


def fillings(layout: Layout, monkeys: int) -> list[list[int]]:
    """`[half][share]`: how many words have that share of the monkeys and leave room for the rest."""
    widths = [len(half) for half in cut_in_two(layout)]
    return [
        [comb(own, share) if 0 <= monkeys - share <= other else 0 for share in range(monkeys + 2)]
        for own, other in (widths, widths[::-1])
    ]


def halves(layout: Layout, monkeys: int) -> Halves:
    sizes, places = fillings(layout, monkeys), Places(layout)
    count = sum(map(sum, sizes))
    require_memory(count * BYTES_A_WORD)
    require_indexable(count)
    bits, place_of, parts = np.zeros((places.width, 2), np.int64), np.zeros((2, 64), np.int64), []
    for half, fields in enumerate(cut_in_two(layout)):
        for bit, field in enumerate(fields):
            bits[places.of[field], half], place_of[half, bit] = as_word(1 << bit), places.of[field]
        parts += [subsets(len(fields), share) for share, words in enumerate(sizes[half]) if words]
    first_index = np.cumsum(sizes).reshape(2, -1) - sizes
    # Until the groups are known, each word is a group by itself.
    tables = Halves(
        grid=places.grid,
        bits=bits,
        place_of=place_of,
        choose=binomials(),
        first_index=first_index,
        first_group=first_index,
        group_of=np.arange(count, dtype=np.int32),
        words=np.concatenate(parts),
        first_word=np.zeros(0, np.int64),
    )
    for half, (first, end) in enumerate(first_index[:, [0, -1]].tolist()):
        for begin in range(first, end, _WORDS_AT_A_TIME):
            _join_inside(tables, half, begin, min(end, begin + _WORDS_AT_A_TIME))
    group_of = tables.group_of
    groups = number_sets(group_of)
    return tables._replace(
        first_group=np.array(
            [[group_of[n] if n < count else groups for n in row] for row in first_index], int
        ),
        words=tables.words[np.argsort(group_of, kind="stable")],
        first_word=np.concatenate([[0], np.cumsum(np.bincount(group_of))]),
    )


def departures(tables: Halves, half: int, segment: Sequence[int], indices: range) -> Array:
    """Each (group before, group after) of a monkey leaving the half along `segment`, in order.

    `segment` lists the line's places from the cut inwards, and the monkey stands at one of `indices` in it.
    """
    bits = tables.bits[list(segment), half]
    rows = np.array([(np.bitwise_or.reduce(bits[: index + 1]), bits[index]) for index in indices], int)
    pairs = np.empty((len(tables.words) * len(rows), 2), np.int32)
    last_from = np.full(len(tables.first_word), -1, np.int32)
    found = _list_departures(tables, half, rows.reshape(-1, 2), last_from, pairs)
    return pairs[:found].copy()


@helper
def index_of(tables: Halves, half: int, word: int) -> int:
    index: int = tables.first_index[half, size(word)] + rank(tables.choose, word)
    return index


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


@helper
def fields_of(tables: Halves, half: int, word: int) -> Fields:
    fields = tables.grid.nothing
    while word:
        fields |= single(tables.grid, tables.place_of[half, first_bit(word)])
        word &= word - 1
    return fields


@entry
def _join_inside(tables: Halves, half: int, begin: int, end: int) -> None:
    for index in range(begin, end):
        word = left = tables.words[index]
        tokens = fields_of(tables, half, word) | tables.grid.stones
        while left:
            origin = tables.place_of[half, first_bit(left)]
            left &= left - 1
            for way in range(WAYS // 2):  # the other ways give these jumps backwards
                over, target = row_from(tables.grid, tokens, origin, way)
                if over and tables.bits[target, half]:
                    after = word ^ tables.bits[origin, half] ^ tables.bits[target, half]
                    join(tables.group_of, index, index_of(tables, half, after))


@entry
def _list_departures(tables: Halves, half: int, rows: Array, last_from: Array, pairs: Array) -> int:
    found, fewest = 0, size(tables.words[tables.first_index[half, 0]])
    for group in range(tables.first_group[half, fewest + 1], tables.first_group[half, -1]):
        for at in range(tables.first_word[group], tables.first_word[group + 1]):
            for row in range(len(rows)):
                if tables.words[at] & rows[row, 0] == rows[row, 0]:
                    after = tables.group_of[index_of(tables, half, tables.words[at] ^ rows[row, 1])]
                    if last_from[after] != group:
                        last_from[after] = group
                        pairs[found, 0], pairs[found, 1] = group, after
                        found += 1
    return found
