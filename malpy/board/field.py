"""Fields in axial coordinates, and the outline that they make. Whatever is not a field is forest."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

ROW_LETTERS = "abcdefghijklm"

Point = tuple[int, int]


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
    """`r` rows below the middle of the outline and `q` steps east. Sorts in reading order."""

    r: int
    q: int
    outline: "Outline"

    def step(self, direction: Direction) -> "Field":
        return Field(self.r + direction.down, self.q + direction.right, self.outline)

    def steps_to(self, other: "Field") -> int:
        """As the crow flies, so across gaps too."""
        return _steps(other.r - self.r, other.q - self.q)

    @property
    def distance(self) -> int:
        """Steps from the middle of the outline."""
        return _steps(self.r, self.q)

    @property
    def radius(self) -> int | None:
        return self.outline.radius

    @property
    def bit(self) -> int:
        """The set of just this field. In a set, bit n stands for the nth field in reading order."""
        return self.outline.bit_at.get(self, 0)

    @property
    def in_forest(self) -> bool:
        return (self.r, self.q) not in self.outline

    def __str__(self) -> str:
        return self.outline.names.get(self, "out")

    def __repr__(self) -> str:
        return f"<Field {self}>"


Symmetry = Mapping[Field, Field]


class Outline(frozenset[Point]):
    """Which points are fields. Make one with `outline_of` or `hexagon`.

    Fields and boards know only their outline, so a position serves under any rules with the same fields.
    """

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        """In reading order."""
        return tuple(Field(r, q, self) for r, q in sorted(self))

    @cached_property
    def rows(self) -> tuple[tuple[Field, ...], ...]:
        """The lettered rows, from the top, with the gaps left out."""
        return tuple(tuple(row) for _, row in groupby(self.fields, key=lambda field: field.r))

    @cached_property
    def names(self) -> Mapping[Field, str]:
        lettered = zip(ROW_LETTERS, self.rows, strict=False)
        return {field: f"{letter}{n}" for letter, row in lettered for n, field in enumerate(row, 1)}

    @cached_property
    def radius(self) -> int | None:
        """None unless the outline is a regular hexagon."""
        radius = len(self.rows) // 2
        return radius if self == hexagon(radius) else None

    @cached_property
    def rim(self) -> tuple[Field, ...]:
        """The fields next to the forest, which a gap is too."""
        return tuple(f for f in self.fields if any(f.step(direction).in_forest for direction in DIRECTIONS))

    @cached_property
    def lines(self) -> tuple[tuple[Field, ...], ...]:
        """Every straight run of fields from forest to forest, once: east, south-east and south-west."""
        return tuple(
            (field, *fields_ahead(field, forwards))
            for forwards, backwards in zip(DIRECTIONS[:3], DIRECTIONS[3:], strict=True)
            for field in self.fields
            if field.step(backwards).in_forest
        )

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The rotations and reflections that map the outline onto itself, the identity first."""
        found: list[Symmetry] = []
        turned = sorted(self)
        for _ in DIRECTIONS:
            for images in (centred(turned), centred((q, r) for r, q in turned)):
                symmetry = {f: Field(r, q, self) for f, (r, q) in zip(self.fields, images, strict=True)}
                if self.issuperset(images) and symmetry not in found:
                    found.append(symmetry)
            turned = [(r + q, -r) for r, q in turned]
        return tuple(found)

    @cached_property
    def bit_at(self) -> Mapping[Field, int]:
        return {field: 1 << index for index, field in enumerate(self.fields)}

    @cached_property
    def everywhere(self) -> int:
        return (1 << len(self)) - 1

    @cached_property
    def rim_bits(self) -> int:
        return bits_of(self.rim)

    def field_at(self, bit: int) -> Field:
        return self.fields[bit.bit_length() - 1]

    def fields_in(self, fields_set: int) -> list[Field]:
        return [self.fields[bit.bit_length() - 1] for bit in bits(fields_set)]

    def drawn(self, sets: Mapping[Any, int]) -> str:
        """The rows on one line. Each field has the sign of the set that it is in, or else a dot."""
        signs = ["."] * len(self)
        for sign, fields_set in sets.items():
            for bit in bits(fields_set):
                signs[bit.bit_length() - 1] = sign
        return self._blank_rows % tuple(signs)

    @cached_property
    def _blank_rows(self) -> str:
        return "/".join("%s" * len(row) for row in self.rows)

    def neighbours_of(self, fields_set: int) -> int:
        found = 0
        for bit in bits(fields_set):
            found |= self._neighbours[bit]
        return found

    @cached_property
    def _neighbours(self) -> Mapping[int, int]:
        return {field.bit: bits_of(map(field.step, DIRECTIONS)) for field in self.fields}

    @cached_property
    def _by_name(self) -> Mapping[str, Field]:
        return {name: field for field, name in self.names.items()}

    def field_named(self, name: str) -> Field:
        if field := self._by_name.get(name.lower()):
            return field
        given = excerpt(name)
        for letter, row in zip(ROW_LETTERS, self.rows, strict=False):
            if name.lower().startswith(letter):
                raise InputError(message("notation.not_in_row", name=given, first=row[0], last=row[-1]))
        raise InputError(message("notation.no_such_row", name=given, last=ROW_LETTERS[len(self.rows) - 1]))

    def __reduce__(self) -> tuple[object, ...]:
        return _shared_outline, (frozenset(self),)


def bits_of(fields: Iterable[Field]) -> int:
    return sum({field.bit for field in fields})


def bits(fields_set: int) -> Iterator[int]:
    """Each member as a set of its own, in reading order."""
    while fields_set:
        lowest = fields_set & -fields_set
        yield lowest
        fields_set ^= lowest


def centred(points: Iterable[Point]) -> list[Point]:
    """The same points in the same order, shifted so that their middle is (0, 0)."""
    rs, qs = zip(*points, strict=True)
    middle_r, middle_q = (min(rs) + max(rs)) // 2, (min(qs) + max(qs)) // 2
    return [(r - middle_r, q - middle_q) for r, q in zip(rs, qs, strict=True)]


def outline_of(points: Iterable[Point]) -> Outline:
    return _shared_outline(frozenset(centred(points)))


@lru_cache(maxsize=256)
def _shared_outline(points: frozenset[Point]) -> Outline:
    # Fields compare far faster when their outlines are one and the same object.
    return Outline(points)


@cache
def hexagon(radius: int) -> Outline:
    span = range(-radius, radius + 1)
    return outline_of((r, q) for r in span for q in span if _steps(r, q) <= radius)


def _steps(down: int, right: int) -> int:
    return max(abs(down), abs(right), abs(down + right))


def fields_ahead(origin: Field, direction: Direction) -> Iterator[Field]:
    """The fields in a straight line from `origin`, itself left out, as far as the forest."""
    field = origin.step(direction)
    while not field.in_forest:
        yield field
        field = field.step(direction)


def fields_between(origin: Field, target: Field) -> tuple[Field, ...] | None:
    """The fields on the straight line from one to the other, ends left out; None if there is no line."""
    for direction in DIRECTIONS:
        ahead = tuple(fields_ahead(origin, direction))
        if target in ahead:
            return ahead[: ahead.index(target)]
    return None
