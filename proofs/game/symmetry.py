"""Turning or mirroring the board changes nothing."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import z3

from malpy.claims import Context, Outcome, guarantee, proved, skipped, unknown
from malpy.claims.induction import TIES, spot_checked
from malpy.claims.trails import Trail
from malpy.model import moving
from malpy.model.board import Board
from malpy.model.field import Field, symmetries
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.smt.leaps import Point, any_occupancy, longest_row
from malpy.smt.terms import replaced
from malpy.smt.tokens import State, Step, has_free_start
from malpy.support.messages import message

Symmetry = Mapping[Field, Field]


@guarantee(
    "The rules respect the board's symmetries: turn or mirror a position, and its moves follow.",
    pl="Zasady szanują symetrie planszy: wraz z pozycją obracają się i odbijają jej ruchy.",
    rules=["jump", "escape", "grey-enters", "no-undo", "turn"],
    method="solver",
    needs=TIES,
    cost=4,
)
def the_rules_respect_the_symmetries(context: Context) -> Outcome:
    rules = context.rules
    group = _respected(rules)
    if len(group) == 1:
        return skipped(message("guarantees.no_symmetry"))
    generators = _generators(group)

    def holds(trail: Trail) -> bool:
        symmetry, position = group[1 + len(trail.moves) % (len(group) - 1)], trail.position
        moves = {_turned_move(move, symmetry) for move in moving.legal_moves(position, rules)}
        return moves == set(moving.legal_moves(_turned_position(position, symmetry), rules))

    steps = [Step.unknown(State.unknown(rules, players)) for players in context.players]
    proof_holds = all(_commutes(context, step, each) for step in steps for each in generators)
    if broken := spot_checked(context, holds):
        return broken
    if not proof_holds:
        return unknown(message("guarantees.not_reached"))
    by_hand = message("guarantees.symmetry_by_hand", n=len(generators), all=len(group))
    return proved(context.scope(every_radius=True), by_hand=by_hand)


def _respected(rules: Rules) -> list[Symmetry]:
    """All twelve, unless greys enter on the start fields: then those that map these to themselves."""
    kept = set(rules.start_fields) if rules.grey_fields == "start" else set()
    return [each for each in symmetries(rules.radius) if {each[field] for field in kept} == kept]


def _generators(group: list[Symmetry]) -> list[Symmetry]:
    chosen: list[Symmetry] = []
    reached = [group[0]]
    for candidate in group:
        if candidate not in reached:
            chosen.append(candidate)
            for known in reached:  # grows as it is read
                products = ({field: each[image] for field, image in known.items()} for each in chosen)
                reached += [product for product in products if product not in reached]
    return chosen


def _commutes(context: Context, step: Step, symmetry: Symmetry) -> bool:
    """The step's image is legal in the state's image, and leads to the image of where the step leads."""
    radius = step.before.rules.radius
    down, right = symmetry[Field(1, 0, radius)], symmetry[Field(0, 1, radius)]

    def image(point: Point) -> Point:
        return Point(0, 0).ahead(Point(down.r, down.q), point.r).ahead(Point(right.r, right.q), point.q)

    def turned(state: State) -> State:
        slots = tuple(replace(slot, at=image(slot.at)) for slot in state.slots)
        last_origin, last_landing = image(state.last_origin), image(state.last_landing)
        return replace(state, slots=slots, last_origin=last_origin, last_landing=last_landing)

    leap = step.leap
    leap = replace(
        leap, origin=image(leap.origin), direction=image(leap.direction), landing=image(leap.landing)
    )
    twin = replace(step, before=turned(step.before), leap=leap, grey=image(step.grey))
    results = zip(twin.after.terms(), turned(step.after).terms(), strict=True)
    goal = z3.And(twin.is_legal, *(one == other for one, other in results))

    name = f"{step.before.players} players, axes to {down[:2]} and {right[:2]}"
    # With the row's formula taken for an unknown truth, the solver has far less to do.
    known = [step.is_offered, twin.is_offered], [z3.Bool("offered")] * 2
    if step.before.rules.grey_fields == "start":  # and likewise with whether a start field is free
        if not _room_commutes(context, name, step, twin, image):
            return False
        known = [*known[0], step.grey_has_room(), twin.grey_has_room()], known[1] + [z3.Bool("room")] * 2
    premises = [step.before.on_any_board(), replaced(step.is_legal, *known)]
    return (
        _rows_commute(context, name, step, twin, image)
        and context.solver.prove(f"{name}, step", premises, replaced(goal, *known)) is None
    )


def _rows_commute(
    context: Context, name: str, step: Step, twin: Step, image: Callable[[Point], Point]
) -> bool:
    """Taken fields map to taken fields; and so, whatever is taken, an offered leap maps to an offered one."""
    field, occupied, longest = Point.named("field"), any_occupancy(), longest_row(context.rules)
    taken_differs = step.before.occupied(field) != twin.before.occupied(image(field))
    offered = step.leap.is_offered(lambda point: occupied(image(point)), longest)
    return (
        context.solver.solve(f"{name}, fields", [taken_differs]) is None
        and context.solver.prove(f"{name}, rows", [offered], twin.leap.is_offered(occupied, longest)) is None
    )


def _room_commutes(
    context: Context, name: str, step: Step, twin: Step, image: Callable[[Point], Point]
) -> bool:
    """The same with the mover lifted; and so, whatever is taken, a start field is free in both or neither."""
    field, occupied, rules = Point.named("field"), any_occupancy(), step.before.rules
    taken_differs = step.lifted.occupied(field) != twin.lifted.occupied(image(field))
    room = has_free_start(lambda point: occupied(image(point)), rules)
    return (
        context.solver.solve(f"{name}, lifted", [taken_differs]) is None
        and context.solver.solve(f"{name}, room", [room != has_free_start(occupied, rules)]) is None
    )


def _turned_move(move: Move, symmetry: Symmetry) -> Move:
    if isinstance(move, Jump):
        return Jump(symmetry[move.origin], symmetry[move.landing])
    if isinstance(move, Escape):
        return Escape(symmetry[move.origin], move.grey and symmetry[move.grey])
    return move


def _turned_position(position: Position, symmetry: Symmetry) -> Position:
    board = Board(position.board.radius, {symmetry[field]: token for field, token in position.board.items()})
    last = position.last
    if isinstance(last, Jump):
        last = Jump(symmetry[last.origin], symmetry[last.landing])
    return replace(position, board=board, last=last)
