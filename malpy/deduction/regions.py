"""The parts of a drawn board between which no jump leads, and how many monkeys each can hold."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from malpy.model.field import Field
from malpy.model.layout import Layout
from malpy.model.position import Position


class Region(NamedTuple):
    """No monkey enters these fields from elsewhere, so at most `most` stand there, greys aside."""

    fields: frozenset[Field]
    most: int


def regions(layout: Layout, start: Position | None = None) -> tuple[Region, ...]:
    """Each with its number of start fields, or of monkeys at `start`. Empty if the board is one region."""
    parts = _parts(layout)
    if len(parts) == 1:
        return ()
    first = start.board.monkeys() if start else layout.start_fields
    return tuple(Region(part, len(part.intersection(first))) for part in parts)


@lru_cache(maxsize=64)
def _parts(layout: Layout) -> tuple[frozenset[Field], ...]:
    part_of = {field: frozenset([field]) for field in layout.monkey_fields}
    for line in layout.lines:
        for (near, origin), (far, landing) in combinations(enumerate(line), 2):
            if far - near > 1 and origin in part_of and landing in part_of and landing not in part_of[origin]:
                joined = part_of[origin] | part_of[landing]
                part_of.update(dict.fromkeys(joined, joined))
    return tuple(dict.fromkeys(part_of.values()))
