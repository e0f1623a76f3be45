"""The tie of the Z3 jump to the model's."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

import z3

from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.messages import Message, message
from malpy.model import jumping
from malpy.model.board import Board
from malpy.model.field import DIRECTIONS, Direction, Field, fields
from malpy.model.position import Position, usual_seats
from malpy.smt.leaps import Leap, Point, any_occupancy, longest_row
from malpy.smt.snapshots import filled_in
from malpy.verification.forking import every_path


class _Path(NamedTuple):
    """One way that the model's jump can go."""

    origin: Field
    direction: Direction
    taken: Mapping[Field, bool]
    landing: Field | None


@guarantee(
    "The Z3 jump equals the model's, from every field, in every direction, however the board is filled.",
    pl="Skok w Z3 jest równy skokowi w modelu: z każdego pola, w każdym kierunku i przy każdym układzie.",
    rules=["jump"],
    method="solver",
    cost=3,
)
def z3_jumps_equal_the_models(context: Context) -> Outcome:
    occupied, leap = any_occupancy(), Leap.named("leap")
    offered = leap.is_offered(occupied, longest_row(context.rules))

    @cache
    def seen(field: Field, taken: bool) -> z3.BoolRef:
        is_taken = occupied(Point(field.r, field.q))
        return is_taken if taken else z3.Not(is_taken)

    @cache
    def lands(landing: Field, length: int) -> z3.BoolRef:
        return z3.And(leap.landing.is_at(landing), leap.length == length)

    @cache
    def offered_from(origin: Field, direction: Direction) -> z3.BoolRef:
        return filled_in(offered, [*leap.origin, *leap.direction], [origin.r, origin.q, *direction])

    def agrees(path: _Path) -> z3.BoolRef:
        said = lands(path.landing, _steps(path.origin, path.landing) - 1) if path.landing else False
        looks = [seen(field, taken) for field, taken in path.taken.items()]
        return z3.Implies(z3.And(looks), offered_from(path.origin, path.direction) == said)

    cases = 0
    for direction in DIRECTIONS:
        agreement = [(path, agrees(path)) for path in _paths(context, direction)]
        cases += len(agreement)
        name = f"direction {DIRECTIONS.index(direction) + 1} of 6"
        found = context.solver.solve(name, [z3.Or([z3.Not(formula) for _, formula in agreement])])
        if found is not None:
            wrong = (path for path, formula in agreement if z3.is_false(found.eval(formula, True)))
            return refuted(detail=_evidence(next(wrong)))
    return proved(context.scope(cases=cases))


def _paths(context: Context, direction: Direction) -> Iterator[_Path]:
    def landing(origin: Field, board: Board) -> Field | None:
        context.check_time()
        return jumping.landing(Position(board, usual_seats(2)), origin, direction)

    for origin in fields(context.rules.radius):
        for taken, found in every_path(origin.radius, partial(landing, origin), given=origin):
            yield _Path(origin, direction, taken, found)


def _steps(origin: Field, target: Field) -> int:
    return Field(target.r - origin.r, target.q - origin.q, origin.radius).distance


def _evidence(path: _Path) -> Message:
    looked_at = {field: taken for field, taken in path.taken.items() if not field.in_forest}
    return message(
        "ties.jump_differs",
        origin=path.origin,
        way=message(f"ties.direction{DIRECTIONS.index(path.direction)}"),
        taken=tuple(field for field, taken in looked_at.items() if taken),
        free=tuple(field for field, taken in looked_at.items() if not taken) or "–",
        landing=path.landing or message("ties.no_jump"),
    )
