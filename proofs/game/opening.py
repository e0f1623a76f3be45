"""A round can always begin."""

import z3

from malpy.claims import Context, Outcome, guarantee, proved, refuted, unknown
from malpy.claims.induction import TIES, refuted_by_leads, settled
from malpy.model import moving
from malpy.model.field import DIRECTIONS, Field
from malpy.model.position import Position, usual_seats
from malpy.records.game import Game
from malpy.search.playouts import Trail
from malpy.smt.leaps import Leap, any_occupancy, longest_row
from malpy.smt.terms import is_true_in
from malpy.support.messages import message


@guarantee(
    "Every set-up has a legal first move.",
    pl="W każdym rozstawieniu istnieje dozwolony pierwszy ruch.",
    rules=["placement", "turn", "jump"],
    method="solver",
    needs=[*TIES, "placement_always_completes"],
)
def every_set_up_has_a_first_move(context: Context) -> Outcome:
    def holds(trail: Trail) -> bool:
        return bool(trail.moves or trail.round.legal_moves())

    if broken := refuted_by_leads(context, holds):
        return broken
    lonely = {players: _set_up_without_neighbours(context, players) for players in context.players}

    def stuck(players: int) -> Outcome:
        rules, seats = context.rules, usual_seats(players)
        monkeys = zip(lonely[players], rules.colours(seats) * rules.troop(players), strict=True)
        start = Position(rules.layout.bare_board().put_all(dict(monkeys)), seats)
        if moving.legal_moves(start, rules):
            return unknown(message("guarantees.not_reached"))
        return refuted(Game(rules, start, ()), shortest=True)

    if unproved := [players for players, fields in lonely.items() if fields]:
        return settled(context, unproved, stuck)
    if not _a_neighbour_offers_a_jump(context):
        return unknown(message("guarantees.not_reached"))
    return proved(context.scope(every_radius=True), by_hand=message("guarantees.opening_by_hand"))


def _a_neighbour_offers_a_jump(context: Context) -> bool:
    """Next to a token, and with any row coming to an end, some length of leap is offered."""
    occupied, longest, leap = any_occupancy(), longest_row(context.rules), Leap.named("leap")
    ahead = [leap.origin.ahead(leap.direction, steps) for steps in range(longest + 2)]
    premises = [
        z3.Or([leap.direction.is_at(way) for way in DIRECTIONS]),
        occupied(ahead[1]),
        z3.Or([z3.Not(occupied(point)) for point in ahead[2:]]),
    ]
    offered = leap.is_offered(occupied, longest)
    of_length = [
        z3.substitute(offered, (leap.length, z3.IntVal(n)), *zip(leap.landing, ahead[n + 1], strict=True))
        for n in range(1, longest + 1)
    ]
    return context.solver.prove("a neighbour offers a jump", premises, z3.Or(of_length)) is None


def _set_up_without_neighbours(context: Context, players: int) -> list[Field]:
    """Start fields for all the monkeys with none next to another or to a stone; empty if there are none."""
    rules = context.rules
    taken = {field: z3.Bool(f"taken_{field}") for field in rules.start_fields}
    tokens = {**taken, **dict.fromkeys(rules.layout.stones, z3.BoolVal(True))}
    pairs = [(field, field.step(way)) for field in taken for way in DIRECTIONS if field.step(way) in tokens]
    touching = z3.Or([z3.BoolVal(False), *(z3.And(tokens[one], tokens[other]) for one, other in pairs)])
    placed = z3.PbEq([(flag, 1) for flag in taken.values()], rules.monkeys_placed(players))
    found = context.solver.prove(f"{players} players, two tokens touch", [placed], touching, logic="QF_FD")
    return [] if found is None else [field for field, flag in taken.items() if is_true_in(found, flag)]
