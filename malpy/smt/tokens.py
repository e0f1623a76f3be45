"""A round as Z3 formulas: a token is a pair of integer coordinates, and a hexagon's radius is a variable.

A state stands for the position that has one token for each slot on the board. A grey takes over the slot of
the monkey whose escape brought it, so the number of slots never changes. Two things are left out, and both
only allow more steps than the model does: repetition, and that a player may pass only when no jump is left.
The claim `z3_steps_equal_the_models` proves the rest equal to the model.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import z3

from malpy.board.field import Field
from malpy.board.tokens import COLOURS
from malpy.model.rules import Rules
from malpy.smt.circuits import Fact
from malpy.smt.leaps import Coordinates, Leap, for_any_point, longest_row
from malpy.smt.radii import greys_go_anywhere
from malpy.smt.terms import all_of, any_of, count, negated
from malpy.support.arguments import as_count
from malpy.support.errors import InputError
from malpy.support.messages import message


@dataclass(frozen=True)
class TokenSlot:
    """One token. `colour` is the owner's seat less one; the ownerless come next, and a stone has None."""

    at: Coordinates
    on_board: z3.BoolRef
    grey: z3.BoolRef
    colour: int | None

    @staticmethod
    def named(name: str, colour: int | None) -> "TokenSlot":
        return TokenSlot(Coordinates.named(name), z3.Bool(f"{name}_on"), z3.Bool(f"{name}_grey"), colour)

    def stands_on(self, point: Coordinates | Field) -> z3.BoolRef:
        return all_of([self.on_board, self.at.is_at(point)])

    @cached_property
    def is_in_its_troop(self) -> z3.BoolRef:
        """It has neither escaped nor made way for a grey."""
        return all_of([self.on_board, negated(self.grey)])


@dataclass(frozen=True)
class TokenState:
    """A moment of a round. `escaped` counts by colour; `brought`, the escapes that brought a grey."""

    rules: Rules
    players: int
    radius: z3.ArithRef
    field_count: z3.ArithRef
    slots: tuple[TokenSlot, ...]
    turn: z3.ArithRef
    jumped: z3.BoolRef
    last_origin: Coordinates
    last_landing: Coordinates
    greys_in_box: z3.ArithRef
    escaped: tuple[z3.ArithRef, ...]
    brought: z3.ArithRef

    @staticmethod
    def unknown(rules: Rules, players: int) -> "TokenState":
        troop, placed = rules.troop(players), rules.monkeys_placed(players)
        colours = [*(None for _ in rules.layout.stones), *(n // troop for n in range(placed))]
        return TokenState(
            rules=rules,
            players=players,
            radius=z3.Int("radius"),
            field_count=z3.Int("field_count"),
            slots=tuple(TokenSlot.named(f"token{n}", colour) for n, colour in enumerate(colours)),
            turn=z3.Int("turn"),
            jumped=z3.Bool("last_jumped"),
            last_origin=Coordinates.named("last_from"),
            last_landing=Coordinates.named("last_to"),
            greys_in_box=z3.Int("greys_in_box"),
            escaped=tuple(z3.Int(f"escaped{colour}") for colour in range(placed // troop)),
            brought=z3.Int("brought"),
        )

    def terms(self) -> list[z3.ExprRef]:
        """Everything that a state consists of, in a fixed order."""
        slots = [term for slot in self.slots for term in (*slot.at, slot.on_board, slot.grey)]
        last = [self.jumped, *self.last_origin, *self.last_landing]
        counters = [self.greys_in_box, *self.escaped, self.brought]
        return [self.radius, self.field_count, *slots, self.turn, *last, *counters]

    @property
    def stones(self) -> tuple[TokenSlot, ...]:
        return self.slots[: len(self.rules.layout.stones)]

    @property
    def stone(self) -> TokenSlot:
        if len(self.stones) != 1:
            raise InputError(message("claims.not_one_stone", n=len(self.stones)))
        return self.stones[0]

    @property
    def monkeys(self) -> tuple[TokenSlot, ...]:
        return self.slots[len(self.rules.layout.stones) :]

    @cached_property
    def is_field(self) -> Callable[[Coordinates | Field], z3.BoolRef]:
        layout = self.rules.layout
        return for_any_point(
            lambda p: p.is_among(layout.fields) if layout.radius is None else p.within(self.radius)
        )

    @cached_property
    def occupied(self) -> Callable[[Coordinates | Field], z3.BoolRef]:
        return for_any_point(lambda point: any_of(slot.stands_on(point) for slot in self.slots))

    @cached_property
    def greys(self) -> z3.ArithRef:
        """How many stand on the board."""
        return count(all_of([slot.on_board, slot.grey]) for slot in self.monkeys)

    @cached_property
    def escapes(self) -> z3.ArithRef:
        return z3.Sum(self.escaped)

    def standing(self, colour: int) -> z3.ArithRef:
        """How many monkeys of that colour are on the board."""
        return count(self._members(as_count("colour", colour, 0, len(COLOURS) - 1)))

    def has_won(self, seat: int) -> z3.BoolRef:
        if as_count("seat", seat, 1, len(COLOURS)) > self.players:
            return z3.BoolVal(False)
        return z3.Not(any_of(self._members(seat - 1)))

    @cached_property
    def winners(self) -> z3.ArithRef:
        return count(self.has_won(seat) for seat in range(1, self.players + 1))

    @cached_property
    def is_won(self) -> z3.BoolRef:
        return any_of([self.has_won(seat) for seat in range(1, self.players + 1)])

    def has_a_free_field(self) -> z3.BoolRef:
        return any_of([self.field_count > len(self.slots), *(negated(slot.on_board) for slot in self.slots)])

    def _members(self, colour: int) -> list[z3.BoolRef]:
        return [slot.is_in_its_troop for slot in self.slots if slot.colour == colour]

    def on_this_board(self) -> z3.BoolRef:
        """A drawn board counts as having the radius of the smallest hexagon around it."""
        fields = self.rules.layout.fields
        return z3.And(self.radius == max(field.distance for field in fields), self.field_count == len(fields))

    def on_any_board(self) -> z3.BoolRef:
        """Any radius that holds the start fields. The field count is not linear in it, so is left free."""
        reach = max(field.distance for field in self.rules.start_fields)
        return z3.And(self.radius >= reach, self.field_count >= len(self.slots))


State = TokenState  # the name by which users' claims import it


@dataclass(frozen=True)
class TokenStep:
    """A move from `before`: the slot `mover` leaps, and may bring a grey to `grey`; unless it `passes`."""

    before: TokenState
    mover: z3.ArithRef
    leap: Leap
    passes: z3.BoolRef
    brings_grey: z3.BoolRef
    grey: Coordinates

    @staticmethod
    def unknown(before: TokenState) -> "TokenStep":
        passes, brings_grey = z3.Bools("passes brings_grey")
        return TokenStep(
            before, z3.Int("mover"), Leap.named("leap"), passes, brings_grey, Coordinates.named("grey")
        )

    def terms(self) -> list[z3.ExprRef]:
        return [self.mover, *self.leap.terms(), self.passes, self.brings_grey, *self.grey]

    @cached_property
    def picks(self) -> list[tuple[z3.BoolRef, TokenSlot]]:
        """Each slot, and whether it is the mover."""
        return [(self.mover == n, slot) for n, slot in enumerate(self.before.slots)]

    @cached_property
    def jumps(self) -> z3.BoolRef:
        return z3.And(z3.Not(self.passes), self.before.is_field(self.leap.landing))

    @cached_property
    def escapes(self) -> z3.BoolRef:
        return z3.And(z3.Not(self.passes), z3.Not(self.jumps))

    @cached_property
    def calls_for_grey(self) -> z3.BoolRef:
        return z3.And(self.escapes, self.before.rules.grey_after_win or z3.Not(self._without_mover.is_won))

    @cached_property
    def has_its_mover(self) -> z3.BoolRef:
        monkeys = self.picks[len(self.before.stones) :]
        return any_of(all_of([pick, slot.stands_on(self.leap.origin)]) for pick, slot in monkeys)

    @cached_property
    def legality(self) -> list[Fact]:
        """The step is legal if all these hold."""
        state, leap, rules = self.before, self.leap, self.before.rules
        is_offered = leap.is_offered(state.occupied, longest_row(rules))
        is_banned = leap.is_banned(state.jumped, state.last_origin, state.last_landing, rules)
        is_grey = any_of(all_of([pick, slot.grey]) for pick, slot in self.picks)
        may_pass = z3.And(state.jumped, rules.has_passing and rules.bans_return)
        is_due = z3.And(self.calls_for_grey, state.greys_in_box > 0)
        enters = z3.If(
            self.brings_grey,
            z3.And(is_due, self._grey_has_its_field()),
            ~z3.And(is_due, self._grey_has_room()),
        )
        said = [
            ("round-win", "nobody has won", z3.Not(state.is_won)),
            ("any-monkey", "the token `mover` is a monkey on the leap's origin", self.has_its_mover),
            ("turn", "only the ban lets a player pass", z3.Implies(self.passes, may_pass)),
            ("jump", "an unbroken row ends where the leap lands", z3.Or(self.passes, is_offered)),
            ("grey-stays", "a grey lands on the board", z3.Not(z3.And(is_grey, self.escapes))),
            ("no-undo", "the leap is not banned", z3.Or(self.passes, z3.Not(is_banned))),
            ("grey-enters", "a grey takes a free field, just if one is due and there is room", enters),
        ]
        return [Fact(f"rule_{rule}", f"Rule {rule}: {says}.", formula) for rule, says, formula in said]

    def _grey_has_its_field(self) -> z3.BoolRef:
        state, rules, grey = self.before, self.before.rules, self.grey
        is_target = state.is_field(grey) if greys_go_anywhere(rules) else grey.is_among(rules.grey_targets)
        in_the_way = self._without_mover if rules.grey_may_take_vacated else state
        return all_of([is_target, negated(in_the_way.occupied(grey))])

    def _grey_has_room(self) -> z3.BoolRef:
        state, rules = self.before, self.before.rules
        if greys_go_anywhere(rules):
            return z3.BoolVal(True) if rules.grey_may_take_vacated else state.has_a_free_field()
        is_vacated = z3.And(rules.grey_may_take_vacated, self.leap.origin.is_among(rules.grey_targets))
        return any_of([is_vacated, *(negated(state.occupied(field)) for field in rules.grey_targets)])

    @cached_property
    def _without_mover(self) -> TokenState:
        others = (replace(slot, on_board=all_of([slot.on_board, negated(pick)])) for pick, slot in self.picks)
        return replace(self.before, slots=tuple(others))

    @cached_property
    def after(self) -> TokenState:
        state, leap, jumps = self.before, self.leap, self.jumps
        target, lands = leap.landing.unless(self.escapes, self.grey), z3.Or(jumps, self.brings_grey)
        slots = []
        for pick, slot in self.picks:
            leaves = all_of([pick, self.escapes])
            on_board, grey = (z3.If(leaves, self.brings_grey, was) for was in (slot.on_board, slot.grey))
            at = slot.at.unless(all_of([pick, lands]), target)
            slots.append(TokenSlot(at, on_board, grey, slot.colour))
        return replace(
            state,
            slots=tuple(slots),
            turn=z3.If(state.turn == state.players, 1, state.turn + 1),
            jumped=jumps,
            last_origin=state.last_origin.unless(jumps, leap.origin),
            last_landing=state.last_landing.unless(jumps, leap.landing),
            greys_in_box=state.greys_in_box - count([self.brings_grey]),
            escaped=tuple(n + count([self._takes_out(colour)]) for colour, n in enumerate(state.escaped)),
            brought=state.brought + count([self.brings_grey]),
        )

    def _takes_out(self, colour: int) -> z3.BoolRef:
        return all_of([self.escapes, any_of(pick for pick, slot in self.picks if slot.colour == colour)])
