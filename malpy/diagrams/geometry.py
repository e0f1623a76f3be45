"""Where things lie in a diagram. A point is a complex number: x to the right, y down, the stone at 0."""

from typing import NamedTuple

from malpy.model.field import DIRECTIONS, Field

FIELD_WIDTH = 52
ROW_HEIGHT = 45
CAPTION_HEIGHT = 18
FOREST_ROUNDING = 12


class Viewport(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def point(field: Field) -> complex:
    return complex(FIELD_WIDTH * (field.q + field.r / 2), ROW_HEIGHT * field.r)


def token_point(field: Field) -> complex:
    """A token stands a little high, to leave room for the field's name."""
    return point(field) - 6j


def forest_corners(radius: int) -> list[complex]:
    """The forest is one more ring of fields deep."""
    return [point(Field(down, right, radius)) * (radius + 1) for down, right in DIRECTIONS]


def frame(radius: int) -> Viewport:
    across = FIELD_WIDTH * (radius + 1) + FOREST_ROUNDING
    down = ROW_HEIGHT * (radius + 1) + FOREST_ROUNDING
    return Viewport(-across, -down, 2 * across, 2 * down + CAPTION_HEIGHT)


def xy(*points: complex) -> str:
    """Coordinates as a path spells them. Whole numbers are fine enough, and short."""
    return " ".join(f"{round(each.real)} {round(each.imag)}" for each in points).replace(" -", "-")
