"""All that can follow some positions of two players, as a graph for `retrograde`. It serves any rules.

A node is a situation, and an edge is a part of a move. Where the rules allow it, one node stands for many:

- for its symmetric images;
- for the same with the two seats' roles exchanged;
- for the same with any last jump, if the rules have `BAN_BY_LABEL`. Each edge then has a label, and names the
  label that the ban takes away at its target.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, large_helper
from malpy.kernel.encoding import encoding_of
from malpy.kernel.grid import NOWHERE, Fields, single
from malpy.kernel.lister import (
    END,
    ESCAPE,
    KIND,
    NOBODY,
    Lister,
    after,
    landing_of,
    list_parts,
    origin_of,
    winner,
)
from malpy.kernel.needs import BAN_BY_LABEL
from malpy.kernel.references import by_reference
from malpy.kernel.situations import Pieces, Situation, SituationSet, get, number_in, situation_set, words_of
from malpy.kernel.wide_words import first_bit, lowest
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget, OutOfBudgetError, require_memory
from malpy.support.messages import message

# The first nodes are the ends of a round, for the seat that would move next. The set has none of them.
VOID, LOST, WON = range(3)
ENDS = 3
# A label has the two ends of a jump, as a part has; or just the origin, where the ban holds a monkey back.
NO_BAN, PASS = 0, 1

_NODES_AT_A_TIME = 50_000
_FEWEST_NODES = 4000
_EDGES, _EXPANDED, _VOID_NODE, _VOID_BAN = range(4)


@by_reference
class _Merging(NamedTuple):
    images: Array  # [symmetry, place]
    exchanges_seats: bool
    ban_by_label: bool
    ban_holds_monkey: bool


@by_reference
class MoveGraph(NamedTuple):
    situations: SituationSet
    stages: Array  # [node]
    first_edge: Array  # [node]
    targets: Array  # [edge]
    labels: Array  # [edge]: its own label, and the one that it bans
    counters: Array


class BoardsAhead:
    """All positions must have the stones and the seats of `first`, and no monkey face down.

    With `void_on_return`, coming back to `first` ends the round.
    """

    def __init__(self, first: Position, rules: Rules, *, void_on_return: bool = False) -> None:
        self.encoding = encoding = encoding_of(first, rules)
        place, told_apart = (
            encoding.places.of,
            [*rules.named_fields, rules.start_fields * rules.reads("start")],
        )
        symmetries = encoding.layout.symmetries_keeping(*told_apart)[: 1 if void_on_return else None]
        images = np.zeros((len(symmetries), encoding.width), np.int64)
        for row, symmetry in zip(images, symmetries, strict=True):
            row[list(place.values())] = [place[symmetry[field]] for field in place]
        names_a_seat = rules.reads("turn", "seat") or any(clause.colours for clause in rules.clauses)
        self._merging = _Merging(
            images=images,
            exchanges_seats=not (names_a_seat or void_on_return),
            ban_by_label=rules.has(BAN_BY_LABEL) and rules.bans_return,
            ban_holds_monkey=rules.bans_jumper,
        )
        self._parts = np.zeros(encoding.most_parts, np.int64)
        self.graph = MoveGraph(
            situations=situation_set(encoding.width, 0),
            stages=np.zeros(0, np.uint8),
            first_edge=np.zeros(0, np.int64),
            targets=np.zeros(0, np.int32),
            labels=np.zeros((0, 2), np.uint16),
            counters=np.array([0, ENDS, -1, NO_BAN]),
        )
        if void_on_return:
            self.graph.counters[[_VOID_NODE, _VOID_BAN]] = self.add([first])[0]

    @property
    def nodes(self) -> int:
        return ENDS + int(self.graph.situations.size[0])

    def add(self, positions: Sequence[Position]) -> Array:
        """`[position]` is its node, and the label that is banned there."""
        self._make_room(len(positions))
        found = np.zeros((len(positions), 2), np.int64)
        self._run(self.encoding.situations(positions), found, 0)
        return found

    def complete(self, budget: Budget, most_nodes: float = math.inf) -> None:
        """Add all that can follow. Progress is the number of nodes expanded."""
        while (expanded := int(self.graph.counters[_EXPANDED])) < self.nodes:
            budget.report(expanded)
            budget.check()
            if self.nodes > most_nodes:
                raise OutOfBudgetError(message("solve.too_large"))
            self._make_room(len(self._parts))
            self._run(self.encoding.situations([]), np.zeros((0, 2), np.int64), _NODES_AT_A_TIME)

    def _run(self, added: Array, found: Array, most_nodes: int) -> None:
        _grow(self.encoding.lister, self._merging, self.graph, self._parts, added, found, most_nodes)

    def _make_room(self, more: int) -> None:
        graph, edges = self.graph, int(self.graph.counters[_EDGES])
        if self.nodes + more >= len(graph.stages):
            situations = graph.situations.with_room(ENDS + max(more, _FEWEST_NODES))
            room = int(situations.size[0]) + situations.room + 1
            graph = graph._replace(
                situations=situations,
                stages=_extended(graph.stages, room),
                first_edge=_extended(graph.first_edge, room + 1),
            )
        if edges + more > len(graph.targets):
            room = 2 * (edges + more)
            require_memory(8 * room)
            graph = graph._replace(
                targets=_extended(graph.targets, room), labels=_extended(graph.labels, room)
            )
        self.graph = graph


def _extended(array: Array, length: int) -> Array:
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@entry
def _grow(
    lister: Lister, merging: _Merging, graph: MoveGraph, parts: Array, added: Array, found: Array, most: int
) -> None:
    """Find the nodes of the situations `added`. Then give `most` nodes their edges, while there is room."""
    for n in range(len(found)):
        found[n, 0], found[n, 1] = _node(lister, merging, graph, get(added, n))
    for _ in range(most):
        node, nodes = graph.counters[_EXPANDED], ENDS + graph.situations.size[0]
        room = min(len(graph.stages) - 1 - nodes, len(graph.targets) - graph.counters[_EDGES])
        if node == nodes or room < len(parts):
            return
        now = get(graph.situations.members, node - ENDS + 1)
        _link_parts(lister, merging, graph, now, parts)
        graph.stages[node], graph.first_edge[node + 1] = now.stage, graph.counters[_EDGES]
        graph.counters[_EXPANDED] += 1


@helper
def _link_parts(lister: Lister, merging: _Merging, graph: MoveGraph, now: Situation, parts: Array) -> None:
    count, labelled = list_parts(lister, now, parts), merging.ban_by_label and not now.stage
    for n in range(0 if labelled and merging.ban_holds_monkey else count):
        if parts[n] & KIND == ESCAPE:
            escaped = after(lister, now, parts[n])
            if not escaped.stage and winner(lister, escaped) == now.turn:
                parts[0], count = parts[n], 1  # no ban can stop this win, so nothing else matters
                break
    has_one_label = count > 0
    for n in range(count):
        has_one_label &= _label(merging, parts[n]) == _label(merging, parts[0])
    if labelled and lister.passing and has_one_label:  # which a ban can take away
        parts[count], count = END, count + 1
    for n in range(count):
        edge, label = graph.counters[_EDGES], PASS if parts[n] == END else _label(merging, parts[n])
        graph.targets[edge], graph.labels[edge, 1] = _node(
            lister, merging, graph, after(lister, now, parts[n])
        )
        graph.labels[edge, 0] = label if labelled else NO_BAN
        graph.counters[_EDGES] += 1


@helper
def _label(merging: _Merging, part: int) -> int:
    return origin_of(part) << 8 | (NOWHERE if merging.ban_holds_monkey else landing_of(part))


@large_helper
def _node(lister: Lister, merging: _Merging, graph: MoveGraph, now: Situation) -> tuple[int, int]:
    """The node for a situation, added if it is new, and the label that is banned there."""
    won = NOBODY if now.stage else winner(lister, now)
    if won != NOBODY:
        return WON if won == now.turn else LOST, NO_BAN
    pieces, turn, stage, origin, landing, vacated = now
    if merging.exchanges_seats and turn:
        monkeys, greys, low, middle, high = pieces
        pieces, turn = Pieces(monkeys, greys, low ^ monkeys & ~(middle | high), middle, high), 0
    kept = (NOWHERE, NOWHERE) if merging.ban_by_label else (origin, landing)
    least, images = _least_image(lister, merging, Situation(pieces, turn, stage, kept[0], kept[1], vacated))
    node, ban = ENDS - 1 + number_in(graph.situations, least), NO_BAN
    if merging.ban_by_label and not stage:
        ban = _label(merging, images[landing] << 8 | images[origin])
    is_void = node == graph.counters[_VOID_NODE] and ban == graph.counters[_VOID_BAN]
    return VOID if is_void else node, ban


@helper
def _least_image(lister: Lister, merging: _Merging, now: Situation) -> tuple[Situation, Array]:
    """And where each place has gone in it."""
    (monkeys, greys, low, middle, high), least, turned = now.pieces, now, 0
    for symmetry in range(1, len(merging.images)):
        to = merging.images[symmetry]
        image = _image(lister, to, monkeys)
        if least.pieces.monkeys < image:
            continue
        colour_bits = _image(lister, to, low), _image(lister, to, middle), _image(lister, to, high)
        pieces = Pieces(image, _image(lister, to, greys), colour_bits[0], colour_bits[1], colour_bits[2])
        other = Situation(
            pieces, now.turn, now.stage, to[now.last_origin], to[now.last_landing], to[now.vacated]
        )
        for one, another in zip(words_of(other), words_of(least)):  # noqa: B905 (Numba has no `strict`)
            if one != another:
                least, turned = (other, symmetry) if one < another else (least, turned)
                break
    return least, merging.images[turned]


@helper
def _image(lister: Lister, images: Array, fields: Fields) -> Fields:
    image = lister.grid.nothing
    while fields:
        image |= single(lister.grid, images[first_bit(fields)])
        fields ^= lowest(fields)
    return image
