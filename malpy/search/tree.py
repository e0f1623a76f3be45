"""What a search has met, and the two orders in which it goes on: breadth first, and best first.

Neither drops a state, so a search that runs to its end has met all that can be reached.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from typing import Generic, TypeVar, cast

State = TypeVar("State")
Following = Callable[[State], Iterable[State]]
Rank = float | tuple[float, ...]


class Tree(Generic[State]):
    """States with the same `key` count as one, and the first of them stands for all."""

    def __init__(self, key: Callable[[State], Hashable] | None = None) -> None:
        self._key = key
        self._parents: dict[Hashable, State | None] = {}

    def key(self, state: State) -> Hashable:
        return self._key(state) if self._key else state

    def meet(self, state: State, parent: State | None = None) -> bool:
        """Note the state and the one before it. False if it has been met already."""
        key = self._key(state) if self._key else state
        if key in self._parents:
            return False
        self._parents[key] = parent
        return True

    def path_to(self, state: State) -> list[State]:
        """From a root to a state that has been met, both included."""
        path = [state]
        while (parent := self._parents[self.key(path[-1])]) is not None:
            path.append(parent)
        return path[::-1]

    def __contains__(self, state: State) -> bool:
        return self.key(state) in self._parents

    def states(self) -> Iterator[State]:
        """The keys, in the order in which they were met. For a tree whose keys are states too."""
        return cast("Iterator[State]", iter(self._parents))

    def __len__(self) -> int:
        return len(self._parents)


def breadth_first(
    roots: Iterable[State], following: Following[State], tree: Tree[State]
) -> Iterator[tuple[int, State]]:
    """Each state that can follow the roots, once, with its depth, by a shortest way, nearest first."""
    found: Iterable[tuple[State | None, State]] = ((None, root) for root in roots)
    depth = 0
    while True:
        layer = []
        for parent, state in found:
            if tree.meet(state, parent):
                layer.append(state)
                yield depth, state
        if not layer:
            return
        found = ((parent, state) for parent in layer for state in following(parent))
        depth += 1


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
