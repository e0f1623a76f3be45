"""The model's positions as values for the terms of a `TokenState`, and back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, permutations

import z3

from malpy.board.field import Field
from malpy.board.tokens import Board, Token
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.round import Round
from malpy.smt.leaps import Coordinates
from malpy.smt.terms import is_true_in
from malpy.smt.tokens import TokenState, TokenStep


@dataclass(frozen=True)
class Snapshot:
    """A round, with its tokens dealt out to slots: where each was last, and what it is (None: gone)."""

    round: Round
    slots: tuple[tuple[Field, Token | None], ...]
    last_jump: Jump
    brought: int

    @staticmethod
    def of(now: Round) -> "Snapshot":
        position, rules, middle = now.position, now.rules, Field(0, 0, now.rules.layout.outline)
        board, greys = position.board, position.board.fields_of(Token.GREY)
        slots: list[tuple[Field, Token | None]] = [(stone, Token.STONE) for stone in rules.layout.stones]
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

    def exchanges(self) -> Iterator["Snapshot"]:
        """Of a set-up: every way to deal the monkeys of each colour out to that colour's slots."""
        troops = [list(slots) for _, slots in groupby(self.slots, key=lambda slot: slot[1])]

        def dealt(
            rest: list[list[tuple[Field, Token | None]]],
        ) -> Iterator[tuple[tuple[Field, Token | None], ...]]:
            if not rest:
                yield ()
                return
            for order in [tuple(rest[0])] if rest[0][0][1] is Token.STONE else permutations(rest[0]):
                yield from ((*order, *others) for others in dealt(rest[1:]))

        return (replace(self, slots=slots) for slots in dealt(troops))

    def values(self) -> list[int]:
        """In the order of `TokenState.terms`."""
        position, rules = self.round.position, self.round.rules
        slots = [v for at, token in self.slots for v in (at.r, at.q, token is not None, token is Token.GREY)]
        last = [isinstance(position.last, Jump), *self.last_jump.origin[:2], *self.last_jump.landing[:2]]
        escaped = [self.round.escaped.count(colour) for colour in rules.colours(position.seats)]
        counters = [moving.greys_in_box(position.board, rules), *escaped, self.brought]
        fields = rules.layout.fields
        return [max(field.distance for field in fields), len(fields), *slots, position.turn, *last, *counters]


def _field_in(example: z3.ModelRef, point: Coordinates, state: TokenState) -> Field:
    r, q = (example.eval(term, model_completion=True).as_long() for term in point)
    return Field(r, q, state.rules.layout.outline)


def position_in(example: z3.ModelRef, state: TokenState, seats: Seats | None = None) -> Position:
    """What the state stands for. It does not tell an escape from a pass, so `last` is a guess if no jump."""
    rules, seats = state.rules, seats or usual_seats(state.players)
    colours, tokens = rules.colours(seats), {}
    for slot in state.slots:
        if is_true_in(example, slot.on_board):
            token = Token.STONE if slot.colour is None else colours[slot.colour]
            tokens[_field_in(example, slot.at, state)] = (
                Token.GREY if is_true_in(example, slot.grey) else token
            )
    last: Jump | Last = Last.OUT if is_true_in(example, state.escapes > 0) else Last.NONE
    if is_true_in(example, state.jumped):
        last = Jump(
            _field_in(example, state.last_origin, state), _field_in(example, state.last_landing, state)
        )
    turn = example.eval(state.turn, model_completion=True).as_long()
    return Position(Board(rules.layout.outline, tokens), seats, turn, last)


def move_in(example: z3.ModelRef, step: TokenStep) -> Move:
    origin, landing, grey = (
        _field_in(example, p, step.before) for p in (step.leap.origin, step.leap.landing, step.grey)
    )
    if is_true_in(example, step.passes):
        return Pass()
    if landing.in_forest:
        return Escape(origin, grey if is_true_in(example, step.brings_grey) else None)
    return Jump(origin, landing)
