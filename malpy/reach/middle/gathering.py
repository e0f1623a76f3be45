"""Brings a position's tokens together in the middle of the board, where each has many jumps."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from malpy.board.field import Field, bits
from malpy.reach.way_back.guide import TUNINGS, Tuning, loneliness
from malpy.search.best_first import best_first
from malpy.search.bitboard import Geometry
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree

_PATIENCE = 4_000  # arrangements met since the last improvement
_MOST_GATHERINGS = 12
_ESCAPES_TRIED = 6
_EXITS_KEPT = 200
_SET_UPS_TRIED = 6
_PULL_OF_COMPANY = 2


class Gathering(NamedTuple):
    """`path` leads to the tightest arrangement that was found. `is_loose`: a token was left on its own.

    Where jumps lead to only a few arrangements, `exits` are paths that end in an escape from one of them.
    """

    path: Path
    is_loose: bool
    exits: tuple[Path, ...] = ()
    cost: int = 0


def likely_set_ups(space: StateSpace) -> list[Packed]:
    """The tightest one, and a few more in case its monkeys cannot move."""
    starts, placed = list(bits(space.rules.layout.start_bits)), len(space.origin.board.monkeys())
    chance = random.Random(0)
    orders = [sorted(starts, key=_weights(space.shape).__getitem__)]
    orders += (chance.sample(starts, placed) for _ in range(_SET_UPS_TRIED))
    return list(dict.fromkeys(space.face_down(sum(order[:placed])) for order in orders))


def ways_to_the_middle(
    space: StateSpace, roots: Iterable[Packed], can_still_fit: Callable[[Packed], bool]
) -> Iterator[Path | int]:
    """Paths from a root to tokens that stand close together, the likeliest first. A number is the work done
    since the last one.

    An escape is made on the way only where jumps lead nowhere, and only if `can_still_fit` holds after it.
    """
    waiting, loose = [[root] for root in roots], []
    for way in islice(waiting, _MOST_GATHERINGS):
        gathering = _gathering(space, way[-1])
        yield gathering.cost
        if gathering.is_loose:
            loose.append(way + gathering.path[1:])
        else:
            yield way + gathering.path[1:]
        exits = (path for path in gathering.exits if can_still_fit(path[-1]))
        waiting += (way + path[1:] for path in islice(exits, _ESCAPES_TRIED))
    yield from loose


@lru_cache(maxsize=256)
def _gathering(space: StateSpace, root: Packed) -> Gathering:
    """Each tuning goes on from where the last one ended. The later ones go and fetch stranded tokens."""
    path, cost = [root], 0
    for tuning in (*TUNINGS[:3], *TUNINGS[1:3]):
        tree: Tree[Packed] = Tree(lambda state: state & space.everything)
        tightest_state, met, is_shut_in = _tightest(space, path[-1], tuning, tree)
        is_loose = loneliness(space.shape, tightest_state & space.everything, 1, ignoring=space.stones) > 0
        cost += len(tree)
        if is_shut_in:
            exits = tuple([*path, *tree.path_to(state)[1:], after] for state, after in _exits(space, met))
            return Gathering(path + tree.path_to(tightest_state)[1:], is_loose, exits, cost)
        path += tree.path_to(tightest_state)[1:]
        if not is_loose:
            break
    return Gathering(path, is_loose, cost=cost)


def _tightest(
    space: StateSpace, root: Packed, tuning: Tuning, tree: Tree[Packed]
) -> tuple[Packed, list[Packed], bool]:
    """The tightest state found, all that were met, and whether there are no more."""
    shape, weight, movable = space.shape, _weights(space.shape), space.everything & ~space.stones
    ideal = sum(sorted(weight[bit] for bit in bits(movable))[: (root & movable).bit_count()])
    spreads: dict[Packed, int] = {}
    tried: Counter[tuple[int, int]] = Counter()
    best, since, before = root, 0, root

    def following(state: Packed) -> list[Packed]:
        nonlocal before
        before = state
        return space.jumps(state)

    def rank(state: Packed, _: int) -> float:
        """On a plateau, prefer the fields that have been tried least."""
        tried[landing := (spreads[state], state & ~before & movable)] += 1
        lonely = loneliness(shape, state & space.everything, tuning.company, ignoring=space.stones)
        return spreads[state] + tuning.repeat_cost * tried[landing] + _PULL_OF_COMPANY * lonely

    for _, state in best_first([root], following, rank, tree, newest_first=True):
        moved = weight[state & ~before & movable] - weight[before & ~state & movable]
        spreads[state] = (
            spreads[before] + moved if spreads else sum(map(weight.__getitem__, bits(root & movable)))
        )
        best, since = (state, 0) if spreads[state] < spreads[best] else (best, since + 1)
        if spreads[best] == ideal or since > _PATIENCE:
            return best, list(spreads), False
    return best, list(spreads), True


def _exits(space: StateSpace, states: list[Packed]) -> list[tuple[Packed, Packed]]:
    """Escapes that do not win, as the states before and after. Those that leave the most jumps come first."""
    escapes = (
        (state, after)
        for state in states
        for origin in bits(space.first_jumps(state)[1])
        for after in space.escapes(state, origin)
        if after < space.won
    )
    some = islice(escapes, _PATIENCE)
    return sorted(some, key=lambda each: -len(space.offers.ahead(each[1] & space.everything).jumps))[
        :_EXITS_KEPT
    ]


@lru_cache(maxsize=64)
def _weights(shape: Geometry) -> dict[int, int]:
    """Each field's squared distance from the field that is nearest to all the others."""

    def squared(one: Field, other: Field) -> int:
        down, right = one.r - other.r, one.q - other.q
        return down * down + down * right + right * right

    middle = min(
        shape.outline.fields, key=lambda field: sum(squared(field, other) for other in shape.outline.fields)
    )
    return {0: 0} | {bit: squared(field, middle) for bit, field in shape.field.items()}
