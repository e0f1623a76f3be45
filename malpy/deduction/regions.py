"""The parts of a board between which no legal jump or step leads, and how many tokens each can hold."""

from functools import lru_cache
from typing import NamedTuple

from malpy.board.field import Field, bits
from malpy.board.tokens import Token
from malpy.model.moment import Moment
from malpy.model.position import Position
from malpy.model.referee import Referee
from malpy.model.rows import rows_from
from malpy.model.rules import Rules
from malpy.model.traits import Trait

# A clause with none of these words judges a row by the board's shape alone, in every position alike.
_WORDS_OF_A_POSITION = (
    *("holding", "monkeys", "taken", "free", "kin", "own", "last_origin", "last_landing"),
    *("players", "turn", "escapes", "escaped", "escaped_own"),
)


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
    parts = _parts(rules)
    return tuple(_region(part, rules, start) for part in parts) if len(parts) > 1 else ()


def _region(fields: frozenset[Field], rules: Rules, start: Position | None) -> Region:
    monkeys = len(fields.intersection(start.board.monkeys() if start else rules.start_fields))
    greys = len(fields.intersection(start.board.fields_of(Token.GREY))) if start else 0
    targets = len(fields.intersection(rules.grey_targets))
    to_fill = max(0, targets - monkeys) if rules.has(Trait.PRINTED_GREYS | Trait.GREYS_STAY) else 0
    return Region(fields, monkeys, len(fields) if targets else greys, to_fill)


@lru_cache(maxsize=64)
def _parts(rules: Rules) -> tuple[frozenset[Field], ...]:
    layout, outline = rules.layout, rules.layout.outline
    lasting = [clause for clause in rules.forbid if not clause.uses(*_WORDS_OF_A_POSITION)]
    referee = Referee(rules, Moment(outline, (), {}, ()))
    part_of = {field.bit: field.bit for field in layout.monkey_fields}
    for row in rows_from(outline, sum(part_of), with_steps=rules.steps):
        is_new = row.landing in part_of and not row.landing & part_of[row.origin]
        if is_new and not referee.bars(row, lasting):
            joined = part_of[row.origin] | part_of[row.landing]
            part_of.update(dict.fromkeys(bits(joined), joined))
    return tuple(frozenset(outline.fields_in(part)) for part in dict.fromkeys(part_of.values()))
