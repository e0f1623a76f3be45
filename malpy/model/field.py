"""The assumed board: a hexagon of fields in axial coordinates, with the forest all around."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

ROW_LETTERS = "abcdefghijklm"


class Direction(NamedTuple):
    down: int
    right: int


DIRECTIONS = (
    Direction(0, 1),  # east
    Direction(1, 0),  # south-east
    Direction(1, -1),  # south-west
    Direction(0, -1),  # west
    Direction(-1, 0),  # north-west
    Direction(-1, 1),  # north-east
)


class Field(NamedTuple):
    """`r` rows below the centre and `q` steps east, on a board of this radius. Sorts in reading order."""

    r: int
    q: int
    radius: int

    def step(self, direction: Direction) -> "Field":
        return Field(self.r + direction.down, self.q + direction.right, self.radius)

    @property
    def distance(self) -> int:
        """Steps from the centre."""
        return max(abs(self.r), abs(self.q), abs(self.r + self.q))

    @property
    def in_forest(self) -> bool:
        return self.distance > self.radius

    def __str__(self) -> str:
        if self.in_forest:
            return "out"
        leftmost = max(-self.radius, -self.radius - self.r)
        return f"{ROW_LETTERS[self.r + self.radius]}{self.q - leftmost + 1}"


def centre(radius: int) -> Field:
    return Field(0, 0, radius)


@cache
def rows(radius: int) -> tuple[tuple[Field, ...], ...]:
    """The board's lettered rows, from the top."""
    span = range(-radius, radius + 1)
    return tuple(tuple(Field(r, q, radius) for q in span if abs(r + q) <= radius) for r in span)


@cache
def fields(radius: int) -> tuple[Field, ...]:
    """Every field, in reading order."""
    return tuple(field for row in rows(radius) for field in row)


@cache
def _fields_by_name(radius: int) -> Mapping[str, Field]:
    return {str(field): field for field in fields(radius)}


def field_named(name: str, radius: int) -> Field:
    if field := _fields_by_name(radius).get(name.lower()):
        return field
    for letter, row in zip(ROW_LETTERS, rows(radius), strict=False):
        if name.lower().startswith(letter):
            raise InputError(message("notation.not_in_row", name=excerpt(name), first=row[0], last=row[-1]))
    raise InputError(message("notation.no_such_row", name=excerpt(name), last=ROW_LETTERS[2 * radius]))


def fields_between(origin: Field, target: Field) -> tuple[Field, ...] | None:
    """The fields on the straight line from one to the other, ends left out; None if there is no line."""
    for direction in DIRECTIONS:
        passed: list[Field] = []
        field = origin.step(direction)
        while not field.in_forest:
            if field == target:
                return tuple(passed)
            passed.append(field)
            field = field.step(direction)
    return None


@cache
def symmetries(radius: int) -> tuple[Mapping[Field, Field], ...]:
    """The board's six rotations and six reflections, the identity first."""
    found = []
    images = fields(radius)
    for _ in DIRECTIONS:
        mirrored = [Field(field.q, field.r, radius) for field in images]
        found += [dict(zip(fields(radius), each, strict=True)) for each in (images, mirrored)]
        images = tuple(Field(field.r + field.q, -field.r, radius) for field in images)
    return tuple(found)
