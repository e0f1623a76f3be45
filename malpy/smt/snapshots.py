"""The model's positions as values for the terms of a `TokenState`, and back."""

from collections.abc import Sequence

import z3

from malpy.board.field import Field
from malpy.board.tokens import Board, Token
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position, usual_seats
from malpy.model.round import Round
from malpy.smt.leaps import Coordinates
from malpy.smt.tokens import TokenState, TokenStep

# For each troop, the field on which the monkey of each of its slots began.
Deal = Sequence[Sequence[Field]]


def deal_of(set_up: Round) -> Deal:
    return [set_up.position.board.fields_of(colour) for colour in set_up.rules.colours(set_up.position.seats)]


def values_after(now: Round, moves: Sequence[Move], deal: Deal) -> list[int]:
    """In the order of `TokenState.terms`. Each token keeps its slot through the moves that led to `now`."""
    rules, position = now.rules, now.position
    slots = [(field, True, False) for troop in (rules.layout.stones, *deal) for field in troop]
    last_ends = [0, 0, 0, 0]
    for move in moves:
        if isinstance(move, Jump | Escape):
            mover = next(n for n, (at, on_board, _) in enumerate(slots) if on_board and at == move.origin)
            if isinstance(move, Jump):
                slots[mover] = move.landing, True, slots[mover][2]
                last_ends = [*move.origin[:2], *move.landing[:2]]
            else:
                slots[mover] = (move.grey, True, True) if move.grey else (move.origin, False, False)
    fields, greys = rules.layout.fields, position.board.count(Token.GREY)
    return [
        *(max(field.distance for field in fields), len(fields)),
        *(value for at, on_board, is_grey in slots for value in (at.r, at.q, on_board, is_grey)),
        *(position.turn, isinstance(position.last, Jump), *last_ends),
        *(rules.greys - greys, *map(now.escaped.count, rules.colours(position.seats)), greys),
    ]


def _is_true_in(example: z3.ModelRef, formula: z3.BoolRef) -> bool:
    return bool(z3.is_true(example.eval(formula, model_completion=True)))


def _field_in(example: z3.ModelRef, point: Coordinates, state: TokenState) -> Field:
    r, q = (example.eval(term, model_completion=True).as_long() for term in point)
    return Field(r, q, state.rules.layout.outline)


def position_in(example: z3.ModelRef, state: TokenState) -> Position:
    """What the state stands for. It does not tell an escape from a pass, so `last` is a guess if no jump."""
    rules, seats = state.rules, usual_seats(state.players)
    colours, tokens = rules.colours(seats), {}
    for slot in state.slots:
        if _is_true_in(example, slot.on_board):
            token = Token.STONE if slot.colour is None else colours[slot.colour]
            is_grey = _is_true_in(example, slot.grey)
            tokens[_field_in(example, slot.at, state)] = Token.GREY if is_grey else token
    last: Jump | Last = Last.OUT if _is_true_in(example, state.escapes > 0) else Last.NONE
    if _is_true_in(example, state.jumped):
        origin, landing = (_field_in(example, end, state) for end in (state.last_origin, state.last_landing))
        last = Jump(origin, landing)
    turn = example.eval(state.turn, model_completion=True).as_long()
    return Position(Board(rules.layout.outline, tokens), seats, turn, last)


def move_in(example: z3.ModelRef, step: TokenStep) -> Move:
    origin, landing, grey = (
        _field_in(example, p, step.before) for p in (step.leap.origin, step.leap.landing, step.grey)
    )
    if _is_true_in(example, step.passes):
        return Pass()
    if landing.in_forest:
        return Escape(origin, grey if _is_true_in(example, step.brings_grey) else None)
    return Jump(origin, landing)
