"""Text of the language once it has been read: a tree of terms, each a set of fields, a number or a test."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from malpy.board.field import Field
from malpy.board.tokens import Token


class Sort(StrEnum):
    SET = "set"
    NUMBER = "number"
    TEST = "test"


@dataclass(frozen=True)
class Term:
    """`operator` is a word or sign of the language, such as `rim`, `count`, `&` or `and`.

    The others are `holding` (the fields with `token`), `fields` (those listed), `number` and `escaped_own`.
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
