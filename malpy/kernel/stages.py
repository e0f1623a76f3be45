"""The positions after some number of escapes, held component by component instead of one by one.

A component holds NONE, SOME or ALL of the ways to choose its greys. SOME is spelt out as sets of labels.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.components import Components, tokens_of
from malpy.kernel.grid import single, ways_out
from malpy.kernel.ranks import rank, require_indexable, subsets
from malpy.kernel.references import by_reference
from malpy.kernel.shuffles import Shuffles, row_of
from malpy.kernel.wide_words import first_bit, size
from malpy.support.budget import require_memory

NONE, SOME, ALL = range(3)
_CHOICES_AT_A_TIME = 2_000_000


@by_reference
class Stage(NamedTuple):
    greys: int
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
        greys=greys,
        choices=subsets(found.monkeys, greys) if choices else np.zeros(0, np.int64),
        holds=np.zeros(len(found.sizes), np.int8),
        sure=np.zeros(len(found.sizes), np.int64),
        reached=np.zeros((len(found.sizes), width), np.uint8),
    )


def settle(found: Components, listing: Shuffles, stage: Stage) -> None:
    """Add what jumps on the board lead to, from the positions that escapes have led to."""
    stack = np.empty(len(stage.choices), np.int32)
    for some in _in_portions(stage, stage.holds == SOME):
        _close_under_shuffles(found.halves.choose, listing, stage, some, stack)


def positions(found: Components, stage: Stage) -> int:
    some = stage.holds == SOME
    choices = np.bitwise_count(stage.reached[some]).sum(axis=1, dtype=np.int64)
    whole = int(found.sizes[stage.holds == ALL].sum()) * comb(found.monkeys, stage.greys)
    return whole + int(found.sizes[some] @ choices)


def stalemates(found: Components, listing: Shuffles, stage: Stage) -> int:
    """An arrangement with no jump on the board is a component alone. Its exits must then all be grey."""
    alone = _in_portions(stage, (found.sizes == 1) & (stage.holds != NONE))
    return sum(_count_stalemates(found, listing, stage, some) for some in alone)


def _in_portions(stage: Stage, wanted: Array) -> list[Array]:
    numbers, step = np.flatnonzero(wanted), 1 + _CHOICES_AT_A_TIME // (1 + len(stage.choices))
    return [numbers[at : at + step] for at in range(0, len(numbers), step)]


@helper
def is_reached(stage: Stage, component: int, choice: int) -> bool:
    return bool(stage.reached[component, choice >> 3] >> (choice & 7) & 1)


@helper
def reach(stage: Stage, component: int, choice: int) -> None:
    stage.reached[component, choice >> 3] |= 1 << (choice & 7)


@helper
def relabelled(labels: int, images: Array) -> int:
    result = 0
    while labels:
        result |= 1 << images[first_bit(labels)]
        labels &= labels - 1
    return result


@entry
def _close_under_shuffles(choose: Array, listing: Shuffles, stage: Stage, some: Array, stack: Array) -> None:
    for component in some:
        begin, end = listing.generators_of[component]
        sure, before = stage.sure[component], 0
        while sure != before:
            before = sure
            for generator in range(begin, end):
                sure |= relabelled(sure, listing.generators[generator])
        stage.sure[component] = sure
        reached = waiting = 0
        for choice in range(len(stage.choices)):
            if stage.choices[choice] & sure:
                reach(stage, component, choice)
                reached += 1
            elif is_reached(stage, component, choice):
                stack[waiting] = choice
                waiting += 1
        while waiting:
            waiting -= 1
            reached += 1
            labels = stage.choices[stack[waiting]]
            for generator in range(begin, end):
                choice = rank(choose, relabelled(labels, listing.generators[generator]))
                if not is_reached(stage, component, choice):
                    reach(stage, component, choice)
                    stack[waiting] = choice
                    waiting += 1
        if reached == len(stage.choices):
            stage.holds[component] = ALL


@entry
def _count_stalemates(found: Components, listing: Shuffles, stage: Stage, alone: Array) -> int:
    grid, count = found.halves.grid, 0
    for component in alone:
        low, high = found.examples[component]
        tokens = tokens_of(found.halves, low, high)
        exits = ways_out(grid, tokens) & tokens & ~grid.stones
        if stage.holds[component] == ALL:
            if size(exits) <= stage.greys:
                count += found.halves.choose[found.monkeys - size(exits), stage.greys - size(exits)]
            continue
        row, leavers = row_of(found, listing, low, high), 0
        for label in range(found.monkeys):
            leavers |= size(exits & single(grid, listing.places[row, label])) << label
        for choice in range(len(stage.choices) if size(leavers) <= stage.greys else 0):
            count += is_reached(stage, component, choice) and stage.choices[choice] & leavers == leavers
    return count
