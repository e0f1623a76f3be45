"""The states that follow some roots, numbered nearest first, and what networkx says about them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import Any, ClassVar, Literal, NamedTuple

import networkx as nx

from malpy.search.bitboard import BitMove
from malpy.search.breadth_first import breadth_first
from malpy.search.loops import loops_through
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree
from malpy.support.budget import Budget, free_memory
from malpy.support.errors import InputError
from malpy.support.messages import message

BYTES_A_NODE = 1600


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
    """With `orbits`, a state and its images are one node. An `open` node may have moves that were cut off."""

    def __init__(
        self,
        space: StateSpace,
        roots: Iterable[Packed],
        orbits: Orbits | None,
        limit: NodeLimit,
        budget: Budget,
    ) -> None:
        self.space, self.orbits, self._limit = space, orbits, limit
        self.states: list[Packed] = []
        self.parents: list[int | None] = []
        self.graph = _BareGraph()
        self.stopped_by: Literal["nodes", "time"] | None = None
        self.won: list[int] = []
        self.stuck: list[int] = []
        self.open: list[int] = []
        self._numbers: dict[Packed, int] = {}
        # The node of each successor, kept under symmetry, where finding it is most of the work.
        self._targets: dict[int, list[int | None]] = {}
        for root in takewhile(lambda _: self.complete and not self._is_out_of_time(budget), roots):
            self._meet(root, None)
        self.roots = len(self.states)
        for node, state in enumerate(self.states):  # the list grows meanwhile
            budget.report(node + 1)
            self._expand(node, state, budget)

    @property
    def complete(self) -> bool:
        return self.stopped_by is None

    def node_of(self, state: Packed) -> int | None:
        return self._numbers.get(self.orbits.least(state) if self.orbits else state)

    def _is_out_of_time(self, budget: Budget) -> bool:
        if self.complete and self.states and budget.is_over:
            self.stopped_by = "time"
        return self.stopped_by == "time"

    def _meet(self, state: Packed, parent: int | None) -> int | None:
        """Its node, which is made if it is new. None past the limit."""
        key = self.orbits.least(state) if self.orbits else state
        if (known := self._numbers.get(key)) is not None:
            return known
        node = len(self.states)
        if node == self._limit.most:
            self.stopped_by = "nodes"
            return None
        if node == self._limit.usual:
            self._limit.require_room()
        self._numbers[key] = node
        self.states.append(state)
        self.parents.append(parent)
        self.graph.add_node(node)
        return node

    def _expand(self, node: int, state: Packed, budget: Budget) -> None:
        if state >= self.space.won:
            self.won.append(node)
        elif self._is_out_of_time(budget) or not self.complete:
            (self.open if budget.is_over or self.space.has_a_move(state) else self.stuck).append(node)
        elif not (following := self.space.successors(state)):
            self.stuck.append(node)
        else:
            targets = [self._meet(each, node) for each in following]
            self.graph.add_edges_from([(node, target) for target in targets if target is not None])
            if self.orbits:
                self._targets[node] = targets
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

    @cached_property
    def distances_to_win(self) -> dict[int, int]:
        """Without the nodes that have no win in the graph, or may have a nearer one behind the cut."""
        return {node: far for node, far in self._to_win.items() if far <= self._to_cut.get(node, far) + 1}

    @cached_property
    def dead(self) -> set[int]:
        """Nodes with a move, whose whole future is in the graph and has no win."""
        return set(self.graph).difference(self._to_win, self._to_cut, self.stuck)

    @cached_property
    def components(self) -> list[set[int]]:
        """The strongly connected ones, largest first. Only a complete graph can tell them."""
        return sorted(nx.strongly_connected_components(self.graph), key=len, reverse=True)

    @cached_property
    def dead_regions(self) -> list[set[int]]:
        return sorted(nx.weakly_connected_components(self.graph.subgraph(self.dead)), key=len, reverse=True)

    @cached_property
    def depths(self) -> list[int]:
        depths: list[int] = []
        for parent in self.parents:
            depths.append(0 if parent is None else depths[parent] + 1)
        return depths

    def kind(self, node: int) -> str:
        """`won`, `stuck`, `dead`, `open` (cut off here) or `playing`."""
        return self._kinds.get(node, "playing")

    @cached_property
    def _kinds(self) -> dict[int, str]:
        kinds = {"won": self.won, "stuck": self.stuck, "dead": self.dead, "open": self.open}
        return {node: kind for kind, nodes in kinds.items() for node in nodes}

    def moves_from(self, node: int) -> dict[int, list[BitMove]]:
        """The moves of each edge. Several share one under symmetry, and so do chains that end alike."""
        state, space = self.states[node], self.space
        if space.boards_tell_the_move and not self.orbits:
            return {to: [space.bit_move(state, self.states[to])] for to in self.graph.successors(node)}
        moves: dict[int, list[BitMove]] = {target: [] for target in self.graph.successors(node)}
        if not moves:
            return moves
        nodes = (
            dict(zip(space.successors(state), self._targets[node], strict=True))
            if self.orbits
            else self._numbers
        )
        for move, after in space.links(state):
            if (target := nodes.get(after)) is not None:
                moves[target].append(move)
        return moves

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
            path.append(next(s for s in self.space.successors(path[-1]) if self.node_of(s) == node))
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
