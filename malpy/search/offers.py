"""The rows that a board offers, sorted by what the model's table says of them.

A row lies within one straight line of the board, and a line can be filled in few ways. So each way is worked
out once, and a board's rows are those of its lines together. A set of `tokens` includes the stones.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from malpy.board.field import Field, bits_of
from malpy.model.moment import Row
from malpy.model.position import Seats, usual_seats
from malpy.model.rows import rays
from malpy.model.rules import Rules
from malpy.model.tables import Entry, jump_table
from malpy.model.traits import Trait


class Offered(NamedTuple):
    """For tokens that have not just landed.

    `jumps` has the origin and the landing of every row that ends on the board. Those rows are allowed, unless
    they are among the `doubtful`. From one of the `exits` a monkey may surely escape, and a grey surely not.
    Any other way out is among the `doubtful` too.
    """

    jumps: list[tuple[int, int]]
    exits: int
    doubtful: list[Row]


class _Line(dict[int, tuple[Offered, int]]):
    """For each way of filling one line: what it offers, and the origins of all its ways out."""

    def __init__(self, offers: "Offers", line: Sequence[Field], *, backwards: bool) -> None:
        self._offers, self._backwards = offers, backwards
        in_line = [
            ray for f in line for ray in rays(f.outline)[f.bit] if ray and ray[0].landing & bits_of(line)
        ]
        onwards = [ray for ray in in_line if ray[0].landing > ray[0].origin]
        self._rays = [*onwards, *(ray for ray in reversed(in_line) if ray not in onwards)]

    def __missing__(self, taken: int) -> tuple[Offered, int]:
        rules, entry = self._offers.rules, self._offers.entry
        open_rows = [next(row for row in ray if not row.landing & taken) for ray in self._rays]
        movable = taken & ~self._offers.stones
        rows = [row for row in open_rows if row.origin & movable and (row.over or rules.steps)]
        if self._backwards:
            rows = [Row(row.landing, row.over, row.origin) for row in rows if row.landing]
            rows += [row for row in open_rows if not (row.origin & taken or row.landing)]
        jumps, exits, doubtful = [], 0, []
        for row in rows:
            is_allowed = entry(row, False, False, None) is Entry.ALLOWED
            if row.landing:
                jumps.append((row.origin, row.landing))
                if not (is_allowed and entry(row, True, False, None) is Entry.ALLOWED):
                    doubtful.append(row)
            elif is_allowed and self._offers.greys_stay:
                exits |= row.origin
            else:
                doubtful.append(row)
        self[taken] = Offered(jumps, exits, doubtful), sum({row.origin for row in rows if not row.landing})
        return self[taken]


class Offers:
    def __init__(self, rules: Rules, seats: Seats, stones: int) -> None:
        self.rules, self.stones, self.greys_stay = rules, stones, rules.has(Trait.GREYS_STAY)
        self.entry = cache(jump_table(rules, seats, stones).entry)
        lines = [line for line in rules.layout.lines if len(line) > 1]
        self._ahead = [(bits_of(line), _Line(self, line, backwards=False)) for line in lines]
        self._behind = [(bits_of(line), _Line(self, line, backwards=True)) for line in lines]

    def ahead(self, tokens: int) -> Offered:
        """The rows along which a token can leave its field."""
        return _joined(self._ahead, tokens)

    def behind(self, tokens: int) -> Offered:
        """The rows along which a token can have come to its field, or have left a free one for the forest."""
        return _joined(self._behind, tokens)

    def ways_out(self, tokens: int) -> int:
        """The tokens with a row that runs to the forest, whether or not they may take it."""
        found = 0
        for mask, line in self._ahead:
            found |= line[tokens & mask][1]
        return found


def _joined(lines: list[tuple[int, _Line]], tokens: int) -> Offered:
    jumps: list[tuple[int, int]] = []
    doubtful: list[Row] = []
    exits = 0
    for mask, line in lines:
        its_jumps, its_exits, its_doubtful = line[tokens & mask][0]
        jumps += its_jumps
        exits |= its_exits
        doubtful += its_doubtful
    return Offered(jumps, exits, doubtful)


_kept = lru_cache(maxsize=64)(Offers)


def offers_of(rules: Rules, seats: Seats, stones: int) -> Offers:
    """One table serves all draws and player counts, unless a clause could tell them apart."""
    is_alike = rules.has(Trait.COLOUR_BLIND | Trait.TURN_BLIND) and not rules.reads("players", "escapes")
    return _kept(rules, usual_seats(2) if is_alike else seats, stones)
