"""The board as arrays, and the jump on them. Fields are numbered in reading order."""

from collections.abc import Collection
from functools import cache
from math import comb

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, lowest_bit
from malpy.model.field import DIRECTIONS, Field, Outline
from malpy.support.budget import OutOfBudgetError
from malpy.support.messages import message

FOREST = -1
NO_ROW = -2
WAYS = 6  # the model's directions, in its order


@cache
def numbers(outline: Outline) -> dict[Field, int]:
    return {field: number for number, field in enumerate(outline.fields)}


@cache
def neighbours(outline: Outline) -> Array:
    """`[field, direction]` is the next field that way, or FOREST."""
    number = numbers(outline)
    return np.array([[number.get(field.step(way), FOREST) for way in DIRECTIONS] for field in number])


def lines(outline: Outline) -> list[tuple[int, ...]]:
    """The straight lines from forest to forest, longest first, each in reading order."""
    number = numbers(outline)
    return sorted((tuple(number[field] for field in line) for line in outline.lines), key=len, reverse=True)


def field_flags(outline: Outline, members: Collection[Field]) -> Array:
    return np.array([field in members for field in outline.fields])


def as_word(bits: int) -> int:
    """The lowest 64 bits as the signed number that compiled code holds."""
    return (bits + 2**63) % 2**64 - 2**63


def require_indexable(entries: int) -> None:
    """Refuse a table that is too long for the 32-bit numbers that index it."""
    if entries >= 2**31:
        raise OutOfBudgetError(message("census.table_too_long", entries=entries))


@helper
def landing(steps: Array, board: Array, origin: int, way: int) -> int:
    """Where a jump comes down: a field, FOREST or NO_ROW. `board` is non-zero on the taken fields."""
    field: int = steps[origin, way]
    if field == FOREST or not board[field]:
        return NO_ROW
    while field != FOREST and board[field]:
        field = steps[field, way]
    return field


@helper
def can_leave(steps: Array, board: Array, origin: int) -> bool:
    """Whether a row runs from next to `origin` to the edge."""
    leaves = False
    for way in range(WAYS):
        leaves |= landing(steps, board, origin, way) == FOREST
    return leaves


@entry
def list_landings(steps: Array, board: Array, landings: Array) -> None:
    """`landing` for each field and direction, so that Python can hold it against the model."""
    for origin in range(len(steps)):
        for way in range(WAYS):
            landings[origin, way] = landing(steps, board, origin, way)


@cache
def binomials() -> Array:
    """`[n, k]` is n choose k, or 0 where that is too large to index anything."""
    return np.array([[ways if (ways := comb(n, k)) < 2**63 else 0 for k in range(129)] for n in range(129)])


@helper
def rank(choose: Array, members: int) -> int:
    """How many smaller words have as many bits set as `members`."""
    smaller = size = 0
    while members:
        size += 1
        smaller += choose[lowest_bit(members), size]
        members &= members - 1
    return smaller


def subsets(width: int, size: int) -> Array:
    """Every word of `width` bits with `size` of them set, in order of `rank`."""
    if 2 * size > width:
        return np.ascontiguousarray(as_word((1 << width) - 1) ^ subsets(width, width - size)[::-1])
    words = np.zeros(1, np.int64)
    for taken in range(size):
        words = np.concatenate([words[: comb(n, taken)] | as_word(1 << n) for n in range(taken, width)])
    return words
