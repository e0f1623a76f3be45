"""All that can follow some positions of two players, as a graph for `retrograde`. It serves any rules.

A node is a situation, and an edge is a part of a move. Where the rules allow it, one node stands for many:

- for its symmetric images;
- for the same with the two seats' roles exchanged;
- for the same with any last jump, if the rules have `BAN_BY_LABEL`. Each edge then has a label, and names the
  label that the ban takes away at its target.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, large_helper
from malpy.kernel.encoding import encoding_of
from malpy.kernel.grid import MOST_ROWS, NOWHERE, SHORT, Fields, landing_of, origin_of, single
from malpy.kernel.lister import END, ESCAPE, KIND, NOBODY, Lister, after, list_parts, winner
from malpy.kernel.needs import BAN_BY_LABEL
from malpy.kernel.references import by_reference
from malpy.kernel.situations import Pieces, Situation, SituationSet, get, number_in, situation_set, words_of
from malpy.kernel.wide_words import places_in, scratch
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


@by_reference
class _Merging(NamedTuple):
    images: Array  # [symmetry, place]
    exchanges_seats: bool
    ban_by_label: bool
    ban_holds_monkey: bool
    void: tuple[int, ...] = (-1, NO_BAN)  # the node, and the ban there, to which play may not return


@by_reference
class MoveGraph(NamedTuple):
    situations: SituationSet
    stages: Array  # [node]
    first_edge: Array  # [node]
    targets: Array  # [edge]
    labels: Array  # [edge]: its own label, and the one that it bans


class BoardsAhead:
    """The positions must have the same stones and seats, and no monkey face down.

    Coming to the position `void` ends the round. Progress is the number of nodes expanded.
    """

    def __init__(
        self,
        positions: Sequence[Position],
        rules: Rules,
        budget: Budget,
        most_nodes: float,
        void: Position | None,
    ) -> None:
        self._encoding = encoding = encoding_of(positions[0], rules)
        place, told_apart = (
            encoding.places.of,
            [*rules.named_fields, rules.start_fields * rules.reads("start")],
        )
        symmetries = encoding.layout.symmetries_keeping(*told_apart)[: 1 if void else None]
        images = np.zeros((len(symmetries), encoding.width), np.int64)
        for row, symmetry in zip(images, symmetries, strict=True):
            row[list(place.values())] = [place[symmetry[field]] for field in place]
        names_a_seat = rules.reads("turn", "seat") or any(clause.colours for clause in rules.clauses)
        self._merging = _Merging(
            images=images,
            exchanges_seats=not (names_a_seat or void),
            ban_by_label=rules.has(BAN_BY_LABEL) and rules.bans_return,
            ban_holds_monkey=rules.bans_jumper,
        )
        self.graph = MoveGraph(
            situations=situation_set(encoding.width, 0),
            stages=np.zeros(0, np.uint8),
            first_edge=np.zeros(ENDS + 1, np.int64),
            targets=np.zeros(0, np.int32),
            labels=np.zeros((0, 2), np.uint16),
        )
        self._expanded = ENDS
        if void:
            self._merging = self._merging._replace(void=tuple(self.nodes_of([void])[0]))
        self.nodes_of(positions)
        while self._expanded < self.nodes:
            budget.report(self._expanded)
            budget.check()
            if self.nodes > most_nodes:
                raise OutOfBudgetError(message("solve.too_large"))
            self.nodes_of([], then_expand=_NODES_AT_A_TIME)

    @property
    def nodes(self) -> int:
        return ENDS + int(self.graph.situations.size[0])

    def nodes_of(self, positions: Sequence[Position], then_expand: int = 0) -> list[list[int]]:
        """For each position its node, which is added if it is new, and the label that is banned there."""
        self._make_room(len(positions) + MOST_ROWS)
        lister, added = self._encoding.lister, self._encoding.situations(positions)
        found = np.zeros((len(positions), 2), np.int64)
        self._expanded = _grow(lister, self._merging, self.graph, added, found, self._expanded, then_expand)
        return found.tolist()

    def _make_room(self, more: int) -> None:
        situations, stages, first_edge, targets, labels = self.graph
        if self.nodes + more >= len(stages):
            situations = situations.with_room(ENDS + max(more, _FEWEST_NODES))
            room = len(situations.members)
            stages, first_edge = _extended(stages, room), _extended(first_edge, room + 1)
        if (edges := int(first_edge[self._expanded]) + more) > len(targets):
            require_memory(16 * edges)
            targets, labels = _extended(targets, 2 * edges), _extended(labels, 2 * edges)
        self.graph = MoveGraph(situations, stages, first_edge, targets, labels)


def _extended(array: Array, length: int) -> Array:
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@entry
def _grow(
    lister: Lister, merging: _Merging, graph: MoveGraph, added: Array, found: Array, first: int, most: int
) -> int:
    """Find the nodes of the situations `added`. Then, while there is room, give edges to `most` nodes from
    the `first` on. Gives the next that has none.
    """
    for n in range(len(found)):
        found[n, 0], found[n, 1] = _node(lister, merging, graph, get(added, n))
    for node in range(first, first + most):
        nodes = ENDS + graph.situations.size[0]
        if (
            node == nodes
            or min(len(graph.stages) - 1 - nodes, len(graph.targets) - graph.first_edge[node]) < MOST_ROWS
        ):
            return node
        _link_parts(lister, merging, graph, node)
    return first + most


@helper
def _link_parts(lister: Lister, merging: _Merging, graph: MoveGraph, node: int) -> None:
    now, parts = get(graph.situations.members, node - ENDS + 1), scratch(SHORT, MOST_ROWS)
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
    graph.stages[node], graph.first_edge[node + 1] = now.stage, graph.first_edge[node] + count
    for n in range(count):
        edge, later = graph.first_edge[node] + n, after(lister, now, parts[n])
        graph.targets[edge], graph.labels[edge, 1] = _node(lister, merging, graph, later)
        label = PASS if parts[n] == END else _label(merging, parts[n])
        graph.labels[edge, 0] = label if labelled else NO_BAN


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
    return VOID if (node, ban) == merging.void else node, ban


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
        if words_of(other) < words_of(least):
            least, turned = other, symmetry
    return least, merging.images[turned]


@helper
def _image(lister: Lister, images: Array, fields: Fields) -> Fields:
    image = lister.grid.nothing
    for place in places_in(fields):
        image |= single(lister.grid, images[place])
    return image
