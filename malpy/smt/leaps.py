"""The jump as a formula, over any notion of which fields are taken and for a board of any radius.

The claim `z3_steps_equal_the_models` ties it to the model.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import z3

from malpy.board.field import DIRECTIONS, ROW_LETTERS, Direction, Field
from malpy.model.rules import Rules
from malpy.smt.terms import all_of, any_of, as_term, equal, replaced

_LONGEST_ON_A_HEXAGON = len(ROW_LETTERS) - 1


class Coordinates(NamedTuple):
    """A field or a step, in the model's axial coordinates. Each is a Z3 integer or a plain one."""

    r: z3.ArithRef | int
    q: z3.ArithRef | int

    @staticmethod
    def named(name: str) -> "Coordinates":
        return Coordinates(z3.Int(f"{name}_r"), z3.Int(f"{name}_q"))

    @staticmethod
    def of(field: Field) -> "Coordinates":
        return Coordinates(field.r, field.q)

    def is_at(self, other: "Coordinates | Field | Direction") -> z3.BoolRef:
        return all_of([equal(self.r, other[0]), equal(self.q, other[1])])

    def ahead(self, direction: "Coordinates | Direction", steps: z3.ArithRef | int) -> "Coordinates":
        return Coordinates(self.r + steps * direction[0], self.q + steps * direction[1])

    def within(self, radius: z3.ArithRef | int) -> z3.BoolRef:
        axes = (self.r, self.q, self.r + self.q)
        return all_of(bound for axis in axes for bound in (-radius <= axis, axis <= radius))

    def is_among(self, fields: Iterable[Field]) -> z3.BoolRef:
        """Neighbours in a row are taken together, as a range."""
        runs: list[list[int]] = []
        for field in sorted(fields):
            if runs and runs[-1][0] == field.r and runs[-1][2] == field.q - 1:
                runs[-1][2] = field.q
            else:
                runs.append([field.r, field.q, field.q])
        r, q = as_term(self.r), as_term(self.q)
        return any_of(all_of([equal(r, row), q >= first, q <= last]) for row, first, last in runs)

    def unless(self, condition: z3.BoolRef, other: "Coordinates") -> "Coordinates":
        return Coordinates(z3.If(condition, other.r, self.r), z3.If(condition, other.q, self.q))


Occupied = Callable[[Coordinates], z3.BoolRef]


def for_any_point(test: Callable[[Coordinates], z3.BoolRef]) -> Callable[[Coordinates | Field], z3.BoolRef]:
    """The same test, built only once: Z3 substitutes many times faster than Python builds."""
    probe = Coordinates.named("probe")
    formula = test(probe)
    return lambda point: replaced(formula, probe, point[:2])


@dataclass(frozen=True)
class Leap:
    """From `origin` over a row of `length` tokens to `landing`, which may lie in the forest."""

    origin: Coordinates
    direction: Coordinates
    length: z3.ArithRef
    landing: Coordinates

    @staticmethod
    def named(name: str) -> "Leap":
        origin, direction, landing = (Coordinates.named(f"{name}_{part}") for part in ("from", "way", "to"))
        return Leap(origin, direction, z3.Int(f"{name}_length"), landing)

    def terms(self) -> list[z3.ArithRef]:
        return [*self.origin, *self.direction, self.length, *self.landing]

    @cached_property
    def is_straight(self) -> z3.BoolRef:
        """Whether the landing lies just beyond the row, in one of the six directions."""
        return any_of(
            all_of([self.direction.is_at(way), self.landing.is_at(self.origin.ahead(way, self.length + 1))])
            for way in DIRECTIONS
        )

    def row(self, longest: int) -> list[tuple[Coordinates, z3.BoolRef]]:
        """Each point ahead of the origin, and whether the row reaches that far."""
        return [(self.origin.ahead(self.direction, n), n <= self.length) for n in range(1, longest + 1)]

    def is_offered(self, occupied: Occupied, longest: int) -> z3.BoolRef:
        """Whether the row is there, unbroken, and ends where the leap lands."""
        row = [z3.Implies(is_in_the_row, occupied(point)) for point, is_in_the_row in self.row(longest)]
        ends = z3.Not(occupied(self.landing))
        return all_of([self.is_straight, self.length >= 1, self.length <= longest, *row, ends])

    def is_banned(
        self, jumped: z3.BoolRef, origin: Coordinates, landing: Coordinates, rules: Rules
    ) -> z3.BoolRef:
        """By a last move from `origin` to `landing`, if that `jumped` on the board."""
        if not rules.bans_return:
            return z3.BoolVal(False)
        same_monkey = z3.And(jumped, self.origin.is_at(landing))
        if rules.bans_jumper:
            return same_monkey
        return z3.And(same_monkey, self.landing.is_at(origin))


def any_occupancy() -> Occupied:
    """Taken fields of which nothing is known, so that what is proved holds for every arrangement."""
    taken = z3.Function("taken", z3.IntSort(), z3.IntSort(), z3.BoolSort())
    return lambda point: taken(point.r, point.q)


def longest_row(rules: Rules) -> int:
    """No row is longer on a drawn board; nor on the model's hexagons however full, nor on a larger one."""
    if rules.layout.radius is None:
        return max(1, *(len(line) - 1 for line in rules.layout.lines))
    return max(_LONGEST_ON_A_HEXAGON, *map(rules.monkeys_placed, rules.player_counts))
