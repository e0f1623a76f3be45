"""What is true of the jump on any board, however its fields are taken."""

from collections import Counter
from dataclasses import replace

import z3

from malpy.claims import Context, Outcome, guarantee, proved, skipped, unknown
from malpy.claims.induction import TIES, Argument, by_induction, spot_checked
from malpy.claims.trails import TrailTest
from malpy.model import jumping, moving
from malpy.model.field import fields_between
from malpy.model.move import Escape, Jump
from malpy.model.position import Last, Position
from malpy.search.playouts import Trail
from malpy.smt.leaps import Coordinates, Leap, Occupied, any_occupancy, longest_row
from malpy.smt.tokens import TokenStep
from malpy.support.messages import message


def _for_every_arrangement(
    context: Context, premises: list[z3.BoolRef], conclusion: z3.BoolRef, holds: TrailTest
) -> Outcome:
    if context.solver.prove("any arrangement", premises, conclusion) is not None:
        return spot_checked(context, holds) or unknown(message("guarantees.not_reached"))
    return spot_checked(context, holds) or proved(context.scope(every_radius=True))


@guarantee(
    "A jump has one landing, and no two jumps of a monkey share it.",
    pl="Skok kończy się w jednym miejscu, a dwa różne skoki małpy nigdy w tym samym.",
    rules=["jump"],
    method="solver",
    needs=TIES,
)
def a_jump_has_one_landing(context: Context) -> Outcome:
    occupied, longest = any_occupancy(), longest_row(context.rules)
    one = Leap.named("one")
    other = replace(Leap.named("other"), origin=one.origin)
    both = [leap.is_offered(occupied, longest) for leap in (one, other)]

    def holds(trail: Trail) -> bool:
        jumps = [jump for jump in jumping.offered_jumps(trail.position) if isinstance(jump, Jump)]
        ways = Counter((j.origin, *(fields_between(j.origin, j.landing) or [j.landing])[:1]) for j in jumps)
        return max(ways.values(), default=0) <= 1

    same_way, same_landing = one.direction.is_at(other.direction), one.landing.is_at(other.landing)
    return _for_every_arrangement(context, both, same_way == same_landing, holds)


@guarantee(
    "A jump that lands on the board can be jumped back, the ban aside.",
    pl="Każdy skok w obrębie planszy da się cofnąć, jeśli pominąć zakaz cofania.",
    rules=["jump", "no-undo"],
    method="solver",
    needs=TIES,
)
def a_jump_can_be_reversed(context: Context) -> Outcome:
    occupied, longest = any_occupancy(), longest_row(context.rules)
    there = Leap.named("leap")
    back = Leap(
        there.landing, Coordinates(-there.direction.r, -there.direction.q), there.length, there.origin
    )
    premises = [there.is_offered(occupied, longest)]

    def occupied_after(point: Coordinates) -> z3.BoolRef:
        return z3.Or(point.is_at(there.landing), z3.And(occupied(point), z3.Not(point.is_at(there.origin))))

    def holds(trail: Trail) -> bool:
        if not trail.moves or not isinstance(jump := trail.moves[-1], Jump):
            return True
        return jump.reversed() in moving.legal_jumps(replace(trail.position, last=Last.NONE), context.rules)

    return _for_every_arrangement(context, premises, back.is_offered(occupied_after, longest), holds)


@guarantee(
    "The undo ban removes at most one jump.",
    pl="Zakaz cofania odbiera najwyżej jeden skok.",
    rules=["no-undo"],
    method="solver",
    needs=TIES,
)
def the_ban_removes_at_most_one_jump(context: Context) -> Outcome:
    rules = context.rules
    if rules.bans_jumper:
        return skipped(message("guarantees.same_monkey"))
    occupied, last = (
        any_occupancy(),
        (z3.Bool("jumped"), Coordinates.named("last_from"), Coordinates.named("last_to")),
    )
    one, other = Leap.named("one"), Leap.named("other")
    premises = [leap.is_offered(occupied, longest_row(rules)) for leap in (one, other)]
    premises.append(z3.Not(z3.And(one.origin.is_at(other.origin), one.direction.is_at(other.direction))))

    def holds(trail: Trail) -> bool:
        unbanned = set(moving.legal_jumps(replace(trail.position, last=Last.NONE), rules))
        return len(unbanned - set(moving.legal_jumps(trail.position, rules))) <= 1

    both_banned = z3.And(one.is_banned(*last, rules), other.is_banned(*last, rules))
    return _for_every_arrangement(context, premises, z3.Not(both_banned), holds)


@guarantee(
    "A parity class of fields with no token stays empty until a grey comes.",
    pl="Klasa parzystości pól, w której nie ma żetonu, pozostaje pusta, dopóki nie wejdzie siwa.",
    rules=["jump", "grey-enters"],
    method="solver",
    needs=TIES,
    cost=1,
)
def an_empty_parity_class_stays_empty(context: Context) -> Outcome:
    """A class is the fields whose two coordinates have given remainders modulo 2."""
    in_class = z3.Function("in_class", z3.IntSort(), z3.IntSort(), z3.BoolSort())

    def token_behind(leap: Leap, occupied: Occupied) -> z3.BoolRef:
        """Two steps behind the landing stands the jumper, or a token of the row."""
        made = z3.And(occupied(leap.origin), leap.is_offered(occupied, longest_row(context.rules)))
        return z3.Implies(made, occupied(leap.landing.ahead(leap.direction, -2)))

    def each_step(step: TokenStep) -> z3.BoolRef:
        # All that is used of a class: it has a field if and only if it has the one two steps behind.
        behind = step.leap.landing.ahead(step.leap.direction, -2)
        is_a_class = in_class(*step.leap.landing) == in_class(*behind)
        lemmas = z3.And(is_a_class, token_behind(step.leap, step.before.occupied))
        before, after = (
            z3.Or([z3.And(slot.on_board, in_class(*slot.at)) for slot in state.slots])
            for state in (step.before, step.after)
        )
        return z3.Implies(z3.And(lemmas, after), z3.Or(before, step.brings_grey))

    def classes(position: Position) -> set[tuple[int, int]]:
        return {(field.r % 2, field.q % 2) for field in position.board}

    def holds(trail: Trail) -> bool:
        if not trail.earlier or (isinstance(move := trail.moves[-1], Escape) and move.grey):
            return True
        return classes(trail.position) <= classes(trail.earlier.position)

    field, way, remainders = (
        Coordinates.named("field"),
        Coordinates.named("way"),
        Coordinates.named("remainder"),
    )
    here, behind = (remainders.is_at(Coordinates(p.r % 2, p.q % 2)) for p in (field, field.ahead(way, -2)))
    lemmas = {
        "two steps keep the class": here == behind,
        "a token stands behind the landing": token_behind(Leap.named("leap"), any_occupancy()),
    }
    if any(context.solver.solve(name, [z3.Not(lemma)]) is not None for name, lemma in lemmas.items()):
        return unknown(message("guarantees.not_reached"))
    return by_induction(context, Argument(each_step=each_step), holds)
