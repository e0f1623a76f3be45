"""The words of the condition language for a `TokenState`, so that a condition can be proved for every radius.

They take the bookkeeping of `invariants.py` for granted. Which monkeys can move is left open, beyond what is
plain, so a statement that turns on it fails here and is decided for the board in force alone.
"""

from itertools import count

import z3

from malpy.board.field import DIRECTIONS
from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Condition
from malpy.conditions.logic import TRUE, Truth, is_empty, truth
from malpy.model.placement import leader_tokens
from malpy.smt.circuits import some
from malpy.smt.leaps import Coordinates
from malpy.smt.terms import Formula, all_of, as_formula
from malpy.smt.token_sets import Amount, TokenSet
from malpy.smt.tokens import TokenState

_SERIALS = count()


def _colours(state: TokenState) -> list[z3.ArithRef]:
    """Which colour each troop has, as its place in `COLOURS`. So one proof serves every draw."""
    return [z3.Int(f"colour_of_troop{n}") for n in range(len(state.escaped))]


def the_draw_is_fair(state: TokenState) -> z3.BoolRef:
    colours, drawn_from = _colours(state), len(leader_tokens(state.players))
    return z3.And(z3.Distinct(colours), *(z3.And(each >= 0, each < drawn_from) for each in colours))


class TokenMoment:
    """Has an attribute for each word, as `model.vocabulary` does."""

    def __init__(self, state: TokenState) -> None:
        self.state, self._serial = state, next(_SERIALS)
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

    def _troops_of(self, colour: Token) -> list[z3.BoolRef]:
        """For each troop, whether it has that colour."""
        return [each == COLOURS.index(colour) for each in _colours(self.state)]

    def holding(self, token: Token) -> TokenSet:
        if token is Token.STONE:
            return TokenSet.of_tokens(self.state, lambda slot: truth(slot.colour is None))
        if token is Token.GREY:
            return TokenSet.of_tokens(self.state, lambda slot: Formula(slot.grey))
        is_given = self._troops_of(token)
        return self.monkeys & TokenSet.of_tokens(self.state, lambda slot: Formula(is_given[slot.colour or 0]))

    def escaped(self, colour: Token) -> Amount:
        troops = zip(self._troops_of(colour), self.state.escaped, strict=True)
        return Amount(z3.Sum([z3.If(is_given, gone, 0) for is_given, gone in troops]))

    def won(self, colour: Token | None = None) -> Truth:
        if not colour:
            return Formula(self.state.is_won)
        seats = enumerate(self._troops_of(colour)[: self.players], 1)
        return some(Formula(is_given) & Formula(self.state.has_won(seat)) for seat, is_given in seats)


def said_of(condition: Condition, now: TokenState, following: TokenState | None = None) -> z3.BoolRef:
    """`next` speaks of `following`. Raises `UndecidedError` if it counts free fields that it cannot list."""
    words = TokenMoment(now)
    words.following = TokenMoment(following) if following else None
    return as_formula(condition.value(words))
