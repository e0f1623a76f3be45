"""The condition language for a `TokenState`, so that a claim without code can hold for every radius.

It takes the bookkeeping of `invariants.py` for granted. Which monkeys can move is left open, beyond what is
plain, so a statement that turns on it fails here and is decided as a question instead.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count as serials

import z3

from malpy.model.board import COLOURS, Token
from malpy.model.field import DIRECTIONS, Field
from malpy.model.placement import leader_tokens
from malpy.model.position import Seats, usual_seats
from malpy.smt.leaps import Coordinates
from malpy.smt.terms import count
from malpy.smt.tokens import TokenSlot, TokenState
from malpy.smt.truths import Truth, both, either, every, formula, implies, negated, some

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

    def gives(self, troop: int, colour: Token) -> Truth:
        return self.colours[troop] == COLOURS.index(colour)

    def seats_in(self, example: z3.ModelRef) -> Seats:
        """The usual draw, if the example says nothing of it."""
        values = [example[colour] for colour in self.colours[: self.state.players]]
        if any(value is None for value in values):
            return usual_seats(self.state.players)
        return tuple(COLOURS[value.as_long()] for value in values)


@dataclass(frozen=True, eq=False)
class FieldSet:
    """`has(point, slot)` says whether a field is a member, given the token of `state` on it, if any.

    That keeps a count to a sum over the tokens. With no `state`, the set pays no heed to that token; it is
    then `fixed` if it is the same in every position.
    """

    has: Callable[[Coordinates, TokenSlot | None], Truth]
    state: TokenState | None = None
    is_fixed: bool = True

    def contains(self, point: Coordinates) -> Truth:
        """For a point that is a field."""
        if self.state is None:
            return self.has(point, None)
        standing = (
            both(slot.on_board, slot.at.is_at(point), self.has(point, slot)) for slot in self.state.slots
        )
        return either(*standing, both(self.has(point, None), negated(self.state.occupied(point))))

    def _with(self, other: "FieldSet", join: Callable[[Truth, Truth], Truth]) -> "FieldSet":
        state = self.state or other.state
        if other.state is None or other.state is state:
            return FieldSet(
                lambda p, slot: join(self.has(p, slot), other.has(p, slot)),
                state,
                self.is_fixed and other.is_fixed,
            )
        return FieldSet(lambda p, slot: join(self.has(p, slot), other.contains(p)), state, is_fixed=False)

    def __and__(self, other: "FieldSet") -> "FieldSet":
        return self._with(other, both)

    def __or__(self, other: "FieldSet") -> "FieldSet":
        return self._with(other, either)

    def __sub__(self, other: "FieldSet") -> "FieldSet":
        return self._with(other, lambda one, two: both(one, negated(two)))


class Moment:
    """`needs_this_board` turns true once something has been asked that names fields, or counts free ones."""

    def __init__(self, state: TokenState) -> None:
        self._state, self._draw, self._serial = state, Draw(state), next(_SERIALS)
        self.needs_this_board = False
        self.players, self.turn, self.escapes, self.won = (
            state.players,
            state.turn,
            state.escapes,
            state.is_won,
        )
        self.board = FieldSet(lambda point, _: True)
        self.start = FieldSet(lambda point, _: point.is_among(state.rules.start_fields))
        self.rim = FieldSet(lambda p, _: some(negated(state.is_field(p.ahead(way, 1))) for way in DIRECTIONS))
        self.taken = self._tokens(lambda slot: True)
        self.free = self.board - self.taken
        self.monkeys = self._tokens(lambda slot: both(slot.colour is not None, negated(slot.grey)))
        movers = self._tokens(lambda slot: both(slot.colour is not None, negated(state.is_won)))
        self.jumpers = movers & self._unknown("can_jump")
        self.leavers = self.jumpers & self.monkeys & self._unknown("can_leave")

    def _tokens(self, test: Callable[[TokenSlot], Truth]) -> FieldSet:
        return FieldSet(lambda _, slot: slot is not None and test(slot), self._state)

    def _unknown(self, name: str) -> FieldSet:
        test = z3.Function(f"{name}{self._serial}", z3.IntSort(), z3.IntSort(), z3.BoolSort())
        return FieldSet(lambda point, _: test(*point), is_fixed=False)

    @property
    def stuck(self) -> Truth:
        cannot_pass = z3.Bool(f"cannot_pass{self._serial}") if self._state.rules.has_passing else True
        return both(negated(self.won), self.count(self.jumpers) == 0, cannot_pass)

    def holding(self, token: Token) -> FieldSet:
        if token is Token.STONE:
            return self._tokens(lambda slot: slot.colour is None)
        if token is Token.GREY:
            return self._tokens(lambda slot: slot.grey)
        if token is Token.FACE_DOWN:
            return self.monkeys
        return self._tokens(
            lambda s: s.colour is not None and both(negated(s.grey), self._draw.gives(s.colour, token))
        )

    def listed(self, fields: Collection[Field]) -> FieldSet:
        self.needs_this_board |= bool(fields)
        return FieldSet(lambda point, _: bool(fields) and point.is_among(fields))

    def near(self, members: FieldSet) -> FieldSet:
        def has(point: Coordinates, _: TokenSlot | None) -> Truth:
            around = (point.ahead(way, 1) for way in DIRECTIONS)
            return some(both(self._state.is_field(each), members.contains(each)) for each in around)

        return FieldSet(has, is_fixed=members.is_fixed and members.state is None)

    def escaped(self, colour: Token) -> z3.ArithRef:
        gone = enumerate(self._state.escaped)
        return z3.Sum([z3.If(self._draw.gives(troop, colour), number, 0) for troop, number in gone])

    def has_won(self, colour: Token) -> Truth:
        seats = range(self.players)
        return some(both(self._draw.gives(seat, colour), self._state.has_won(seat + 1)) for seat in seats)

    def count(self, members: FieldSet) -> z3.ArithRef:
        slots = [(slot, slot.on_board) for slot in members.state.slots] if members.state else []
        on_tokens = count(formula(both(there, members.has(slot.at, slot))) for slot, there in slots)
        if self._has_only_tokens(members):
            return on_tokens
        if not members.is_fixed:
            return count(formula(members.contains(point)) for point in self._fields())
        if_all_were_free = count(formula(members.has(point, None)) for point in self._fields())
        return (
            if_all_were_free
            - count(formula(both(there, members.has(s.at, None))) for s, there in slots)
            + on_tokens
        )

    def is_within(self, inner: FieldSet, outer: FieldSet) -> Truth:
        beyond = inner - outer
        if self._has_only_tokens(beyond):
            slots = beyond.state.slots if beyond.state else ()
            return every(implies(slot.on_board, negated(beyond.has(slot.at, slot))) for slot in slots)
        return every(negated(beyond.contains(point)) for point in self._fields())

    def _has_only_tokens(self, members: FieldSet) -> bool:
        return members.has(Coordinates.named("probe"), None) is False

    def _fields(self) -> list[Coordinates]:
        self.needs_this_board = True
        return [Coordinates(field.r, field.q) for field in self._state.rules.layout.fields]
