"""Brings a position's tokens together in the middle of the board, where each has many jumps."""

import random
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from malpy.model.field import Field
from malpy.search.best_first import best_first
from malpy.search.bitboard import Geometry, bits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree

_PATIENCE = 4_000  # arrangements met since the last improvement
_MOST_HUBS = 12
_ESCAPES_TRIED = 6


def ways_to_hubs(space: StateSpace, is_enough: Callable[[Packed], bool]) -> Iterator[Path]:
    """Paths from the root to the tightest arrangement that jumps can make.

    Where jumps alone lead nowhere, more paths follow that leave by an escape after which `is_enough` holds.
    """
    waiting = [[space.root & ~space.won]]
    for way in islice(waiting, _MOST_HUBS):
        tree: Tree[Packed] = Tree(lambda state: state & space.everything)
        met: list[Packed] = []
        hub, is_shut_in = _gathered(space, way[-1], tree, met)
        yield way + tree.path_to(hub)[1:]
        escapes = (
            (len(space.shape.jumps(after & space.everything)), state, after)
            for state in (met if is_shut_in else ())
            for origin in bits(space.leavers(state))
            for after in space.escapes(state, origin)
            if after < space.won
        )
        best = (each for each in sorted(islice(escapes, _PATIENCE), reverse=True) if is_enough(each[2]))
        waiting += (
            [*way, *tree.path_to(state)[1:], after] for _, state, after in islice(best, _ESCAPES_TRIED)
        )


def _gathered(space: StateSpace, root: Packed, tree: Tree[Packed], met: list[Packed]) -> tuple[Packed, bool]:
    """The tightest state found, and whether the search ran out of states on the way to a tighter one."""
    weight, chance = _weights(space.shape), random.Random(0)
    tokens = root & space.everything & ~space.stones
    tightest = sum(
        sorted(weight[bit] for bit in bits(space.everything & ~space.stones))[: tokens.bit_count()]
    )
    spreads: dict[Packed, int] = {}
    best, since = root, 0

    def rank(state: Packed, _: int) -> float:
        return spreads[state] + 3 * chance.random()

    for _, state in best_first([root], space.jumps, rank, tree):
        met.append(state)
        spreads[state] = sum(weight[bit] for bit in bits(state & space.everything & ~space.stones))
        best, since = (state, 0) if spreads[state] < spreads[best] else (best, since + 1)
        if spreads[best] == tightest or since > _PATIENCE:
            return best, False
    return best, True


@lru_cache(maxsize=64)
def _weights(shape: Geometry) -> dict[int, int]:
    """Each field's squared distance from the field that is nearest to all the others."""

    def squared(one: Field, other: Field) -> int:
        down, right = one.r - other.r, one.q - other.q
        return down * down + down * right + right * right

    middle = min(shape.bit, key=lambda field: sum(squared(field, other) for other in shape.bit))
    return {bit: squared(field, middle) for field, bit in shape.bit.items()}
