"""All that can follow some positions of two players, as a graph for `retrograde`. It serves any rules.

A node is a situation, and an edge is a part of a move. Where the rules allow it, one node stands for many:

- for its symmetric images;
- for the same with the two seats' roles exchanged;
- for the same with any last jump, if the rules have `BAN_BY_LABEL`. Each edge then has a label, and names the
  label that the ban takes away at its target.
"""

from collections.abc import Sequence

import numpy as np

from malpy.kernel.compiling import Array, entry, large_helper
from malpy.kernel.encoding import END, ESCAPE, KIND
from malpy.kernel.grid import NOWHERE, Fields, landing_of, origin_of
from malpy.kernel.lister import NOBODY, lister_of
from malpy.kernel.needs import BAN_BY_LABEL
from malpy.kernel.objects import Compiled
from malpy.kernel.situations import Pieces, Situation, SituationSet, get
from malpy.kernel.wide_words import LONGEST_LIST, places_in, room_for_a_list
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
_FEWEST_NODES, _FEWEST_EDGES = 4000, 40_000  # that there is room for


class BoardsAhead(Compiled):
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
        self.lister = lister_of(positions[0], rules)
        grid, told_apart = self.lister.grid, [*rules.named_fields, rules.start_fields * rules.reads("start")]
        symmetries = grid.layout.symmetries_keeping(*told_apart)[: 1 if void else None]
        self.images = np.zeros((len(symmetries), grid.width), np.int64)  # [symmetry, place]
        for row, symmetry in zip(self.images, symmetries, strict=True):
            row[grid.places(grid.place_of)] = grid.places(symmetry[field] for field in grid.place_of)
        names_a_seat = rules.reads("turn", "seat") or any(clause.colours for clause in rules.clauses)
        self.exchanges_seats = not (names_a_seat or void)
        self.ban_by_label = rules.has(BAN_BY_LABEL) and rules.bans_return
        self.ban_holds_monkey = rules.bans_jumper
        self.situations, self.expanded = SituationSet(grid.width), ENDS
        self.stages, self.first_edge = np.zeros(0, np.uint8), np.zeros(ENDS + 1, np.int64)  # [node]
        # [edge]: where it leads; its own label, and the one that it bans.
        self.targets, self.labels = np.zeros(0, np.int32), np.zeros((0, 2), np.uint16)
        self.void_node, self.void_ban = VOID, NO_BAN
        if void:
            [[self.void_node, self.void_ban]] = self.nodes_of([void])
        self.nodes_of(positions)
        while self.expanded < self.nodes():
            budget.report(self.expanded)
            budget.check()
            if self.nodes() > most_nodes:
                raise OutOfBudgetError(message("solve.too_large"))
            self.nodes_of([], then_expand=_NODES_AT_A_TIME)

    def nodes(self) -> int:
        return ENDS + int(self.situations.size[0])

    def nodes_of(self, positions: Sequence[Position], then_expand: int = 0) -> list[list[int]]:
        """For each position its node, which is added if it is new, and the label that is banned there."""
        self.situations.make_room(max(len(positions), _FEWEST_NODES))
        if (nodes := ENDS + len(self.situations.members)) > len(self.stages):
            self.stages, self.first_edge = _extended(self.stages, nodes), _extended(self.first_edge, nodes)
        if (edges := int(self.first_edge[self.expanded]) + _FEWEST_EDGES) > len(self.targets):
            require_memory(16 * edges)
            self.targets, self.labels = _extended(self.targets, 2 * edges), _extended(self.labels, 2 * edges)
        found = np.zeros((len(positions), 2), np.int64)
        self.expanded = self._grow(self.lister.situations(positions), found, self.expanded + then_expand)
        return found.tolist()

    @entry
    def _grow(self, added: Array, found: Array, end: int) -> int:
        """Find the nodes of the situations `added`. Then give edges to the nodes before `end`, while there is
        room. Gives the first that has none.
        """
        for n in range(len(found)):
            found[n, 0], found[n, 1] = self._node(get(added, n))
        for node in range(self.expanded, end):
            room = min(self.situations.room(), len(self.targets) - self.first_edge[node])
            if node == self.nodes() or room < LONGEST_LIST:
                return node
            self._link_parts(node)
        return end

    def _link_parts(self, node: int) -> None:
        lister, now, parts = self.lister, get(self.situations.members, node - ENDS + 1), room_for_a_list()
        count, labelled = lister.list_parts(now, parts), self.ban_by_label and not now.stage
        for n in range(0 if labelled and self.ban_holds_monkey else count):
            if parts[n] & KIND == ESCAPE:
                escaped = lister.after(now, parts[n])
                if not escaped.stage and lister.winner(escaped) == now.turn:
                    parts[0], count = parts[n], 1  # no ban can stop this win, so nothing else matters
                    break
        has_one_label = count > 0
        for n in range(count):
            has_one_label &= self._label(parts[n]) == self._label(parts[0])
        if labelled and lister.passing and has_one_label:  # which a ban can take away
            parts[count], count = END, count + 1
        self.stages[node], self.first_edge[node + 1] = now.stage, self.first_edge[node] + count
        for n in range(count):
            edge, label = self.first_edge[node] + n, PASS if parts[n] == END else self._label(parts[n])
            self.targets[edge], self.labels[edge, 1] = self._node(lister.after(now, parts[n]))
            self.labels[edge, 0] = label if labelled else NO_BAN

    def _label(self, part: int) -> int:
        return origin_of(part) << 8 | (NOWHERE if self.ban_holds_monkey else landing_of(part))

    @large_helper
    def _node(self, now: Situation) -> tuple[int, int]:
        """The node for a situation, added if it is new, and the label that is banned there."""
        won = NOBODY if now.stage else self.lister.winner(now)
        if won != NOBODY:
            return WON if won == now.turn else LOST, NO_BAN
        pieces, turn, stage, origin, landing, vacated = now
        if self.exchanges_seats and turn:
            monkeys, greys, low, middle, high = pieces
            pieces, turn = Pieces(monkeys, greys, low ^ monkeys & ~(middle | high), middle, high), 0
        kept = (NOWHERE, NOWHERE) if self.ban_by_label else (origin, landing)
        least, symmetry = self._least_image(Situation(pieces, turn, stage, kept[0], kept[1], vacated))
        node, ban = ENDS - 1 + self.situations.add(least), NO_BAN
        if self.ban_by_label and not stage:
            ban = self._label(self.images[symmetry, landing] << 8 | self.images[symmetry, origin])
        return VOID if node == self.void_node and ban == self.void_ban else node, ban

    def _least_image(self, now: Situation) -> tuple[Situation, int]:
        """And the symmetry that gives it."""
        ((monkeys, greys, low, middle, high), turn, stage, origin, landing, vacated) = now
        least, turned = now, 0
        for symmetry in range(1, len(self.images)):
            to = self.images[symmetry]
            image = self._image(to, monkeys)
            if least.pieces.monkeys < image:
                continue
            colour_bits = self._image(to, low), self._image(to, middle), self._image(to, high)
            pieces = Pieces(image, self._image(to, greys), colour_bits[0], colour_bits[1], colour_bits[2])
            other = Situation(pieces, turn, stage, to[origin], to[landing], to[vacated])
            if other.words() < least.words():
                least, turned = other, symmetry
        return least, turned

    def _image(self, to: Array, fields: Fields) -> Fields:
        image = self.lister.grid.nothing
        for place in places_in(fields):
            image |= self.lister.grid.single(to[place])
        return image


def _extended(array: Array, length: int) -> Array:
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
