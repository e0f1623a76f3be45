"""The first half of a move's skeleton: what stands where, and what a move does to that.

Every value here may be unknown (see `conditions.logic`), so this code combines values and never asks what
they are. `referee` is the other half, and says which moves are legal.
"""

from collections.abc import Mapping
from typing import NamedTuple

from malpy.board.field import Outline
from malpy.board.tokens import Token
from malpy.conditions.logic import NOWHERE, Fields, Truth, any_of, choose, has_any
from malpy.model.enforcement import enforces
from malpy.model.position import Seats


class Row(NamedTuple):
    """One way to jump: from `origin`, straight over the fields `over`, to the next one, `landing`.

    A jump into the forest has no landing, and a step passes over nothing.
    """

    origin: Fields
    over: Fields
    landing: Fields


NO_JUMP = Row(NOWHERE, NOWHERE, NOWHERE)


class Action(NamedTuple):
    """A whole move: its jumps in order, and the one field for the grey, if one comes.

    Each row is a row of the board, or else `NO_JUMP`, which fills the places that the move does not use.
    A pass has nothing but that.
    """

    rows: tuple[Row, ...] = (NO_JUMP,)
    grey: Fields = NOWHERE


class Moment:
    """A position as sets of fields. `turns` says of each seat whether it is to move."""

    def __init__(
        self,
        outline: Outline,
        seats: Seats,
        tokens: Mapping[Token, Fields],
        turns: tuple[Truth, ...],
        last_origin: Fields = NOWHERE,
        last_landing: Fields = NOWHERE,
    ) -> None:
        self.outline, self.seats, self.tokens, self.turns = outline, seats, tokens, turns
        self.last_origin, self.last_landing = last_origin, last_landing
        self.taken = any_of(tokens.values())
        self.free = outline.everywhere & ~self.taken

    def holding(self, token: Token) -> Fields:
        return self.tokens.get(token, NOWHERE)

    def without(self, origin: Fields) -> "Moment":
        """The moment at which a monkey has been lifted, and nothing else has changed."""
        tokens = {token: fields & ~origin for token, fields in self.tokens.items()}
        return Moment(self.outline, self.seats, tokens, self.turns, self.last_origin, self.last_landing)

    @enforces("jump", "escape")
    def after_jump(self, row: Row) -> "Moment":
        """The monkey leaves its field and comes down on the landing, if there is one. The turn stays."""
        tokens = {
            token: fields & ~row.origin | has_any(fields & row.origin) & row.landing
            for token, fields in self.tokens.items()
        }
        jumped, landed = has_any(row.origin), has_any(row.landing)
        last_origin = choose(jumped, landed & row.origin, self.last_origin)
        last_landing = choose(jumped, row.landing, self.last_landing)
        return Moment(self.outline, self.seats, tokens, self.turns, last_origin, last_landing)

    @enforces("turn", "grey-enters")
    def after(self, action: Action) -> "Moment":
        """The old last jump is forgotten, the jumps are made, the grey is put down, and the turn passes."""
        now = Moment(self.outline, self.seats, self.tokens, self.turns)
        for row in action.rows:
            now = now.after_jump(row)
        tokens = {**now.tokens, Token.GREY: now.holding(Token.GREY) | action.grey}
        turns = (self.turns[-1], *self.turns[:-1])
        return Moment(self.outline, self.seats, tokens, turns, now.last_origin, now.last_landing)
