"""How the jumps inside a component can shuffle its monkeys, and so where its greys can get to.

The monkeys of a component are labelled in its example, and the labels are carried along a spanning tree.
Each other jump closes a loop, which brings the labels back permuted. Those permutations generate the
component's shuffles: greys on one set of labels can get to another just if a shuffle maps it there.
"""

from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.components import Components, Tick, spread
from malpy.kernel.grid import NOWHERE, WAYS, row_from, single
from malpy.kernel.halves import index_of
from malpy.kernel.ranks import require_indexable
from malpy.kernel.references import by_reference
from malpy.support.budget import require_memory

# A component with more arrangements than this is first probed, in the hope of not having to list it.
PROBE = 20_000
# With more labels their sets are too many to spell out lightly, so every component is probed.
_FEW_LABELS = 20
_ROWS_AT_A_TIME = 100_000
_SCATTER = 0x2545F4914F6CDD1D


@by_reference
class Shuffles(NamedTuple):
    """A component is `mixing` if its greys can get anywhere. Each other has a row for every arrangement."""

    mixing: Array  # [component]
    places: Array  # [row, label]
    keys: Array  # [row]
    slots: Array  # a hash table of rows, by key
    generators: Array  # [n, label]
    generators_of: Array  # [component]: their range


@by_reference
class _Walk(NamedTuple):
    components: Array  # those to list
    label_on: Array  # [place]
    unexplored: Array  # a stack of rows
    sieve: Array  # [i, j]: a shuffle that fixes the labels below i, and takes j to i
    in_sieve: Array  # [i, j]
    loop: Array
    product: Array  # of all loops so far
    sifted: Array
    counters: Array


_BEGUN, _ROWS, _UNEXPLORED, _GENERATORS = range(4)


def bytes_a_row(monkeys: int) -> int:
    return monkeys + 24


def shuffles(found: Components, *, with_greys: bool, tick: Tick = lambda _: None) -> Shuffles:
    """Without greys no monkey differs from another, so that every component counts as mixing."""
    mixing = np.full(len(found.sizes), not with_greys)
    large = found.sizes > (PROBE if found.monkeys <= _FEW_LABELS else 1)
    for component in np.flatnonzero(~mixing & large):
        mixing[component] = _is_seen_to_mix(found, int(component))
    listed = np.flatnonzero(~mixing)
    rows = int(found.sizes[listed].sum())
    result, walk = _room_for(found, mixing, listed, rows)
    while not _walk(found, result, walk, _ROWS_AT_A_TIME):
        tick(walk.counters[_ROWS] / rows)
    return result


def _is_seen_to_mix(found: Components, component: int) -> bool:
    """With a shuffle in the sieve for each i < j but the last pair, the products are at least half of all
    permutations. Only the even permutations are such a group, and they take any set to any of its size.
    """
    monkeys, steps = found.monkeys, 100
    rows = min(1 + PROBE * monkeys * WAYS, int(found.sizes[component]))
    result, walk = _room_for(found, np.zeros(len(found.sizes), bool), np.array([component]), rows)
    needed = np.triu(np.ones((monkeys, monkeys), bool), 1)
    needed[max(1, monkeys - 2) :] = False
    for _ in range(PROBE // steps):
        _walk(found, result, walk, steps)
        if walk.in_sieve[needed].all():
            return True
    return False


def _room_for(found: Components, mixing: Array, listed: Array, rows: int) -> tuple[Shuffles, _Walk]:
    monkeys, sizes = found.monkeys, found.sizes[listed]
    generators = int(np.count_nonzero(sizes > 1)) * monkeys * (monkeys - 1) // 2
    require_memory(rows * bytes_a_row(monkeys) + generators * monkeys + 8 * len(mixing))
    require_indexable(2 * rows)
    result = Shuffles(
        mixing=mixing,
        places=np.empty((rows, monkeys), np.uint8),
        keys=np.empty(rows, np.int64),
        slots=np.full(1 << (3 * rows // 2).bit_length(), -1, np.int32),
        generators=np.empty((generators, monkeys), np.int8),
        generators_of=np.zeros((len(mixing), 2), np.int32),
    )
    loop, product, sifted = np.tile(np.arange(monkeys, dtype=np.int8), (3, 1))
    walk = _Walk(
        components=listed,
        label_on=np.empty(found.halves.grid.width, np.int8),
        unexplored=np.empty(rows, np.int32),
        sieve=np.empty((monkeys, monkeys, monkeys), np.int8),
        in_sieve=np.zeros((monkeys, monkeys), bool),
        loop=loop,
        product=product,
        sifted=sifted,
        counters=np.zeros(4, np.int64),
    )
    return result, walk


@helper
def _slot(found: Components, listing: Shuffles, low: int, high: int) -> tuple[int, int]:
    """The slot that has the arrangement's row or is free for it, and its key."""
    tables = found.halves
    key = index_of(tables, 0, low) * len(tables.words) + index_of(tables, 1, high)
    slot = key * _SCATTER >> 32 & len(listing.slots) - 1
    while listing.slots[slot] >= 0 and listing.keys[listing.slots[slot]] != key:
        slot = slot + 1 & len(listing.slots) - 1
    return slot, key


@helper
def row_of(found: Components, listing: Shuffles, low: int, high: int) -> int:
    row: int = listing.slots[_slot(found, listing, low, high)[0]]
    return row


@entry
def _walk(found: Components, listing: Shuffles, walk: _Walk, most: int) -> bool:
    """Explore so many arrangements more. True when every component is listed."""
    counters = walk.counters
    for _ in range(most):
        if not counters[_UNEXPLORED]:
            if counters[_BEGUN] == len(walk.components):
                return True
            low, high = found.examples[walk.components[counters[_BEGUN]]]
            slot, key = _slot(found, listing, low, high)
            spread(found.halves, low, high, listing.places[_add_row(listing, walk, slot, key)])
            for label in range(found.monkeys):
                walk.product[label] = label
                for other in range(found.monkeys):
                    walk.in_sieve[label, other] = False
            listing.generators_of[walk.components[counters[_BEGUN]], 0] = counters[_GENERATORS]
            counters[_BEGUN] += 1
        # One of the latest rows, not the very last: the walk then wanders, and soon moves every monkey.
        counters[_UNEXPLORED] -= 1
        top = counters[_UNEXPLORED]
        pick = max(0, top - (counters[_ROWS] * _SCATTER >> 40 & 15))
        row, walk.unexplored[pick] = walk.unexplored[pick], walk.unexplored[top]
        _explore(found, listing, walk, row)
        listing.generators_of[walk.components[counters[_BEGUN] - 1], 1] = counters[_GENERATORS]
    return False


@helper
def _add_row(listing: Shuffles, walk: _Walk, slot: int, key: int) -> int:
    row: int = walk.counters[_ROWS]
    listing.slots[slot], listing.keys[row], walk.unexplored[walk.counters[_UNEXPLORED]] = row, key, row
    walk.counters[_ROWS] += 1
    walk.counters[_UNEXPLORED] += 1
    return row


@helper
def _explore(found: Components, listing: Shuffles, walk: _Walk, row: int) -> None:
    grid, bits = found.halves.grid, found.halves.bits
    tokens, low, high = grid.stones, 0, 0
    for label in range(found.monkeys):
        field = listing.places[row, label]
        walk.label_on[field] = label
        tokens, low, high = tokens | single(grid, field), low | bits[field, 0], high | bits[field, 1]
    for jumper in range(found.monkeys):
        origin = listing.places[row, jumper]
        for way in range(WAYS):
            over, target = row_from(grid, tokens, origin, way)
            if not over or target == NOWHERE:
                continue
            moved = bits[origin, 0] | bits[target, 0], bits[origin, 1] | bits[target, 1]
            slot, key = _slot(found, listing, low ^ moved[0], high ^ moved[1])
            if listing.slots[slot] < 0:
                new = _add_row(listing, walk, slot, key)
                for label in range(found.monkeys):
                    listing.places[new, label] = target if label == jumper else listing.places[row, label]
            else:
                shuffled = False
                for label in range(found.monkeys):
                    field = listing.places[listing.slots[slot], label]
                    walk.loop[label] = jumper if field == target else walk.label_on[field]
                    shuffled |= walk.loop[label] != label
                if shuffled:
                    _note_loop(listing, walk)


@helper
def _note_loop(listing: Shuffles, walk: _Walk) -> None:
    """The product of the loops is a shuffle too, and fills the sieve far sooner than they do."""
    for label in range(len(walk.loop)):
        walk.product[label] = walk.loop[walk.product[label]]
    for shuffle in (walk.loop, walk.product):
        for label in range(len(shuffle)):
            walk.sifted[label] = shuffle[label]
        _sift(listing, walk)


@helper
def _sift(listing: Shuffles, walk: _Walk) -> None:
    """Sims's filter: keep what is left of the shuffle after undoing it with those kept before."""
    shuffle = walk.sifted
    for first in range(len(shuffle)):
        image = shuffle[first]
        if image == first:
            continue
        if not walk.in_sieve[first, image]:
            walk.in_sieve[first, image] = True
            for label in range(len(shuffle)):
                walk.sieve[first, image, shuffle[label]] = label
                listing.generators[walk.counters[_GENERATORS], label] = shuffle[label]
            walk.counters[_GENERATORS] += 1
            return
        for label in range(first, len(shuffle)):
            shuffle[label] = walk.sieve[first, image, shuffle[label]]
