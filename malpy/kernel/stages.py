"""The positions after some number of escapes, held component by component instead of one by one.

A component holds NONE, SOME or ALL of the ways to choose its greys. SOME is spelt out as sets of labels.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, require_indexable
from malpy.kernel.components import Components
from malpy.kernel.grid import single, ways_out
from malpy.kernel.ranks import binomials, rank, subsets
from malpy.kernel.references import by_reference
from malpy.kernel.running import Meter, spend
from malpy.kernel.shuffles import Shuffles, row_of
from malpy.kernel.wide_words import places_in, size
from malpy.support.budget import require_memory

NONE, SOME, ALL = range(3)


@by_reference
class Stage(NamedTuple):
    found: Components
    listing: Shuffles
    greys: int
    choose: Array
    choices: Array  # each set of labels that could be the greys, by rank
    holds: Array  # [component]: NONE, SOME or ALL
    sure: Array  # [component]: a set of labels; each choice that has one of them is reached
    reached: Array  # [component]: a bit for each choice; complete for SOME once the stage is settled


def empty_stage(found: Components, listing: Shuffles, greys: int) -> Stage:
    choices = 0 if listing.mixing.all() else comb(found.monkeys, greys)
    width = (choices + 7) // 8
    require_memory(len(found.sizes) * (width + 9) + 32 * choices)
    require_indexable(choices)
    return Stage(
        found=found,
        listing=listing,
        greys=greys,
        choose=binomials(),
        choices=subsets(found.monkeys, greys) if choices else np.zeros(0, np.int64),
        holds=np.zeros(len(found.sizes), np.int8),
        sure=np.zeros(len(found.sizes), np.int64),
        reached=np.zeros((len(found.sizes), width), np.uint8),
    )


def count_positions(stage: Stage) -> int:
    sizes, some = stage.found.sizes, stage.holds == SOME
    choices = np.bitwise_count(stage.reached[some]).sum(axis=1, dtype=np.int64)
    whole = int(sizes[stage.holds == ALL].sum()) * comb(stage.found.monkeys, stage.greys)
    return whole + int(sizes[some] @ choices)


@helper
def is_reached(stage: Stage, component: int, choice: int) -> bool:
    return bool(stage.reached[component, choice >> 3] >> (choice & 7) & 1)


@helper
def reach(stage: Stage, component: int, choice: int) -> None:
    stage.reached[component, choice >> 3] |= 1 << (choice & 7)


@helper
def relabelled(labels: int, images: Array) -> int:
    result = 0
    for label in places_in(labels):
        result |= 1 << images[label]
    return result


@entry
def settle(stage: Stage, some: Array, stack: Array, meter: Meter) -> None:
    """Add what jumps lead to in the components that hold `some`. `stack` has room for each choice."""
    for component in some:
        begin, end = stage.listing.generators_of[component]
        generators, before = stage.listing.generators[begin:end], 0
        while stage.sure[component] != before:
            before = stage.sure[component]
            for generator in generators:
                stage.sure[component] |= relabelled(before, generator)
        reached = waiting = 0
        spend(meter, len(stage.choices))
        for choice, labels in enumerate(stage.choices):
            if labels & stage.sure[component]:
                reach(stage, component, choice)
                reached += 1
            elif is_reached(stage, component, choice):
                stack[waiting], waiting = choice, waiting + 1
        while waiting:
            waiting, reached = waiting - 1, reached + 1
            labels = stage.choices[stack[waiting]]
            for generator in generators:
                choice = rank(stage.choose, relabelled(labels, generator))
                if not is_reached(stage, component, choice):
                    reach(stage, component, choice)
                    stack[waiting], waiting = choice, waiting + 1
        if reached == len(stage.choices):
            stage.holds[component] = ALL


@entry
def count_stalemates(stage: Stage, meter: Meter) -> int:
    """An arrangement with no jump on the board is a component alone. Its exits must then all be grey."""
    found, grid, count = stage.found, stage.found.first.grid, 0
    for component, arrangement in enumerate(found.examples):
        exits = ways_out(grid, arrangement | grid.stones) & arrangement
        if found.sizes[component] > 1 or size(exits) > stage.greys:
            continue
        if stage.holds[component] == ALL:
            count += stage.choose[found.monkeys - size(exits), stage.greys - size(exits)]
        elif stage.holds[component] == SOME:
            spend(meter, len(stage.choices))
            leavers = 0
            for label, place in enumerate(stage.listing.places[row_of(stage.listing, arrangement)]):
                leavers |= size(exits & single(grid, place)) << label
            for choice, labels in enumerate(stage.choices):
                count += is_reached(stage, component, choice) and labels & leavers == leavers
    return count
