"""Every component of the arrangements of some number of monkeys, without visiting the arrangements.

A cell is a group of the first half together with a group of the second: its arrangements are joined
already. A jump across the cut takes a monkey out of one half and brings it into the other, and neither
half needs to know more of the other than that. So whole cells are joined at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.kernel.compiling import Array, entry, helper, require_indexable
from malpy.kernel.grid import Fields, Places
from malpy.kernel.halves import (
    Half,
    cut_in_two,
    departures,
    filling_of,
    half_of,
    index_of,
    join,
    number_sets,
    size_of,
)
from malpy.kernel.references import by_reference
from malpy.kernel.running import Meter, Tick, meter_for, spend, ticking
from malpy.kernel.wide_words import size, wide_zeros
from malpy.support.budget import require_memory


@by_reference
class Components(NamedTuple):
    monkeys: int
    first: Half
    second: Half
    first_cell: Array  # [first half's group]: plus the second half's group, that is the cell
    of_cell: Array  # [cell]: its component
    sizes: Array  # [component]
    examples: Array  # [component]: one of its arrangements
    has_set_up: Array  # [component]: whether one of its arrangements has only start fields


def components(layout: Layout, monkeys: int, tick: Tick = lambda _: None) -> Components:
    first, second = (
        half_of(layout, each, monkeys, meter_for(lambda _: tick(0))) for each in cut_in_two(layout)
    )
    # For each group of the first half: the monkeys that it leaves to the second, and the groups with those.
    rest = np.repeat(monkeys - np.arange(monkeys + 2), np.diff(first.first_group))
    partners = np.diff(second.first_group)[rest]
    cells = int(partners.sum())
    require_memory(4 * cells)
    require_indexable(cells)
    first_cell = np.cumsum(partners) - partners - second.first_group[rest]
    of_cell = np.arange(cells, dtype=np.int32)
    crossings = list(_crossings(layout, monkeys, first, second))
    meter = ticking(tick, sum(len(leaving) * len(coming) for leaving, coming in crossings))
    for leaving, coming in crossings:
        _join_across(first_cell, leaving, coming, of_cell, meter)
    count = number_sets(of_cell)
    require_memory(24 * count)
    sizes, examples = np.zeros(count, np.int64), wide_zeros(first.grid.width, count)
    found = Components(monkeys, first, second, first_cell, of_cell, sizes, examples, np.zeros(count, bool))
    _measure(found)
    return found


def example(found: Components, layout: Layout, component: int) -> list[Field]:
    """One arrangement of the component, in the order in which its monkeys are labelled."""
    bits = int.from_bytes(found.examples[component].tobytes(), "little")
    return [field for place, field in sorted(Places(layout).field.items()) if bits >> place & 1]


def _crossings(layout: Layout, monkeys: int, first: Half, second: Half) -> Iterator[tuple[Array, Array]]:
    """Departures from the first half, each with those from the second that, backwards, are its arrivals."""
    place, (in_first, in_second) = Places(layout).of, cut_in_two(layout)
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
            leaving = departures(first, [place[field] for field in before], origins)
            coming = departures(second, [place[field] for field in beyond], landings)
            yield from ((leaving[share], coming[monkeys + 1 - share]) for share in range(1, monkeys + 1))


@entry
def _join_across(first_cell: Array, leaving: Array, coming: Array, parent: Array, meter: Meter) -> None:
    for one in range(len(leaving)):
        spend(meter, len(coming))
        before, after = first_cell[leaving[one, 0]], first_cell[leaving[one, 1]]
        for other in range(len(coming)):
            join(parent, before + coming[other, 1], after + coming[other, 0])


@entry
def _measure(found: Components) -> None:
    for group in range(len(found.first_cell)):
        for partner in partners_of(found, group):
            component = found.of_cell[found.first_cell[group] + partner]
            found.sizes[component] += size_of(found.first, group) * size_of(found.second, partner)
            found.examples[component] = filling_of(found.first, group, 0) | filling_of(
                found.second, partner, 0
            )
            found.has_set_up[component] |= found.first.on_start[group] and found.second.on_start[partner]


@helper
def partners_of(found: Components, group: int) -> range:
    """The groups of the second half that hold the rest of the monkeys."""
    rest = found.monkeys - size(filling_of(found.first, group, 0))
    return range(found.second.first_group[rest], found.second.first_group[rest + 1])


@helper
def component_of(found: Components, monkeys: Fields) -> int:
    group = found.first.group_of[index_of(found.first, monkeys)]
    partner = found.second.group_of[index_of(found.second, monkeys)]
    component: int = found.of_cell[found.first_cell[group] + partner]
    return component
