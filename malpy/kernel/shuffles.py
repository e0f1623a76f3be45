"""How the jumps inside a component can shuffle its monkeys, and so where its greys can get to.

The monkeys of a component are labelled in its example, and the labels are carried along a spanning tree.
Each other jump closes a loop, which brings the labels back permuted. Those permutations generate the
component's shuffles: greys on one set of labels can get to another just if a shuffle maps it there.
"""

import numpy as np

from malpy.kernel.compiling import Array, entry, require_indexable
from malpy.kernel.components import Components
from malpy.kernel.grid import WAYS, Fields, landing_of, origin_of
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter
from malpy.kernel.wide_words import hashed, places_in, room_for_a_list, wide_zeros
from malpy.support.budget import require_memory

# A component with more arrangements is first walked for so many steps, in the hope of not having to list it.
PROBE = 20_000
# With more labels their sets are too many to spell out lightly, so every component is probed.
_FEW_LABELS = 20
BYTES_A_ROW = 24  # and one for each label


class Shuffles(Compiled):
    """A component is `mixing` if its greys can get anywhere. Each other has a row for every arrangement."""

    def __init__(self, found: Components, meter: Meter, *, with_greys: bool) -> None:
        self.found, self.meter = found, meter
        self.mixing = np.full(len(found.sizes), not with_greys)  # without greys all monkeys are alike
        large = found.sizes > (PROBE if found.monkeys <= _FEW_LABELS else 1)
        for component in np.flatnonzero(~self.mixing & large):
            rows = min(1 + PROBE * found.monkeys * WAYS, int(found.sizes[component]))
            self._list_anew(np.array([component]), rows, PROBE)
        rows = int(found.sizes[~self.mixing].sum())
        self._list_anew(np.flatnonzero(~self.mixing), rows, rows)

    def _list_anew(self, wanted: Array, rows: int, steps: int) -> None:
        labels, width = self.found.monkeys, self.found.grid.width
        generators = int(np.count_nonzero(self.found.sizes[wanted] > 1)) * labels * (labels - 1) // 2
        require_memory(rows * (BYTES_A_ROW + labels) + generators * labels + 8 * len(self.mixing))
        require_indexable(2 * rows)
        # Rows are numbered from 1. Each has an arrangement, and the place of each label.
        self.arrangements, self.places = wide_zeros(width, rows + 1), np.empty((rows + 1, labels), np.uint8)
        self.slots = np.zeros(1 << (3 * rows // 2).bit_length(), np.int32)  # a hash table of the rows
        self.generators = np.empty((generators, labels), np.int8)
        self.generators_of = np.zeros((len(self.mixing), 2), np.int32)  # [component]: their range
        # [i, j]: the latest generator that fixes the labels below i, and takes j to i.
        self.sieve = np.full((labels, labels), -1)
        self.label_on, self.loop, self.product = np.empty((3, width), np.int8)
        self._walk(wanted, steps, np.empty(rows, np.int32))

    def row_of(self, arrangement: Fields) -> int:
        return int(self.slots[self._slot(arrangement)])

    def _slot(self, arrangement: Fields) -> int:
        """The slot that has the arrangement's row, or is free for it."""
        slot = hashed(arrangement) & len(self.slots) - 1
        while self.slots[slot] and self.arrangements[self.slots[slot]] != arrangement:
            slot = slot + 1 & len(self.slots) - 1
        return slot

    def _fill_row(self, row: int, arrangement: Fields) -> None:
        self.slots[self._slot(arrangement)], self.arrangements[row] = row, arrangement
        for place in places_in(arrangement):
            self.places[row, self.label_on[place]] = place

    @entry
    def _walk(self, wanted: Array, steps: int, unexplored: Array) -> None:
        """Explore so many arrangements of each component at most, and stop as soon as it is seen to mix."""
        grid, jumps, rows, generators = self.found.grid, room_for_a_list(), 0, 0
        for component in wanted:
            kept, rows = self.generators_of[component], rows + 1
            kept[0] = kept[1] = generators
            for label, place in enumerate(places_in(self.found.examples[component])):
                self.label_on[place] = self.product[label] = label
            self._fill_row(rows, self.found.examples[component])
            unexplored[0], waiting = rows, 1
            for _ in range(steps):
                self.meter.spend(self.found.monkeys)
                # One of the latest rows, not the very last: so the walk wanders, and soon moves each monkey.
                waiting -= 1
                pick = max(0, waiting - (hashed(rows) & 15))
                row, unexplored[pick] = unexplored[pick], unexplored[waiting]
                monkeys = self.arrangements[row]
                for label, place in enumerate(self.places[row]):
                    self.label_on[place] = label
                for n in range(grid.list_rows(monkeys, monkeys | grid.stones, jumps)):
                    self.label_on[landing_of(jumps[n])] = self.label_on[origin_of(jumps[n])]
                    after = monkeys ^ grid.both(jumps[n])
                    if self.row_of(after):
                        self._close_loop(self.places[self.row_of(after)], kept)
                    else:
                        rows += 1
                        self._fill_row(rows, after)
                        unexplored[waiting], waiting = rows, waiting + 1
                self.mixing[component] = self._is_seen_to_mix(kept)
                if self.mixing[component] or not waiting:
                    break
            generators = kept[1]

    def _is_seen_to_mix(self, kept: Array) -> bool:
        """With a generator for each i < j but the last pair, the products are at least half of all
        permutations. Only the even ones are such a group, and they take any set to any other of its size.
        """
        labels = self.found.monkeys
        if labels <= 2:
            return False
        has_last_pair = self.sieve[-2, -1] >= kept[0]
        return bool(kept[1] - kept[0] - has_last_pair == labels * (labels - 1) // 2 - 1)

    def _close_loop(self, places: Array, kept: Array) -> None:
        """The product of all the loops is a shuffle too, and fills the sieve far sooner than they do."""
        is_shuffled = False
        for label, place in enumerate(places):
            self.loop[label] = self.label_on[place]
            is_shuffled |= self.loop[label] != label
        if is_shuffled:
            for label in range(len(places)):
                self.product[label] = self.loop[self.product[label]]
            self._sift(self.loop, kept)
            for label in range(len(places)):
                self.loop[label] = self.product[label]
            self._sift(self.loop, kept)

    def _sift(self, shuffle: Array, kept: Array) -> None:
        """Sims's filter: undo the shuffle with the generators `kept`, and add the inverse of what is left."""
        labels = self.found.monkeys
        for first in range(labels):
            if shuffle[first] == first:
                continue
            generator = self.sieve[first, shuffle[first]]
            if generator < kept[0]:  # there is none, or only that of an earlier component
                self.sieve[first, shuffle[first]] = kept[1]
                for label in range(labels):
                    self.generators[kept[1], shuffle[label]] = label
                kept[1] += 1
                return
            for label in range(first, labels):
                shuffle[label] = self.generators[generator, shuffle[label]]
