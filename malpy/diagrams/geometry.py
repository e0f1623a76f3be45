"""Where things lie in a diagram. A point is a complex number: x to the right, y down, the middle at 0."""

from functools import lru_cache
from typing import NamedTuple

from malpy.board.field import DIRECTIONS, Field, Outline

FIELD_WIDTH = 52
ROW_HEIGHT = 45
CAPTION_HEIGHT = 18
FOREST_ROUNDING = 12
_NARROWEST = 336  # leaves room for the longest caption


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


@lru_cache(maxsize=64)
def forest_corners(outline: Outline) -> tuple[complex, ...]:
    """The convex hull of the fields' neighbours: the forest is at least a field deep, and fills the gaps."""
    neighbours = {point(field.step(direction)) for field in outline.rim for direction in DIRECTIONS}
    ordered = sorted(neighbours, key=lambda at: (at.real, at.imag))
    return (*_half_hull(ordered), *_half_hull(ordered[::-1]))


def _half_hull(ordered: list[complex]) -> list[complex]:
    hull: list[complex] = []
    for at in ordered:
        while len(hull) > 1 and ((hull[-1] - hull[-2]).conjugate() * (at - hull[-2])).imag <= 0:
            hull.pop()
        hull.append(at)
    return hull[:-1]


@lru_cache(maxsize=64)
def frame(outline: Outline) -> Viewport:
    corners = forest_corners(outline)
    xs, ys = [round(at.real) for at in corners], [round(at.imag) for at in corners]
    width = max(max(xs) - min(xs) + 2 * FOREST_ROUNDING, _NARROWEST)
    height = max(ys) - min(ys) + 2 * FOREST_ROUNDING + CAPTION_HEIGHT
    return Viewport((min(xs) + max(xs) - width) // 2, min(ys) - FOREST_ROUNDING, width, height)


def xy(*points: complex) -> str:
    """Coordinates as a path spells them. Whole numbers are fine enough, and short."""
    return " ".join(f"{round(each.real)} {round(each.imag)}" for each in points).replace(" -", "-")
