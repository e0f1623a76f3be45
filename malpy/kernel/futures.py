"""Every board that can follow some positions of two players, as a graph for `retrograde`.

A node is a board, seen from the seat to move, and stands for all its symmetric images. It has no ban. Instead
each edge has a label, and names the label that it bans at its target. An escape that brings a grey takes two
edges, with a *placing* node between them, which all escapes that leave the same board share.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, widened
from malpy.kernel.grid import Fields, Places, WordGrid, list_jumps, single, ways_out
from malpy.kernel.layout import WAYS, require_indexable
from malpy.kernel.wide_words import (
    first_bit,
    hashed,
    load,
    lowest,
    rotated,
    size,
    store,
    wide_array,
    wide_zeros,
)
from malpy.model.board import Token
from malpy.model.move import Jump
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget, OutOfBudgetError, require_memory
from malpy.support.messages import message

# The first nodes are the ends of a round, for the seat that would move next.
LOST, WON, VOID = range(3)
ENDS = 3

# A node's kind has these bits. The seat counts only where a return to the first position ends the round.
PLACING, _SECOND_SEAT = 1, 2

# A label is `origin << 8 | landing` for a jump under the exact ban, and else one more than a field's place.
# A jump never ends where it began, which leaves room for three more.
NO_BAN, _NEVER_BANNED, PASS = 0, 0x0202, 0x0303

_NOWHERE = -1
_NODES_AT_A_TIME = 50_000
_NODES, _EDGES, _EXPANDED, _VOID_NODE, _VOID_BAN = range(5)

_Board = tuple[Fields, Fields, Fields]


class _RulesAhead(NamedTuple):
    grid: WordGrid
    images: Array  # [symmetry, place]
    for_greys: Fields
    grey_on_vacated: bool
    box: int
    ban_return: bool
    ban_monkey: bool
    passing: bool
    seat_flip: int  # what a move changes in the kind


class MoveGraph(NamedTuple):
    boards: Array  # [3 * node]: the monkeys of the seat to move; then the other seat's, and the greys
    kinds: Array  # [node]
    first_edge: Array  # [node]
    targets: Array  # [edge]
    labels: Array  # [edge]: its own label, and the one that it bans
    slots: Array  # a hash table of nodes; 0 is a free slot
    counters: Array


class BoardsAhead:
    """All positions must have the stones of `first`, and no colours but the two seats'.

    With `void_on_return`, coming back to `first` ends the round.
    """

    def __init__(self, first: Position, rules: Rules, *, void_on_return: bool = False) -> None:
        layout = replace(rules.layout, stones=tuple(first.board.fields_of(Token.STONE)))
        self._places = places = Places(layout)
        symmetries = layout.symmetries_keeping(rules.grey_targets)[: 1 if void_on_return else None]
        images = np.zeros((len(symmetries), places.width), np.int64)
        for row, symmetry in zip(images, symmetries, strict=True):
            row[list(places.of.values())] = [places.of[symmetry[field]] for field in places.of]
        self._game = _RulesAhead(
            grid=places.grid,
            images=images,
            for_greys=places.compiled(rules.grey_targets),
            grey_on_vacated=rules.grey_may_take_vacated,
            box=rules.greys,
            ban_return=rules.bans_return,
            ban_monkey=rules.bans_jumper,
            passing=rules.has_passing and rules.bans_return,
            seat_flip=_SECOND_SEAT * void_on_return,
        )
        self._jumps = np.zeros((WAYS * len(layout.fields), 2), np.int64)
        self._most_edges = (WAYS + 1) * len(layout.fields) + 1  # of one node
        self.graph = MoveGraph(
            boards=wide_zeros(places.width, 3 * ENDS),
            kinds=np.zeros(ENDS, np.uint8),
            first_edge=np.zeros(ENDS + 1, np.int64),
            targets=np.zeros(0, np.int32),
            labels=np.zeros((0, 2), np.uint16),
            slots=np.zeros(0, np.int32),
            counters=np.array([ENDS, 0, ENDS, _NOWHERE, 0]),
        )
        if void_on_return:
            self.graph.counters[[_VOID_NODE, _VOID_BAN]] = self.add([first])[0]

    @property
    def nodes(self) -> int:
        return int(self.graph.counters[_NODES])

    def add(self, positions: Sequence[Position]) -> Array:
        """`[position]` is its node, and the label that is banned there."""
        places, sets, facts = self._places, [], []
        for position in positions:
            seat, last = position.turn - 1, position.last
            for token in (position.seats[seat], position.seats[1 - seat], Token.GREY):
                sets.append(places.bits(position.board.fields_of(token)))
            jump = (
                (places.of[last.origin], places.of[last.landing])
                if isinstance(last, Jump)
                else (_NOWHERE,) * 2
            )
            facts.append((seat * self._game.seat_flip, *jump))
        self._make_room(len(positions))
        found = np.zeros((len(positions), 2), np.int64)
        _add_all(
            self._game, self.graph, wide_array(places.width, sets), np.array(facts, int).reshape(-1, 3), found
        )
        return found

    def complete(self, budget: Budget, most_nodes: float = math.inf) -> None:
        """Add all that can follow. Progress is the number of nodes expanded."""
        while (expanded := int(self.graph.counters[_EXPANDED])) < self.nodes:
            budget.report(expanded)
            budget.check()
            if self.nodes > most_nodes:
                raise OutOfBudgetError(message("solve.too_large"))
            self._make_room(self._most_edges)
            _expand(self._game, self.graph, self._jumps, self._most_edges, _NODES_AT_A_TIME)

    def _make_room(self, more: int) -> None:
        graph, edges = self.graph, int(self.graph.counters[_EDGES])
        if self.nodes + more > len(graph.kinds):
            room = 1 << (self.nodes + more).bit_length()
            require_indexable(room)
            require_memory(room * (3 * graph.boards.itemsize + 17))
            graph = graph._replace(
                boards=_extended(graph.boards, 3 * room),
                kinds=_extended(graph.kinds, room),
                first_edge=_extended(graph.first_edge, room + 1),
                slots=np.zeros(2 * room, np.int32),
            )
            _fill_slots(graph)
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


@helper
def _board_at(boards: Array, number: int) -> _Board:
    return load(boards, 3 * number), load(boards, 3 * number + 1), load(boards, 3 * number + 2)


@helper
def _slot(graph: MoveGraph, board: _Board, kind: int) -> int:
    """The slot that has this node, or is free for it."""
    slot = hashed(board[0] ^ rotated(board[1], 21) ^ rotated(board[2], 43)) + kind & len(graph.slots) - 1
    while graph.slots[slot]:
        node = widened(graph.slots[slot])
        own, rival, greys = _board_at(graph.boards, node)
        if own == board[0] and rival == board[1] and greys == board[2] and graph.kinds[node] == kind:
            break
        slot = slot + 1 & len(graph.slots) - 1
    return slot


@entry
def _fill_slots(graph: MoveGraph) -> None:
    for node in range(ENDS, graph.counters[_NODES]):
        graph.slots[_slot(graph, _board_at(graph.boards, node), widened(graph.kinds[node]))] = node


@helper
def _image(game: _RulesAhead, symmetry: int, fields: Fields) -> Fields:
    image = game.grid.nothing
    while fields:
        image |= single(game.grid, game.images[symmetry, first_bit(fields)])
        fields ^= lowest(fields)
    return image


@helper
def _node(
    game: _RulesAhead, graph: MoveGraph, board: _Board, kind: int, origin: int, landing: int
) -> tuple[int, int]:
    """The node for a board, added if it is new, and the label that is banned there.

    That follows from the last jump; at a placing node `landing` is the field that takes no grey.
    """
    own, rival, greys = board
    if not own or not rival:
        return (LOST if own else WON), NO_BAN
    turned = 0
    for symmetry in range(1, len(game.images)):
        first = _image(game, symmetry, board[0])
        if own < first:
            continue
        second, third = _image(game, symmetry, board[1]), _image(game, symmetry, board[2])
        if first < own or second < rival or (second == rival and third < greys):
            own, rival, greys, turned = first, second, third, symmetry
    slot = _slot(graph, (own, rival, greys), kind)
    if not graph.slots[slot]:
        new = graph.slots[slot] = graph.counters[_NODES]
        store(graph.boards, 3 * new, own)
        store(graph.boards, 3 * new + 1, rival)
        store(graph.boards, 3 * new + 2, greys)
        graph.kinds[new] = kind
        graph.counters[_NODES] += 1
    node, ban = widened(graph.slots[slot]), NO_BAN
    if landing != _NOWHERE and (kind & PLACING or game.ban_monkey):
        ban = 1 + game.images[turned, landing]
    elif landing != _NOWHERE and game.ban_return:
        ban = game.images[turned, landing] << 8 | game.images[turned, origin]
    is_void = node == graph.counters[_VOID_NODE] and ban == graph.counters[_VOID_BAN]
    return (VOID, NO_BAN) if is_void else (node, ban)


@entry
def _add_all(game: _RulesAhead, graph: MoveGraph, sets: Array, facts: Array, found: Array) -> None:
    for n in range(len(facts)):
        board = _board_at(sets, n)
        found[n, 0], found[n, 1] = _node(game, graph, board, facts[n, 0], facts[n, 1], facts[n, 2])


@helper
def _link(graph: MoveGraph, label: int, target: tuple[int, int]) -> None:
    edge = graph.counters[_EDGES]
    graph.targets[edge], graph.labels[edge, 0], graph.labels[edge, 1] = target[0], label, target[1]
    graph.counters[_EDGES] += 1


@entry
def _expand(game: _RulesAhead, graph: MoveGraph, jumps: Array, most_edges: int, most_nodes: int) -> None:
    """Give their edges to the next nodes, while there is room."""
    counters, nowhere = graph.counters, widened(_NOWHERE)
    for _ in range(most_nodes):
        node = counters[_EXPANDED]
        is_full = counters[_NODES] + most_edges > len(graph.kinds) or counters[_EDGES] + most_edges > len(
            graph.targets
        )
        if is_full or node == counters[_NODES]:
            return
        own, rival, greys = _board_at(graph.boards, node)
        kind = widened(graph.kinds[node])
        if kind & PLACING:
            free = game.for_greys & ~(own | rival | greys | game.grid.stones)
            while free:
                placed = _node(
                    game, graph, (own, rival, greys | lowest(free)), kind ^ PLACING, nowhere, nowhere
                )
                _link(graph, 1 + first_bit(free), placed)
                free ^= lowest(free)
        else:
            _link_moves(game, graph, jumps, own, rival, greys, kind ^ game.seat_flip)
        graph.first_edge[node + 1] = counters[_EDGES]
        counters[_EXPANDED] += 1


@helper
def _link_moves(
    game: _RulesAhead, graph: MoveGraph, jumps: Array, own: Fields, rival: Fields, greys: Fields, kind: int
) -> None:
    """`kind` is that of the nodes that follow, in which the seats have changed places."""
    grid, first_edge, nowhere = game.grid, graph.counters[_EDGES], widened(_NOWHERE)
    tokens = own | rival | greys | grid.stones
    leavers = ways_out(grid, tokens) & (own | rival)
    if size(own) == 1 and leavers & own and not game.ban_monkey:
        _link(graph, widened(_NEVER_BANNED), (widened(LOST), widened(NO_BAN)))
        return  # no ban can stop this win, so nothing else matters
    for number in range(list_jumps(grid, own | rival | greys, tokens, jumps)):
        origin, landing = jumps[number, 0], jumps[number, 1]
        both = single(grid, origin) | single(grid, landing)
        board = _moved(rival, both), _moved(own, both), _moved(greys, both)
        label = 1 + origin if game.ban_monkey else origin << 8 | landing
        _link(graph, label, _node(game, graph, board, kind, origin, landing))
    while leavers:
        leaver, origin = lowest(leavers), first_bit(leavers)
        leavers ^= leaver
        board = rival & ~leaver, own & ~leaver, greys
        free = game.for_greys & ~(tokens ^ leaver if game.grey_on_vacated else tokens)
        if free and size(greys) < game.box:
            target = _node(
                game, graph, board, kind | PLACING, nowhere, nowhere if game.grey_on_vacated else origin
            )
        else:
            target = _node(game, graph, board, kind, nowhere, nowhere)
        _link(graph, 1 + origin if game.ban_monkey else _NEVER_BANNED, target)
    # A pass is due where one ban bars every move.
    must_pass = game.passing and first_edge < graph.counters[_EDGES]
    for edge in range(first_edge, graph.counters[_EDGES] if must_pass else 0):
        must_pass &= graph.labels[edge, 0] == graph.labels[first_edge, 0] != _NEVER_BANNED
    if must_pass:
        _link(graph, widened(PASS), _node(game, graph, (rival, own, greys), kind, nowhere, nowhere))


@helper
def _moved(fields: Fields, both: Fields) -> Fields:
    """The set after a jump between `both` fields, which changes it only if the jumper is in it."""
    return fields ^ both if fields & both else fields
