"""A position on the board in force as Z3 Booleans: one for each field and each kind of monkey."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import z3

from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field, fields_ahead
from malpy.model.move import Jump
from malpy.model.position import Last, Position, Seats
from malpy.model.rules import Rules
from malpy.smt.truths import (
    Truth,
    alike,
    at_most,
    both,
    either,
    every,
    exactly,
    implies,
    is_true_in,
    negated,
    some,
)

FieldTruths = Mapping[Field, Truth]


def unknown_fields(name: str, fields: tuple[Field, ...]) -> FieldTruths:
    return {field: z3.Bool(f"{name}_{field}") for field in fields}


@dataclass(frozen=True, eq=False)
class SymbolicPosition:
    """`tokens` has the colours in play and the grey; the stones are the layout's. `turns` counts from seat 1.

    The last move is one of `lasts`, or else the jump from `last_origin` to `last_landing`.
    """

    rules: Rules
    seats: Seats
    tokens: Mapping[Token, FieldTruths]
    turns: tuple[Truth, ...]
    lasts: Mapping[Last, Truth]
    last_origin: FieldTruths
    last_landing: FieldTruths

    @staticmethod
    def unknown(rules: Rules, seats: Seats) -> "SymbolicPosition":
        """Assert `is_well_formed()` beside whatever else is said of it."""
        fields = rules.layout.monkey_fields
        return SymbolicPosition(
            rules,
            seats,
            {kind: unknown_fields(kind.name.lower(), fields) for kind in (*rules.colours(seats), Token.GREY)},
            tuple(z3.Bool(f"turn_{seat}") for seat in range(1, len(seats) + 1)),
            {last: z3.Bool(f"last_{last}") for last in Last},
            unknown_fields("last_from", fields),
            unknown_fields("last_to", fields),
        )

    @property
    def fields(self) -> tuple[Field, ...]:
        """Those that a monkey can stand on."""
        return self.rules.layout.monkey_fields

    def holds(self, field: Field, token: Token) -> Truth:
        """`Token.FACE_DOWN` stands for a monkey of any colour."""
        if token is Token.STONE:
            return field in self.rules.layout.stones
        if token is Token.FACE_DOWN:
            return self.monkeys.get(field, False)
        return self.tokens.get(token, {}).get(field, False)

    def taken(self, field: Field) -> Truth:
        return self._taken[field]

    @cached_property
    def monkeys(self) -> FieldTruths:
        """Where the monkeys that can escape stand: all but the greys."""
        colours = self.rules.colours(self.seats)
        return {field: some(self.tokens[colour][field] for colour in colours) for field in self.fields}

    @cached_property
    def _taken(self) -> FieldTruths:
        standing = {
            field: either(self.monkeys[field], self.holds(field, Token.GREY)) for field in self.fields
        }
        return standing | dict.fromkeys(self.rules.layout.stones, True)

    def last_is(self, last: Jump | Last) -> Truth:
        if isinstance(last, Last):
            return self.lasts[last]
        return both(self.last_origin.get(last.origin, False), self.last_landing.get(last.landing, False))

    def has_won(self, colour: Token) -> Truth:
        """As in the model, it is the first seat with no monkey left."""
        if colour not in self.seats:
            return False
        earlier = self.seats[: self.seats.index(colour)]
        return both(negated(self._remains[colour]), *(self._remains[other] for other in earlier))

    @cached_property
    def is_won(self) -> Truth:
        return negated(every(self._remains.values()))

    @cached_property
    def _remains(self) -> Mapping[Token, Truth]:
        return {colour: some(self.tokens[colour].values()) for colour in self.seats}

    @cached_property
    def offered_jumps(self) -> Mapping[Jump, Truth]:
        """For each jump that the layout allows, whether the monkey and the row are there."""
        return {
            jump: both(self.taken(jump.origin), *map(self.taken, row), negated(self.taken(jump.landing)))
            for jump, row in self._rows.items()
        }

    @cached_property
    def offered_escapes(self) -> FieldTruths:
        """Whether a monkey that is no grey stands there, with a row that runs to the forest."""
        rows = {field: [tuple(fields_ahead(field, way)) for way in DIRECTIONS] for field in self.fields}
        return {
            field: both(self.monkeys[field], some(every(map(self.taken, row)) for row in rows[field] if row))
            for field in self.fields
        }

    @cached_property
    def _rows(self) -> Mapping[Jump, tuple[Field, ...]]:
        rays = [(field, tuple(fields_ahead(field, way))) for field in self.fields for way in DIRECTIONS]
        return {
            Jump(origin, ray[length]): ray[:length]
            for origin, ray in rays
            for length in range(1, len(ray))
            if ray[length] in self.monkeys
        }

    @cached_property
    def jumps(self) -> Mapping[Jump, Truth]:
        """For each jump that the layout allows, whether it is legal."""
        return {
            jump: both(offered, self._may_move[jump.origin], negated(self._undoes_last(jump)))
            for jump, offered in self.offered_jumps.items()
        }

    @cached_property
    def escapes(self) -> FieldTruths:
        """Whether the monkey there may escape."""
        return {
            field: both(offered, self._may_move[field]) for field, offered in self.offered_escapes.items()
        }

    def _undoes_last(self, jump: Jump) -> Truth:
        return both(self.rules.bans_return, self.last_is(jump.reversed()))

    @cached_property
    def _may_move(self) -> FieldTruths:
        frozen = {field: both(self.rules.bans_jumper, self.last_landing[field]) for field in self.fields}
        return {field: negated(either(self.is_won, frozen[field])) for field in self.fields}

    @cached_property
    def jumpers(self) -> FieldTruths:
        """Whether the monkey there has a legal jump or escape."""
        ways = {field: [escape] for field, escape in self.escapes.items()}
        for jump, legal in self.jumps.items():
            ways[jump.origin].append(legal)
        return {field: some(each) for field, each in ways.items()}

    @cached_property
    def may_pass(self) -> Truth:
        if not self.rules.has_passing:
            return False
        return both(self._has_no_jump, either(*self.offered_jumps.values(), *self.offered_escapes.values()))

    @cached_property
    def is_stuck(self) -> Truth:
        return both(self._has_no_jump, negated(self.may_pass))

    @cached_property
    def _has_no_jump(self) -> Truth:
        return negated(either(self.is_won, *self.jumpers.values()))

    def is_well_formed(self) -> Truth:
        """That the Booleans spell one position: a token a field, one seat to move, and one last move."""
        no_jump = list(self.lasts.values())
        return both(
            *(at_most((where[field] for where in self.tokens.values()), 1) for field in self.fields),
            exactly(self.turns, 1),
            exactly([*no_jump, *self.last_origin.values()], 1),
            exactly([*no_jump, *self.last_landing.values()], 1),
        )

    def last_jump_fits(self) -> Truth:
        """That the board shows the last jump, if there was one: a free origin, a row, and the monkey."""
        shown = (both(self.last_is(jump.reversed()), offered) for jump, offered in self.offered_jumps.items())
        return either(*self.lasts.values(), *shown)

    def is_set_up(self) -> Truth:
        """Any colouring of any of the start fields, which covers every placement, crazy or not."""
        rules, troop = self.rules, self.rules.troop(len(self.seats))
        # That a start with no field to spare is full follows from the rest, but a solver is slow to see it.
        fits = alike if len(rules.start_fields) == rules.monkeys_placed(len(self.seats)) else implies
        return both(
            *(exactly(self.tokens[colour].values(), troop) for colour in rules.colours(self.seats)),
            *(fits(monkey, field in rules.start_fields) for field, monkey in self.monkeys.items()),
            negated(some(self.tokens[Token.GREY].values())),
            self.turns[0],
            self.lasts[Last.NONE],
        )

    def equals(self, position: Position) -> Truth:
        """For a well-formed position, and one with the same seats and stones and every colour known."""
        board = position.board
        return both(
            *(self.holds(f, board[f]) if f in board else negated(self.taken(f)) for f in self.fields),
            self.turns[position.turn - 1],
            self.last_is(position.last),
        )

    def position_in(self, model: z3.ModelRef) -> Position:
        standing = {field: kind for kind, where in self.tokens.items() for field in true_fields(model, where)}
        turn = next(seat for seat, truth in enumerate(self.turns, 1) if is_true_in(model, truth))
        last: Jump | Last | None = next(
            (k for k, truth in self.lasts.items() if is_true_in(model, truth)), None
        )
        if last is None:
            last = Jump(*true_fields(model, self.last_origin), *true_fields(model, self.last_landing))
        return Position(self.rules.layout.bare_board().put_all(standing), self.seats, turn, last)


def true_fields(model: z3.ModelRef, truths: FieldTruths) -> list[Field]:
    return [field for field, truth in truths.items() if is_true_in(model, truth)]
