"""The states that follow some roots, numbered nearest first, and what networkx says about them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, ClassVar, Literal, NamedTuple

import networkx as nx

from malpy.deduction.notes import draw_matters
from malpy.model.move import Jump, Move
from malpy.model.position import Pattern
from malpy.search.breadth_first import breadth_first
from malpy.search.loops import loops_through
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree
from malpy.support.budget import Budget, free_memory
from malpy.support.errors import InputError
from malpy.support.messages import message

BYTES_A_NODE = 1600
_KEYS_REMEMBERED = 4096  # more than one position has moves


class NodeLimit(NamedTuple):
    """Once a graph has outgrown `usual`, there must be memory for `most` nodes."""

    most: int
    usual: int

    def require_room(self) -> None:
        room = self.usual + free_memory() // BYTES_A_NODE
        if self.most > room:
            needed, fits = self.most * BYTES_A_NODE / 2**30, round(room * 0.9, -4)
            raise InputError(message("graph.too_large", nodes=self.most, needed=needed, fits=int(fits)))


class _BareGraph(nx.DiGraph):  # type: ignore[type-arg]
    """One dictionary of attributes shared by all, instead of an empty one for each node and edge."""

    _nothing: ClassVar[dict[str, Any]] = {}

    def node_attr_dict_factory(self) -> dict[str, Any]:
        return self._nothing

    edge_attr_dict_factory = node_attr_dict_factory


class Unfolding:
    """States with the same `key` are one node. An `open` node may have moves that were cut off."""

    def __init__(
        self,
        space: StateSpace,
        roots: Iterable[Packed],
        key: Callable[[Packed], Packed] | None,
        limit: NodeLimit,
        budget: Budget,
    ) -> None:
        self.space, self._limit, self._budget = space, limit, budget
        self.key: Callable[[Packed], Packed] = lru_cache(_KEYS_REMEMBERED)(key) if key else int
        self.states: list[Packed] = []
        self.parents: list[int | None] = []
        self.numbers: dict[Packed, int] = {}
        self.graph = _BareGraph()
        self.stopped_by: Literal["nodes", "time"] | None = None
        self.won: list[int] = []
        self.stuck: list[int] = []
        self.open: list[int] = []
        self._expanding: int | None = None
        roots = takewhile(lambda _: self.complete and not self._is_out_of_time(), roots)
        for _, state in breadth_first(roots, self._expand, Tree[Packed](self.key if key else None)):
            self._add(state)
        self.roots = self.parents.count(None)

    @property
    def complete(self) -> bool:
        return self.stopped_by is None

    def _is_out_of_time(self) -> bool:
        if self.states and self._budget.is_over:
            self.stopped_by = self.stopped_by or "time"
            return True
        return False

    def _add(self, state: Packed) -> None:
        node = len(self.states)
        if node == self._limit.most:
            self.stopped_by = self.stopped_by or "nodes"
            return
        if node == self._limit.usual:
            self._limit.require_room()
        self.numbers[self.key(state)] = node
        self.states.append(state)
        self.parents.append(self._expanding)
        self.graph.add_node(node)

    def _expand(self, state: Packed) -> Iterator[Packed]:
        """Hands the new states to the search, which has them numbered, and then draws the edges."""
        space = self.space
        node = self._expanding = 0 if self._expanding is None else self._expanding + 1
        if node >= len(self.states):  # it was met past the limit
            return
        self._budget.report(node + 1)
        if state >= space.won:
            self.won.append(node)
        elif self._is_out_of_time() or (not self.complete and space.jumps(state)):
            self.open.append(node)
        elif not (following := space.successors(state)):
            self.stuck.append(node)
        else:
            if self.complete:
                keys = list(map(self.key, following))
                yield from (
                    each for each, key in zip(following, keys, strict=True) if key not in self.numbers
                )
                targets = map(self.numbers.get, keys)
                self.graph.add_edges_from([(node, target) for target in targets if target is not None])
            if not self.complete:
                self.open.append(node)

    def _distances_to(self, targets: list[int]) -> dict[int, int]:
        return {node: depth for depth, node in breadth_first(targets, self.graph.predecessors, Tree())}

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
        """The strongly connected ones, largest first. Only a complete graph can tell them."""
        return sorted(nx.strongly_connected_components(self.graph), key=len, reverse=True)

    def dead_regions(self) -> list[set[int]]:
        return sorted(nx.weakly_connected_components(self.graph.subgraph(self.dead)), key=len, reverse=True)

    def pattern(self, node: int) -> Pattern:
        """The node as a position with no turn. `last` is a move that gives its ban."""
        space, state, parent = self.space, self.states[node], self.parents[node]
        last = space.origin.last if parent is None else space.move(self.states[parent], state)
        banning = last if isinstance(last, Jump) and space.ban(state) else None
        return Pattern(space.board(state), space.seats, last=banning, seats_given=draw_matters(space.seats))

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

    def shortest_loop(self, at_least: int, budget: Budget) -> tuple[list[int] | None, bool]:
        """A loop's nodes, the first again at the end, and whether the graph is sure to hold none shorter.

        networkx has `girth` for undirected graphs only.
        """
        best: list[int] | None = None
        for component in self.components if self.complete else self._components_before_the_cut():
            inside = {node: sorted(component.intersection(self.graph.succ[node])) for node in component}
            for node in sorted(component):
                if best and budget.is_over:
                    return best, False
                longest = len(best) - 2 if best else len(component)
                best = next(loops_through(node, inside.__getitem__, longest), best)
                if best and len(best) - 1 <= at_least:
                    return best, True
                inside[node] = []  # every loop through it has been tried
        return best, True

    def _components_before_the_cut(self) -> list[set[int]]:
        """Most nodes of a cut graph have no edge out, and so lie on no loop."""
        end = self.open[0] + 1 if self.open else 0
        inner = _BareGraph()
        inner.add_edges_from((node, to) for node in range(end) for to in self.graph.succ[node] if to < end)
        return sorted(nx.strongly_connected_components(inner), key=len, reverse=True)
