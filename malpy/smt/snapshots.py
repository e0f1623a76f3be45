"""The model's positions as values for the terms of `tokens.State`."""

from dataclasses import dataclass, replace

from malpy.model import moving
from malpy.model.board import Board, Token
from malpy.model.field import Field, centre, fields
from malpy.model.move import Escape, Jump, Move
from malpy.model.round import Round


@dataclass(frozen=True)
class Snapshot:
    """A round, with its tokens dealt out to slots: where each was last, and what it is (None: gone)."""

    round: Round
    slots: tuple[tuple[Field, Token | None], ...]
    last_jump: Jump
    brought: int

    @staticmethod
    def of(now: Round) -> "Snapshot":
        position, rules, middle = now.position, now.rules, centre(now.rules.radius)
        board, greys = position.board, position.board.fields_of(Token.GREY)
        slots: list[tuple[Field, Token | None]] = [(middle, Token.STONE)]
        for colour in rules.colours(position.seats):
            standing = board.fields_of(colour)
            for _ in range(rules.troop(position.players)):
                field = standing.pop() if standing else greys.pop() if greys else None
                slots.append((field, board[field]) if field else (middle, None))
        last = position.last if isinstance(position.last, Jump) else Jump(middle, middle)
        return Snapshot(now, tuple(slots), last, board.count(Token.GREY))

    def slot_on(self, field: Field) -> int:
        """The slot that stands there, or -1."""
        return next((n for n, (at, token) in enumerate(self.slots) if token and at == field), -1)

    def after(self, move: Move, following: Round) -> "Snapshot":
        """Each token keeps its slot. The rest is read from `following`: the model's result."""
        slots, last, brought = list(self.slots), following.position.last, self.brought
        if isinstance(move, Jump):
            mover = self.slot_on(move.origin)
            slots[mover] = (move.landing, slots[mover][1])
        elif isinstance(move, Escape):
            slots[self.slot_on(move.origin)] = (move.grey, Token.GREY) if move.grey else (move.origin, None)
            brought += move.grey is not None
        kept = last if isinstance(last, Jump) else self.last_jump
        return replace(self, round=following, slots=tuple(slots), last_jump=kept, brought=brought)

    def is_faithful(self) -> bool:
        """Whether the slots make up the model's board, no more and no less."""
        standing = {field: token for field, token in self.slots if token}
        distinct = len(standing) == sum(token is not None for _, token in self.slots)
        return distinct and Board(self.round.rules.radius, standing) == self.round.position.board

    def values(self) -> list[int]:
        """In the order of `State.terms`."""
        position, rules = self.round.position, self.round.rules
        slots = [v for at, token in self.slots for v in (at.r, at.q, token is not None, token is Token.GREY)]
        last = [isinstance(position.last, Jump), *self.last_jump.origin[:2], *self.last_jump.landing[:2]]
        escaped = [self.round.escaped.count(colour) for colour in rules.colours(position.seats)]
        counters = [moving.greys_in_box(position.board, rules), *escaped, self.brought]
        return [rules.radius, len(fields(rules.radius)), *slots, position.turn, *last, *counters]
