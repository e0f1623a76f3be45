"""Every component of the arrangements of some number of monkeys, without visiting the arrangements.

The fields without a stone are cut in two, in reading order, so any straight line crosses the cut once at
most. A filling is the monkeys that stand in one half, and the jumps inside a half join its fillings into
groups. A cell is a group of the first half together with one of the second: its arrangements are joined
already. A jump across the cut takes a monkey out of one half and brings it into the other, and neither half
needs to know more of the other than that. So whole cells are joined at once.
"""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, entry, helper, require_indexable
from malpy.kernel.grid import WAYS, Fields, Grid
from malpy.kernel.objects import Compiled
from malpy.kernel.ranks import Ranking
from malpy.kernel.running import Meter, Tick, ticking
from malpy.kernel.wide_words import places_in, size, wide_zeros
from malpy.support.budget import require_memory

BYTES_A_FILLING = 48
BYTES_A_CELL = 4


def cut_in_two(layout: Layout) -> tuple[Sequence[Field], Sequence[Field]]:
    fields = layout.monkey_fields
    return fields[: len(fields) // 2], fields[len(fields) // 2 :]


def count_fillings(layout: Layout, fields: Sequence[Field], monkeys: int) -> list[int]:
    """For a share of 0, 1, … of the monkeys. There are none if the rest would not fit into the other half."""
    room = len(layout.monkey_fields) - len(fields)
    return [comb(len(fields), share) if 0 <= monkeys - share <= room else 0 for share in range(monkeys + 2)]


class _Half(Compiled):
    """Fillings are indexed by their number of monkeys, and then by their rank. So are the groups."""

    def __init__(self, grid: Grid, fields: Sequence[Field], monkeys: int, meter: Meter) -> None:
        counts = count_fillings(grid.layout, fields, monkeys)
        require_memory(sum(counts) * BYTES_A_FILLING)
        require_indexable(count := sum(counts))
        self.grid, self.fields, self.ranking = grid, grid.word(fields), Ranking(grid, grid.places(fields))
        self.start, self.first_index = grid.word(grid.layout.start_fields), np.cumsum([0, *counts])
        # Until they are joined, each filling is a group by itself.
        self.group_of = group_of = np.arange(count, dtype=np.int32)  # [index]
        self.first_group = self.sizes = self.first_filling = self.first_index
        self.fillings = wide_zeros(grid.width, count)  # group by group
        self.on_start = np.zeros(count, bool)  # [group]: whether one of its fillings has only start fields
        self._join_inside(meter)
        groups = number_sets(group_of)
        self.first_group = np.array([group_of[n] if n < count else groups for n in self.first_index], int)
        self.fillings, self.sizes = self.fillings[np.argsort(group_of, kind="stable")], np.bincount(group_of)
        self.first_filling = np.cumsum(self.sizes) - self.sizes
        self.on_start = np.bincount(group_of[self.on_start], minlength=groups) > 0

    def departures(self, line: Sequence[Field], origins: range) -> list[Array]:
        """For each share of the monkeys: each (group before, group after) of one leaving along a line.

        `line` has its fields from the cut inwards, and the monkey stands on one of the `origins` in it.
        """
        places = np.array(self.grid.places(line[: origins.stop]))
        pairs = np.empty((len(self.fillings) * len(origins), 2), np.int32)
        last_from = np.full(len(self.sizes), -1)
        pairs = pairs[: self._list_departures(places, origins.start, last_from, pairs)].copy()
        return np.split(pairs, np.searchsorted(pairs[:, 0], self.first_group[1:-1]))

    def index_of(self, monkeys: Fields) -> int:
        """Of those monkeys that stand in the half."""
        filling = monkeys & self.fields
        return int(self.first_index[size(filling)] + self.ranking.rank(filling))

    def filling(self, group: int, nth: int) -> Fields:
        filling: Fields = self.fillings[self.first_filling[group] + nth]
        return filling

    @entry
    def _join_inside(self, meter: Meter) -> None:
        grid = self.grid
        for share in range(len(self.first_index) - 1):
            for index in range(self.first_index[share], self.first_index[share + 1]):
                meter.spend(1)
                filling = self.ranking.with_rank(share, index - self.first_index[share])
                self.fillings[index], self.on_start[index] = filling, not filling & ~self.start
                for origin in places_in(filling):
                    for way in range(WAYS // 2):  # the other ways give these jumps backwards
                        over, landing = grid.row_from(filling | grid.stones, origin, way)
                        if over and grid.single(landing) & self.fields:
                            after = filling ^ grid.single(origin) ^ grid.single(landing)
                            _join(self.group_of, index, self.index_of(after))

    @entry
    def _list_departures(self, line: Array, nearest: int, last_from: Array, pairs: Array) -> int:
        """No monkey can leave a filling that has the fewest. `last_from` serves to list each pair once."""
        found, fewest = 0, size(self.fillings[0])
        for group in range(self.first_group[fewest + 1], len(self.sizes)):
            for filling in self.fillings[self.first_filling[group] :][: self.sizes[group]]:
                for nth, place in enumerate(line):
                    if not filling & self.grid.single(place):
                        break
                    if nth >= nearest:
                        after = self.group_of[self.index_of(filling ^ self.grid.single(place))]
                        if last_from[after] != group:
                            last_from[after], pairs[found, 0], pairs[found, 1] = group, group, after
                            found += 1
        return found


class Components(Compiled):
    """`sizes`, `examples` and `has_set_up` go by component. A set-up is an arrangement on start fields."""

    def __init__(self, layout: Layout, monkeys: int, tick: Tick = lambda _: None) -> None:
        self.grid, self.monkeys, meter = Grid(layout), monkeys, Meter(lambda _: tick(0))
        self.first, self.second = (_Half(self.grid, fields, monkeys, meter) for fields in cut_in_two(layout))
        # For each group of the first half, the range of those in the second that hold the other monkeys.
        rest = np.repeat(monkeys - np.arange(monkeys + 2), np.diff(self.first.first_group))
        self.first_partner = self.second.first_group[rest]
        self.end_of_partners = self.second.first_group[rest + 1]
        partners = self.end_of_partners - self.first_partner
        require_memory(BYTES_A_CELL * (cells := int(partners.sum())))
        require_indexable(cells)
        self.first_cell = np.cumsum(partners) - self.end_of_partners  # [group]: add a partner for its cell
        self.of_cell = np.arange(cells, dtype=np.int32)
        crossings = list(self._crossings(layout))
        meter = ticking(tick, sum(len(leaving) * len(coming) for leaving, coming in crossings))
        for leaving, coming in crossings:
            _join_across(self.first_cell, leaving, coming, self.of_cell, meter)
        require_memory(24 * (count := number_sets(self.of_cell)))
        self.sizes, self.has_set_up = np.zeros(count, np.int64), np.zeros(count, bool)
        self.examples = wide_zeros(self.grid.width, count)
        self._measure()

    def example(self, component: int) -> list[Field]:
        """One arrangement of the component, in the order in which its monkeys are labelled."""
        bits = int.from_bytes(self.examples[component].tobytes(), "little")
        return [field for place, field in sorted(self.grid.field_at.items()) if bits >> place & 1]

    def _crossings(self, layout: Layout) -> Iterator[tuple[Array, Array]]:
        """Departures from the first half, each with those from the second that are its arrivals backwards."""
        in_first, in_second = cut_in_two(layout)
        for line in layout.lines:
            # Stones are in neither list: one is always there to be jumped.
            before = [field for field in reversed(line) if field in in_first]
            beyond = [field for field in line if field in in_second]
            if not before or not beyond:
                continue
            ends = [(range(len(before)), range(len(beyond)))]
            if before[0].steps_to(beyond[0]) == 1:  # from the one to the other is a step, and no jump
                ends = [(range(1), range(1, len(beyond))), (range(1, len(before)), range(len(beyond)))]
            for origins, landings in ends:
                leaving = self.first.departures(before, origins)
                coming = self.second.departures(beyond, landings)
                # The monkey that crosses is in both halves' shares, which so add up to one more than all.
                yield from zip(leaving, reversed(coming), strict=True)

    def of(self, monkeys: Fields) -> int:
        group = self.first.group_of[self.first.index_of(monkeys)]
        return int(self.of_cell[self.first_cell[group] + self.second.group_of[self.second.index_of(monkeys)]])

    @entry
    def _measure(self) -> None:
        first, second = self.first, self.second
        for group in range(len(first.sizes)):
            for partner in range(self.first_partner[group], self.end_of_partners[group]):
                component = self.of_cell[self.first_cell[group] + partner]
                self.sizes[component] += first.sizes[group] * second.sizes[partner]
                self.examples[component] = first.filling(group, 0) | second.filling(partner, 0)
                self.has_set_up[component] |= first.on_start[group] and second.on_start[partner]


@entry
def _join_across(first_cell: Array, leaving: Array, coming: Array, parent: Array, meter: Meter) -> None:
    for one in range(len(leaving)):
        meter.spend(len(coming))
        before, after = first_cell[leaving[one, 0]], first_cell[leaving[one, 1]]
        for other in range(len(coming)):
            _join(parent, before + coming[other, 1], after + coming[other, 0])


@helper
def _root(parent: Array, member: int) -> int:
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


@helper
def _join(parent: Array, one: int, other: int) -> None:
    """Union-find, in which a parent is never greater than its child."""
    if parent[one] != parent[other]:
        one, other = _root(parent, one), _root(parent, other)
        parent[max(one, other)] = min(one, other)


@entry
def number_sets(parent: Array) -> int:
    """Replace each parent by the number of its set, in order of first members. Gives how many there are."""
    sets = 0
    for member in range(len(parent)):
        if parent[member] == member:
            parent[member] = sets
            sets += 1
        else:
            parent[member] = parent[parent[member]]
    return sets
