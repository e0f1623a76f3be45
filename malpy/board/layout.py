"""The layout: the empty board, with its stones and its start fields."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from malpy.board.field import Field, Outline, Symmetry, bits_of, hexagon
from malpy.board.tokens import Board, Token


@dataclass(frozen=True)
class Layout:
    """Every tuple of fields is in reading order."""

    outline: Outline
    stones: tuple[Field, ...]
    start_fields: tuple[Field, ...]

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.outline.fields

    @property
    def rows(self) -> tuple[tuple[Field, ...], ...]:
        return self.outline.rows

    @property
    def lines(self) -> tuple[tuple[Field, ...], ...]:
        return self.outline.lines

    @property
    def rim(self) -> tuple[Field, ...]:
        return self.outline.rim

    def field_named(self, name: str) -> Field:
        return self.outline.field_named(name)

    @cached_property
    def monkey_fields(self) -> tuple[Field, ...]:
        """Where a monkey can stand: every field without a stone."""
        return tuple(field for field in self.fields if field not in self.stones)

    @cached_property
    def start_bits(self) -> int:
        return bits_of(self.start_fields)

    @cached_property
    def stone_bits(self) -> int:
        return bits_of(self.stones)

    @property
    def radius(self) -> int | None:
        """None unless this is a regular hexagon with one stone, in its centre."""
        return self.outline.radius if [stone.distance for stone in self.stones] == [0] else None

    def bare_board(self) -> Board:
        """The board before any monkey is placed."""
        return Board(self.outline, dict.fromkeys(self.stones, Token.STONE))

    def symmetries_keeping(self, *kept: Iterable[Field]) -> tuple[Symmetry, ...]:
        """The symmetries that map the stones, and each set given, onto themselves; the identity first."""
        sets = [set(members) for members in (self.stones, *kept)]
        return tuple(
            image
            for image in self.outline.symmetries
            if all({image[field] for field in members} == members for members in sets)
        )


def hexagon_layout(radius: int, start: str) -> Layout:
    """A regular hexagon with a stone in its centre, and the start fields that `start` names."""
    outline = hexagon(radius)
    stone, first_ring, second_ring = ([f for f in outline.fields if f.distance == n] for n in range(3))
    between_corners = [f for f in second_ring if 0 not in (f.r, f.q, f.r + f.q)]
    named = {"ring": second_ring, "star": first_ring + between_corners, "inner": first_ring + second_ring}
    return Layout(outline, tuple(stone), tuple(sorted(named[start])))
