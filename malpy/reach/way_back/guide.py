"""How far a board looks from a start. This steers the search, and never affects a verdict."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from malpy.board.field import bits, bits_of
from malpy.board.tokens import Token
from malpy.reach.way_back.past import WayBack
from malpy.search.bitboard import Geometry
from malpy.search.states import Packed

_ESCAPE_COST = 4
_ESCAPE_COMES_FIRST = 10_000
_RIM_PULL = 2
_LONELINESS_COST = 3


class Tuning(NamedTuple):
    """`repeat_cost` favours fields that were tried least; `company` is how many neighbours a token wants.

    With `takes_detours`, grey fields away from the start draw all tokens until each escape is taken back.
    """

    repeat_cost: float
    company: int
    takes_detours: bool = False


# The first is the quickest on most boards. On a large one it can strand a monkey, which the others avoid.
TUNINGS = (Tuning(0.3, 0), Tuning(1.0, 2), Tuning(0.3, 1, takes_detours=True), Tuning(3.0, 0))


class Guide:
    """A token's `weight` is its squared distance from the start fields."""

    def __init__(self, back: WayBack) -> None:
        self._back, self._shape = back, (shape := back.shape)
        self.weight = {bit: steps**2 for bit, steps in _steps_from(shape, back.start_fields).items()}
        self.weight |= dict.fromkeys([0, *bits(shape.stones)], 0)
        self._step_outwards = max(self.weight[bit] for bit in bits(shape.rings[0])) + _RIM_PULL
        self.escape_cost = _ESCAPE_COST
        self._grey_fields = for_greys = bits_of(back.rules.grey_targets)
        # The tokens are drawn to the start fields anyway. Other grey fields need a pull of their own.
        self._grey_fields_pull = bool(back.start_fields & ~for_greys and for_greys)
        if self._grey_fields_pull:
            self._around_all = shape.rings_around(for_greys)
            self._around_each = {bit: shape.rings_around(bit) for bit in bits(for_greys)}
            steps = _steps_from(shape, for_greys)
            self._detour = {
                bit: steps[bit] ** 2 - self.weight[bit]
                for bit in bits(shape.outline.everywhere & ~shape.stones)
            }
            self.escape_cost = _ESCAPE_COMES_FIRST

    def distance(self, state: Packed) -> int:
        """The tokens' weights, and the escapes still to be taken back."""
        weights = sum(self.weight[bit] for bit in bits(state & self._shape.outline.everywhere))
        return weights + self.escape_cost * self._back.escapes(state)

    def to_an_escape(self, state: Packed, escapes: int, tuning: Tuning) -> int:
        """How far the board is from one on which an escape can be taken back.

        That needs a token on the rim, and a grey on a grey field unless all of those are taken.
        """
        back, tokens = self._back, state & self._shape.outline.everywhere
        steps, detour = _steps(self._shape.rings, tokens), 0
        if self._grey_fields_pull:
            if tuning.takes_detours:
                detour = sum(self._detour[bit] for bit in bits(tokens & ~self._shape.stones))
            greys, before = back.space.of(Token.GREY, state), back.grey_counts[escapes - 1]
            ways = [_steps(self._around_all, greys)] if greys.bit_count() - 1 in before else []
            if greys.bit_count() in before:
                free = 0 if greys.bit_count() >= back.rules.greys else self._grey_fields & ~tokens
                spare = tokens & ~self._grey_fields & ~self._shape.stones
                ways.append(sum(_steps(self._around_each[field], spare) for field in bits(free)))
            steps += min(ways, default=0)
        return self._step_outwards * steps + detour


def loneliness(shape: Geometry, tokens: int, company: int, *, ignoring: int = 0) -> int:
    """Each token's squared distances to its nearest few; a token on its own cannot move."""
    total, discs = 0, _discs(shape)
    for token in bits(tokens & ~ignoring) if company else ():
        for steps, disc in enumerate(discs[token]):
            lacking = company - (tokens & disc).bit_count()
            if lacking <= 0:
                break
            total += lacking * (2 * steps + 1)
    return _LONELINESS_COST * total


@lru_cache(maxsize=64)
def _discs(shape: Geometry) -> dict[int, list[int]]:
    """For each field, the others within one step, within two, and so on."""
    return {bit: list(accumulate(shape.rings_around(bit)[1:])) for bit in shape.field}


def _steps(rings: list[int], tokens: int) -> int:
    """How far out the nearest of the tokens stands."""
    for steps, ring in enumerate(rings):
        if tokens & ring:
            return steps
    return len(rings)


guide_for = lru_cache(maxsize=64)(Guide)


def _steps_from(shape: Geometry, fields: int) -> dict[int, int]:
    rings = shape.rings_around(fields)
    return {field: _steps(rings, field) for field in shape.field}
