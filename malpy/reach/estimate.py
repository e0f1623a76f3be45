"""How far a board looks from a set-up. This steers the search, and never affects a verdict."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from malpy.model.field import Field
from malpy.reach.backwards import Backwards
from malpy.search.bitboard import bits

ESCAPE_COST = 4
_RIM_PULL = 2
_LONELINESS_COST = 3


class Tuning(NamedTuple):
    """`repeat_cost` favours fields that were tried least; `company` is how many neighbours a token wants."""

    repeat_cost: float
    company: int


# The first is the quickest on most boards. On a large one it can strand a monkey, which the others avoid.
TUNINGS = (Tuning(0.3, 0), Tuning(1.0, 2), Tuning(0.3, 1), Tuning(3.0, 0))


class DistanceGuess:
    def __init__(self, backwards: Backwards) -> None:
        self._fields = field = backwards.geometry.field
        self._radius = backwards.rules.radius
        starts = backwards.rules.start_fields
        self.weight = {bit: min(_steps(f, start) for start in starts) ** 2 for bit, f in field.items()}
        self.weight |= {0: 0, backwards.geometry.stone: 0}
        self._rings = [
            sum(bit for bit, f in field.items() if f.distance == distance)
            for distance in range(self._radius, -1, -1)
        ]
        self._step_outwards = max(self.weight[bit] for bit in bits(self._rings[0])) + _RIM_PULL

    def distance(self, tokens: int, escapes: int) -> int:
        """The squared distances from the start fields, and the escapes still to be taken back."""
        return sum(self.weight[bit] for bit in bits(tokens)) + ESCAPE_COST * escapes

    def rim_missing(self, tokens: int) -> int:
        """An escape can be taken back only beside a token on the rim."""
        return self._step_outwards * next(steps for steps, ring in enumerate(self._rings) if tokens & ring)

    def loneliness(self, tokens: int, company: int) -> int:
        """Each token's squared distances to its nearest few; a token on its own cannot move."""
        total = 0
        for token in bits(tokens):
            for steps, disc in enumerate(self._discs[token]):
                lacking = company - (tokens & disc).bit_count()
                if lacking <= 0:
                    break
                total += lacking * (2 * steps + 1)
        return _LONELINESS_COST * total

    @cached_property
    def _discs(self) -> dict[int, list[int]]:
        """For each field, the others within one step, within two, and so on."""
        discs = {bit: [0] * (2 * self._radius) for bit in self._fields}
        for bit, field in self._fields.items():
            for other_bit, other in self._fields.items():
                for index in range(_steps(field, other) - 1, 2 * self._radius) if other != field else ():
                    discs[bit][index] |= other_bit
        return discs


def _steps(one: Field, other: Field) -> int:
    return Field(one.r - other.r, one.q - other.q, one.radius).distance


@lru_cache(maxsize=64)
def estimate_for(backwards: Backwards) -> DistanceGuess:
    return DistanceGuess(backwards)
