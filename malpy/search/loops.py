"""Finds the ways that lead from a state back to itself."""

from collections.abc import Callable, Iterator

from malpy.search.tree import Following, State


def loops_through(
    home: State,
    following: Following[State],
    longest: int,
    *,
    every: bool = False,
    moves_needed: Callable[[State], int] | None = None,
) -> Iterator[list[State]]:
    """Paths of at most `longest` moves that begin and end with `home`, shortest first.

    Only the shortest are sure to come, unless `every` asks for all, even those that cross themselves.
    `moves_needed` saves work: it gives a number of moves that no way home from a state can beat.
    """
    # For each number of moves, the states that it leads to, each with all the states before it.
    layers: list[dict[State, list[State]]] = [{home: []}]
    seen: set[State] = set()
    while layers[-1] and len(layers) <= longest:
        left = longest - len(layers)
        layer: dict[State, list[State]] = {}
        for parent in layers[-1]:
            for state in following(parent):
                may_return = left and state not in seen and (not moves_needed or moves_needed(state) <= left)
                if state == home or may_return:
                    layer.setdefault(state, []).append(parent)
        layers.append(layer)
        if home in layer:
            yield from _paths_to(home, layers, len(layers) - 1)
        if not every:
            layer.pop(home, None)
            seen.update(layer)


def _paths_to(end: State, layers: list[dict[State, list[State]]], moves: int) -> Iterator[list[State]]:
    # No recursion: a loop may be longer than Python's stack is deep.
    unfinished = [[end]]
    while unfinished:
        path = unfinished.pop()
        if len(path) > moves:
            yield path[::-1]
        else:
            unfinished += ([*path, parent] for parent in reversed(layers[moves + 1 - len(path)][path[-1]]))
