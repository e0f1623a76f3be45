"""Taking moves back, on bitboards and blind to colours. Any colouring of a set-up can be placed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from malpy.deduction.counting import greys_after
from malpy.model.board import Board, Token
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last
from malpy.model.rules import Rules
from malpy.search.bitboard import bits, geometry

# A move as one-bit sets (origin, landing, grey), with 0 for what it does not have.
BitMove = tuple[int, int, int]
PASS: BitMove = (0, 0, 0)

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


class Backwards:
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.geometry = geometry(rules.radius)
        self.placed = rules.monkeys_placed(players)
        self.start = self.geometry.pack(rules.start_fields)
        self.off_start = self.geometry.everything & ~self.start & ~self.geometry.stone
        self.greys_after = [greys_after(n, False, players, rules) for n in range(self.placed + 1)]
        self.grey_fields = self.start if rules.grey_fields == "start" else self.geometry.everything

    def node(self, board: Board, *, won: bool = False) -> Node:
        greys = self.geometry.pack(board.fields_of(Token.GREY))
        return Node(self.geometry.pack(board), greys, self.placed - len(board.monkeys()), None, None, 0, won)

    def is_set_up(self, node: Node) -> bool:
        return not node.escapes and not node.tokens & self.off_start and node.move != PASS

    def demand(self, move: BitMove | None) -> Demand:
        if move == PASS:
            return A_JUMP
        if move is None or self.rules.undo_ban == "off":
            return NOTHING
        origin, landing, _ = move
        if self.rules.undo_ban == "same-monkey":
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
        if self.rules.stuck == "pass" and self._ban_can_bar_everything(node, jumps):
            found.append(Node(tokens, greys, escapes, PASS, node, depth))
        return found

    def _before_escapes(self, node: Node) -> Iterator[Node]:
        escapes, depth = node.escapes - 1, node.depth + 1
        brought_grey = node.greys.bit_count() > self.greys_after[escapes]
        for grey in bits(node.greys & self.grey_fields) if brought_grey else (0,):
            tokens, greys = node.tokens ^ grey, node.greys ^ grey
            entries = self.geometry.entries(tokens)
            for origin in bits(entries & ~grey if self.rules.grey_fields == "not-vacated" else entries):
                yield Node(tokens | origin, greys, escapes, (origin, 0, grey), node, depth)

    def _ban_can_bar_everything(self, node: Node, jumps: list[tuple[int, int]]) -> bool:
        if not jumps or self.rules.undo_ban == "off":
            return False
        if self.rules.undo_ban == "exact":
            return len(jumps) == 1 and not self.geometry.exits(node.tokens) & ~node.greys
        jumper = jumps[0][0]
        if any(origin != jumper for origin, _ in jumps):
            return False
        return not self.geometry.exits(node.tokens) & ~node.greys & ~jumper

    def move(self, move: BitMove) -> Move:
        origin, landing, grey = move
        field = self.geometry.field
        if move == PASS:
            return Pass()
        return Jump(field[origin], field[landing]) if landing else Escape(field[origin], field.get(grey))

    def packed(self, move: Move) -> BitMove:
        bit = self.geometry.bit
        if isinstance(move, Jump):
            return bit[move.origin], bit[move.landing], 0
        return (bit[move.origin], 0, bit[move.grey] if move.grey else 0) if isinstance(move, Escape) else PASS

    def last(self, move: BitMove) -> Jump | Last:
        made = self.move(move)
        return made if isinstance(made, Jump) else Last.PASS if move == PASS else Last.OUT

    def endings(self, node: Node, last: Jump | Last | None) -> list[Node]:
        """Where to search from, for a game that ends on this board with this last move."""
        if last is Last.NONE:
            return []
        if last is None and not node.won:
            return [node]
        return [n for n in self.earlier(node) if n.move and last in (None, self.last(n.move))]


@lru_cache(maxsize=64)
def backwards(rules: Rules, players: int) -> Backwards:
    return Backwards(rules, players)
