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
    """`repeat_cost` favours fields that were tried least, and `move_cost` boards that are near the pattern.

    `company` is how many neighbours a token wants. With `takes_detours`, grey fields away from the start
    draw all tokens until each escape is taken back.
    """

    repeat_cost: float
    company: int = 0
    takes_detours: bool = False
    move_cost: float = 0


# The first is the quickest on most boards. On a large one it can strand a monkey, which the others avoid.
TUNINGS = (Tuning(0.3), Tuning(1.0, 2), Tuning(0.3, 1, takes_detours=True), Tuning(3.0))
# Where few ways lead to a start, most boards that look near one are not. These keep to short games.
CAUTIOUS_TUNINGS = (Tuning(0.3, move_cost=3), Tuning(0, move_cost=0.5))


class Guide:
    """A token's `weight` is its squared distance from the start fields."""

    def __init__(self, back: WayBack) -> None:
        self._back, space, shape = back, back.space, back.space.shape
        around_start = shape.rings_around(back.start_fields)
        self.weight = {field: _steps(around_start, field) ** 2 for field in shape.field}
        self.weight |= dict.fromkeys([0, *bits(space.stones)], 0)
        self._step_outwards = max(self.weight[field] for field in bits(shape.rings[0])) + _RIM_PULL
        # The colours and the greys of a given start, as part of a state.
        self._given = space.only_board(space.pack(space.origin)) & ~space.everything if back.start else 0
        self._grey_fields = for_greys = bits_of(back.rules.grey_targets)
        # The tokens are drawn to the start fields anyway. Other grey fields need a pull of their own.
        self._grey_fields_pull = bool(back.start_fields & ~for_greys and for_greys)
        self.escape_cost = _ESCAPE_COMES_FIRST if self._grey_fields_pull else _ESCAPE_COST
        if self._grey_fields_pull:
            self._around_all = shape.rings_around(for_greys)
            self._around_each = {field: shape.rings_around(field) for field in bits(for_greys)}
            self._detour = {f: _steps(self._around_all, f) ** 2 - self.weight[f] for f in shape.field}

    def distance(self, state: Packed) -> int:
        """The tokens' weights, and the escapes still to be taken back. A move changes it by a plain sum."""
        weights = sum(self.weight[field] for field in bits(state & self._back.space.everything))
        return weights + self.escape_cost * self._back.escapes(state)

    def hindrance(self, state: Packed, escapes: int, tuning: Tuning) -> int:
        """What else stands in the way: the next escape, lonely tokens, and the wrong tokens on the start."""
        space = self._back.space
        found = self._to_an_escape(state, escapes, tuning) if escapes else 0
        if tuning.company:
            found += loneliness(space.shape, state & space.everything, tuning.company)
        return found + (self._given & ~state).bit_count() if space.is_coloured else found

    def _to_an_escape(self, state: Packed, escapes: int, tuning: Tuning) -> int:
        """One can be taken back with a token on the rim, and a grey on a grey field unless all are taken."""
        back, space, tokens = self._back, self._back.space, state & self._back.space.everything
        steps, detour = _steps(space.shape.rings, tokens), 0
        if self._grey_fields_pull:
            if tuning.takes_detours:
                detour = sum(self._detour[field] for field in bits(tokens & ~space.stones))
            greys, before = space.of(Token.GREY, state), back.grey_counts[escapes - 1]
            ways = [_steps(self._around_all, greys)] if greys.bit_count() - 1 in before else []
            if greys.bit_count() in before:
                free = 0 if greys.bit_count() >= back.rules.greys else self._grey_fields & ~tokens
                spare = tokens & ~self._grey_fields & ~space.stones
                ways.append(sum(_steps(self._around_each[field], spare) for field in bits(free)))
            steps += min(ways, default=0)
        return self._step_outwards * steps + detour


guide_for = lru_cache(maxsize=64)(Guide)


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
    return {field: list(accumulate(shape.rings_around(field)[1:])) for field in shape.field}


def _steps(rings: list[int], tokens: int) -> int:
    """How far out the nearest of the tokens stands."""
    for steps, ring in enumerate(rings):
        if tokens & ring:
            return steps
    return len(rings)
