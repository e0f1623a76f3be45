"""Counts the possible boards by components: each stage follows from those before it by every escape.

This holds where a shortest way to a board breaks no ban.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from malpy.deduction.counting import Totals
from malpy.kernel import needs
from malpy.kernel.compiling import entry, helper
from malpy.kernel.components import Components, component_of, components, partners_of
from malpy.kernel.grid import NOWHERE, SHORT, Fields, Places, single, ways_out
from malpy.kernel.halves import filling_of, size_of
from malpy.kernel.ranks import rank
from malpy.kernel.running import Meter, Tick, meter_for, spend
from malpy.kernel.shuffles import row_of, shuffles
from malpy.kernel.stages import (
    ALL,
    SOME,
    Stage,
    count_positions,
    count_stalemates,
    empty_stage,
    is_reached,
    reach,
    relabelled,
    settle,
)
from malpy.kernel.wide_words import places_in, scratch, size
from malpy.model.rules import Rules
from malpy.support.budget import OutOfBudgetError
from malpy.support.messages import message

_MOST_LABELS = 62  # a set of them is one number
# Looking back stops at a component's first witness, and so wins unless witnesses are this rare.
_RARE = 50
_STEPS_A_VISIT = 10


class _Sweep(NamedTuple):
    forwards: bool
    sources: int  # what the components that are left hold: SOME or ALL
    grey_comes: bool
    turned_away: bool  # the box has a grey, so only those escapes count that leave it no field
    for_greys: Fields
    grey_on_vacated: bool


def count_by_components(
    rules: Rules, found: Components, stages: Collection[Totals], tick: Tick
) -> Iterator[tuple[int, int, int]]:
    """For each stage its greys, its possible boards, and the stalemates among them.

    `stages` go by the number of escapes, and `found` is for the first.
    """
    assert rules.has(needs.COUNTING_BY_COMPONENTS)
    assert not rules.bans_jumper
    if found.monkeys > _MOST_LABELS:
        raise OutOfBudgetError(message("census.too_many_monkeys", monkeys=found.monkeys, most=_MOST_LABELS))
    done, with_greys, earlier = 0, any(totals.greys for totals in stages), dict[Totals, Stage]()
    meter = meter_for(lambda _: tick(done / len(stages)))
    for totals in stages:
        earlier = {each: stage for each, stage in earlier.items() if each.monkeys <= totals.monkeys + 1}
        tokens = totals.monkeys + totals.greys
        if alike := [stage for stage in earlier.values() if stage.found.monkeys == tokens]:
            found, listing = alike[0].found, alike[0].listing
        else:
            found = components(rules.layout, tokens, lambda _: meter.listener(0)) if done else found
            listing = shuffles(found, meter, with_greys=with_greys)
        stage = empty_stage(found, listing, totals.greys)
        if not done:
            stage.holds[found.has_set_up] = ALL
        for each, source in earlier.items():
            if each.monkeys == totals.monkeys + 1 and totals.greys - each.greys in (0, 1):
                escape(source, stage, rules, meter)
        earlier[totals], done = stage, done + 1
        tick(done / len(stages))
        yield totals.greys, count_positions(stage), count_stalemates(stage, meter)


def escape(before: Stage, after: Stage, rules: Rules, meter: Meter) -> None:
    """Add to the stage `after` all that an escape from `before` leads to."""
    grey_comes = after.greys > before.greys
    # Whole components come first: they are cheap, and leave little for the others to decide.
    for sources in (ALL, SOME):
        known = int(before.found.sizes[before.holds == sources].sum())
        in_doubt = int(after.found.sizes[after.holds != ALL].sum())
        sweep = _Sweep(
            forwards=known * _RARE < in_doubt,
            sources=sources,
            grey_comes=grey_comes,
            turned_away=not grey_comes and before.greys < rules.greys,
            for_greys=Places(rules.layout).compiled(rules.grey_targets),
            grey_on_vacated=rules.grey_may_take_vacated,
        )
        if known and in_doubt:
            _sweep(before, after, sweep, meter)
            settle(after, np.flatnonzero(after.holds == SOME), np.empty(len(after.choices), np.int32), meter)


@entry
def _sweep(before: Stage, after: Stage, sweep: _Sweep, meter: Meter) -> None:
    """Visit the arrangements that are sources; or backwards, those that are still in doubt."""
    found, holds = (before.found, before.holds) if sweep.forwards else (after.found, after.holds)
    for group in range(len(found.first_cell)):
        for partner in partners_of(found, group):
            across = size_of(found.second, partner)
            component = found.of_cell[found.first_cell[group] + partner]
            for nth in range(size_of(found.first, group) * across):
                if holds[component] != sweep.sources if sweep.forwards else holds[component] == ALL:
                    break
                spend(meter, _STEPS_A_VISIT + len(before.choices) * (sweep.sources == SOME))
                one = filling_of(found.first, group, nth // across)
                _visit(before, after, sweep, one | filling_of(found.second, partner, nth % across))


@helper
def _visit(before: Stage, after: Stage, sweep: _Sweep, here: Fields) -> None:
    """Lift a monkey, then put one down. Forwards that is the escape and then the grey; backwards the
    grey is taken back and then the escape. Where no grey comes, its half of this is left out.
    """
    grid = before.found.first.grid
    tokens, no_grey = here | grid.stones, single(grid, NOWHERE)
    if sweep.forwards:
        to_lift = ways_out(grid, tokens) & here
    else:
        to_lift = here & sweep.for_greys if sweep.grey_comes else no_grey
    for lifted in places_in(to_lift):
        rest = tokens & ~single(grid, lifted)
        if sweep.forwards:
            to_put = sweep.for_greys & ~rest if sweep.grey_comes else no_grey
        else:
            to_put = ways_out(grid, rest) & ~rest
        for put in places_in(to_put if sweep.grey_on_vacated else to_put & ~single(grid, lifted)):
            there = (rest | single(grid, put)) & grid.fields & ~grid.stones
            source, origin, target, grey = (
                (here, lifted, there, put) if sweep.forwards else (there, put, here, lifted)
            )
            vacated = single(grid, origin)
            in_the_way = tokens & ~vacated if sweep.grey_on_vacated else tokens | vacated
            if sweep.turned_away and sweep.for_greys & ~in_the_way:
                continue
            if _carry(before, after, sweep.sources, source, origin, target, grey) and not sweep.forwards:
                break


@helper
def _carry(
    old: Stage, new: Stage, sources: int, source: Fields, origin: int, target: Fields, grey: int
) -> bool:
    """Carry the greys' choices over one escape. True if no other with this target and grey can add to it."""
    left = component_of(old.found, source)
    if old.holds[left] != sources:
        return False
    entered = component_of(new.found, target)
    mixing = new.listing.mixing[entered]
    if new.holds[entered] == ALL or (sources == ALL and (mixing or grey == NOWHERE)):
        new.holds[entered] = ALL
        return True
    label_on, images, newest, escaper = scratch(SHORT, 256), scratch(SHORT, _MOST_LABELS), 0, 0
    if not mixing:
        for label, place in enumerate(new.listing.places[row_of(new.listing, target)]):
            label_on[place] = label
        newest = 0 if grey == NOWHERE else 1 << label_on[grey]
    if sources == ALL:
        new.sure[entered] |= newest
        new.holds[entered] = ALL if size(new.sure[entered]) + new.greys > new.found.monkeys else SOME
    if new.sure[entered] & newest:
        return True
    for label, place in enumerate(old.listing.places[row_of(old.listing, source)]):
        images[label] = label_on[place]
        escaper |= (place == origin) << label
    for choice, greys in enumerate(old.choices):
        if is_reached(old, left, choice) and not greys & escaper:
            new.holds[entered] = ALL if mixing else SOME
            if mixing:
                return True
            reach(new, entered, rank(new.choose, relabelled(greys, images) | newest))
    return False
