"""The boards that a search backwards need not list, since it is plain that no game gets to them.

Counting shows that of some. The others lie on the wrong side of a closed set: one whose border no jump over
tokens on its fields crosses.
"""

from functools import lru_cache

from malpy.board.field import bits, bits_of
from malpy.board.tokens import Token
from malpy.deduction.counting import was_a_grey_turned_away
from malpy.deduction.regions import Region, regions
from malpy.model.traits import Trait
from malpy.reach.way_back.past import WayBack
from malpy.search.states import Packed


class CutOffs:
    """It notes what the search has relied on.

    Each of `closed_sets` is too small to hold a start, and as large as it can be made. `home` is the least
    closed set that holds every start.
    """

    def __init__(self, back: WayBack) -> None:
        self.back = back
        self.closed_sets: list[int] = []
        self.home: int | None = None
        self.region_never_full: Region | None = None
        self._regions = [(bits_of(region.fields), region) for region in regions(back.rules, back.start)]
        # A step crosses any border, and a grey that left would change the tokens with no escape counted.
        self._has_closed_sets = back.rules.has(Trait.NO_STEPS | Trait.GREYS_STAY)

    def has(self, state: Packed) -> bool:
        back, tokens = self.back, state & self.back.space.everything
        monkeys, greys = back.space.monkeys(state), back.space.of(Token.GREY, state)
        escapes = back.first.monkeys - monkeys.bit_count()
        if greys.bit_count() not in back.grey_counts[escapes]:
            return True
        for fields, region in self._regions:
            if region.is_overfull((monkeys & fields).bit_count(), (greys & fields).bit_count()):
                return True
            is_short = (greys & fields).bit_count() < region.greys_to_fill
            if is_short and was_a_grey_turned_away(
                back.first, monkeys.bit_count(), greys.bit_count(), back.rules
            ):
                self.region_never_full = region
                return True
        if not escapes and self._has_closed_sets and tokens & ~_home(back):
            self.home = _home(back)
            return True
        return not escapes and self.confines(tokens)

    def confines(self, fields: int) -> bool:
        """Whether these fields lie in a closed set that holds no start."""
        if any(not fields & ~inside for inside in self.closed_sets):
            return True
        if not (self._has_closed_sets and (inside := self._startless_closure(fields))):
            return False
        # A larger set covers more boards, and leaves fewer fields to name in the reason.
        for field in bits(self.back.space.everything & ~inside):
            inside = self._startless_closure(inside | field) or inside
        self.closed_sets.append(inside)
        return True

    def _startless_closure(self, fields: int) -> int | None:
        back, inside = self.back, _closure(self.back, fields)
        return inside if (inside & back.start_fields).bit_count() < back.first.tokens else None


def _closure(back: WayBack, inside: int) -> int:
    """The least closed set around these fields."""
    while landings := {landing for _, landing in back.space.offers.ahead(inside).jumps}:
        inside |= sum(landings)
    return inside


@lru_cache(maxsize=64)
def _home(back: WayBack) -> int:
    return _closure(back, back.start_fields | back.space.stones)
