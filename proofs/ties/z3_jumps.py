"""The tie of the Z3 jump to the model's."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import z3

from malpy import specification
from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.claims.induction import spot_checked
from malpy.model import jumping
from malpy.model.board import Board
from malpy.model.field import DIRECTIONS, Direction, Field, fields
from malpy.model.position import Position, usual_seats
from malpy.smt.leaps import Leap, any_occupancy, longest_row
from malpy.smt.obligations import Ledger
from malpy.smt.terms import all_of
from malpy.support.messages import Message, message
from malpy.verification.forking import every_path

_Shape = tuple[tuple[tuple[Direction, bool], ...], Direction | None]


class _Path(NamedTuple):
    """One way that the model's jump can go."""

    origin: Field
    direction: Direction
    taken: Mapping[Field, bool]
    landing: Field | None

    def shape(self) -> _Shape:
        """The same, as seen from the origin."""
        looks = tuple((self._offset(field), taken) for field, taken in self.taken.items())
        return looks, self.landing and self._offset(self.landing)

    def _offset(self, field: Field) -> Direction:
        return Direction(field.r - self.origin.r, field.q - self.origin.q)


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

    def agrees(shape: _Shape) -> z3.BoolRef:
        looks, landing = shape
        seen = all_of(occupied(leap.origin.ahead(offset, 1)) == taken for offset, taken in looks)
        if landing is None:
            return z3.Implies(seen, z3.Not(offered))
        length = Field(*landing, 0).distance - 1
        lands = z3.And(leap.landing.is_at(leap.origin.ahead(landing, 1)), leap.length == length)
        return z3.Implies(seen, offered == lands)

    smallest, largest = specification.settings()["radius"].range or (context.rules.radius,) * 2
    radii = sorted(range(smallest, largest + 1), key=lambda radius: radius != context.rules.radius)
    cases = 0
    for number, direction in enumerate(DIRECTIONS, 1):
        paths = [path for radius in radii for path in _paths(context, radius, direction)]
        cases += len(paths)
        # Paths that differ only in their origin are proved together, from an origin left open.
        shapes = {path.shape(): path for path in reversed(paths)}
        agreement = [(agrees(shape), path) for shape, path in shapes.items()]
        goal = all_of(formula for formula, _ in agreement)
        found = context.solver.prove(f"direction {number} of 6", [leap.direction.is_at(direction)], goal)
        if found is not None:
            scratch = Ledger(context.deadline)
            simplest_first = sorted(agreement, key=lambda pair: len(pair[1].taken))
            heading = leap.direction.is_at(direction)
            wrong = (p for f, p in simplest_first if scratch.solve("path", [heading, z3.Not(f)]) is not None)
            return _refuted_by(context, next(wrong))
    note = message("ties.radii", low=smallest, high=largest)
    return proved(context.scope(every_radius=True, cases=cases, note=note))


def _paths(context: Context, radius: int, direction: Direction) -> Iterator[_Path]:
    def landing(origin: Field, board: Board) -> Field | None:
        context.check_time()
        return jumping.landing(Position(board, usual_seats(2)), origin, direction)

    for origin in fields(radius):
        for taken, found in every_path(origin.radius, partial(landing, origin), given=origin):
            yield _Path(origin, direction, taken, found)


def _refuted_by(context: Context, wrong: _Path) -> Outcome:
    """With a game to a position in which the model's jump goes that way, if a few random ones get there."""
    looks, landing = wrong.shape()

    def goes_wrong(position: Position, origin: Field) -> bool:
        same_row = all(position.is_occupied(origin.step(offset)) == taken for offset, taken in looks)
        return same_row and jumping.landing(position, origin, wrong.direction) == (
            landing and origin.step(landing)
        )

    shown = spot_checked(
        context, lambda trail: not any(goes_wrong(trail.position, f) for f in trail.position.board)
    )
    return refuted(*(shown.games if shown else ()), detail=_evidence(wrong))


def _evidence(path: _Path) -> Message:
    looked_at = {field: taken for field, taken in path.taken.items() if not field.in_forest}
    return message(
        "ties.jump_differs",
        radius=path.origin.radius,
        origin=path.origin,
        way=message(f"ties.direction{DIRECTIONS.index(path.direction)}"),
        taken=tuple(field for field, taken in looked_at.items() if taken),
        free=tuple(field for field, taken in looked_at.items() if not taken) or "–",
        landing=path.landing or message("ties.no_jump"),
    )
