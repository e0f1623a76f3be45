"""A round: its position, what its history adds, and how it ends."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model import moving
from malpy.model.enforcement import enforces
from malpy.model.history import History
from malpy.model.move import Escape, Jump, Move
from malpy.model.placement import Placement
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message


class State(StrEnum):
    PLAYING = "playing"
    WON = "won"
    STUCK = "stuck"
    REPEATED = "repeated"


def occurrence(position: Position, rules: Rules) -> str:
    """What must recur for a position to count as repeated: the board, the turn and what the rules read of the
    last jump.
    """
    origin, landing = moving.last_ends_read(position, rules)
    return f"{position.board} {position.turn} {origin} {landing}"


@dataclass(frozen=True)
class Round:
    """`placed_by` has the seat that placed each monkey still on the board (None: an ownerless one)."""

    rules: Rules
    position: Position
    placed_by: tuple[tuple[Field, int | None], ...] = ()
    escaped: tuple[Token, ...] = ()
    earlier: History = field(default_factory=History, repr=False)

    @staticmethod
    def begin(placement: Placement) -> "Round":
        placed_by = tuple((step.field, seat) for seat, step in placement.placed)
        return Round(placement.rules, Position(placement.board, placement.seats), placed_by)

    @cached_property
    def winner(self) -> Token | None:
        return moving.winner(self.position, self.rules)

    @cached_property
    def state(self) -> State:
        if self.winner:
            return State.WON
        if self.is_repeated():
            return State.REPEATED
        return State.STUCK if moving.is_stuck(self.position, self.rules) else State.PLAYING

    @enforces("round-win")
    def is_repeated(self) -> bool:
        limit = self.rules.repetition
        return limit > 0 and self.earlier.count(occurrence(self.position, self.rules)) + 1 >= limit

    def legal_moves(self) -> list[Move]:
        return [] if self.is_repeated() else moving.legal_moves(self.position, self.rules)

    def play(self, move: Move) -> Self:
        if self.is_repeated():
            raise IllegalMoveError("round-win", message("illegal.after_repeat", times=self.rules.repetition))
        return self._followed_by(move, moving.play(self.position, move, self.rules))

    def _followed_by(self, move: Move, position: Position) -> Self:
        placed_by, escaped, earlier = dict(self.placed_by), self.escaped, self.earlier
        if isinstance(move, Jump) and move.origin in placed_by:
            placed_by[move.landing] = placed_by.pop(move.origin)
        if isinstance(move, Escape) and self.position.board[move.origin].can_escape:
            placed_by.pop(move.origin, None)
            escaped += (self.position.board[move.origin],)
        if self.rules.repetition:
            earlier = earlier.add(occurrence(self.position, self.rules))
        return replace(
            self, position=position, placed_by=tuple(placed_by.items()), escaped=escaped, earlier=earlier
        )
