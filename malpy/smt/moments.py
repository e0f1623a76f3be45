"""The words of the condition language for a `TokenState`, so that a condition can be proved for every radius.

They take the bookkeeping of `invariants.py` for granted. Which monkeys can move is left open, beyond what is
plain, so a statement that turns on it fails here and is decided for the board in force alone.
"""

from dataclasses import dataclass
from itertools import count

import z3

from malpy.board.field import DIRECTIONS
from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Condition
from malpy.conditions.logic import TRUE, Truth, is_empty, truth
from malpy.model.placement import leader_tokens
from malpy.model.position import Seats, usual_seats
from malpy.smt.circuits import some
from malpy.smt.leaps import Coordinates
from malpy.smt.terms import Formula, all_of, as_formula
from malpy.smt.token_sets import Amount, TokenSet
from malpy.smt.tokens import TokenState

_SERIALS = count()


@dataclass(frozen=True)
class Draw:
    """Which colour each troop has, as its place in `COLOURS`. It stays the same throughout a round."""

    state: TokenState

    @property
    def colours(self) -> list[z3.ArithRef]:
        return [z3.Int(f"colour_of_troop{n}") for n in range(len(self.state.escaped))]

    def is_fair(self) -> z3.BoolRef:
        drawn_from = len(leader_tokens(self.state.players))
        return z3.And(
            z3.Distinct(self.colours), *(z3.And(each >= 0, each < drawn_from) for each in self.colours)
        )

    def giving(self, colour: Token) -> list[z3.BoolRef]:
        """For each troop, whether it has that colour."""
        return [each == COLOURS.index(colour) for each in self.colours]

    def seats_in(self, example: z3.ModelRef) -> Seats:
        """The usual draw, if the example says nothing of it."""
        values = [example[colour] for colour in self.colours[: self.state.players]]
        if any(value is None for value in values):
            return usual_seats(self.state.players)
        return tuple(COLOURS[value.as_long()] for value in values)


class TokenMoment:
    """Has an attribute for each word, as `model.vocabulary` does."""

    def __init__(self, state: TokenState) -> None:
        self.state, self._draw, self._serial = state, Draw(state), next(_SERIALS)
        self.following: TokenMoment | None = None
        self.outline = state.rules.layout.outline
        self.players, self.turn, self.escapes = state.players, Amount(state.turn), Amount(state.escapes)
        self.board, self.start = TokenSet.of(state, TRUE), TokenSet.of(state, state.rules.layout.start_bits)
        self.rim = TokenSet(state, lambda point, _: ~self._is_inside(point))
        self.taken = TokenSet.of_tokens(state, lambda _: TRUE)
        self.free = ~self.taken
        self.monkeys = self.taken & ~self.holding(Token.STONE) & ~self.holding(Token.GREY)
        self.last_origin = TokenSet.of_points(state, (state.last_origin, state.jumped))
        self.last_landing = TokenSet.of_points(state, (state.last_landing, state.jumped))
        self.jumpers = self.taken & ~self.holding(Token.STONE) & ~self.won() & self._unknown("can_jump")
        self.leavers = self.jumpers & self.monkeys & self._unknown("can_leave")

    def _is_inside(self, point: Coordinates) -> Truth:
        return Formula(all_of(self.state.is_field(point.ahead(way, 1)) for way in DIRECTIONS))

    def _unknown(self, name: str) -> TokenSet:
        test = z3.Function(f"{name}{self._serial}", z3.IntSort(), z3.IntSort(), z3.BoolSort())
        return TokenSet(self.state, lambda point, _: Formula(test(*point)))

    @property
    def stuck(self) -> Truth:
        may_pass = truth(self.state.rules.has_passing) & Formula(z3.Bool(f"may_pass{self._serial}"))
        return ~self.won() & is_empty(self.jumpers) & ~may_pass

    def holding(self, token: Token) -> TokenSet:
        if token is Token.STONE:
            return TokenSet.of_tokens(self.state, lambda slot: truth(slot.colour is None))
        if token is Token.GREY:
            return TokenSet.of_tokens(self.state, lambda slot: Formula(slot.grey))
        is_given = self._draw.giving(token)
        return self.monkeys & TokenSet.of_tokens(self.state, lambda slot: Formula(is_given[slot.colour or 0]))

    def escaped(self, colour: Token) -> Amount:
        troops = zip(self._draw.giving(colour), self.state.escaped, strict=True)
        return Amount(z3.Sum([z3.If(is_given, gone, 0) for is_given, gone in troops]))

    def _seats_with(self, colour: Token) -> list[tuple[int, z3.BoolRef]]:
        return list(enumerate(self._draw.giving(colour)[: self.players], 1))

    def seat_of(self, colour: Token) -> Amount:
        return Amount(z3.Sum([z3.If(is_given, seat, 0) for seat, is_given in self._seats_with(colour)]))

    def won(self, colour: Token | None = None) -> Truth:
        if not colour:
            return Formula(self.state.is_won)
        seats = self._seats_with(colour)
        return some(Formula(is_given) & Formula(self.state.has_won(seat)) for seat, is_given in seats)


def said_of(condition: Condition, now: TokenState, following: TokenState | None = None) -> z3.BoolRef:
    """`next` speaks of `following`. Raises `UndecidedError` if it counts free fields that it cannot list."""
    words = TokenMoment(now)
    words.following = following and TokenMoment(following)
    return as_formula(condition.value(words))
