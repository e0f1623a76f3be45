"""Turning or mirroring the board changes nothing."""

from collections.abc import Callable
from dataclasses import replace

import z3

from malpy.claims import Context, Outcome, exhausted, guarantee, proved, unknown
from malpy.claims.induction import TIES, spot_checked
from malpy.conditions.logic import Fields
from malpy.model import moving
from malpy.model.board import Board
from malpy.model.field import Field, Symmetry
from malpy.model.moment import Action, Moment, Row
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position, usual_seats
from malpy.model.referee import Referee
from malpy.search.playouts import Trail
from malpy.smt.circuits import Fact, alike, field_set, has
from malpy.smt.leaps import Coordinates, any_occupancy, longest_row
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.radii import fits_every_radius, greys_go_anywhere
from malpy.smt.terms import replaced
from malpy.smt.tokens import TokenState, TokenStep
from malpy.support.messages import message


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
    group = list(rules.layout.symmetries_keeping(rules.grey_targets))
    if len(group) == 1:
        return exhausted(context.scope(cases=1), detail=message("guarantees.no_symmetry"))

    def holds(trail: Trail) -> bool:
        symmetry, position = group[1 + len(trail.moves) % (len(group) - 1)], trail.position
        moves = {_turned_move(move, symmetry) for move in moving.legal_moves(position, rules)}
        return moves == set(moving.legal_moves(_turned_position(position, symmetry), rules))

    if broken := spot_checked(context, holds):
        return broken
    if not all(_commutes_on_this_board(context, number, each) for number, each in enumerate(group[1:], 2)):
        return unknown(message("guarantees.not_reached"))
    if not (fits_every_radius(rules) and greys_go_anywhere(rules)):
        return proved(context.scope(cases=len(group)))
    generators = _generators(group)
    steps = [TokenStep.unknown(TokenState.unknown(rules, players)) for players in context.players]
    if not all(_commutes(context, step, each) for step in steps for each in generators):
        return proved(context.scope(cases=len(group)))
    by_hand = message("guarantees.symmetry_by_hand", n=len(generators), all=len(group))
    return proved(context.scope(every_radius=True), by_hand=by_hand)


def _commutes_on_this_board(context: Context, number: int, symmetry: Symmetry) -> bool:
    """A move is legal just if its image is legal in the position's image."""
    move = SymbolicMove(SymbolicPosition.unknown(context.rules, usual_seats(context.players[0])))
    now, action = move.before.moment, move.action

    def turned(fields: Fields) -> Fields:
        return field_set({image.bit: has(fields, field.bit) for field, image in symmetry.items()})

    tokens = {token: turned(fields) for token, fields in now.tokens.items()}
    twin = Moment(
        now.outline, now.seats, tokens, now.turns, turned(now.last_origin), turned(now.last_landing)
    )
    image = Action(tuple(Row(*map(turned, row)) for row in action.rows), turned(action.grey))
    differs = ~alike(move.before.referee.allows(action), Referee(context.rules, twin).allows(image))
    fact = Fact("the_image_differs", "A move is legal and its image is not, or the other way round.", differs)
    return context.solver.example(f"symmetry {number}, this board", [fact]) is None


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


def _commutes(context: Context, step: TokenStep, symmetry: Symmetry) -> bool:
    """The step's image is legal in the state's image, and leads to the image of where the step leads."""
    outline = step.before.rules.layout.outline
    down, right = symmetry[Field(1, 0, outline)], symmetry[Field(0, 1, outline)]

    def image(point: Coordinates) -> Coordinates:
        return (
            Coordinates(0, 0)
            .ahead(Coordinates(down.r, down.q), point.r)
            .ahead(Coordinates(right.r, right.q), point.q)
        )

    def turned(state: TokenState) -> TokenState:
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
    premises = [step.before.on_any_board(), replaced(step.is_legal, *known)]
    return (
        _rows_commute(context, name, step, twin, image)
        and context.solver.prove(f"{name}, step", premises, replaced(goal, *known)) is None
    )


def _rows_commute(
    context: Context, name: str, step: TokenStep, twin: TokenStep, image: Callable[[Coordinates], Coordinates]
) -> bool:
    """Taken fields map to taken fields; and so, whatever is taken, an offered leap maps to an offered one."""
    field, occupied, longest = Coordinates.named("field"), any_occupancy(), longest_row(context.rules)
    taken_differs = step.before.occupied(field) != twin.before.occupied(image(field))
    offered = step.leap.is_offered(lambda point: occupied(image(point)), longest)
    return (
        context.solver.solve(f"{name}, fields", [taken_differs]) is None
        and context.solver.prove(f"{name}, rows", [offered], twin.leap.is_offered(occupied, longest)) is None
    )


def _turned_move(move: Move, symmetry: Symmetry) -> Move:
    if isinstance(move, Jump):
        return Jump(symmetry[move.origin], symmetry[move.landing])
    if isinstance(move, Escape):
        return Escape(symmetry[move.origin], move.grey and symmetry[move.grey])
    return move


def _turned_position(position: Position, symmetry: Symmetry) -> Position:
    board = Board(position.board.outline, {symmetry[field]: token for field, token in position.board.items()})
    last = position.last
    if isinstance(last, Jump):
        last = Jump(symmetry[last.origin], symmetry[last.landing])
    return replace(position, board=board, last=last)
