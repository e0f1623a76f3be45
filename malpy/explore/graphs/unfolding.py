"""The states that follow some roots, numbered nearest first, and what networkx says about them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar

import networkx as nx

from malpy.model.move import Jump, Move
from malpy.model.position import Pattern
from malpy.reach.goals.schedule import Progress
from malpy.search.states import Packed, Path, StateSpace


class _BareGraph(nx.DiGraph):  # type: ignore[type-arg]
    """One dictionary of attributes shared by all, instead of an empty one for each node and edge."""

    _nothing: ClassVar[dict[str, Any]] = {}

    def node_attr_dict_factory(self) -> dict[str, Any]:
        return self._nothing

    edge_attr_dict_factory = node_attr_dict_factory


class Unfolding:
    """States with the same `key` are one node. An `open` node has moves that the limit cut off."""

    def __init__(
        self,
        space: StateSpace,
        roots: Iterable[Packed],
        key: Callable[[Packed], Packed],
        limit: int,
        progress: Progress | None = None,
    ) -> None:
        self.space, self.key, self.limit = space, key, limit
        self.states: list[Packed] = []
        self.parents: list[int | None] = []
        self.numbers: dict[Packed, int] = {}
        self.graph = _BareGraph()
        self.complete = all(self._node(root, None) is not None for root in roots)
        self.roots = len(self.states)
        self.won: list[int] = []
        self.stuck: list[int] = []
        self.open: list[int] = []
        for node, state in enumerate(self.states):  # the list grows meanwhile
            self._expand(node, state)
            if progress:
                progress(node + 1, None)

    def _node(self, state: Packed, parent: int | None) -> int | None:
        key = self.key(state)
        node = self.numbers.get(key)
        if node is None and len(self.states) < self.limit:
            node = self.numbers[key] = len(self.states)
            self.states.append(state)
            self.parents.append(parent)
            self.graph.add_node(node)
        return node

    def _expand(self, node: int, state: Packed) -> None:
        space = self.space
        following = (not self.complete and state < space.won and space.jumps(state)) or space.successors(
            state
        )
        if not following:
            (self.won if state >= space.won else self.stuck).append(node)
            return
        if self.complete:
            targets = [self._node(each, node) for each in following]
            self.graph.add_edges_from([(node, target) for target in targets if target is not None])
            self.complete = None not in targets
        if not self.complete:
            self.open.append(node)

    def _distances_to(self, targets: list[int]) -> dict[int, int]:
        layers = nx.bfs_layers(self.graph.reverse(copy=False), targets)
        return {node: distance for distance, layer in enumerate(layers) for node in layer}

    @cached_property
    def _to_win(self) -> dict[int, int]:
        return self._distances_to(self.won)

    @cached_property
    def _to_cut(self) -> dict[int, int]:
        return self._distances_to(self.open)

    def distance_to_win(self, node: int) -> int | None:
        """None if there is no win in the graph, or if a nearer one may lie behind the cut."""
        distance = self._to_win.get(node)
        return distance if distance is not None and distance <= self._to_cut.get(node, distance) + 1 else None

    @cached_property
    def dead(self) -> set[int]:
        """Nodes with a move, whose whole future is in the graph and has no win."""
        return set(self.graph).difference(self._to_win, self._to_cut, self.stuck)

    @cached_property
    def components(self) -> list[set[int]]:
        """The strongly connected ones, largest first. Behind a cut, some of them may be joined."""
        return sorted(nx.strongly_connected_components(self.graph), key=len, reverse=True)

    def dead_regions(self) -> list[set[int]]:
        return sorted(nx.weakly_connected_components(self.graph.subgraph(self.dead)), key=len, reverse=True)

    def pattern(self, node: int) -> Pattern:
        """The node as a position with no turn. `last` is a move that gives its ban."""
        space, state, parent = self.space, self.states[node], self.parents[node]
        last = space.origin.last if parent is None else space.move(self.states[parent], state)
        banning = last if isinstance(last, Jump) and space.ban(state) else None
        return Pattern(space.board(state), space.seats, last=banning)

    def kind(self, node: int) -> str:
        """`won`, `stuck`, `dead`, `open` (cut off here) or `playing`."""
        return self._kinds.get(node, "playing")

    @cached_property
    def _kinds(self) -> dict[int, str]:
        kinds = {"won": self.won, "stuck": self.stuck, "dead": self.dead, "open": self.open}
        return {node: kind for kind, nodes in kinds.items() for node in nodes}

    def moves_from(self, node: int) -> dict[int, Move]:
        """A move for each edge. Up to symmetry, several moves may share one."""
        state, targets = self.states[node], self.graph.succ[node]
        following = reversed(self.space.successors(state)) if targets else ()
        states = {self.numbers.get(self.key(each)): each for each in following}
        return {target: self.space.move(state, states[target]) for target in targets}

    def path_to(self, node: int) -> Path:
        """A shortest one from a root."""
        nodes = [node]
        while (parent := self.parents[nodes[-1]]) is not None:
            nodes.append(parent)
        return [self.states[each] for each in reversed(nodes)]

    def played(self, nodes: list[int]) -> Path:
        """Real moves through these nodes, which may pass through mirror images of their states."""
        path = [self.states[nodes[0]]]
        for node in nodes[1:]:
            path.append(
                next(s for s in self.space.successors(path[-1]) if self.numbers.get(self.key(s)) == node)
            )
        return path

    def shortest_loop(self, at_least: int) -> list[int] | None:
        """Its nodes, the first again at the end. networkx has `girth` for undirected graphs only."""
        best: list[int] | None = None
        for component in self.components:
            inside = {node: component.intersection(self.graph.succ[node]) for node in component}
            for node in sorted(component):
                best = _loop_through(node, inside, len(best) - 2 if best else len(component)) or best
                if best and len(best) - 1 <= at_least:
                    return best
                inside[node] = set()  # every loop through it has been tried
        return best


def _loop_through(home: int, following: dict[int, set[int]], longest: int) -> list[int] | None:
    layers, seen = [{home}], {home}
    while layers[-1] and len(layers) <= longest:
        if any(home in following[node] for node in layers[-1]):
            loop = [home]
            for layer in reversed(layers):
                loop.append(min(node for node in layer if loop[-1] in following[node]))
            return loop[::-1]
        if len(layers) == longest:
            break
        layers.append(set().union(*(following[node] for node in layers[-1])) - seen)
        seen |= layers[-1]
    return None
