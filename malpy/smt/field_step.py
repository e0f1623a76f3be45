"""The rules of one move on the board in force, as circuits with a few bits for each field.

The model, the Z3 step over tokens and the bounded formula are each proved equal to this, and so to one
another. It takes the layout and the settings from the rules, and shares no code with any of the three.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from operator import or_
from typing import TypeVar

from malpy.model.board import COLOURS, Board, Token
from malpy.model.field import Field, Outline
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position
from malpy.model.rules import Rules
from malpy.smt.circuits import (
    FALSE,
    TRUE,
    Bit,
    BitCount,
    constant,
    either,
    every,
    named,
    one_of,
    several,
    some,
)

_Option = TypeVar("_Option")
FieldBits = Mapping[Field, Bit]
Row = tuple[Field, tuple[Field, ...], Field | None]

WAYS = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))
MONKEYS = (Token.GREY, *COLOURS, Token.FACE_DOWN)


@cache
def rows_of(outline: Outline) -> tuple[Row, ...]:
    """Each origin, row and landing that a jump could have. A landing of None is the forest."""
    at = {(field.r, field.q): field for field in outline.fields}
    found: list[Row] = []
    for origin in outline.fields:
        for down, right in WAYS:
            row: tuple[Field, ...] = ()
            field = at.get((origin.r + down, origin.q + right))
            while field:
                row, field = (*row, field), at.get((field.r + down, field.q + right))
                found.append((origin, row, field))
    return tuple(found)


@dataclass(frozen=True, eq=False)
class FieldStep:
    """Which moves are legal. Colours matter only through `is_won` and `leaving_wins`.

    `taken` and `grey` have every field. The two ends of the last move are false unless it was a jump.
    """

    rules: Rules
    taken: FieldBits
    grey: FieldBits
    last_origin: FieldBits
    last_landing: FieldBits
    is_won: Bit
    leaving_wins: FieldBits
    box_has_grey: Bit

    @staticmethod
    def unknown(rules: Rules) -> "FieldStep":
        """Over bits that may have any values, so that what is shown of it holds in every position."""
        taken, grey, origin, landing, wins = (
            {field: named(f"{name}_{field}") for field in rules.layout.fields}
            for name in ("taken", "grey", "jumped_from", "jumped_to", "leaving_wins")
        )
        taken |= dict.fromkeys(rules.layout.stones, TRUE)
        return FieldStep(rules, taken, grey, origin, landing, named("is_won"), wins, named("box_has_grey"))

    @cached_property
    def offers(self) -> Mapping[Jump | Escape, Bit]:
        """The jumps that the rows offer, the ban and the end of the round aside."""
        ways: dict[Jump | Escape, list[Bit]] = {}
        for origin, row, landing in rows_of(self.rules.layout.outline):
            if origin not in self.rules.layout.stones:
                ends = ~self.taken[landing] if landing else ~self.grey[origin]
                offered = every([self.taken[origin], *(self.taken[field] for field in row), ends])
                ways.setdefault(Jump(origin, landing) if landing else Escape(origin), []).append(offered)
        return {jump: some(bits) for jump, bits in ways.items()}

    def is_banned(self, jump: Jump | Escape) -> Bit:
        just_landed = self.last_landing[jump.origin]
        if self.rules.bans_jumper:
            return just_landed
        if self.rules.bans_return and isinstance(jump, Jump):
            return just_landed & self.last_origin[jump.landing]
        return FALSE

    @cached_property
    def jumps(self) -> Mapping[Jump | Escape, Bit]:
        """Those that may be made. An escape comes without its grey."""
        return {jump: every([bit, ~self.is_banned(jump), ~self.is_won]) for jump, bit in self.offers.items()}

    @cached_property
    def may_pass(self) -> Bit:
        only_the_ban_bars = some(self.offers.values()) & ~some(self.jumps.values()) & ~self.is_won
        return constant(self.rules.has_passing) & only_the_ban_bars

    @cached_property
    def is_stuck(self) -> Bit:
        return every([~self.is_won, ~some(self.jumps.values()), ~self.may_pass])

    @cached_property
    def legal(self) -> Mapping[Move, Bit]:
        """A move that is missing here is never legal."""
        moves: dict[Move, Bit] = {Pass(): self.may_pass}
        for jump, allowed in self.jumps.items():
            greys = dict(self._grey_fields(jump.origin)) if isinstance(jump, Escape) else {}
            moves[jump] = allowed & ~some(greys.values())
            moves |= {Escape(jump.origin, field): allowed & bit for field, bit in greys.items()}
        return moves

    def _grey_fields(self, origin: Field) -> Iterator[tuple[Field, Bit]]:
        comes = self.box_has_grey & (constant(self.rules.grey_after_win) | ~self.leaving_wins[origin])
        for field in self.rules.grey_targets:
            yield (
                field,
                comes
                & (constant(self.rules.grey_may_take_vacated) if field == origin else ~self.taken[field]),
            )


@dataclass(frozen=True, eq=False)
class FieldMove:
    """A pass has neither of the two kinds. `target` is the landing, or the grey's field if one comes."""

    is_jump: Bit
    is_escape: Bit
    origin: FieldBits
    target: FieldBits

    @staticmethod
    def unknown(fields: Sequence[Field]) -> "FieldMove":
        """Any move, legal or not."""
        is_jump, brings_grey, brings_none, _ = one_of("move", 4)
        is_escape, has_target = brings_grey | brings_none, is_jump | brings_grey
        origin = {f: bit & (is_jump | is_escape) for f, bit in one_field("move_from", fields).items()}
        target = {f: bit & has_target for f, bit in one_field("move_to", fields).items()}
        return FieldMove(is_jump, is_escape, origin, target)

    @cached_property
    def has_target(self) -> Bit:
        return some(self.target.values())

    def equals(self, move: Move) -> Bit:
        if isinstance(move, Pass):
            return ~self.is_jump & ~self.is_escape
        if isinstance(move, Jump):
            return every([self.is_jump, self.origin[move.origin], self.target[move.landing]])
        grey = self.target[move.grey] if move.grey else ~self.has_target
        return every([self.is_escape, self.origin[move.origin], grey])

    def is_legal_in(self, step: FieldStep) -> Bit:
        return some(self.equals(move) & bit for move, bit in step.legal.items())

    def plain(self, is_true: Callable[[Bit], bool]) -> Move:
        origin, target = (
            [f for f, bit in each.items() if is_true(bit)] for each in (self.origin, self.target)
        )
        if is_true(self.is_jump):
            return Jump(*origin, *target)
        return Escape(*origin, *target) if is_true(self.is_escape) else Pass()


@dataclass(frozen=True, eq=False)
class FieldPosition:
    """`tokens` says what stands on a field if it is `taken`, and `seats` what colour a seat has if it is
    `seated`. `turns` counts from seat 1. The last move is one of `lasts`, or else the jump with these ends.
    """

    rules: Rules
    taken: FieldBits
    tokens: Mapping[Field, Mapping[Token, Bit]]
    seated: Sequence[Bit]
    seats: Sequence[Mapping[Token, Bit]]
    turns: Sequence[Bit]
    lasts: Mapping[Last, Bit]
    last_origin: FieldBits
    last_landing: FieldBits

    @staticmethod
    def unknown(rules: Rules) -> "FieldPosition":
        """Any tokens beside the stones, face down too, and any players; assume that it `is_well_formed`."""
        layout, most = rules.layout, len(COLOURS)
        counts = list(zip(rules.player_counts, one_of("players", len(rules.player_counts)), strict=True))
        tokens = {
            f: dict(zip(MONKEYS, one_of(f"token_{f}", len(MONKEYS)), strict=True)) for f in layout.fields
        }
        return FieldPosition(
            rules,
            taken={
                field: TRUE if field in layout.stones else named(f"taken_{field}") for field in layout.fields
            },
            tokens=tokens | {stone: {Token.STONE: TRUE} for stone in layout.stones},
            seated=[
                ~some(bit for players, bit in counts if players <= seat) for seat in range(counts[-1][0])
            ],
            seats=[dict(zip(COLOURS, one_of(f"seat{n}", most), strict=True)) for n in range(counts[-1][0])],
            turns=one_of("turn", counts[-1][0]),
            lasts=dict(zip(Last, one_of("last", len(Last) + 1), strict=False)),
            last_origin=one_field("last_from", layout.fields),
            last_landing=one_field("last_to", layout.fields),
        )

    @staticmethod
    def of(position: Position, rules: Rules) -> "FieldPosition":
        board, last, fields = position.board, position.last, rules.layout.fields
        origin, landing = (last.origin, last.landing) if isinstance(last, Jump) else (None, None)
        return FieldPosition(
            rules,
            taken={field: constant(field in board) for field in fields},
            tokens={field: {board[field]: TRUE} if field in board else {} for field in fields},
            seated=[TRUE] * position.players,
            seats=[{colour: TRUE} for colour in position.seats],
            turns=[constant(seat == position.turn) for seat in range(1, position.players + 1)],
            lasts={each: constant(each is last) for each in Last},
            last_origin={field: constant(field == origin) for field in fields},
            last_landing={field: constant(field == landing) for field in fields},
        )

    def plain(self, is_true: Callable[[Bit], bool] = lambda bit: bit is TRUE) -> Position:
        def chosen(options: Mapping[_Option, Bit]) -> list[_Option]:
            return [option for option, bit in options.items() if is_true(bit)]

        board = {field: chosen(self.tokens[field])[0] for field in chosen(self.taken)}
        seats = tuple(
            chosen(seat)[0] for seat, bit in zip(self.seats, self.seated, strict=True) if is_true(bit)
        )
        lasts: Sequence[Jump | Last] = chosen(self.lasts) or [
            Jump(*chosen(self.last_origin), *chosen(self.last_landing))
        ]
        turn = chosen(dict(enumerate(self.turns, 1)))[0]
        return Position(Board(self.rules.layout.outline, board), seats, turn, lasts[0])

    @cached_property
    def is_well_formed(self) -> Bit:
        has_two_owners = [several(self._owners(colour)) for colour in COLOURS]
        is_nobodys_turn = [turn & ~seated for turn, seated in zip(self.turns, self.seated, strict=True)]
        return ~some([*has_two_owners, *is_nobodys_turn])

    def _owners(self, colour: Token) -> list[Bit]:
        return [bit & seat.get(colour, FALSE) for seat, bit in zip(self.seats, self.seated, strict=True)]

    def is_owned(self, colour: Token) -> Bit:
        return some(self._owners(colour))

    def has_players(self, players: int) -> Bit:
        seated = [*self.seated, *[FALSE] * len(COLOURS)]
        return seated[players - 1] & ~seated[players]

    def holds(self, field: Field, token: Token) -> Bit:
        return self.taken[field] & self.tokens[field].get(token, FALSE)

    def count(self, token: Token) -> BitCount:
        return BitCount(self.holds(field, token) for field in self.taken)

    @cached_property
    def has_jumped(self) -> Bit:
        return ~some(self.lasts.values())

    @cached_property
    def _stands(self) -> Mapping[Token, Bit]:
        return {token: some(self.holds(field, token) for field in self.taken) for token in MONKEYS}

    @cached_property
    def _gone(self) -> list[tuple[Token, Bit]]:
        """For each seat in turn and each colour: whether the seat has that colour, and no monkey left."""
        seats = zip(self.seats, self.seated, strict=True)
        return [(c, seated & bit & ~self._stands[c]) for seat, seated in seats for c, bit in seat.items()]

    @cached_property
    def is_won(self) -> Bit:
        """While a colour is hidden, nobody is known to have won."""
        return ~self._stands[Token.FACE_DOWN] & reduce(or_, (bit for _, bit in self._gone))

    @cached_property
    def winners(self) -> Mapping[Token, Bit]:
        """Of several seats with no monkey, which no game leads to, it is the first."""
        winners, undecided = dict.fromkeys(COLOURS, FALSE), self.is_won
        for colour, gone in self._gone:
            winners[colour] |= undecided & gone
            undecided &= ~gone
        return winners

    @cached_property
    def step(self) -> FieldStep:
        return FieldStep(
            self.rules,
            self.taken,
            grey={field: self.holds(field, Token.GREY) for field in self.taken},
            last_origin={field: self.has_jumped & bit for field, bit in self.last_origin.items()},
            last_landing={field: self.has_jumped & bit for field, bit in self.last_landing.items()},
            is_won=self.is_won,
            leaving_wins={field: self._lifted(field).is_won for field in self.taken},
            box_has_grey=~self.count(Token.GREY).at_least(self.rules.greys),
        )

    def _lifted(self, origin: Field) -> "FieldPosition":
        return replace(self, taken={**self.taken, origin: FALSE})

    def after(self, origin: Field | None, target: FieldBits, *, is_jump: bool) -> "FieldPosition":
        """After a legal move from there: a jump to `target`, or an escape whose grey goes there, if anywhere.

        A pass has no origin.
        """
        taken, tokens = dict(self._lifted(origin).taken if origin else self.taken), dict(self.tokens)
        comes = self.tokens[origin] if origin and is_jump else {Token.GREY: TRUE}
        for field, here in target.items():
            old = comes if taken[field] is FALSE else tokens[field]
            tokens[field] = {t: either(here, comes.get(t, FALSE), old.get(t, FALSE)) for t in (*comes, *old)}
            taken[field] |= here
        goes_round = some(self.turns[n] & self.has_players(n + 1) for n in range(len(self.turns)))
        last = None if is_jump else Last.OUT if origin else Last.PASS
        return replace(
            self,
            taken=taken,
            tokens=tokens,
            turns=[goes_round, *(a & b for a, b in zip(self.turns, self.seated[1:], strict=False))],
            lasts={each: constant(each is last) for each in Last},
            last_origin={field: constant(field == origin) for field in taken},
            last_landing=target,
        )

    def played(self, move: Move) -> Position:
        """For a position that is known, and a legal move."""
        if isinstance(move, Pass):
            return self.after(None, {}, is_jump=False).plain()
        target = move.landing if isinstance(move, Jump) else move.grey
        return self.after(
            move.origin, {target: TRUE} if target else {}, is_jump=isinstance(move, Jump)
        ).plain()


def one_field(name: str, fields: Sequence[Field]) -> dict[Field, Bit]:
    return dict(zip(fields, one_of(name, len(fields)), strict=True))
