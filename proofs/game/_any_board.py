"""Claims about the jump once more, over coordinates: for any board, however its fields are taken."""

from collections.abc import Callable
from dataclasses import replace

import z3

from malpy.claims import Context
from malpy.smt.leaps import Coordinates, Leap, any_occupancy, longest_row
from malpy.smt.radii import greys_go_anywhere


def has_one_landing(context: Context) -> bool:
    occupied, longest, one = any_occupancy(), longest_row(context.rules), Leap.named("one")
    other = replace(Leap.named("other"), origin=one.origin)
    both = [leap.is_offered(occupied, longest) for leap in (one, other)]
    same_way, same_landing = one.direction.is_at(other.direction), one.landing.is_at(other.landing)
    return context.solver.prove("any arrangement", both, same_way == same_landing) is None


def can_be_reversed(context: Context) -> bool:
    occupied, longest, there = any_occupancy(), longest_row(context.rules), Leap.named("leap")
    back = Leap(
        there.landing, Coordinates(-there.direction.r, -there.direction.q), there.length, there.origin
    )

    def occupied_after(point: Coordinates) -> z3.BoolRef:
        return z3.Or(point.is_at(there.landing), z3.And(occupied(point), z3.Not(point.is_at(there.origin))))

    offered = [there.is_offered(occupied, longest)]
    return context.solver.prove("any arrangement", offered, back.is_offered(occupied_after, longest)) is None


def bans_at_most_one(context: Context) -> bool:
    rules, occupied = context.rules, any_occupancy()
    last = z3.Bool("jumped"), Coordinates.named("last_from"), Coordinates.named("last_to")
    one, other = Leap.named("one"), Leap.named("other")
    premises = [leap.is_offered(occupied, longest_row(rules)) for leap in (one, other)]
    premises.append(z3.Not(z3.And(one.origin.is_at(other.origin), one.direction.is_at(other.direction))))
    both_banned = z3.And(one.is_banned(*last, rules), other.is_banned(*last, rules))
    return context.solver.prove("any arrangement", premises, z3.Not(both_banned)) is None


def lands_in_a_taken_class(context: Context) -> bool:
    """Two steps behind the landing, and so in its class, stands the jumper or a token of the row."""
    occupied, leap = any_occupancy(), Leap.named("leap")
    made = [occupied(leap.origin), leap.is_offered(occupied, longest_row(context.rules))]
    behind = leap.landing.ahead(leap.direction, -2)
    is_alike = z3.And(behind.r % 2 == leap.landing.r % 2, behind.q % 2 == leap.landing.q % 2)
    return context.solver.prove("any arrangement", made, z3.And(occupied(behind), is_alike)) is None


def is_symmetric(context: Context) -> bool:
    """A turn by a sixth and a mirroring keep all that a move reads: the rows, the ban and the edge."""
    rules, occupied, leap, radius = context.rules, any_occupancy(), Leap.named("leap"), z3.Int("radius")
    jumped, ends = z3.Bool("jumped"), (Coordinates.named("last_from"), Coordinates.named("last_to"))

    def is_kept_by(image: Callable[[Coordinates], Coordinates]) -> z3.BoolRef:
        twin = Leap(image(leap.origin), image(leap.direction), leap.length, image(leap.landing))
        is_offered = leap.is_offered(lambda point: occupied(image(point)), longest_row(rules))
        return z3.And(
            twin.is_offered(occupied, longest_row(rules)) == is_offered,
            twin.is_banned(jumped, image(ends[0]), image(ends[1]), rules)
            == leap.is_banned(jumped, *ends, rules),
            twin.landing.within(radius) == leap.landing.within(radius),
        )

    both = z3.And(
        is_kept_by(lambda p: Coordinates(-p.q, p.r + p.q)), is_kept_by(lambda p: Coordinates(p.q, p.r))
    )
    return greys_go_anywhere(rules) and context.solver.prove("any arrangement", [], both) is None
