"""The two directions in which a shortest game is looked for, each with a bound that never overestimates."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Protocol

from malpy.checker.completions import COMPLETIONS_LIMIT
from malpy.model.board import Token
from malpy.model.layout import Layout
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.reach.backwards import NOTHING, Node
from malpy.reach.seating import Seating
from malpy.search.bitboard import PASS, bits, geometry

if TYPE_CHECKING:
    from malpy.kernel.distances import DistanceTable

# With more final boards than this, it is cheaper to leave the open fields to a search from the set-up.
_FEW_COMPLETIONS = 2_000


class Route(Protocol):
    seating: Seating

    def first(self) -> Iterator[Node]: ...

    def following(self, node: Node) -> Iterator[Node]: ...

    def moves_needed(self, node: Node) -> int:
        """At least this many more moves."""

    def adds_nothing(self, node: Node, rivals: list[Node]) -> bool:
        """Whether these nodes, on the same board and no deeper, offer all that this one does."""

    def has_arrived(self, node: Node) -> bool:
        """The turn aside."""

    def way(self, node: Node) -> Node:
        """The game that an arrival stands for, as the set-up from which it leads on."""


def route_for(seating: Seating) -> Route | None:
    """None if there are too many boards to begin with at both ends."""
    completions = sum(boards.count for _, boards in seating.completions())
    set_ups = comb(len(seating.rules.start_fields), seating.backwards.placed)
    if min(completions, set_ups) > COMPLETIONS_LIMIT:
        return None
    return FromTheEnd(seating) if completions <= max(set_ups, _FEW_COMPLETIONS) else FromTheStart(seating)


@lru_cache(maxsize=64)
def _in_line_with_the_start(layout: Layout) -> int:
    """The fields that a jump may join to a start field: in one line with it, and not beside it."""
    return geometry(layout).pack(
        field
        for line in layout.lines
        for place, field in enumerate(line)
        if any(start in layout.start_fields for start in (*line[: max(0, place - 1)], *line[place + 2 :]))
    )


class FromTheEnd:
    def __init__(self, seating: Seating, table: "DistanceTable | None" = None) -> None:
        self.seating, self.table = seating, table
        self.back = back = seating.backwards
        self.two_jumps_away = back.off_start & ~_in_line_with_the_start(back.rules.layout)

    def first(self) -> Iterator[Node]:
        for totals, boards in self.seating.completions():
            for board in boards:
                node = self.back.node(board, won=totals.won)
                at_once = self.seating.is_met_at_once(node)
                yield from [node] if at_once else self.back.endings(node, self.seating.pattern.last)

    def following(self, node: Node) -> Iterator[Node]:
        back, demand = self.back, self.back.demand(node.move)
        return (
            earlier for earlier in back.earlier(node) if earlier.move and back.meets(earlier.move, demand)
        )

    def moves_needed(self, node: Node) -> int:
        """Each escape is a move, and each monkey off the start fields has jumped there."""
        if self.table and not node.escapes:
            return self.table.distance(node.tokens)
        monkeys = node.tokens & ~node.greys
        jumps = (monkeys & self.back.off_start).bit_count() + (monkeys & self.two_jumps_away).bit_count()
        return node.escapes + jumps

    def adds_nothing(self, node: Node, rivals: list[Node]) -> bool:
        """No move is ruled out by two different demands."""
        demands = {self.back.demand(rival.move) for rival in rivals}
        return len(demands) > 1 or NOTHING in demands or self.back.demand(node.move) in demands

    def has_arrived(self, node: Node) -> bool:
        return self.back.is_set_up(node)

    def way(self, node: Node) -> Node:
        return node


class FromTheStart:
    """Here a node's `move` is the one that led to it, and `later` is the node before."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.back = back = seating.backwards
        pattern, pack = seating.pattern, back.geometry.pack
        self.monkeys = pack(pattern.board.monkeys())
        self.greys = pack(pattern.board.fields_of(Token.GREY))
        self.empty = pack(pattern.board.free_fields()) & ~pack(pattern.open_fields)
        self.ends = {(back.placed - totals.monkeys, totals.won) for totals, _ in seating.completions()}
        self.fewest_escapes = min((escapes for escapes, _ in self.ends), default=0)
        self.most_escapes = max((escapes for escapes, _ in self.ends), default=0)

    def first(self) -> Iterator[Node]:
        for taken in combinations(bits(self.back.start), self.back.placed):
            yield Node(sum(taken) | self.back.geometry.stones, 0, 0, None, None)

    def following(self, node: Node) -> Iterator[Node]:
        space = self.back.forwards
        state = space.face_down(node.tokens & ~node.greys & ~space.stones, node.greys)
        for after in () if node.won else space.successors(state | space.last_after(node.move or PASS)):
            escapes, won = self.back.placed - space.monkeys(after).bit_count(), after >= space.won
            if (escapes, True) in self.ends if won else escapes <= self.most_escapes:
                tokens, greys = after & space.everything, space.of(Token.GREY, after)
                yield Node(tokens, greys, escapes, space.bit_move(state, after), node, node.depth + 1, won)

    def moves_needed(self, node: Node) -> int:
        """A move fills at most one field and empties at most one, and an escape brings no coloured monkey."""
        monkeys = node.tokens & ~node.greys
        for_greys = max((self.greys & ~node.greys).bit_count(), self.fewest_escapes - node.escapes)
        to_leave = node.tokens & self.empty | monkeys & self.greys | node.greys & self.monkeys
        return max((self.monkeys & ~monkeys).bit_count() + for_greys, to_leave.bit_count())

    def adds_nothing(self, node: Node, rivals: list[Node]) -> bool:
        return any(self._last(rival) == self._last(node) for rival in rivals)

    def _last(self, node: Node) -> Jump | Last:
        return self.back.last(node.move) if node.move else Last.NONE

    def has_arrived(self, node: Node) -> bool:
        if self.moves_needed(node) or (node.escapes, node.won) not in self.ends:
            return False
        return self.seating.pattern.last in (None, self._last(node))

    def way(self, node: Node) -> Node:
        rest = node._replace(move=None, later=None, depth=0)
        for move in node.moves():
            rest = rest.before(move)
        return rest
