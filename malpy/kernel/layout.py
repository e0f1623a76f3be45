"""The board as arrays, and the jump on them. Fields are numbered in reading order."""

from collections.abc import Collection
from functools import cache
from math import comb

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, lowest_bit
from malpy.model.field import DIRECTIONS, Field, fields
from malpy.model.rules import Rules

FOREST = -1
NO_ROW = -2
WAYS = len(DIRECTIONS)


@cache
def numbers(radius: int) -> dict[Field, int]:
    return {field: number for number, field in enumerate(fields(radius))}


@cache
def neighbours(radius: int) -> Array:
    """`[field, direction]` is the next field that way, or FOREST."""
    number = numbers(radius)
    return np.array([[number.get(field.step(way), FOREST) for way in DIRECTIONS] for field in number])


@cache
def lines(radius: int) -> tuple[tuple[int, ...], ...]:
    """The straight lines from edge to edge, each in reading order."""
    steps, found = neighbours(radius), []
    for way in range(WAYS // 2):
        for first in np.flatnonzero(steps[:, way + WAYS // 2] == FOREST):
            line = [int(first)]
            while (following := int(steps[line[-1], way])) != FOREST:
                line.append(following)
            found.append(tuple(line))
    return tuple(found)


def field_flags(radius: int, members: Collection[Field]) -> Array:
    return np.array([field in members for field in fields(radius)])


def grey_field_flags(rules: Rules) -> Array:
    """The fields on which a grey may enter while they are free."""
    return field_flags(
        rules.radius, rules.start_fields if rules.grey_fields == "start" else fields(rules.radius)
    )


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
        return np.ascontiguousarray(((1 << width) - 1) ^ subsets(width, width - size)[::-1])
    words = np.zeros(1, np.int64)
    for taken in range(size):
        words = np.concatenate([words[: comb(top, taken)] | 1 << top for top in range(taken, width)])
    return words
