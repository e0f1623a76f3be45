"""A round as Z3 formulas: a token is a pair of integer coordinates, and a hexagon's radius is a variable.

A state stands for the position that has one token for each slot on the board. A grey takes over the slot of
the monkey whose escape brought it, so the number of slots never changes. Two things are left out, and both
only allow more steps than the model does: repetition, and that a player may pass only when no other jump is
left. The claim `z3_steps_equal_the_models` proves the rest equal to the model.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import z3

from malpy.board.field import Field
from malpy.board.tokens import COLOURS
from malpy.model.rules import Rules
from malpy.smt.leaps import Coordinates, Leap, Occupied, longest_row
from malpy.smt.radii import greys_go_anywhere
from malpy.smt.terms import all_of, any_of, count, described, replaced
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
        slots = tuple(
            TokenSlot(
                Coordinates.named(f"token{n}"), z3.Bool(f"token{n}_on"), z3.Bool(f"token{n}_grey"), colour
            )
            for n, colour in enumerate(colours)
        )
        return TokenState(
            rules=rules,
            players=players,
            radius=z3.Int("radius"),
            field_count=z3.Int("field_count"),
            slots=slots,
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

    def is_field(self, point: Coordinates) -> z3.BoolRef:
        layout = self.rules.layout
        return point.is_among(layout.fields) if layout.radius is None else point.within(self.radius)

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

    def occupied(self, point: Coordinates | Field) -> z3.BoolRef:
        probe, formula = self._occupancy
        return replaced(formula, probe, point[:2])

    @cached_property
    def _occupancy(self) -> tuple[Coordinates, z3.BoolRef]:
        # Z3 substitutes many times faster than Python builds.
        probe = Coordinates.named("probe")
        return probe, any_of([z3.And(slot.on_board, slot.at.is_at(probe)) for slot in self.slots])

    def _members(self, colour: int) -> list[z3.BoolRef]:
        return [z3.And(slot.on_board, z3.Not(slot.grey)) for slot in self.slots if slot.colour == colour]

    def on_this_board(self) -> z3.BoolRef:
        """A drawn board counts as having the radius of the smallest hexagon around it."""
        fields = self.rules.layout.fields
        return z3.And(self.radius == max(field.distance for field in fields), self.field_count == len(fields))

    def on_any_board(self) -> z3.BoolRef:
        """Any radius that holds the start fields. The field count is not linear in it, so is left free."""
        reach = max(field.distance for field in self.rules.start_fields)
        return z3.And(self.radius >= reach, self.field_count >= len(self.slots))

    def is_set_up(self) -> z3.BoolRef:
        """Any colouring of any of the start fields, which covers every placement, crazy or not."""
        probe = Coordinates.named("probe")
        on_start = probe.is_among(self.rules.start_fields)
        return z3.And(
            *(
                slot.at.is_at(field)
                for slot, field in zip(self.stones, self.rules.layout.stones, strict=True)
            ),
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


State = TokenState  # the name by which users' claims import it


@dataclass(frozen=True)
class Surroundings:
    """All that the rules need to know in order to judge a monkey's move."""

    rules: Rules
    is_field: Callable[[Coordinates], z3.BoolRef]
    occupied: Occupied
    last: tuple[z3.BoolRef, Coordinates, Coordinates]
    is_won: z3.BoolRef
    mover_is_grey: z3.BoolRef
    leaving_wins: z3.BoolRef
    box_has_grey: z3.BoolRef
    has_free_field: z3.BoolRef

    def allow(self, leap: Leap, passes: z3.BoolRef, brings_grey: z3.BoolRef, grey: Coordinates) -> z3.BoolRef:
        banned = leap.is_banned(*self.last, self.rules)
        grey_comes = z3.And(
            self.call_for_grey(leap, passes), self.box_has_grey, self.grey_has_room(leap.origin)
        )
        has_its_field = z3.And(self._is_target(grey), self._is_free(grey, leap.origin))
        rules = {
            "round-win": ("nobody has won", z3.Not(self.is_won)),
            "jump": (
                "an unbroken row ends where the leap lands",
                leap.is_offered(self.occupied, longest_row(self.rules)),
            ),
            "grey-stays": (
                "a grey lands on the board",
                z3.Or(self.is_field(leap.landing), z3.Not(self.mover_is_grey)),
            ),
            "no-undo": (
                "the leap is not banned, unless it stands for a pass",
                z3.If(passes, z3.And(banned, self.rules.has_passing), z3.Not(banned)),
            ),
            "grey-enters": (
                "a grey comes just if one is due, and takes a free field",
                z3.And(brings_grey == grey_comes, z3.Implies(brings_grey, has_its_field)),
            ),
        }
        return all_of(
            described(f"rule_{rule}", f"Rule {rule}: {says}.", term) for rule, (says, term) in rules.items()
        )

    def call_for_grey(self, leap: Leap, passes: z3.BoolRef) -> z3.BoolRef:
        wanted = True if self.rules.grey_after_win else z3.Not(self.leaving_wins)
        return z3.And(z3.Not(passes), z3.Not(self.is_field(leap.landing)), wanted)

    def grey_has_room(self, origin: Coordinates) -> z3.BoolRef:
        if greys_go_anywhere(self.rules):
            return z3.BoolVal(True) if self.rules.grey_may_take_vacated else self.has_free_field
        return any_of(
            self._is_free(Coordinates(field.r, field.q), origin) for field in self.rules.grey_targets
        )

    def _is_target(self, point: Coordinates) -> z3.BoolRef:
        return (
            self.is_field(point) if greys_go_anywhere(self.rules) else point.is_among(self.rules.grey_targets)
        )

    def _is_free(self, point: Coordinates, origin: Coordinates) -> z3.BoolRef:
        free = z3.Not(self.occupied(point))
        return z3.Or(free, point.is_at(origin)) if self.rules.grey_may_take_vacated else free


@dataclass(frozen=True)
class TokenStep:
    """A move from `before`: the slot `mover` leaps, and may bring a grey to `grey`.

    In a step that `passes`, the leap is not made: it is the banned jump that entitles the player to pass.
    """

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
    def surroundings(self) -> Surroundings:
        state = self.before
        return Surroundings(
            state.rules,
            state.is_field,
            state.occupied,
            last=(state.jumped, state.last_origin, state.last_landing),
            is_won=state.is_won,
            mover_is_grey=any_of(
                z3.And(pick, slot.grey) for pick, slot in zip(self.picks, state.slots, strict=True)
            ),
            leaving_wins=self._lifted.is_won,
            box_has_grey=state.greys_in_box > 0,
            has_free_field=count(slot.on_board for slot in state.slots) < state.field_count,
        )

    @cached_property
    def calls_for_grey(self) -> z3.BoolRef:
        return self.surroundings.call_for_grey(self.leap, self.passes)

    @cached_property
    def is_offered(self) -> z3.BoolRef:
        return self.leap.is_offered(self.before.occupied, longest_row(self.before.rules))

    @cached_property
    def is_legal(self) -> z3.BoolRef:
        monkeys = zip(self.picks[len(self.before.stones) :], self.before.monkeys, strict=True)
        is_a_monkey = any_of(
            z3.And(pick, slot.on_board, slot.at.is_at(self.leap.origin)) for pick, slot in monkeys
        )
        allowed = self.surroundings.allow(self.leap, self.passes, self.brings_grey, self.grey)
        says = "The token `mover` is a monkey on the leap's origin, and every rule allows the leap."
        return described("the_step_is_legal", says, all_of([is_a_monkey, allowed]))

    @cached_property
    def after(self) -> TokenState:
        state, leap = self.before, self.leap
        jumps = z3.And(z3.Not(self.passes), z3.Not(self._into_forest))
        target = leap.landing.unless(self.escapes, self.grey)
        slots = []
        for pick, slot in zip(self.picks, state.slots, strict=True):
            leaves = z3.And(pick, self.escapes)
            slots.append(
                TokenSlot(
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
        return z3.Not(self.before.is_field(self.leap.landing))

    @cached_property
    def _lifted(self) -> TokenState:
        """The board with the mover taken off."""
        picked = zip(self.picks, self.before.slots, strict=True)
        slots = (replace(slot, on_board=z3.And(slot.on_board, z3.Not(pick))) for pick, slot in picked)
        return replace(self.before, slots=tuple(slots))

    def _takes_out(self, colour: int) -> z3.BoolRef:
        picked = zip(self.picks, self.before.slots, strict=True)
        return z3.And(self.escapes, any_of([pick for pick, slot in picked if slot.colour == colour]))
