"""Breadth-first search: the way that it finds to a state is a shortest one."""

from collections.abc import Iterable, Iterator

from malpy.search.tree import Following, State, Tree


def breadth_first(
    roots: Iterable[State], following: Following[State], tree: Tree[State]
) -> Iterator[tuple[int, State]]:
    """Each state that can follow the roots, once, with its depth, nearest first."""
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
