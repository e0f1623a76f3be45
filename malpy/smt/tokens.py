"""A round as Z3 formulas: a token is a pair of integer coordinates, and the board's radius is a variable.

A grey takes over the slot of the monkey whose escape brought it, so the number of slots never changes.
Two things are left out, and both only allow more steps than the model does: repetition, and that a player
may pass only when no other jump is left. The claim `z3_steps_equal_the_models` ties the rest to the model.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import z3

from malpy.model.board import COLOURS
from malpy.model.field import Field, centre, fields
from malpy.model.rules import Rules
from malpy.smt.leaps import Leap, Point, longest_row
from malpy.smt.terms import any_of, count, replaced
from malpy.support.arguments import as_count

STONE = 0


@dataclass(frozen=True)
class Slot:
    """One token. `colour` is the owner's seat less one; the ownerless come next, and the stone has None."""

    at: Point
    on_board: z3.BoolRef
    grey: z3.BoolRef
    colour: int | None


@dataclass(frozen=True)
class State:
    """A moment of a round. `escaped` counts by colour; `brought`, the escapes that brought a grey."""

    rules: Rules
    players: int
    radius: z3.ArithRef
    field_count: z3.ArithRef
    slots: tuple[Slot, ...]
    turn: z3.ArithRef
    jumped: z3.BoolRef
    last_origin: Point
    last_landing: Point
    greys_in_box: z3.ArithRef
    escaped: tuple[z3.ArithRef, ...]
    brought: z3.ArithRef

    @staticmethod
    def unknown(rules: Rules, players: int) -> "State":
        troop, placed = rules.troop(players), rules.monkeys_placed(players)
        colours = [None, *(n // troop for n in range(placed))]
        slots = tuple(
            Slot(Point.named(f"token{n}"), z3.Bool(f"token{n}_on"), z3.Bool(f"token{n}_grey"), colour)
            for n, colour in enumerate(colours)
        )
        return State(
            rules=rules,
            players=players,
            radius=z3.Int("radius"),
            field_count=z3.Int("field_count"),
            slots=slots,
            turn=z3.Int("turn"),
            jumped=z3.Bool("last_jumped"),
            last_origin=Point.named("last_from"),
            last_landing=Point.named("last_to"),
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
    def stone(self) -> Slot:
        return self.slots[STONE]

    @property
    def monkeys(self) -> tuple[Slot, ...]:
        return self.slots[STONE + 1 :]

    @cached_property
    def greys(self) -> z3.ArithRef:
        """How many stand on the board."""
        return count(z3.And(slot.on_board, slot.grey) for slot in self.monkeys)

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

    def occupied(self, point: Point | Field) -> z3.BoolRef:
        probe, formula = self._occupancy
        return replaced(formula, probe, point[:2])

    @cached_property
    def _occupancy(self) -> tuple[Point, z3.BoolRef]:
        # Z3 substitutes many times faster than Python builds.
        probe = Point.named("probe")
        return probe, any_of([z3.And(slot.on_board, slot.at.is_at(probe)) for slot in self.slots])

    def _members(self, colour: int) -> list[z3.BoolRef]:
        return [z3.And(slot.on_board, z3.Not(slot.grey)) for slot in self.slots if slot.colour == colour]

    def on_this_board(self) -> z3.BoolRef:
        return z3.And(self.radius == self.rules.radius, self.field_count == len(fields(self.rules.radius)))

    def on_any_board(self) -> z3.BoolRef:
        """Any radius that holds the start fields. The field count is not linear in it, so is left free."""
        reach = max(field.distance for field in self.rules.start_fields)
        return z3.And(self.radius >= reach, self.field_count >= len(self.slots))

    def is_set_up(self) -> z3.BoolRef:
        """Any colouring of any of the start fields, which covers every placement, crazy or not."""
        probe = Point.named("probe")
        on_start = any_of([probe.is_at(field) for field in self.rules.start_fields])
        return z3.And(
            self.stone.at.is_at(centre(self.rules.radius)),
            *(replaced(on_start, probe, slot.at) for slot in self.monkeys),
            *(z3.And(slot.on_board, z3.Not(slot.grey)) for slot in self.slots),
            *(
                z3.Not(slot.at.is_at(other.at))
                for n, slot in enumerate(self.monkeys)
                for other in self.monkeys[:n]
            ),
            *(counter == 0 for counter in (*self.escaped, self.brought)),
            self.greys_in_box == self.rules.greys,
            self.turn == 1,
            z3.Not(self.jumped),
        )


@dataclass(frozen=True)
class Step:
    """A move from `before`: the slot `mover` leaps, and may bring a grey to `grey`.

    In a step that `passes`, the leap is not made: it is the banned jump that entitles the player to pass.
    """

    before: State
    mover: z3.ArithRef
    leap: Leap
    passes: z3.BoolRef
    brings_grey: z3.BoolRef
    grey: Point

    @staticmethod
    def unknown(before: State) -> "Step":
        passes, brings_grey = z3.Bools("passes brings_grey")
        return Step(before, z3.Int("mover"), Leap.named("leap"), passes, brings_grey, Point.named("grey"))

    def terms(self) -> list[z3.ExprRef]:
        leap = [*self.leap.origin, *self.leap.direction, self.leap.length, *self.leap.landing]
        return [self.mover, *leap, self.passes, self.brings_grey, *self.grey]

    @cached_property
    def picks(self) -> list[z3.BoolRef]:
        """For each slot, whether it is the mover."""
        return [self.mover == n for n in range(len(self.before.slots))]

    @cached_property
    def escapes(self) -> z3.BoolRef:
        return z3.And(z3.Not(self.passes), self._into_forest)

    @cached_property
    def calls_for_grey(self) -> z3.BoolRef:
        wanted = True if self.before.rules.grey_after_win else z3.Not(self.lifted.is_won)
        return z3.And(self.escapes, wanted)

    @cached_property
    def is_offered(self) -> z3.BoolRef:
        return self.leap.is_offered(self.before.occupied, longest_row(self.before.rules))

    @cached_property
    def is_legal(self) -> z3.BoolRef:
        state, leap, rules = self.before, self.leap, self.before.rules
        picked = list(zip(self.picks, state.slots, strict=True))
        banned = leap.is_banned(state.jumped, state.last_origin, state.last_landing, rules)
        grey_comes = z3.And(self.calls_for_grey, state.greys_in_box > 0, self.grey_has_room())
        return z3.And(
            z3.Not(state.is_won),
            any_of([z3.And(pick, slot.on_board, slot.at.is_at(leap.origin)) for pick, slot in picked]),
            self.mover != STONE,
            self.is_offered,
            z3.Not(z3.And(self._into_forest, any_of([z3.And(pick, slot.grey) for pick, slot in picked]))),
            z3.If(self.passes, z3.And(banned, rules.stuck == "pass"), z3.Not(banned)),
            self.brings_grey == grey_comes,
            z3.Implies(self.brings_grey, self._grey_may_enter(self.grey)),
        )

    @cached_property
    def after(self) -> State:
        state, leap = self.before, self.leap
        jumps = z3.And(z3.Not(self.passes), z3.Not(self._into_forest))
        target = leap.landing.unless(self.escapes, self.grey)
        slots = []
        for pick, slot in zip(self.picks, state.slots, strict=True):
            leaves = z3.And(pick, self.escapes)
            slots.append(
                Slot(
                    at=slot.at.unless(z3.And(pick, z3.Or(jumps, self.brings_grey)), target),
                    on_board=z3.If(leaves, self.brings_grey, slot.on_board),
                    grey=z3.If(leaves, self.brings_grey, slot.grey),
                    colour=slot.colour,
                )
            )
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

    @cached_property
    def _into_forest(self) -> z3.BoolRef:
        return z3.Not(self.leap.landing.within(self.before.radius))

    @cached_property
    def lifted(self) -> State:
        """The board with the mover taken off."""
        picked = zip(self.picks, self.before.slots, strict=True)
        slots = (replace(slot, on_board=z3.And(slot.on_board, z3.Not(pick))) for pick, slot in picked)
        return replace(self.before, slots=tuple(slots))

    def _takes_out(self, colour: int) -> z3.BoolRef:
        picked = zip(self.picks, self.before.slots, strict=True)
        return z3.And(self.escapes, any_of([pick for pick, slot in picked if slot.colour == colour]))

    def _grey_may_enter(self, point: Point) -> z3.BoolRef:
        rules = self.before.rules
        free = z3.And(point.within(self.before.radius), z3.Not(self.lifted.occupied(point)))
        if rules.grey_fields == "not-vacated":
            return z3.And(free, z3.Not(point.is_at(self.leap.origin)))
        if rules.grey_fields == "start":
            return z3.And(free, any_of([point.is_at(field) for field in rules.start_fields]))
        return free

    def grey_has_room(self) -> z3.BoolRef:
        state = self.before
        if state.rules.grey_fields == "not-vacated":
            return count(slot.on_board for slot in state.slots) < state.field_count
        if state.rules.grey_fields == "start":
            return has_free_start(self.lifted.occupied, state.rules)
        return z3.BoolVal(True)  # the field just left is free


def has_free_start(occupied: Callable[[Point], z3.BoolRef], rules: Rules) -> z3.BoolRef:
    return any_of([z3.Not(occupied(Point(field.r, field.q))) for field in rules.start_fields])
