"""The two directions in which a shortest game is looked for, each with a bound that never overestimates."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import comb
from typing import Protocol

from malpy.checker.completions import COMPLETIONS_LIMIT
from malpy.model.board import Token
from malpy.model.field import fields, fields_between
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.reach.backwards import NOTHING, PASS, Node
from malpy.reach.question import Question
from malpy.search.bitboard import bits

# With more final boards than this, it is cheaper to leave the open fields to a search from the set-up.
_FEW_COMPLETIONS = 2_000


class Route(Protocol):
    question: Question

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


def route_for(question: Question) -> Route | None:
    """None if there are too many boards to begin with at both ends."""
    completions = sum(boards.count for _, boards in question.completions())
    set_ups = comb(len(question.rules.start_fields), question.backwards.placed)
    if min(completions, set_ups) > COMPLETIONS_LIMIT:
        return None
    return FromTheEnd(question) if completions <= max(set_ups, _FEW_COMPLETIONS) else FromTheStart(question)


class FromTheEnd:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.back = back = question.backwards
        starts = question.rules.start_fields
        in_line = (f for f in fields(back.rules.radius) if any(fields_between(f, start) for start in starts))
        self.two_jumps_away = back.off_start & ~back.geometry.pack(in_line)

    def first(self) -> Iterator[Node]:
        for totals, boards in self.question.completions():
            for board in boards:
                node = self.back.node(board, won=totals.won)
                at_once = self.question.is_met_at_once(node)
                yield from [node] if at_once else self.back.endings(node, self.question.pattern.last)

    def following(self, node: Node) -> Iterator[Node]:
        back, demand = self.back, self.back.demand(node.move)
        return (
            earlier for earlier in back.earlier(node) if earlier.move and back.meets(earlier.move, demand)
        )

    def moves_needed(self, node: Node) -> int:
        """Each escape is a move, and each monkey off the start fields has jumped there."""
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

    def __init__(self, question: Question) -> None:
        self.question = question
        self.back = back = question.backwards
        pattern, pack = question.pattern, back.geometry.pack
        self.monkeys = pack(pattern.board.monkeys())
        self.greys = pack(pattern.board.fields_of(Token.GREY))
        self.empty = pack(pattern.board.free_fields()) & ~pack(pattern.open_fields)
        self.ends = {(back.placed - totals.monkeys, totals.won) for totals, _ in question.completions()}
        self.fewest_escapes = min((escapes for escapes, _ in self.ends), default=0)
        self.most_escapes = max((escapes for escapes, _ in self.ends), default=0)

    def first(self) -> Iterator[Node]:
        for taken in combinations(bits(self.back.start), self.back.placed):
            yield Node(sum(taken) | self.back.geometry.stone, 0, 0, None, None)

    def following(self, node: Node) -> Iterator[Node]:
        if node.won:
            return
        back, tokens, greys, depth = self.back, node.tokens, node.greys, node.depth + 1
        offered = back.geometry.jumps(tokens) + [(o, 0) for o in bits(back.geometry.exits(tokens) & ~greys)]
        allowed = [
            jump for jump in offered if not node.move or back.meets(node.move, back.demand((*jump, 0)))
        ]
        for origin, landing in allowed:
            both = origin | landing
            if landing:
                moved = greys ^ both if greys & origin else greys
                yield Node(tokens ^ both, moved, node.escapes, (origin, landing, 0), node, depth)
            elif node.escapes < self.most_escapes:
                yield from self._escapes(node, origin)
        if offered and not allowed and back.rules.stuck == "pass":
            yield Node(tokens, greys, node.escapes, PASS, node, depth)

    def _escapes(self, node: Node, origin: int) -> Iterator[Node]:
        back, escapes, left = self.back, node.escapes + 1, node.tokens ^ origin
        free = back.grey_fields & ~(node.tokens if back.rules.grey_fields == "not-vacated" else left)
        for won in (False, True) if (escapes, True) in self.ends else (False,):
            brings_grey = back.greys_after[escapes] > node.greys.bit_count()
            for grey in bits(free) if brings_grey and (back.rules.grey_after_win or not won) else (0,):
                yield Node(
                    left | grey, node.greys | grey, escapes, (origin, 0, grey), node, node.depth + 1, won
                )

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
        return self.question.pattern.last in (None, self._last(node))

    def way(self, node: Node) -> Node:
        return joined(node, node._replace(move=None, later=None, depth=0))


def joined(forwards: Node, rest: Node) -> Node:
    """The set-up of the game that a node of `FromTheStart` begins, and a node on the same board ends."""
    for after, before in pairwise(forwards.onwards()):
        rest = before._replace(move=after.move, later=rest, depth=rest.depth + 1)
    return rest
