"""The condition language for a `TokenState`, so that a claim without code can hold for every radius.

It takes the bookkeeping of `invariants.py` for granted. Which monkeys can move is left open, beyond what is
plain, so a statement that turns on it fails here and is decided as a question instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count as serials

import z3

from malpy.board.field import DIRECTIONS, Outline
from malpy.board.tokens import COLOURS, Token
from malpy.conditions import logic
from malpy.conditions.condition import Condition
from malpy.conditions.logic import FALSE, TRUE, Fields, Number, Truth, Unknown, truth
from malpy.model.placement import leader_tokens
from malpy.model.position import Seats, usual_seats
from malpy.smt.circuits import every, some
from malpy.smt.leaps import Coordinates
from malpy.smt.terms import Formula, as_formula, count, described
from malpy.smt.tokens import TokenSlot, TokenState

_SERIALS = serials()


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

    def gives(self, troop: int, colour: Token) -> z3.BoolRef:
        return self.colours[troop] == COLOURS.index(colour)

    def seats_in(self, example: z3.ModelRef) -> Seats:
        """The usual draw, if the example says nothing of it."""
        values = [example[colour] for colour in self.colours[: self.state.players]]
        if any(value is None for value in values):
            return usual_seats(self.state.players)
        return tuple(COLOURS[value.as_long()] for value in values)


class Amount(Unknown):
    """A number, as one of Z3's integers."""

    def __init__(self, term: z3.ArithRef) -> None:
        self.term = term

    def __add__(self, other: Number) -> "Amount":
        return Amount(self.term + _term_of(other))

    __radd__ = __add__

    def __sub__(self, other: Number) -> "Amount":
        return Amount(self.term - _term_of(other))

    def __rsub__(self, other: int) -> "Amount":
        return Amount(other - self.term)

    def __mod__(self, divisor: int) -> "Amount":
        return Amount(self.term % divisor)

    def is_positive(self) -> Truth:
        return Formula(self.term > 0)


def _term_of(number: Number) -> z3.ArithRef | int:
    return number if isinstance(number, int) else number.term


class TokenFields(Unknown):
    """A set of fields. `has(point, slot)` says whether a field is in it, given the token on it, if any.

    That keeps a count to a sum over the tokens of `state`. With no `state`, the set pays no heed to that
    token; it is then `fixed` if it is the same in every position.
    """

    def __init__(
        self,
        words: "TokenMoment",
        has: Callable[[Coordinates, TokenSlot | None], Truth],
        state: TokenState | None = None,
        *,
        is_fixed: bool = True,
    ) -> None:
        self.words, self.has, self.state, self.is_fixed = words, has, state, is_fixed

    def contains(self, point: Coordinates) -> Truth:
        """For a point that is a field."""
        if self.state is None:
            return self.has(point, None)
        standing = (
            Formula(s.on_board) & Formula(s.at.is_at(point)) & self.has(point, s) for s in self._slots
        )
        return some([*standing, self.has(point, None) & ~Formula(self.state.occupied(point))])

    def __and__(self, fields: Fields) -> "TokenFields":
        other = self.words.listed(fields) if isinstance(fields, int) else fields
        state = self.state or other.state
        if other.state is None or other.state is state:
            is_fixed = self.is_fixed and other.is_fixed
            return TokenFields(
                self.words, lambda p, s: self.has(p, s) & other.has(p, s), state, is_fixed=is_fixed
            )
        return TokenFields(self.words, lambda p, s: self.has(p, s) & other.contains(p), state, is_fixed=False)

    def __or__(self, fields: Fields) -> Fields:
        return ~(~self & ~fields)

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "TokenFields":
        return TokenFields(self.words, lambda p, slot: ~self.has(p, slot), self.state, is_fixed=self.is_fixed)

    def has_any(self) -> Truth:
        if self._has_only_tokens():
            return some(Formula(slot.on_board) & self.has(slot.at, slot) for slot in self._slots)
        return some(map(self.contains, self.words.every_field()))

    def near(self, _: Outline) -> "TokenFields":
        def has(point: Coordinates, _: TokenSlot | None) -> Truth:
            around = (point.ahead(way, 1) for way in DIRECTIONS)
            return some(Formula(self.words.state.is_field(each)) & self.contains(each) for each in around)

        return TokenFields(self.words, has, is_fixed=self.is_fixed and self.state is None)

    def count(self) -> Amount:
        slots = [(slot, Formula(slot.on_board)) for slot in self._slots]
        on_tokens = count(as_formula(there & self.has(slot.at, slot)) for slot, there in slots)
        if self._has_only_tokens():
            return Amount(on_tokens)
        if not self.is_fixed:
            return Amount(count(as_formula(self.contains(point)) for point in self.words.every_field()))
        if_all_were_free = count(as_formula(self.has(point, None)) for point in self.words.every_field())
        if_these_were = count(as_formula(there & self.has(slot.at, None)) for slot, there in slots)
        return Amount(if_all_were_free - if_these_were + on_tokens)

    @property
    def _slots(self) -> tuple[TokenSlot, ...]:
        return self.state.slots if self.state else ()

    def _has_only_tokens(self) -> bool:
        return self.has(Coordinates.named("probe"), None) is FALSE


class TokenMoment:
    """The words of the language, as in `model.vocabulary`.

    `needs_this_board` turns true once something has been said that names fields, or counts free ones.
    """

    def __init__(self, state: TokenState) -> None:
        self.state, self._draw, self._serial = state, Draw(state), next(_SERIALS)
        self.needs_this_board = False
        self.following: TokenMoment | None = None
        self.outline = state.rules.layout.outline
        self.players, self.turn, self.escapes = state.players, Amount(state.turn), Amount(state.escapes)
        self.board = TokenFields(self, lambda point, _: TRUE)
        self.start = TokenFields(self, lambda point, _: Formula(point.is_among(state.rules.start_fields)))
        self.rim = TokenFields(
            self, lambda p, _: ~every(Formula(state.is_field(p.ahead(w, 1))) for w in DIRECTIONS)
        )
        self.taken = self._tokens(lambda slot: TRUE)
        self.free = ~self.taken
        self.monkeys = self._tokens(lambda slot: truth(slot.colour is not None) & ~Formula(slot.grey))
        self.last_origin, self.last_landing = map(self._end, (state.last_origin, state.last_landing))
        movers = self._tokens(lambda slot: truth(slot.colour is not None) & ~self.won())
        self.jumpers = movers & self._unknown("can_jump")
        self.leavers = self.jumpers & self.monkeys & self._unknown("can_leave")

    def _tokens(self, test: Callable[[TokenSlot], Truth]) -> TokenFields:
        return TokenFields(self, lambda _, slot: test(slot) if slot else FALSE, self.state)

    def _end(self, end: Coordinates) -> TokenFields:
        return TokenFields(self, lambda point, _: Formula(self.state.jumped) & Formula(end.is_at(point)))

    def _unknown(self, name: str) -> TokenFields:
        test = z3.Function(f"{name}{self._serial}", z3.IntSort(), z3.IntSort(), z3.BoolSort())
        return TokenFields(self, lambda point, _: Formula(test(*point)), is_fixed=False)

    @property
    def stuck(self) -> Truth:
        may_pass = truth(self.state.rules.has_passing) & Formula(z3.Bool(f"may_pass{self._serial}"))
        return ~self.won() & logic.is_empty(self.jumpers) & ~may_pass

    def holding(self, token: Token) -> TokenFields:
        if token is Token.STONE:
            return self._tokens(lambda slot: truth(slot.colour is None))
        if token is Token.GREY:
            return self._tokens(lambda slot: Formula(slot.grey))
        gives = self._draw.gives
        return self.monkeys & self._tokens(lambda slot: Formula(gives(slot.colour or 0, token)))

    def listed(self, fields: int) -> TokenFields:
        if fields < 0:
            return ~self.listed(~fields)
        named = self.outline.fields_in(fields)
        return TokenFields(self, lambda point, _: Formula(point.is_among(named)) if named else FALSE)

    def escaped(self, colour: Token) -> Amount:
        gone = enumerate(self.state.escaped)
        return Amount(z3.Sum([z3.If(self._draw.gives(troop, colour), number, 0) for troop, number in gone]))

    def seat_of(self, colour: Token) -> Amount:
        return Amount(z3.Sum([z3.If(self._draw.gives(n, colour), n + 1, 0) for n in range(self.players)]))

    def won(self, colour: Token | None = None) -> Truth:
        if not colour:
            return Formula(self.state.is_won)
        gives, has_won = self._draw.gives, self.state.has_won
        return some(Formula(gives(n, colour)) & Formula(has_won(n + 1)) for n in range(self.players))

    def every_field(self) -> list[Coordinates]:
        self.needs_this_board = True
        return [Coordinates(field.r, field.q) for field in self.outline.fields]


def said_of(condition: Condition, now: TokenMoment, following: TokenMoment | None = None) -> z3.BoolRef:
    """`next` speaks of `following`."""
    now.following = following
    now.needs_this_board |= any(part.fields for part in condition.term.parts())
    return described("the_condition", f"The condition {condition.text}", as_formula(condition.value(now)))
