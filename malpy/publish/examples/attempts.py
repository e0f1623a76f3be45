"""Moves that a player might try in the positions of the stock, be they legal or not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from malpy.board.field import DIRECTIONS, Field, fields_ahead, fields_between
from malpy.board.tokens import Token
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import after
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.notation.wording import is_in_a_gap
from malpy.publish.examples.positions import lone_jumps, sample_of_moves, stock
from malpy.publish.examples.scenes import Scene, round_from, scene

_FARTHEST_GUESS = 3


@dataclass(frozen=True)
class Attempt:
    """The last move is the one that is tried; those before it are legal. The properties describe it."""

    rules: Rules
    start: Position
    moves: tuple[Move, ...]

    def then(self, move: Move) -> "Attempt":
        return Attempt(self.rules, self.start, (*self.moves, move))

    def instead(self, move: Move) -> "Attempt":
        return Attempt(self.rules, self.start, (*self.moves[:-1], move))

    def scene(self) -> Scene:
        return scene(self.rules, round_from(self.start, self.moves))

    @property
    def move(self) -> Move:
        return self.moves[-1]

    @cached_property
    def position(self) -> Position:
        """Where the move is tried."""
        return reduce(after, self.moves[:-1], self.start)

    @property
    def origin(self) -> Field | None:
        return None if isinstance(self.move, Pass) else self.move.origin

    @property
    def token(self) -> Token | None:
        return self.origin and self.position.board[self.origin]

    @property
    def mover(self) -> Token:
        return self.position.seats[self.position.turn - 1]

    @property
    def grey(self) -> Field | None:
        return self.move.grey if isinstance(self.move, Escape) else None

    @cached_property
    def path(self) -> list[Token | None]:
        """What stands on each field of a jump after its origin, the landing included."""
        if not isinstance(self.move, Jump):
            return []
        fields = (*(fields_between(self.move.origin, self.move.landing) or ()), self.move.landing)
        return [self.position.board.get(field) for field in fields]

    @property
    def shape(self) -> str:
        """The path, with `o` for a token and `.` for a free field: `oo.` is a jump over two."""
        return "".join("o" if token else "." for token in self.path)

    @cached_property
    def ways_out(self) -> list[str]:
        """For an escape: whether each row that leads to the forest ends at the `edge` or at a `gap`."""
        if not isinstance(self.move, Escape):
            return []
        lines = {way: list(fields_ahead(self.move.origin, way)) for way in DIRECTIONS}
        full = (way for way, line in lines.items() if line and all(f in self.position.board for f in line))
        return ["gap" if is_in_a_gap(lines[way][-1].step(way)) else "edge" for way in full]


def legal(rules: Rules, players: int = 2) -> Iterator[Attempt]:
    for position, moves in stock(rules, players):
        yield from (Attempt(rules, position, (move,)) for move in moves)


def guesses(rules: Rules) -> Iterator[Attempt]:
    for position, moves in stock(rules):
        for move in _guesses(position) if moves else ():
            yield Attempt(rules, position, (move,))


def _guesses(position: Position) -> Iterator[Move]:
    """A pass; and any token sent into the forest, or a few fields in a straight line."""
    yield Pass()
    for origin in sorted(position.board):
        yield Escape(origin)
        for way in DIRECTIONS:
            yield from (Jump(origin, field) for field in list(fields_ahead(origin, way))[:_FARTHEST_GUESS])


def greys(rules: Rules) -> Iterator[Attempt]:
    """Each legal escape, with no grey and with a grey on each field that is then free."""
    for attempt in legal(rules):
        if isinstance(escape := attempt.move, Escape):
            fields = (None, escape.origin, *reversed(attempt.position.board.free_fields()))
            yield from (attempt.instead(Escape(escape.origin, field)) for field in fields)


def replies(rules: Rules) -> Iterator[Attempt]:
    """A jump, and each jump in reply that would be legal but for the ban."""
    unbanned = rules.changed(undo_ban="off", steps=False)
    for attempt in legal(rules):
        if "o" in attempt.shape:
            yield from map(attempt.then, sample_of_moves(after(attempt.start, attempt.move), unbanned))


def chains(rules: Rules, length: int) -> Iterator[Attempt]:
    """One monkey makes so many jumps in one turn, each of which would be legal alone."""
    if length == 1:
        yield from (attempt for attempt in legal(rules) if "o" in attempt.shape)
        return
    for attempt in chains(rules, length - 1):
        chain = attempt.move
        assert isinstance(chain, Jump)
        landed = replace(after(attempt.start, chain), turn=attempt.start.turn)
        for jump in sample_of_moves(landed, rules):
            if isinstance(jump, Jump) and jump.origin == chain.landing and not jump.is_step:
                yield attempt.instead(Jump(chain.origin, jump.landing, (*chain.via, chain.landing)))


def late_returns(rules: Rules) -> Iterator[Attempt]:
    """A jump, a move of another monkey, and then the first jump backwards."""
    for attempt in replies(rules):
        first = attempt.moves[0]
        if isinstance(first, Jump) and attempt.origin != first.landing:
            yield attempt.then(first.reversed())


def lone_passes(rules: Rules) -> Iterator[Attempt]:
    return (Attempt(rules, position, (Pass(),)) for position in lone_jumps(rules))
