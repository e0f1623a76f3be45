"""Finds the ways that lead from a state back to itself."""

from collections.abc import Callable, Iterator

from malpy.search.tree import Following, State


def loops_through(
    home: State, following: Following[State], length: int, moves_needed: Callable[[State], int]
) -> Iterator[list[State]]:
    """Every path of exactly `length` moves that begins and ends with `home`, even one that crosses itself.

    `moves_needed` saves work: it gives a number of moves that no way home from a state can beat.
    """
    # For each number of moves, the states that it leads to, each with all the states before it.
    layers: list[dict[State, list[State]]] = [{home: []}]
    for left in reversed(range(length)):
        layer: dict[State, list[State]] = {}
        for parent in layers[-1]:
            for state in following(parent):
                if state == home or (left and moves_needed(state) <= left):
                    layer.setdefault(state, []).append(parent)
        layers.append(layer)

    def paths_to(end: State, moves: int) -> Iterator[list[State]]:
        for parent in layers[moves].get(end, ()):
            for path in paths_to(parent, moves - 1) if moves > 1 else [[home]]:
                yield [*path, end]

    return paths_to(home, length)
