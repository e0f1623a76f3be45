"""Moves that a player might try in the positions of the stock, be they legal or not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from malpy.board.field import DIRECTIONS, Field, fields_ahead, fields_between
from malpy.board.tokens import Token
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import after, greys_in_box, landed
from malpy.model.position import Position
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.notation.wording import is_in_a_gap
from malpy.publish.examples.scenes import Scene, round_from, scene_of
from malpy.publish.examples.stock import cramped, sample_of_moves, stock

_FARTHEST_GUESS = 3
_MOST_LAPS = 5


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
        return scene_of(self.rules, round_from(self.start, self.moves))

    def ending(self) -> Match:
        """If every move is legal."""
        return Match(self.rules, Round(self.rules, reduce(after, self.moves, self.start)))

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
    def grey(self) -> Field | None:
        return self.move.grey if isinstance(self.move, Escape) else None

    @property
    def box_has_a_grey(self) -> bool:
        return greys_in_box(self.position.board, self.rules) > 0

    @cached_property
    def path(self) -> list[Token | None]:
        """What stands on each field of a jump after its origin, the landing included."""
        if not isinstance(self.move, Jump):
            return []
        fields = (*(fields_between(self.move.origin, self.move.landing) or ()), self.move.landing)
        return [self.position.board.get(field) for field in fields]

    @property
    def row(self) -> int:
        """How many tokens a well-formed jump passes over; 0 for any other move."""
        return len(self.path) - 1 if self.path and all(self.path[:-1]) and not self.path[-1] else 0

    @property
    def shape(self) -> str:
        """The path of a coloured monkey, with `o` for a token and `.` for a free field."""
        is_coloured = self.token and self.token.can_escape
        return "".join("o" if token else "." for token in self.path) if is_coloured else ""

    @cached_property
    def ways_out(self) -> list[str]:
        """For an escape: whether each row that leads to the forest ends at the `edge` or at a `gap`."""
        if not isinstance(self.move, Escape):
            return []
        lines = {way: list(fields_ahead(self.move.origin, way)) for way in DIRECTIONS}
        full = (way for way, line in lines.items() if line and all(f in self.position.board for f in line))
        return ["gap" if is_in_a_gap(lines[way][-1].step(way)) else "edge" for way in full]

    @property
    def is_last_escape(self) -> bool:
        """Whether it is that of a player's last monkey, and that player wins."""
        is_the_last = self.token and self.position.board.count(self.token) == 1
        return bool(is_the_last) and isinstance(self.move, Escape) and self.ending().winner is self.token


def legal(rules: Rules, players: int = 2) -> Iterator[Attempt]:
    for position in stock(rules, players):
        yield from (Attempt(rules, position, (move,)) for move in sample_of_moves(position, rules))


def guesses(rules: Rules) -> Iterator[Attempt]:
    """Any token sent into the forest, or a few fields in a straight line."""
    for position in stock(rules):
        for origin in sorted(position.board) if sample_of_moves(position, rules) else ():
            landings = (f for way in DIRECTIONS for f in list(fields_ahead(origin, way))[:_FARTHEST_GUESS])
            moves: list[Move] = [Escape(origin), *(Jump(origin, landing) for landing in landings)]
            yield from (Attempt(rules, position, (move,)) for move in moves)


def greys(rules: Rules, players: int = 2) -> Iterator[Attempt]:
    """Each legal escape, with no grey and with a grey on each field that is then free."""
    for attempt in legal(rules, players):
        if isinstance(escape := attempt.move, Escape):
            fields = (None, escape.origin, *reversed(attempt.position.board.free_fields()))
            yield from (attempt.instead(Escape(escape.origin, field)) for field in fields)


def needless_passes(rules: Rules) -> Iterator[Attempt]:
    return (attempt.instead(Pass()) for attempt in legal(rules) if attempt.row)


def forced_passes(rules: Rules) -> Iterator[Attempt]:
    """The only move would undo the last one."""
    unbanned = rules.changed(undo_ban="off")
    for position in cramped(rules):
        last = position.last
        if isinstance(last, Jump) and sample_of_moves(position, unbanned) == (last.reversed(),):
            yield Attempt(rules, position, (Pass(),))


def replies(rules: Rules) -> Iterator[Attempt]:
    """A jump, and each jump in reply that would be legal but for the ban."""
    unbanned = rules.changed(undo_ban="off", steps=False)
    for attempt in legal(rules):
        if attempt.row:
            yield from map(attempt.then, sample_of_moves(after(attempt.start, attempt.move), unbanned))


def late_returns(rules: Rules) -> Iterator[Attempt]:
    """A jump, a move of another monkey, and then the first jump backwards."""
    for attempt in replies(rules):
        if isinstance(first := attempt.moves[0], Jump) and attempt.origin != first.landing:
            yield attempt.then(first.reversed())


def circles(rules: Rules) -> Iterator[Attempt]:
    """Two monkeys go to and fro up to the limit on repetition, or else the lowest limit.

    If the rules read the last jump, the first position to come back is the one after a jump.
    """
    laps = (rules.repetition or 2) - 1
    for attempt in late_returns(rules) if laps <= _MOST_LAPS else ():
        if isinstance(reply := attempt.moves[1], Jump):
            moves = (*attempt.moves, reply.reversed()) * laps
            yield from (replace(attempt, moves=moves), replace(attempt, moves=(*moves, moves[0])))


def chains(rules: Rules, length: int) -> Iterator[Attempt]:
    """One monkey makes so many jumps in one turn, each of which would be legal alone."""
    if length == 1:
        yield from (attempt for attempt in legal(rules) if attempt.row)
        return
    for attempt in chains(rules, length - 1):
        chain = attempt.move
        assert isinstance(chain, Jump)
        for jump in sample_of_moves(landed(attempt.start, chain), rules):
            if isinstance(jump, Jump) and jump.origin == chain.landing and not jump.is_step:
                yield attempt.instead(Jump(chain.origin, jump.landing, (*chain.via, chain.landing)))
