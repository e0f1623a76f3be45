"""How the jumps inside a component can shuffle its monkeys, and so where its greys can get to.

The monkeys of a component are labelled in its example, and the labels are carried along a spanning tree.
Each other jump closes a loop, which brings the labels back permuted. Those permutations generate the
component's shuffles: greys on one set of labels can get to another just if a shuffle maps it there.
"""

from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, require_indexable
from malpy.kernel.components import Components
from malpy.kernel.grid import MOST_ROWS, SHORT, WAYS, Fields, landing_of, list_rows, origin_of, single
from malpy.kernel.references import by_reference
from malpy.kernel.running import Meter, spend
from malpy.kernel.wide_words import hashed, places_in, scratch, wide_zeros
from malpy.support.budget import require_memory

# A component with more arrangements is first walked for so many steps, in the hope of not having to list it.
PROBE = 20_000
# With more labels their sets are too many to spell out lightly, so every component is probed.
_FEW_LABELS = 20
BYTES_A_ROW = 24  # and one for each label


@by_reference
class Shuffles(NamedTuple):
    """A component is `mixing` if its greys can get anywhere. Each other has a row for every arrangement."""

    mixing: Array  # [component]
    arrangements: Array  # [row], from 1
    places: Array  # [row, label]
    slots: Array  # a hash table of rows, by arrangement; 0 is a free slot
    generators: Array  # [n, label]
    generators_of: Array  # [component]: their range


@by_reference
class _Walk(NamedTuple):
    unexplored: Array  # a stack of rows
    label_on: Array  # [place]
    loop: Array
    product: Array  # of all the component's loops so far
    sieve: Array  # [i, j]: the latest generator that fixes the labels below i, and takes j to i


def shuffles(found: Components, meter: Meter, *, with_greys: bool) -> Shuffles:
    """Without greys no monkey differs from another, so that every component counts as mixing."""
    mixing = np.full(len(found.sizes), not with_greys)
    large = found.sizes > (PROBE if found.monkeys <= _FEW_LABELS else 1)
    for component in np.flatnonzero(~mixing & large):
        rows = min(1 + PROBE * found.monkeys * WAYS, int(found.sizes[component]))
        _walked(found, mixing, np.array([component]), rows, PROBE, meter)
    rows = int(found.sizes[~mixing].sum())
    return _walked(found, mixing, np.flatnonzero(~mixing), rows, rows, meter)


def _walked(found: Components, mixing: Array, wanted: Array, rows: int, steps: int, meter: Meter) -> Shuffles:
    monkeys, width = found.monkeys, found.first.grid.width
    generators = int(np.count_nonzero(found.sizes[wanted] > 1)) * monkeys * (monkeys - 1) // 2
    require_memory(rows * (BYTES_A_ROW + monkeys) + generators * monkeys + 8 * len(mixing))
    require_indexable(2 * rows)
    listing = Shuffles(
        mixing=mixing,
        arrangements=wide_zeros(width, rows + 1),
        places=np.empty((rows + 1, monkeys), np.uint8),
        slots=np.zeros(1 << (3 * rows // 2).bit_length(), np.int32),
        generators=np.empty((generators, monkeys), np.int8),
        generators_of=np.zeros((len(mixing), 2), np.int32),
    )
    label_on, loop, product = np.empty((3, width), np.int8)
    walk = _Walk(np.empty(rows, np.int32), label_on, loop, product, np.full((monkeys, monkeys), -1))
    _walk(found, listing, walk, wanted, steps, meter)
    return listing


@helper
def _slot(listing: Shuffles, arrangement: Fields) -> int:
    """The slot that has the arrangement's row, or is free for it."""
    slot = hashed(arrangement) & len(listing.slots) - 1
    while listing.slots[slot] and listing.arrangements[listing.slots[slot]] != arrangement:
        slot = slot + 1 & len(listing.slots) - 1
    return slot


@helper
def row_of(listing: Shuffles, arrangement: Fields) -> int:
    row: int = listing.slots[_slot(listing, arrangement)]
    return row


@entry
def _walk(found: Components, listing: Shuffles, walk: _Walk, wanted: Array, steps: int, meter: Meter) -> None:
    """Explore so many arrangements of each component at most, and stop as soon as it is seen to mix."""
    grid, labels, jumps = found.first.grid, range(found.monkeys), scratch(SHORT, MOST_ROWS)
    rows = generators = 0
    for component in wanted:
        kept, example, rows, waiting = (
            listing.generators_of[component],
            found.examples[component],
            rows + 1,
            1,
        )
        kept[0] = kept[1] = generators
        listing.slots[_slot(listing, example)], listing.arrangements[rows], walk.unexplored[0] = (
            rows,
            example,
            rows,
        )
        for label, place in enumerate(places_in(example)):
            listing.places[rows, label], walk.product[label] = place, label
        for _ in range(steps):
            spend(meter, found.monkeys)
            # One of the latest rows, not the very last: the walk then wanders, and soon moves every monkey.
            waiting -= 1
            pick = max(0, waiting - (hashed(rows) & 15))
            row, walk.unexplored[pick] = walk.unexplored[pick], walk.unexplored[waiting]
            monkeys = listing.arrangements[row]
            for label in labels:
                walk.label_on[listing.places[row, label]] = label
            for n in range(list_rows(grid, monkeys, monkeys | grid.stones, jumps)):
                origin, landing = origin_of(jumps[n]), landing_of(jumps[n])
                after = monkeys ^ single(grid, origin) ^ single(grid, landing)
                slot, walk.label_on[landing] = _slot(listing, after), walk.label_on[origin]
                if listing.slots[slot]:
                    _close_loop(listing, walk, listing.places[listing.slots[slot]], kept)
                    continue
                rows, waiting = rows + 1, waiting + 1
                listing.slots[slot], listing.arrangements[rows], walk.unexplored[waiting - 1] = (
                    rows,
                    after,
                    rows,
                )
                for place in places_in(after):
                    listing.places[rows, walk.label_on[place]] = place
            listing.mixing[component] = _is_seen_to_mix(walk.sieve, kept)
            if listing.mixing[component] or not waiting:
                break
        generators = kept[1]


@helper
def _is_seen_to_mix(sieve: Array, kept: Array) -> bool:
    """With a generator for each i < j but the last pair, the products are at least half of all permutations.

    Only the even permutations are such a group, and they take any set to any other of its size.
    """
    labels, has_last_pair = len(sieve), sieve[-min(2, len(sieve)), -1] >= kept[0]
    return labels > 2 and kept[1] - kept[0] - has_last_pair == labels * (labels - 1) // 2 - 1


@helper
def _close_loop(listing: Shuffles, walk: _Walk, places: Array, kept: Array) -> None:
    """The product of the loops is a shuffle too, and fills the sieve far sooner than they do."""
    is_shuffled = False
    for label, place in enumerate(places):
        walk.loop[label] = walk.label_on[place]
        is_shuffled |= walk.loop[label] != label
    if is_shuffled:
        for label in range(len(places)):
            walk.product[label] = walk.loop[walk.product[label]]
        _sift(listing, walk.sieve, walk.loop, kept)
        for label in range(len(places)):
            walk.loop[label] = walk.product[label]
        _sift(listing, walk.sieve, walk.loop, kept)


@helper
def _sift(listing: Shuffles, sieve: Array, shuffle: Array, kept: Array) -> None:
    """Sims's filter: undo the shuffle with the generators `kept`, and add the inverse of what is left."""
    for first in range(len(sieve)):
        if shuffle[first] == first:
            continue
        generator = sieve[first, shuffle[first]]
        if generator < kept[0]:  # there is none, or only that of an earlier component
            sieve[first, shuffle[first]] = kept[1]
            for label in range(len(sieve)):
                listing.generators[kept[1], shuffle[label]] = label
            kept[1] += 1
            return
        for label in range(first, len(sieve)):
            shuffle[label] = listing.generators[generator, shuffle[label]]
