"""The rows of a board: every straight way from a field to a later one, or on into the forest."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from malpy.board.field import DIRECTIONS, Outline, bits, fields_ahead
from malpy.board.tokens import Token
from malpy.conditions.logic import NOWHERE
from malpy.model.moment import Moment, Row
from malpy.model.move import Escape, Jump

# The rows from one field in one direction, by length: the step first, and last the jump into the forest.
Ray = tuple[Row, ...]


class _Rays(dict[int, tuple[Ray, ...]]):
    """Worked out for a field when it is first asked for, since a short job needs few."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline

    def __missing__(self, origin: int) -> tuple[Ray, ...]:
        field = self.outline.field_at(origin)
        lines = ([each.bit for each in fields_ahead(field, direction)] for direction in DIRECTIONS)
        self[origin] = tuple(
            tuple(Row(origin, sum(line[:length]), landing) for length, landing in enumerate([*line, NOWHERE]))
            if line
            else ()
            for line in lines
        )
        return self[origin]


@lru_cache(maxsize=64)
def rays(outline: Outline) -> Mapping[int, tuple[Ray, ...]]:
    """For the bit of any field, a ray for each of the `DIRECTIONS`. One straight into the forest is empty."""
    return _Rays(outline)


def rows_from(outline: Outline, origins: int, *, with_steps: bool) -> list[Row]:
    first = 0 if with_steps else 1
    return [row for origin in bits(origins) for ray in rays(outline)[origin] for row in ray[first:]]


def rows_to_try(moment: Moment, *, with_steps: bool) -> Sequence[Row]:
    """Every row that the moment can offer. On a known board, a ray has one: that to its first free field."""
    stones = moment.holding(Token.STONE)
    if not isinstance(moment.taken, int):
        return rows_from(moment.outline, moment.outline.everywhere & ~stones, with_steps=with_steps)
    return open_rows(moment.outline, moment.taken & ~stones, moment.taken, with_steps=with_steps)


def open_rows(outline: Outline, origins: int, taken: int, *, with_steps: bool) -> list[Row]:
    """From each of the origins and in each direction, the row to the first field that is not taken."""
    found, rays_from = [], rays(outline)
    for origin in bits(origins):
        for ray in rays_from[origin]:
            for row in ray:
                if not row.landing & taken:
                    if row.over or with_steps:
                        found.append(row)
                    break
    return found


@lru_cache(maxsize=4096)
def rows_of(jump: Jump | Escape) -> tuple[Row, ...]:
    """The rows along which a single jump could be made: one at most, or for an escape each way out."""
    origin, landing = jump.origin, jump.landing if isinstance(jump, Jump) else None
    if origin.in_forest or (landing and landing.in_forest):
        return ()
    rows = rows_from(origin.outline, origin.bit, with_steps=True)
    return tuple(row for row in rows if row.landing == (landing.bit if landing else NOWHERE))
