"""What a player can do. `str()` of each is its notation."""

from dataclasses import dataclass

from malpy.model.board import Token
from malpy.model.field import Field


@dataclass(frozen=True, slots=True)
class Jump:
    """A jump that lands on the board."""

    origin: Field
    landing: Field

    def reversed(self) -> "Jump":
        return Jump(self.landing, self.origin)

    def __str__(self) -> str:
        return f"{self.origin}-{self.landing}"


@dataclass(frozen=True, slots=True)
class Escape:
    """A jump into the forest, and the field for the grey if one comes."""

    origin: Field
    grey: Field | None = None

    def __str__(self) -> str:
        return f"{self.origin}-out" if self.grey is None else f"{self.origin}-out+{self.grey}"


@dataclass(frozen=True, slots=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


Move = Jump | Escape | Pass


@dataclass(frozen=True, slots=True)
class Place:
    """A step of the placement."""

    colour: Token
    field: Field

    def __str__(self) -> str:
        return f"{self.colour}@{self.field}"
