"""What a player can do. `str()` of each is its notation."""

from dataclasses import dataclass
from itertools import pairwise

from malpy.board.field import Field
from malpy.board.tokens import Token


@dataclass(frozen=True, slots=True)
class Jump:
    """A jump, or a step, that ends on the board. In a chain, `via` has the fields landed on before that."""

    origin: Field
    landing: Field
    via: tuple[Field, ...] = ()

    @property
    def is_step(self) -> bool:
        return not self.via and self.origin.steps_to(self.landing) == 1

    def reversed(self) -> "Jump":
        return Jump(self.landing, self.origin, self.via[::-1])

    def jumps(self) -> "tuple[Jump | Escape, ...]":
        """The single jumps that it is made of."""
        return _along(self.origin, *self.via, self.landing) if self.via else (self,)

    def __str__(self) -> str:
        return "-".join(map(str, (self.origin, *self.via, self.landing)))


@dataclass(frozen=True, slots=True)
class Escape:
    """A jump into the forest, and the field for the grey if one comes. `via` is as for `Jump`."""

    origin: Field
    grey: Field | None = None
    via: tuple[Field, ...] = ()

    def jumps(self) -> "tuple[Jump | Escape, ...]":
        """The single jumps that it is made of."""
        return (*_along(self.origin, *self.via), Escape(self.via[-1], self.grey)) if self.via else (self,)

    def __str__(self) -> str:
        way = "-".join(map(str, (self.origin, *self.via)))
        return f"{way}-out" if self.grey is None else f"{way}-out+{self.grey}"


def _along(*fields: Field) -> tuple[Jump, ...]:
    return tuple(Jump(origin, landing) for origin, landing in pairwise(fields))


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
