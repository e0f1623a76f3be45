"""A condition, which is asked of a position, and a clause, which is part of a rule."""

from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property

from malpy.board.tokens import COLOURS, Token
from malpy.conditions.meaning import Meaning, meaning_of
from malpy.conditions.term import Sort as Sort
from malpy.conditions.term import Term as Term


@dataclass(frozen=True)
class Condition:
    """One that speaks of `next` is true of a position if some legal move from there makes it true."""

    text: str
    term: Term

    @cached_property
    def value(self) -> Meaning:
        """Call it with a vocabulary."""
        return meaning_of(self.term)

    @cached_property
    def colours(self) -> tuple[Token, ...]:
        """Those that it names."""
        named = {part.token for part in self.term.parts()}
        return tuple(colour for colour in COLOURS if colour in named)

    @cached_property
    def conjuncts(self) -> list[Term]:
        """The parts that must all hold."""
        found = [self.term]
        for term in found:  # grows as it is read
            found += term.operands if term.operator == "and" else ()
        return [term for term in found if term.operator != "and"]

    @property
    def reads_turn(self) -> bool:
        return self.uses("turn")

    @property
    def reads_ban(self) -> bool:
        return self.uses("jumpers", "leavers", "stuck", "next", "last_origin", "last_landing")

    @property
    def reads_next(self) -> bool:
        return self.uses("next")

    @property
    def sees_placement(self) -> bool:
        return self.uses("placing", "held")

    @property
    def is_about_matches(self) -> bool:
        return self.sees_placement or self.uses("round", "bananas", "champion", "seat_of")

    def uses(self, *operators: str) -> bool:
        return not self._operators.isdisjoint(operators)

    @cached_property
    def _operators(self) -> frozenset[str]:
        return frozenset(part.operator for part in self.term.parts())

    def __getstate__(self) -> dict[str, object]:
        # `value` is made of closures, which do not pickle.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __str__(self) -> str:
        return self.text


class Decision(StrEnum):
    """The three things that the game decides. Each value is the key of such a clause in a rules file."""

    FORBID = "forbid"
    GREY_ON = "grey_on"
    WINS = "wins"


@dataclass(frozen=True)
class Clause(Condition):
    """`rule` is the id of the rule that it belongs to: a printed one, or one of the user's own."""

    rule: str
    decides: Decision
    is_own: bool = False

    @cached_property
    def reads_colours(self) -> bool:
        return bool(self.colours) or self.uses("own", "escaped_own", "kin")

    @property
    def reads_turn(self) -> bool:
        """`own` is the troop of the seat to move, except in `wins`."""
        return self.uses("turn") or (self.decides is not Decision.WINS and self.uses("own", "escaped_own"))

    @property
    def only_counts_colours(self) -> bool:
        """Whether it needs no more of the colours than the escapes have shown to everybody."""
        parts = list(self.term.parts())
        counted = sum(_is_a_troop(part.operands[0]) for part in parts if part.operator == "count")
        return counted == sum(map(_is_a_troop, parts))


def _is_a_troop(term: Term) -> bool:
    return term.operator in ("own", "kin") or (term.operator == "holding" and term.token in COLOURS)
