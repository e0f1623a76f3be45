"""Taking moves back, on bitboards and blind to colours. Any colouring of a set-up can be placed."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from malpy.deduction.counting import first_totals, grey_counts, was_a_grey_turned_away
from malpy.deduction.regions import Region, regions
from malpy.model.board import Board, Token
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.model.rules import Rules
from malpy.search.bitboard import PASS, BitMove, bits, geometry
from malpy.search.states import StateSpace

# What a move demands of the one before it: nothing, that it was a jump (a pass does), or else a set of
# fields: not the jump between these two, or under `same-monkey` no jump onto this one.
Demand = int
NOTHING: Demand = 0
A_JUMP: Demand = -1


class Node(NamedTuple):
    """A board on the way back. `move` leads from it to `later`, and so on to the position asked about."""

    tokens: int
    greys: int
    escapes: int
    move: BitMove | None
    later: "Node | None"
    depth: int = 0
    won: bool = False

    def onwards(self) -> Iterator["Node"]:
        node: Node | None = self
        while node:
            yield node
            node = node.later

    def moves(self) -> list[BitMove]:
        return [node.move for node in self.onwards() if node.move]

    def before(self, move: BitMove) -> "Node":
        """The node from which this move leads here."""
        origin, landing, grey = move
        tokens = self.tokens ^ origin ^ landing ^ grey
        greys = self.greys ^ (origin | landing if self.greys & landing else grey)
        return Node(tokens, greys, self.escapes - bool(origin and not landing), move, self, self.depth + 1)


class Backwards:
    """The way back ends at a set-up, or with `origin` at any board with that position's arrangement.

    `start` is where the tokens may stand then, `placed` how many are monkeys, and `begun` how many in all.
    """

    def __init__(self, rules: Rules, players: int, origin: Position | None = None) -> None:
        self.rules, self.players, self.origin = rules, players, origin
        self.geometry = shape = geometry(rules.layout)
        self._first = first = first_totals(players, rules, origin)
        self.placed, self.begun = first.monkeys, first.monkeys + first.greys
        self.start = shape.pack(origin.board if origin else rules.start_fields) & ~shape.stones
        self.off_start = shape.everything & ~self.start & ~shape.stones
        self.grey_counts = [grey_counts(n, False, players, rules, origin) for n in range(self.placed + 1)]
        self.grey_targets = shape.pack(rules.grey_targets)
        self._regions = [(shape.pack(region.fields), region) for region in regions(rules, origin)]
        self._bans_return, self._bans_jumper = rules.bans_return, rules.bans_jumper
        self._has_passing = rules.has_passing and rules.bans_return

    @cached_property
    def forwards(self) -> StateSpace:
        return StateSpace.of_set_ups(self.rules, self.players)

    def node(self, board: Board, *, won: bool = False) -> Node:
        greys = self.geometry.pack(board.fields_of(Token.GREY))
        return Node(self.geometry.pack(board), greys, self.placed - len(board.monkeys()), None, None, 0, won)

    def is_set_up(self, node: Node) -> bool:
        return not node.escapes and not node.tokens & self.off_start and node.move != PASS

    def overfills_a_region(self, node: Node) -> bool:
        """Whether a part of the board that no jump enters holds more tokens than can have come there."""
        return any(
            region.is_overfull(
                (node.tokens & ~node.greys & part).bit_count(), (node.greys & part).bit_count()
            )
            for part, region in self._regions
        )

    def region_never_full(self, node: Node) -> Region | None:
        """One in which a grey field was always free, though the board lacks a grey that was due."""
        monkeys, greys = self.placed - node.escapes, node.greys.bit_count()
        if self._regions and was_a_grey_turned_away(self._first, monkeys, greys, self.rules):
            for part, region in self._regions:
                if (node.greys & part).bit_count() < region.greys_to_fill:
                    return region
        return None

    def demand(self, move: BitMove | None) -> Demand:
        if move == PASS:
            return A_JUMP
        if move is None or not self._bans_return:
            return NOTHING
        origin, landing, _ = move
        if self._bans_jumper:
            return origin
        return origin | landing if landing else NOTHING

    @staticmethod
    def meets(move: BitMove, demand: Demand) -> bool:
        origin, landing, _ = move
        if demand == A_JUMP:
            return landing != 0
        return not landing or demand not in (landing, origin | landing)

    def earlier(self, node: Node) -> list[Node]:
        """Every board from which one move leads here, whatever `node.move` demands."""
        found = list(self._before_escapes(node)) if node.escapes else []
        if node.won:
            return found
        tokens, greys, escapes, depth = node.tokens, node.greys, node.escapes, node.depth + 1
        jumps = self.geometry.jumps(tokens)
        for landing, origin in jumps:  # a jump is taken back by the reverse jump
            both = origin | landing
            moved = greys ^ both if greys & landing else greys
            found.append(Node(tokens ^ both, moved, escapes, (origin, landing, 0), node, depth))
        if self._has_passing and self._ban_can_bar_everything(node, jumps):
            found.append(Node(tokens, greys, escapes, PASS, node, depth))
        return found

    def _before_escapes(self, node: Node) -> Iterator[Node]:
        rules, tokens, greys = self.rules, node.tokens, node.greys
        escapes, depth, count = node.escapes - 1, node.depth + 1, greys.bit_count()
        is_called = rules.grey_after_win or not node.won
        if is_called and count - 1 in self.grey_counts[escapes] and count <= rules.greys:
            for grey in bits(greys & self.grey_targets):
                entries = self.geometry.entries(tokens ^ grey)
                for origin in bits(entries if rules.grey_may_take_vacated else entries & ~grey):
                    yield Node(tokens ^ grey | origin, greys ^ grey, escapes, (origin, 0, grey), node, depth)
        if count in self.grey_counts[escapes]:
            # Where a grey was due, it stayed in the box only if it had nowhere to go.
            free = self.grey_targets & ~tokens if is_called and count < rules.greys else 0
            for origin in bits(self.geometry.entries(tokens)):
                if not (free if rules.grey_may_take_vacated else free & ~origin):
                    yield Node(tokens | origin, greys, escapes, (origin, 0, 0), node, depth)

    def _ban_can_bar_everything(self, node: Node, jumps: list[tuple[int, int]]) -> bool:
        if not jumps:
            return False
        if not self._bans_jumper:
            return len(jumps) == 1 and not self.geometry.exits(node.tokens) & ~node.greys
        jumper = jumps[0][0]
        if any(origin != jumper for origin, _ in jumps):
            return False
        return not self.geometry.exits(node.tokens) & ~node.greys & ~jumper

    def last(self, move: BitMove) -> Jump | Last:
        made = self.geometry.move(move)
        return made if isinstance(made, Jump) else Last.PASS if move == PASS else Last.OUT

    def endings(self, node: Node, last: Jump | Last | None) -> list[Node]:
        """Where to search from, for a game that ends on this board with this last move."""
        if last is Last.NONE:
            return []
        if last is None and not node.won:
            return [node]
        return [n for n in self.earlier(node) if n.move and last in (None, self.last(n.move))]


@lru_cache(maxsize=64)
def backwards(rules: Rules, players: int, origin: Position | None = None) -> Backwards:
    return Backwards(rules, players, origin)
