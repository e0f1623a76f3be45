"""The states that follow some roots, numbered nearest first, and the shape of the graph that they make."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import Literal

import networkx as nx

from malpy.model.traits import Trait
from malpy.search.bitboard import BitMove
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree, breadth_first
from malpy.support.budget import Budget, free_memory
from malpy.support.errors import InputError
from malpy.support.messages import message

MAX_NODES = 100_000
MAX_NODES_ON_A_SMALL_BOARD = 500_000  # where a whole game can fit
_FIELDS_OF_A_SMALL_BOARD = 19
_BYTES_A_NODE = 1600


class Unfolding:
    """With `orbits`, a state and its images are one node. An `open` node may have moves that were cut off.

    The edges are plain lists, since networkx would take as long to store them as it takes to find them.
    """

    def __init__(
        self,
        space: StateSpace,
        roots: Iterable[Packed],
        orbits: Orbits | None,
        limit: int | None,
        budget: Budget,
    ) -> None:
        self.space, self.orbits = space, orbits
        is_small = len(space.rules.layout.fields) <= _FIELDS_OF_A_SMALL_BOARD
        self._usual_limit = MAX_NODES_ON_A_SMALL_BOARD if is_small else MAX_NODES
        self._limit = limit or self._usual_limit
        self.states: list[Packed] = []
        self.parents: list[int | None] = []
        self.depths: list[int] = []
        self.stopped_by: Literal["nodes", "time"] | None = None
        self.won, self.stuck, self.open = list[int](), list[int](), list[int]()
        self._numbers: dict[Packed, int] = {}
        for root in takewhile(lambda _: self._may_go_on(budget), roots):
            self._meet(root, None)
        # For each node, the node of each successor, or None past the limit. The states grow meanwhile.
        self._targets = [self._expanded(node, state, budget) for node, state in enumerate(self.states)]

    @property
    def complete(self) -> bool:
        return self.stopped_by is None

    def _may_go_on(self, budget: Budget) -> bool:
        if self.complete and self.states and budget.is_over:
            self.stopped_by = "time"
        return self.complete

    def _meet(self, state: Packed, parent: int | None) -> int | None:
        key = self.orbits.least(state) if self.orbits else state
        if (known := self._numbers.get(key)) is not None:
            return known
        node = len(self.states)
        if node == self._limit:
            self.stopped_by = "nodes"
            return None
        if node == self._usual_limit and self._limit > (room := node + free_memory() // _BYTES_A_NODE):
            needed, fits = self._limit * _BYTES_A_NODE / 2**30, int(round(room * 0.9, -4))
            raise InputError(message("graph.too_large", nodes=self._limit, needed=needed, fits=fits))
        self._numbers[key] = node
        self.states.append(state)
        self.parents.append(parent)
        self.depths.append(0 if parent is None else self.depths[parent] + 1)
        return node

    def _expanded(self, node: int, state: Packed, budget: Budget) -> list[int | None]:
        budget.report(node + 1)
        targets = []
        if state >= self.space.won:
            self.won.append(node)
        elif not self._may_go_on(budget):
            (self.open if budget.is_over or self.space.has_a_move(state) else self.stuck).append(node)
        elif not (targets := [self._meet(each, node) for each in self.space.successors(state)]):
            self.stuck.append(node)
        elif not self.complete:
            self.open.append(node)
        return targets

    def following(self, node: int) -> list[int]:
        return [target for target in dict.fromkeys(self._targets[node]) if target is not None]

    def moves_from(self, node: int) -> dict[int, list[BitMove]]:
        """The moves of each edge. Several share one under symmetry, and so do chains that end alike."""
        state, space, targets = self.states[node], self.space, self._targets[node]
        if not targets or (space.boards_tell_the_move and not self.orbits):
            return {to: [space.bit_move(state, self.states[to])] for to in targets if to is not None}
        node_of, moves = dict(zip(space.successors(state), targets, strict=True)), dict[int, list[BitMove]]()
        for move, after in space.links(state):
            if (target := node_of[after]) is not None:
                moves.setdefault(target, []).append(move)
        return moves

    @cached_property
    def _preceding(self) -> list[list[int]]:
        preceding: list[list[int]] = [[] for _ in self.states]
        for node in range(len(self.states)):
            for target in self.following(node):
                preceding[target].append(node)
        return preceding

    @property
    def edges(self) -> int:
        return sum(map(len, self._preceding))

    @cached_property
    def _to_win_and_to_cut(self) -> list[dict[int, int]]:
        searches = (
            breadth_first(ends, self._preceding.__getitem__, Tree()) for ends in (self.won, self.open)
        )
        return [{node: distance for distance, node in search} for search in searches]

    @cached_property
    def distances_to_win(self) -> dict[int, int]:
        """Without the nodes that have no win in the graph, or may have a nearer one behind the cut."""
        to_win, to_cut = self._to_win_and_to_cut
        return {node: far for node, far in to_win.items() if far <= to_cut.get(node, far) + 1}

    @cached_property
    def dead(self) -> set[int]:
        """Nodes with a move, whose whole future is in the graph and has no win."""
        return set(range(len(self.states))).difference(*self._to_win_and_to_cut, self.stuck)

    @cached_property
    def dead_regions(self) -> list[set[int]]:
        """Largest first."""
        among = nx.from_dict_of_lists({n: self.dead & {*self._preceding[n]} for n in sorted(self.dead)})
        return sorted(nx.connected_components(among), key=len, reverse=True)

    @cached_property
    def components(self) -> list[set[int]]:
        """The strongly connected ones, largest first. Those of a cut graph serve only to find loops in."""
        # An escape is never undone, so each number of monkeys is taken alone. That saves most of the edges.
        layers = defaultdict[int, set[int]](set)
        for node, targets in enumerate(self._targets):
            if targets or self.complete:
                layers[self.space.monkeys(self.states[node]).bit_count()].add(node)
        found: list[set[int]] = []
        for layer in layers.values():
            inner: nx.DiGraph[int] = nx.DiGraph()
            inner.add_nodes_from(sorted(layer))
            inner.add_edges_from((node, to) for node in layer for to in self._targets[node] if to in layer)
            found += nx.strongly_connected_components(inner)
        return sorted(found, key=len, reverse=True)

    @cached_property
    def kinds(self) -> list[str]:
        named = {"won": self.won, "stuck": self.stuck, "dead": self.dead, "open": self.open}
        kinds = {node: kind for kind, nodes in named.items() for node in nodes}
        return [kinds.get(node, "playing") for node in range(len(self.states))]

    def way_to(self, node: int) -> list[int]:
        """A shortest one from a root."""
        way = [node]
        while (parent := self.parents[way[-1]]) is not None:
            way.append(parent)
        return way[::-1]

    def played(self, way: list[int]) -> Path:
        """Real moves through these nodes, which may pass through mirror images of their states."""
        path, key = [self.states[way[0]]], self.orbits.least if self.orbits else int
        for node in way[1:]:
            path.append(next(s for s in self.space.successors(path[-1]) if self._numbers.get(key(s)) == node))
        return path

    def shortest_loop(self, budget: Budget) -> tuple[list[int] | None, bool]:
        """A loop's nodes, the first again at the end, and whether it is sure that there is none shorter.

        networkx has `girth` for undirected graphs only.
        """
        best: list[int] | None = None
        for component in self.components:
            inside = {node: sorted(component.intersection(self._targets[node])) for node in component}
            for node in sorted(component):
                if best and budget.is_over:
                    return best, False
                tree = Tree[int]()
                for depth, met in breadth_first(inside[node], inside.__getitem__, tree):
                    if best and depth + 2 >= len(best):
                        break
                    if met == node:
                        best = [node, *tree.path_to(node)]
                if best and len(best) - 1 <= self._fewest_for_a_loop:
                    return best, self.complete
                inside[node] = []  # every loop through it has been tried
        return best, self.complete

    @cached_property
    def _fewest_for_a_loop(self) -> int:
        rules, fewest = self.space.rules, 1
        if not self.orbits and rules.has(Trait.NO_CHAINS | Trait.PRINTED_BAN):
            fewest = 3 if rules.bans_return else 2  # only taking a jump back closes one in two moves
        period = len(self.space.seats) if self.space.keeps_turn else 1
        return math.ceil(fewest / period) * period
