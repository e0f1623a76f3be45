"""A condition once it has been read: a tree of terms, each a set of fields, a number or a test."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from malpy.model.board import COLOURS, Token
from malpy.model.field import Field


class Sort(StrEnum):
    SET = "set"
    NUMBER = "number"
    TEST = "test"


@dataclass(frozen=True)
class Term:
    """`operator` is a word or sign of the language, such as `rim`, `count`, `&` or `and`.

    The others are `holding` (the fields with `token`), `fields` (those listed) and `number`.
    """

    sort: Sort
    operator: str
    operands: tuple["Term", ...] = ()
    token: Token | None = None
    fields: frozenset[Field] = frozenset()
    number: int = 0

    def parts(self) -> Iterator["Term"]:
        """This term and every term inside it."""
        yield self
        for operand in self.operands:
            yield from operand.parts()


@dataclass(frozen=True)
class Condition:
    """One that speaks of `next` is true of a position if some legal move from there makes it true."""

    text: str
    term: Term

    @property
    def colours(self) -> tuple[Token, ...]:
        """Those that it names."""
        named = {part.token for part in self.term.parts()}
        return tuple(colour for colour in COLOURS if colour in named)

    @property
    def reads_turn(self) -> bool:
        return self.uses("turn")

    @property
    def reads_ban(self) -> bool:
        return self.uses("jumpers", "leavers", "stuck", "next")

    @property
    def reads_next(self) -> bool:
        return self.uses("next")

    def uses(self, *operators: str) -> bool:
        return any(part.operator in operators for part in self.term.parts())

    def __str__(self) -> str:
        return self.text
