"""Sets of fields that no jump enters or leaves, and that cannot hold a set-up."""

from functools import cache
from itertools import pairwise

from malpy.reach.backwards import Backwards
from malpy.search.bitboard import bits, geometry


class _Landings(dict[int, int]):
    """For one line: where a monkey could land if any of the given fields might hold a token."""

    def __init__(self, cells: list[int], stone: int) -> None:
        self.cells = cells
        self.stone = stone

    def __missing__(self, usable: int) -> int:
        found = 0
        for cells in (self.cells, self.cells[::-1]):
            jumper_behind = False  # a monkey, and an unbroken row from it to the cell before this one
            for previous, cell in pairwise(cells):
                if jumper_behind and usable & previous:
                    found |= cell
                jumper_behind = bool(usable & previous) and (jumper_behind or previous != self.stone)
        self[usable] = found
        return found


@cache
def _lines(radius: int) -> list[tuple[int, _Landings]]:
    return [(mask, _Landings(line.cells, line.stone)) for mask, line in geometry(radius).lines]


class ClosedFields:
    """The sets found so far, each as large as it can be made."""

    def __init__(self, backwards: Backwards) -> None:
        self.backwards = backwards
        self.sets: list[int] = []

    def confine(self, tokens: int) -> bool:
        """Whether monkeys on these fields, before any escape, can be shown never to have been set up."""
        if any(not tokens & ~inside for inside in self.sets):
            return True
        inside = self._closure(tokens)
        if inside is None:
            return False
        # A larger set covers more boards, and leaves fewer fields to name in the reason.
        for field in bits(self.backwards.geometry.everything):
            if not field & inside:
                inside = self._closure(inside | field) or inside
        self.sets.append(inside)
        return True

    def _closure(self, inside: int) -> int | None:
        """The least closed set around these fields; None once it could hold a set-up."""
        lines = _lines(self.backwards.rules.radius)
        while (inside & self.backwards.start).bit_count() < self.backwards.placed:
            before = inside
            for mask, landings in lines:
                inside |= landings[inside & mask]
            if inside == before:
                return inside
        return None
