"""How far a board looks from a set-up. This steers the search, and never affects a verdict."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from malpy.reach.backwards import Backwards, Node
from malpy.search.bitboard import Geometry, bits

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


class DistanceGuess:
    def __init__(self, backwards: Backwards) -> None:
        self._back, self._shape = backwards, (shape := backwards.geometry)
        self.weight = {bit: steps**2 for bit, steps in shape.steps_from(backwards.start).items()}
        self.weight |= dict.fromkeys([0, *bits(shape.stones)], 0)
        self._step_outwards = max(self.weight[bit] for bit in bits(shape.rings[0])) + _RIM_PULL
        self.escape_cost = _ESCAPE_COST
        # The tokens are drawn to the start fields anyway. Other grey fields need a pull of their own.
        self._targets_pull = bool(backwards.start & ~backwards.grey_targets and backwards.grey_targets)
        if self._targets_pull:
            self._around_targets = shape.rings_around(backwards.grey_targets)
            self._around_each = {bit: shape.rings_around(bit) for bit in bits(backwards.grey_targets)}
            steps = shape.steps_from(backwards.grey_targets)
            self._detour = {
                bit: steps[bit] ** 2 - self.weight[bit] for bit in bits(shape.everything & ~shape.stones)
            }
            self.escape_cost = _ESCAPE_COMES_FIRST

    def distance(self, tokens: int, escapes: int) -> int:
        """The squared distances from the start fields, and the escapes still to be taken back."""
        return sum(self.weight[bit] for bit in bits(tokens)) + self.escape_cost * escapes

    def escape_missing(self, node: Node, tuning: Tuning) -> int:
        """How far the board is from one on which an escape can be taken back.

        That needs a token on the rim, and a grey on a grey field unless all of those are taken.
        """
        steps, detour = _steps(self._shape.rings, node.tokens), 0
        if self._targets_pull:
            if tuning.takes_detours:
                detour = sum(self._detour[bit] for bit in bits(node.tokens & ~self._shape.stones))
            count, before = node.greys.bit_count(), self._back.grey_counts[node.escapes - 1]
            ways = [_steps(self._around_targets, node.greys)] if count - 1 in before else []
            if count in before:
                free = 0 if count >= self._back.rules.greys else self._back.grey_targets & ~node.tokens
                spare = node.tokens & ~self._back.grey_targets & ~self._shape.stones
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


@lru_cache(maxsize=64)
def estimate_for(backwards: Backwards) -> DistanceGuess:
    return DistanceGuess(backwards)
