"""Sets of fields that no jump enters or leaves, and that so keep a board apart from every set-up."""

from functools import lru_cache
from itertools import pairwise

from malpy.board.field import bits
from malpy.model.traits import Trait
from malpy.reach.way_back.past import WayBack
from malpy.search.bitboard import Geometry

# A step crosses any border, and a grey that left would change the tokens with no escape being counted.
NEEDS = Trait.NO_STEPS | Trait.GREYS_STAY


class _Landings(dict[int, int]):
    """For one line: where a monkey could land if any of the given fields might hold a token."""

    def __init__(self, cells: list[int], stones: int) -> None:
        self.cells = cells
        self.stones = stones

    def __missing__(self, usable: int) -> int:
        found = 0
        for cells in (self.cells, self.cells[::-1]):
            jumper_behind = False  # a monkey, and an unbroken row from it to the cell before this one
            for previous, cell in pairwise(cells):
                if jumper_behind and usable & previous:
                    found |= cell
                jumper_behind = bool(usable & previous) and (jumper_behind or not previous & self.stones)
        self[usable] = found
        return found


@lru_cache(maxsize=64)
def _lines(shape: Geometry) -> list[tuple[int, _Landings]]:
    return [
        (sum(cells := [f.bit for f in line]), _Landings(cells, shape.stones)) for line in shape.layout.lines
    ]


@lru_cache(maxsize=64)
def _home(back: WayBack) -> int:
    """The least closed set around the start fields."""
    inside, before = back.start_fields | back.shape.stones, 0
    while inside != before:
        inside, before = _widened(back.shape, inside), inside
    return inside


def _widened(shape: Geometry, inside: int) -> int:
    for mask, landings in _lines(shape):
        inside |= landings[inside & mask]
    return inside


class ClosedFields:
    """The sets that a search has relied on.

    Each of `sets` is too small to hold a set-up, and as large as it can be made. `home` is the least
    closed set that holds every set-up.
    """

    def __init__(self, back: WayBack) -> None:
        self.back = back
        self._applies = back.rules.has(NEEDS)
        self.sets: list[int] = []
        self.home: int | None = None

    def rule_out(self, tokens: int) -> bool:
        """Whether tokens on these fields, before any escape, can be shown never to have been set up."""
        if self._applies and tokens & ~_home(self.back):
            self.home = _home(self.back)
            return True
        return self.confine(tokens)

    def confine(self, tokens: int) -> bool:
        """The same, for tokens on any of these fields."""
        if not self._applies:
            return False
        if any(not tokens & ~inside for inside in self.sets):
            return True
        inside = self._closure(tokens)
        if inside is None:
            return False
        # A larger set covers more boards, and leaves fewer fields to name in the reason.
        for field in bits(self.back.shape.outline.everywhere):
            if not field & inside:
                inside = self._closure(inside | field) or inside
        self.sets.append(inside)
        return True

    def _closure(self, inside: int) -> int | None:
        """The least closed set around these fields; None once it could hold a set-up."""
        back = self.back
        while (inside & back.start_fields).bit_count() < back.first.monkeys + back.first.greys:
            inside, before = _widened(back.shape, inside), inside
            if inside == before:
                return inside
        return None
