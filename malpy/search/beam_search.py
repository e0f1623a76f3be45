"""Beam search. It finds short ways quickly, but it drops states, so its end proves nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import nsmallest
from operator import itemgetter

from malpy.search.tree import Following, State, Tree


def beam_search(
    roots: Iterable[State],
    following: Following[State],
    rank: Callable[[State], float],
    width: int,
    tree: Tree[State],
    *,
    lane: Callable[[State], Hashable] | None = None,
) -> Iterator[tuple[int, State]]:
    """At each depth, the `width` new states of lowest rank, with that depth.

    With `lane`, states compete only with those of their own lane, and each lane has the full width.
    """
    found: Iterable[tuple[State | None, Iterable[State]]] = [(None, roots)]
    depth = 0
    while True:
        lanes: defaultdict[Hashable, dict[Hashable, tuple[float, State, State | None]]] = defaultdict(dict)
        for parent, states in found:
            for key, state in tree.unmet(states):
                rivals = lanes[lane and lane(state)]
                if key not in rivals:
                    rivals[key] = (rank(state), state, parent)
        layer = []
        for rivals in lanes.values():
            for _, state, parent in nsmallest(width, rivals.values(), key=itemgetter(0)):
                tree.meet(state, parent)
                layer.append(state)
                yield depth, state
        if not layer:
            return
        found = ((parent, following(parent)) for parent in layer)
        depth += 1
