"""Short games with many escapes, by beam search without colours. The model replays what is found."""

import heapq
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from malpy.model import moving
from malpy.model.board import Board, Token, bare_board
from malpy.model.field import Field
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.search.bitboard import bits, geometry
from malpy.support.errors import UndecidedError

_WIDTHS = (20, 150)
_SET_UPS = 300
_PATIENCE = 40  # moves without an escape


@dataclass(frozen=True)
class Race:
    """`order` has the monkeys' start fields: first those that escape, as they do, then the rest."""

    rules: Rules
    order: tuple[Field, ...]
    moves: tuple[Jump | Escape, ...]

    def coloured(self, seats: Seats, colours: Sequence[Token], earlier: tuple[Game, ...] = ()) -> Game:
        """The game in which the monkeys of `order` have these colours."""
        tokens = {**bare_board(self.rules.radius), **dict(zip(self.order, colours, strict=True))}
        start = position = Position(Board(self.rules.radius, tokens), seats)
        moves: list[Move] = []
        for move in self.moves:
            # Only the colours tell whether an escape wins, and so whether its grey comes.
            no_grey = isinstance(move, Escape) and not moving.grey_fields(position, move.origin, self.rules)
            moves.append(Escape(move.origin) if no_grey else move)
            position = moving.after(position, moves[-1])
        return Game(self.rules, start, tuple(moves), earlier)


class _Node(NamedTuple):
    """`target` is the landing, or after an escape the grey's field, or 0."""

    monkeys: int
    greys: int
    origin: int = 0
    target: int = 0
    escaped: bool = False
    parent: "_Node | None" = None


def race(
    rules: Rules, players: int, escapes: int, *, enough: int, check_time: Callable[[], None]
) -> Race | None:
    """A game that ends with its `escapes`th escape. One of `enough` moves is not improved on."""
    best = None
    for width in _WIDTHS:
        try:
            found = _Beam(rules, rules.monkeys_placed(players), check_time).search(escapes, width)
        except UndecidedError:
            if best is None:
                raise
            break  # out of time, but a longer game is as good a refutation
        if found and (best is None or len(found.moves) < len(best.moves)):
            best = found
        if best and len(best.moves) <= enough:
            break
    return best


class _Beam:
    def __init__(self, rules: Rules, placed: int, check_time: Callable[[], None]) -> None:
        self.rules, self.placed, self.check_time = rules, placed, check_time
        self.board = board = geometry(rules.radius)
        self.starts = board.pack(rules.start_fields)
        self.rings = [board.pack(f for f in board.bit if f.distance == n) for n in range(rules.radius + 1)]
        self.chance = random.Random(0)

    def search(self, escapes: int, width: int) -> Race | None:
        picks = (self.chance.sample(self.rules.start_fields, self.placed) for _ in range(_SET_UPS))
        seen = dict.fromkeys((self.board.pack(pick), 0) for pick in picks)
        layer, fewest, waited = [_Node(*key) for key in seen], self.placed, 0
        while layer and waited < _PATIENCE:
            kept, layer = heapq.nlargest(width, layer, key=self._promise), []
            for node in kept:
                self.check_time()
                for child in self._children(node):
                    if child.monkeys.bit_count() == self.placed - escapes:
                        return self._race(child)
                    if child[:2] not in seen:
                        seen[child[:2]] = None
                        layer.append(child)
            left = min(node.monkeys.bit_count() for node in kept)
            fewest, waited = min(fewest, left), 0 if left < fewest else waited + 1
        return None

    def _promise(self, node: _Node) -> float:
        """Escapes made, then escapes on offer, then monkeys near the rim with tokens to jump over."""
        tokens = node.monkeys | node.greys | self.board.stone
        ready = (self.board.exits(tokens) & node.monkeys).bit_count()
        far = sum(
            (self.rules.radius - n) * (ring & node.monkeys).bit_count() for n, ring in enumerate(self.rings)
        )
        return 4 * bool(ready) + ready - 10 * node.monkeys.bit_count() - far + self.chance.random()

    def _children(self, node: _Node) -> Iterator[_Node]:
        monkeys, greys, ban = node.monkeys, node.greys, self.rules.undo_ban
        tokens = monkeys | greys | self.board.stone
        just_jumped = 0 if node.escaped or ban == "off" else node.target
        resting = just_jumped if ban == "same-monkey" else 0
        for origin in bits(self.board.exits(tokens) & monkeys & ~resting):
            for grey in list(bits(self._grey_fields(node, origin))) or [0]:
                yield _Node(monkeys ^ origin, greys | grey, origin, grey, True, node)
        for origin, landing in self.board.jumps(tokens):
            if origin != resting and (origin, landing) != (just_jumped, node.origin):
                moved = origin | landing
                after = (monkeys ^ moved, greys) if origin & monkeys else (monkeys, greys ^ moved)
                yield _Node(*after, origin, landing, False, node)

    def _grey_fields(self, node: _Node, origin: int) -> int:
        if node.greys.bit_count() >= self.rules.greys:
            return 0
        free = self.board.everything & ~(node.monkeys | node.greys | self.board.stone) | origin
        return {"any": free, "not-vacated": free ^ origin, "start": free & self.starts}[
            self.rules.grey_fields
        ]

    def _race(self, last: _Node) -> Race:
        path, field = [last], self.board.field
        while path[-1].parent:
            path.append(path[-1].parent)
        began_on = {bit: field[bit] for bit in bits(path.pop().monkeys)}
        gone: list[Field] = []
        moves: list[Jump | Escape] = []
        for node in reversed(path):
            if node.escaped:
                gone.append(began_on.pop(node.origin))
                moves.append(Escape(field[node.origin], field.get(node.target)))
            else:
                if node.origin in began_on:
                    began_on[node.target] = began_on.pop(node.origin)
                moves.append(Jump(field[node.origin], field[node.target]))
        return Race(self.rules, (*gone, *began_on.values()), tuple(moves))
