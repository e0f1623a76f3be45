"""Best-first search. It drops no state, so one that runs to its end has met all that can be reached."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from typing import Generic

from malpy.search.tree import Following, State, Tree

Rank = float | tuple[float, ...]


class Frontier(Generic[State]):
    """The states that wait to be looked at. The lowest rank comes out first.

    Among equals the oldest does; with `newest_first` the newest, which makes a search dive.
    """

    def __init__(self, *, newest_first: bool = False) -> None:
        self._heap: list[tuple[Rank, int, State]] = []
        self._order, self._step = 0, -1 if newest_first else 1

    def push(self, rank: Rank, state: State) -> None:
        self._order += self._step
        heappush(self._heap, (rank, self._order, state))

    def pop(self) -> State:
        return heappop(self._heap)[2]

    def __len__(self) -> int:
        return len(self._heap)


def best_first(
    roots: Iterable[State],
    following: Following[State],
    rank: Callable[[State, int], Rank],
    tree: Tree[State],
    *,
    newest_first: bool = False,
) -> Iterator[tuple[int, State]]:
    """Each state that can follow the roots, once, with its depth. `rank` is given the state and its depth.

    The search always goes on from the state of lowest rank.
    """
    frontier: Frontier[tuple[int, State]] = Frontier(newest_first=newest_first)
    meet, push = tree.meet, frontier.push
    found, parent, depth = roots, None, 0
    while True:
        for state in found:
            if meet(state, parent):
                yield depth, state
                push(rank(state, depth), (depth, state))
        if not frontier:
            return
        depth, parent = frontier.pop()
        found, depth = following(parent), depth + 1
