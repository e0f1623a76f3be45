"""The components of one half of the board, under the jumps that stay inside it.

The first half is the fields before the stone in reading order, and bit n of a word is its nth field.
The second half is the first turned by 180 degrees, so the same tables serve both. To keep them apart
from the components of the whole board, those of a half are called groups.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, count_bits, entry, helper, lowest_bit
from malpy.kernel.layout import WAYS, binomials, landing, neighbours, rank, subsets
from malpy.kernel.memory import require_room

_WORDS_AT_A_TIME = 200_000
BYTES_A_WORD = 48


class Halves(NamedTuple):
    """Words are indexed by their number of monkeys and then by rank; groups are numbered likewise."""

    width: int
    choose: Array
    first_index: Array  # [monkeys]
    first_group: Array  # [monkeys]
    group_of: Array  # [index]
    words: Array  # every word, group by group
    first_word: Array  # [group]: where it begins in `words`


def shares_of(width: int, monkeys: int) -> range:
    """How many of the monkeys one half can hold."""
    return range(max(0, monkeys - width), min(monkeys, width) + 1)


def halves(radius: int, monkeys: int) -> Halves:
    steps = neighbours(radius)
    width = len(steps) // 2
    shares = shares_of(width, monkeys)
    sizes = [comb(width, share) if share in shares else 0 for share in range(width + 1)]
    require_room(sum(sizes) * BYTES_A_WORD, entries=sum(sizes))
    first_index = np.cumsum([0, *sizes])
    words = np.concatenate([subsets(width, share) for share in shares])
    group_of = np.arange(len(words), dtype=np.int32)
    board = np.zeros(len(steps), np.int8)
    for begin in range(0, len(words), _WORDS_AT_A_TIME):
        some = words[begin : begin + _WORDS_AT_A_TIME]
        _join_inside(steps, binomials(), first_index, board, some, begin, group_of)
    groups = number_sets(group_of)
    return Halves(
        width=width,
        choose=binomials(),
        first_index=first_index,
        first_group=np.array(
            [group_of[index] if index < len(words) else groups for index in first_index], int
        ),
        group_of=group_of,
        words=words[np.argsort(group_of, kind="stable")],
        first_word=np.concatenate([[0], np.cumsum(np.bincount(group_of))]),
    )


def departures(tables: Halves, segment: Sequence[int], places: range) -> Array:
    """Each (group before, group after) of a monkey leaving the half along `segment`, in order.

    `segment` lists the line's fields from the cut inwards, and the monkey stands at one of `places` in it.
    """
    rows = [(sum(1 << field for field in segment[: place + 1]), 1 << segment[place]) for place in places]
    pairs = np.empty((len(tables.words) * len(rows), 2), np.int32)
    last_from = np.full(len(tables.first_word), -1, np.int32)
    found = _list_departures(tables, np.array(rows, int).reshape(-1, 2), last_from, pairs)
    return pairs[:found].copy()


@helper
def index_of(tables: Halves, word: int) -> int:
    index: int = tables.first_index[count_bits(word)] + rank(tables.choose, word)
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


@entry
def _join_inside(
    steps: Array, choose: Array, first_index: Array, board: Array, words: Array, begin: int, parent: Array
) -> None:
    width = len(steps) // 2
    for offset in range(len(words)):
        word = left = words[offset]
        for field in range(width):
            board[field] = word >> field & 1
        while left:
            origin = lowest_bit(left)
            left &= left - 1
            for way in range(WAYS // 2):  # the other ways give these jumps backwards
                target = landing(steps, board, origin, way)
                if 0 <= target < width:
                    index = first_index[count_bits(word)] + rank(choose, word ^ 1 << origin ^ 1 << target)
                    join(parent, begin + offset, index)


@entry
def _list_departures(tables: Halves, rows: Array, last_from: Array, pairs: Array) -> int:
    found, fewest = 0, count_bits(tables.words[0])
    for group in range(tables.first_group[fewest + 1], len(tables.first_word) - 1):
        for at in range(tables.first_word[group], tables.first_word[group + 1]):
            for row in range(len(rows)):
                if tables.words[at] & rows[row, 0] == rows[row, 0]:
                    after = tables.group_of[index_of(tables, tables.words[at] ^ rows[row, 1])]
                    if last_from[after] != group:
                        last_from[after] = group
                        pairs[found, 0], pairs[found, 1] = group, after
                        found += 1
    return found
