"""From one stage to the next: every escape that leads from a reached position to a new one."""

from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.components import Components, Tick, component_of, partners_of, size_of, tokens_of
from malpy.kernel.grid import NOWHERE, Fields, Places, single, ways_out
from malpy.kernel.ranks import rank
from malpy.kernel.references import by_reference
from malpy.kernel.shuffles import Shuffles, row_of
from malpy.kernel.stages import ALL, SOME, Stage, is_reached, reach, relabelled, settle
from malpy.kernel.wide_words import first_bit, lowest, size
from malpy.model.rules import Rules

_WORK_AT_A_TIME = 2_000_000
# Looking back stops at a component's first witness, and so wins unless witnesses are this rare.
_RARE = 50


@by_reference
class Side(NamedTuple):
    """A stage, with the tables for its number of monkeys."""

    found: Components
    listing: Shuffles
    stage: Stage


@by_reference
class _Sweep(NamedTuple):
    forwards: bool
    sources: int  # what the components that are left hold: SOME or ALL
    grey_comes: bool
    turned_away: bool  # the box has a grey, so only those escapes count that leave it no field
    for_greys: Fields
    grey_on_vacated: bool
    label_on: Array  # [place]
    images: Array  # [label]
    cursor: Array  # the group in each half, and the arrangement in their cell


def escape(before: Side, after: Side, rules: Rules, tick: Tick) -> None:
    """Add to the stage `after` all that an escape from `before` leads to."""
    places, grey_comes = Places(rules.layout), after.stage.greys > before.stage.greys
    # Whole components come first: they are cheap, and leave little for the others to decide.
    for half, sources in enumerate((ALL, SOME)):
        known = int(before.found.sizes[before.stage.holds == sources].sum())
        in_doubt = int(after.found.sizes[after.stage.holds != ALL].sum())
        forwards = known * _RARE < in_doubt
        swept = before if forwards else after
        sweep = _Sweep(
            forwards=forwards,
            sources=sources,
            grey_comes=grey_comes,
            turned_away=not grey_comes and before.stage.greys < rules.greys,
            for_greys=places.compiled(rules.grey_targets),
            grey_on_vacated=rules.grey_may_take_vacated,
            label_on=np.empty(places.width, np.int8),
            images=np.empty(places.width, np.int8),
            cursor=np.zeros(3, np.int64),
        )
        if known and in_doubt:
            while not _sweep(before, after, swept.found, swept.stage.holds, sweep, _WORK_AT_A_TIME):
                tick((half + sweep.cursor[0] / len(swept.found.first_cell)) / 2)
            settle(*after)


@entry
def _sweep(before: Side, after: Side, found: Components, holds: Array, sweep: _Sweep, work: int) -> bool:
    """Visit the arrangements that are sources, or backwards those in doubt. True when all are visited."""
    tables = found.halves
    first, second, nth = sweep.cursor
    while first < len(found.first_cell):
        begin, end = partners_of(found, first)
        second = max(second, begin)
        while second < end:
            held = holds[found.of_cell[found.first_cell[first] + second]]
            across = size_of(tables, second)
            wanted = held == sweep.sources if sweep.forwards else held != ALL
            if not wanted or nth == size_of(tables, first) * across:
                second, nth = second + 1, 0
                continue
            work -= 100 + len(before.stage.choices) * (sweep.sources == SOME)
            low = tables.words[tables.first_word[first] + nth // across]
            _visit(before, after, found, sweep, low, tables.words[tables.first_word[second] + nth % across])
            nth += 1
            if work < 0:
                sweep.cursor[0], sweep.cursor[1], sweep.cursor[2] = first, second, nth
                return False
        first, second = first + 1, 0
    return True


@helper
def _visit(before: Side, after: Side, found: Components, sweep: _Sweep, low: int, high: int) -> None:
    """Lift a monkey, then put one down. Forwards that is the escape and then the grey; backwards the
    grey is taken back and then the escape. Where no grey comes, its half of this is left out.
    """
    grid, bits = found.halves.grid, found.halves.bits
    tokens, no_grey = tokens_of(found.halves, low, high), single(grid, NOWHERE)
    if sweep.forwards:
        to_lift = ways_out(grid, tokens) & tokens & ~grid.stones
    else:
        to_lift = tokens & sweep.for_greys if sweep.grey_comes else no_grey
    while to_lift:
        lifted, rest = first_bit(to_lift), tokens & ~lowest(to_lift)
        if sweep.forwards:
            to_put = sweep.for_greys & ~rest if sweep.grey_comes else no_grey
        else:
            to_put = ways_out(grid, rest) & ~rest
        if not sweep.grey_on_vacated:
            to_put &= ~lowest(to_lift)
        to_lift ^= lowest(to_lift)
        while to_put:
            put, here = first_bit(to_put), (low, high)
            to_put ^= lowest(to_put)
            there = low ^ bits[lifted, 0] ^ bits[put, 0], high ^ bits[lifted, 1] ^ bits[put, 1]
            origin, grey = (lifted, put) if sweep.forwards else (put, lifted)
            vacated = single(grid, origin)
            in_the_way = tokens & ~vacated if sweep.grey_on_vacated else tokens | vacated
            if sweep.turned_away and sweep.for_greys & ~in_the_way:
                continue
            source, target = (here, there) if sweep.forwards else (there, here)
            if _carry(before, after, sweep, source, origin, target, grey) and not sweep.forwards:
                break


@helper
def _carry(
    before: Side,
    after: Side,
    sweep: _Sweep,
    source: tuple[int, int],
    origin: int,
    target: tuple[int, int],
    grey: int,
) -> bool:
    """Carry the greys' choices over one escape. True if no other with this target and grey can add to it."""
    old, new = before.stage, after.stage
    left = component_of(before.found, source[0], source[1])
    if old.holds[left] != sweep.sources:
        return False
    entered = component_of(after.found, target[0], target[1])
    mixing = after.listing.mixing[entered]
    if new.holds[entered] == ALL or (sweep.sources == ALL and (mixing or grey == NOWHERE)):
        new.holds[entered] = ALL
        return True
    newest = 0
    if not mixing:
        row = row_of(after.found, after.listing, target[0], target[1])
        for label in range(after.found.monkeys):
            sweep.label_on[after.listing.places[row, label]] = label
        newest = 0 if grey == NOWHERE else 1 << sweep.label_on[grey]
    if sweep.sources == ALL:
        new.sure[entered] |= newest
        new.holds[entered] = ALL if size(new.sure[entered]) + new.greys > after.found.monkeys else SOME
    if new.sure[entered] & newest:
        return True
    row, escaper = row_of(before.found, before.listing, source[0], source[1]), 0
    for label in range(before.found.monkeys):
        sweep.images[label] = sweep.label_on[before.listing.places[row, label]]
        escaper |= (before.listing.places[row, label] == origin) << label
    for choice in range(len(old.choices)):
        if is_reached(old, left, choice) and not old.choices[choice] & escaper:
            new.holds[entered] = ALL if mixing else SOME
            if mixing:
                return True
            greys = relabelled(old.choices[choice], sweep.images) | newest
            reach(new, entered, rank(after.found.halves.choose, greys))
    return False
