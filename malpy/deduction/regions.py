"""The parts of a drawn board between which no jump or step leads, and how many tokens each can hold."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.layout import Layout
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.model.traits import Trait


class Region(NamedTuple):
    """No jump enters or leaves these fields, so their monkeys only get fewer, and their greys only more.

    `greys_to_fill` of its grey fields are more than its monkeys could ever cover.
    """

    fields: frozenset[Field]
    most_monkeys: int
    most_greys: int
    greys_to_fill: int

    def is_overfull(self, monkeys: int, greys: int) -> bool:
        return monkeys > self.most_monkeys or greys > self.most_greys


def regions(rules: Rules, start: Position | None = None) -> tuple[Region, ...]:
    """For play from a set-up, or from `start`. Empty if the board is one region."""
    parts = _parts(rules.layout, rules.steps)
    return tuple(_region(part, rules, start) for part in parts) if len(parts) > 1 else ()


def _region(fields: frozenset[Field], rules: Rules, start: Position | None) -> Region:
    monkeys = len(fields.intersection(start.board.monkeys() if start else rules.start_fields))
    greys = len(fields.intersection(start.board.fields_of(Token.GREY))) if start else 0
    targets = len(fields.intersection(rules.grey_targets))
    to_fill = max(0, targets - monkeys) if rules.has(Trait.PRINTED_GREYS | Trait.GREYS_STAY) else 0
    return Region(fields, monkeys, len(fields) if targets else greys, to_fill)


@lru_cache(maxsize=64)
def _parts(layout: Layout, with_steps: bool) -> tuple[frozenset[Field], ...]:
    part_of = {field: frozenset([field]) for field in layout.monkey_fields}
    for line in layout.lines:
        for (near, origin), (far, landing) in combinations(enumerate(line), 2):
            is_a_way = with_steps or far - near > 1
            if is_a_way and origin in part_of and landing in part_of and landing not in part_of[origin]:
                joined = part_of[origin] | part_of[landing]
                part_of.update(dict.fromkeys(joined, joined))
    return tuple(dict.fromkeys(part_of.values()))
