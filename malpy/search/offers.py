"""The rows that a board offers, sorted a line at a time by what the model's table says of them."""

from functools import lru_cache
from typing import NamedTuple

from malpy.model.moment import Row
from malpy.model.position import Seats, usual_seats
from malpy.model.rules import Rules
from malpy.model.tables import Entry, JumpTable, jump_table
from malpy.model.traits import Trait
from malpy.search.bitboard import Geometry, LineTable

# A row; whether its jumper is grey; whether that has just landed; whether the last jump began on the landing.
Attempt = tuple[Row, bool, bool, bool | None]


class Entries(dict[Attempt, Entry]):
    def __init__(self, table: JumpTable) -> None:
        self.table = table

    def __missing__(self, attempt: Attempt) -> Entry:
        self[attempt] = self.table.entry(*attempt)
        return self[attempt]


class Offered(NamedTuple):
    """For tokens that have not just landed.

    `jumps` has the origin and the landing of every row that ends on the board. Those rows are allowed, unless
    they are among the `doubtful`. A monkey on one of the `exits` may surely escape, and so may a grey on one
    of the `grey_exits`. A way out that the table does not settle is among the `doubtful` too.
    """

    jumps: list[tuple[int, int]]
    exits: int
    grey_exits: int
    doubtful: list[Row]


_OfALine = tuple[tuple[tuple[int, int], ...], int, int, tuple[Row, ...]]  # the same, in less room


class _Line(dict[int, _OfALine]):
    """For each way of filling one line: the rows that lead away from it or, `backwards`, that led to it."""

    def __init__(self, geometry: LineTable, entries: Entries, *, steps: bool, backwards: bool) -> None:
        self.geometry, self.entries, self.steps, self.backwards = geometry, entries, steps, backwards

    def __missing__(self, taken: int) -> _OfALine:
        facts = self.geometry[taken]
        rows = [row for row in facts.rows if row.over or self.steps]
        if self.backwards:
            rows = [*(Row(row.landing, row.over, row.origin) for row in rows if row.landing), *facts.ways_out]
        jumps, exits, grey_exits, doubtful = [], 0, 0, []
        for row in rows:
            for_monkey, for_grey = self.entries[row, False, False, None], self.entries[row, True, False, None]
            if row.landing:
                jumps.append((row.origin, row.landing))
                is_settled = for_monkey is for_grey is Entry.ALLOWED
            else:
                exits |= row.origin * (for_monkey is Entry.ALLOWED)
                grey_exits |= row.origin * (for_grey is Entry.ALLOWED)
                is_settled = Entry.ASK not in (for_monkey, for_grey)
            if not is_settled:
                doubtful.append(row)
        self[taken] = tuple(jumps), exits, grey_exits, tuple(doubtful)
        return self[taken]


class Offers:
    def __init__(self, rules: Rules, seats: Seats, shape: Geometry) -> None:
        self.entries = Entries(jump_table(rules, seats, shape.stones))
        self._ahead, self._behind = (
            [
                (mask, _Line(line, self.entries, steps=rules.steps, backwards=way))
                for mask, line in shape.lines
            ]
            for way in (False, True)
        )

    def ahead(self, tokens: int) -> Offered:
        """The rows along which a token can leave its field."""
        return _joined(self._ahead, tokens)

    def behind(self, tokens: int) -> Offered:
        """The rows along which a token can have come to its field, or have left a free one for the forest."""
        return _joined(self._behind, tokens)


def _joined(lines: list[tuple[int, _Line]], tokens: int) -> Offered:
    jumps: list[tuple[int, int]] = []
    doubtful: list[Row] = []
    exits = grey_exits = 0
    for mask, line in lines:
        its_jumps, its_exits, its_grey_exits, its_doubtful = line[tokens & mask]
        jumps += its_jumps
        exits |= its_exits
        if its_doubtful or its_grey_exits:
            doubtful += its_doubtful
            grey_exits |= its_grey_exits
    return Offered(jumps, exits, grey_exits, doubtful)


_kept = lru_cache(maxsize=64)(Offers)


def offers_of(rules: Rules, seats: Seats, shape: Geometry) -> Offers:
    """One table serves all draws and player counts, unless a clause could tell them apart."""
    is_alike = rules.has(Trait.COLOUR_BLIND | Trait.TURN_BLIND) and not rules.reads("players", "escapes")
    return _kept(rules, usual_seats(2) if is_alike else seats, shape)
