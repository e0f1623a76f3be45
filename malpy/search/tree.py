"""What a search has met, and the way to each state."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, TypeVar, cast

State = TypeVar("State")
Following = Callable[[State], Iterable[State]]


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
