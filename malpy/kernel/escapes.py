"""From one stage to the next: every escape that leads from a reached position to a new one."""

from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, count_bits, entry, helper, widened
from malpy.kernel.components import Components, Tick, component_of, partners_of, size_of, spread
from malpy.kernel.layout import FOREST, WAYS, can_leave, field_flags, rank
from malpy.kernel.shuffles import Shuffles, row_of
from malpy.kernel.stages import ALL, SOME, Stage, is_reached, reach, relabelled, settle
from malpy.model.rules import Rules

NO_GREY = -1
_WORK_AT_A_TIME = 2_000_000
# Looking back stops at a component's first witness, and so wins unless witnesses are this rare.
_RARE = 50


class Side(NamedTuple):
    """A stage, with the tables for its number of monkeys."""

    found: Components
    listing: Shuffles
    stage: Stage


class _Sweep(NamedTuple):
    forwards: bool
    sources: int  # what the components that are left hold: SOME or ALL
    grey_comes: bool
    turned_away: bool  # the box has a grey, so only those escapes count that leave it no field
    for_greys: Array  # [field]
    grey_on_vacated: bool
    board: Array
    places: Array  # the monkeys' fields, then the stones'
    rims: Array  # [n]: a taken field at the edge, and a direction that leads in from the forest there
    others: Array
    label_on: Array  # [field]
    images: Array  # [label]
    cursor: Array  # the group in each half, and the arrangement in their cell


def escape(before: Side, after: Side, rules: Rules, tick: Tick) -> None:
    """Add to the stage `after` all that an escape from `before` leads to."""
    board, grey_comes = before.found.halves.stones.copy(), after.stage.greys > before.stage.greys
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
            for_greys=field_flags(rules.layout.outline, rules.grey_targets),
            grey_on_vacated=rules.grey_may_take_vacated,
            board=board,
            places=np.concatenate([np.zeros(swept.found.monkeys, np.int64), np.flatnonzero(board)]),
            rims=np.empty((len(board) * WAYS, 2), np.int64),
            others=np.empty(len(board) * WAYS, np.int64),
            label_on=np.empty(len(board), np.int8),
            images=np.empty(len(board), np.int8),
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
    steps, bits = found.halves.steps, found.halves.bits
    spread(found.halves, low, high, sweep.places)
    rims = widened(0)
    for token in range(len(sweep.places)):
        sweep.board[sweep.places[token]] = 1
        for way in range(WAYS):
            sweep.rims[rims, 0], sweep.rims[rims, 1] = sweep.places[token], (way + WAYS // 2) % WAYS
            rims += steps[sweep.places[token], way] == FOREST
    lifts = sweep.forwards or sweep.grey_comes
    for monkey in range(found.monkeys if lifts else 1):
        lifted = sweep.places[monkey] if lifts else NO_GREY
        if sweep.forwards:
            others = _list_greys(steps, sweep, lifted)
        else:
            others = _list_entries(steps, sweep, lifted, rims)
        for other in range(others):
            put, here, there = sweep.others[other], (low, high), (low, high)
            if lifted == put and not sweep.grey_on_vacated:
                continue
            for field in (lifted, put):
                if field != NO_GREY:
                    there = there[0] ^ bits[field, 0], there[1] ^ bits[field, 1]
            origin, grey = (lifted, put) if sweep.forwards else (put, lifted)
            if sweep.turned_away and _has_room_for_a_grey(sweep, origin):
                continue
            source, target = (here, there) if sweep.forwards else (there, here)
            if _carry(before, after, sweep, source, origin, target, grey) and not sweep.forwards:
                break
    for monkey in range(found.monkeys):
        sweep.board[sweep.places[monkey]] = 0


@helper
def _has_room_for_a_grey(sweep: _Sweep, origin: int) -> bool:
    for field in range(len(sweep.board)):
        if sweep.for_greys[field] and (sweep.grey_on_vacated if field == origin else not sweep.board[field]):
            return True
    return False


@helper
def _list_greys(steps: Array, sweep: _Sweep, origin: int) -> int:
    """Where the grey can go if the monkey on `origin` escapes; nowhere if it cannot."""
    if not can_leave(steps, sweep.board, origin):
        return 0
    if not sweep.grey_comes:
        sweep.others[0] = NO_GREY
        return 1
    listed = 0
    for field in range(len(steps)):
        sweep.others[listed] = field
        listed += sweep.for_greys[field] and (field == origin or not sweep.board[field])
    return listed


@helper
def _list_entries(steps: Array, sweep: _Sweep, grey: int, rims: int) -> int:
    """Where a monkey can have escaped from, just before `grey` came: behind each row that meets the edge."""
    listed = 0
    for rim in range(rims if grey == NO_GREY or sweep.for_greys[grey] else 0):
        field = sweep.rims[rim, 0]
        while field != FOREST and field != grey and sweep.board[field]:
            field = steps[field, sweep.rims[rim, 1]]
        sweep.others[listed] = field
        listed += field != FOREST and field != sweep.rims[rim, 0]
    return listed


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
    if new.holds[entered] == ALL or (sweep.sources == ALL and (mixing or grey == NO_GREY)):
        new.holds[entered] = ALL
        return True
    newest = 0
    if not mixing:
        row = row_of(after.found, after.listing, target[0], target[1])
        for label in range(after.found.monkeys):
            sweep.label_on[after.listing.places[row, label]] = label
        newest = 0 if grey == NO_GREY else 1 << sweep.label_on[grey]
    if sweep.sources == ALL:
        new.sure[entered] |= newest
        new.holds[entered] = ALL if count_bits(new.sure[entered]) + new.greys > after.found.monkeys else SOME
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
