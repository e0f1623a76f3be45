"""Tokens, and the board that says which stands where."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any

from malpy.board.field import Field, Outline
from malpy.support.messages import Message, message


class Token(StrEnum):
    """Each value is the token's sign in the notation."""

    STONE = "@"
    GREY = "x"
    FACE_DOWN = "m"
    RED = "r"
    YELLOW = "y"
    BLUE = "b"
    GREEN = "g"
    PURPLE = "p"
    WHITE = "w"

    @property
    def can_escape(self) -> bool:
        return self not in (Token.STONE, Token.GREY)

    @property
    def label(self) -> Message:
        return message(f"tokens.{self.name.lower()}")


COLOURS = (Token.RED, Token.YELLOW, Token.BLUE, Token.GREEN, Token.PURPLE, Token.WHITE)


def sign_name(sign: str) -> Message:
    """What stands on one field. In Polish a monkey's colour is said otherwise than a player's `label`."""
    kind = {".": "empty", "_": "open"}.get(sign) or Token(sign).name.lower()
    return message(f"diagram.one_{kind}")


class Board(Mapping[Field, Token]):
    """The token on each taken field, in reading order. `put` and `lift` give a new board."""

    __slots__ = ("_outline", "_sets", "_taken")

    def __init__(self, outline: Outline, tokens: Mapping[Field, Token]) -> None:
        sets: dict[Token, int] = {}
        for field, token in tokens.items():
            sets[token] = sets.get(token, 0) | field.bit
        self._outline, self._sets, self._taken = outline, sets, sum(sets.values())

    @staticmethod
    def of_sets(outline: Outline, sets: Mapping[Token, int]) -> "Board":
        board = Board(outline, {})
        board._sets = {token: fields for token, fields in sets.items() if fields}
        board._taken = sum(sets.values())
        return board

    @property
    def sets(self) -> Mapping[Token, int]:
        """Where each kind of token that is on the board stands, as a set of fields."""
        return self._sets

    @property
    def outline(self) -> Outline:
        return self._outline

    @property
    def radius(self) -> int | None:
        return self._outline.radius

    def put(self, field: Field, token: Token) -> "Board":
        return self.put_all({field: token})

    def put_all(self, tokens: Mapping[Field, Token]) -> "Board":
        added = Board(self._outline, tokens)
        sets = {token: fields & ~added._taken for token, fields in self._sets.items()}
        for token, fields in added._sets.items():
            sets[token] = sets.get(token, 0) | fields
        return Board.of_sets(self._outline, sets)

    def lift(self, field: Field) -> "Board":
        token = self[field]
        return Board.of_sets(self._outline, {**self._sets, token: self._sets[token] & ~field.bit})

    def face_down(self) -> "Board":
        """The board as it looks from above."""
        return self.put_all(dict.fromkeys(self.monkeys(), Token.FACE_DOWN))

    def count(self, token: Token) -> int:
        return self._sets.get(token, 0).bit_count()

    def fields_of(self, token: Token) -> list[Field]:
        return self._outline.fields_in(self._sets.get(token, 0))

    def free_fields(self) -> list[Field]:
        return self._outline.fields_in(self._outline.everywhere & ~self._taken)

    def monkeys(self) -> list[Field]:
        """Where the monkeys that can escape stand: all but the greys."""
        return self._outline.fields_in(
            sum(fields for token, fields in self._sets.items() if token.can_escape)
        )

    def __getitem__(self, field: Field) -> Token:
        bit = self._outline.bit_at.get(field, 0)
        for token, fields in self._sets.items():
            if fields & bit:
                return token
        raise KeyError(field)

    def __iter__(self) -> Iterator[Field]:
        return iter(self._outline.fields_in(self._taken))

    def __len__(self) -> int:
        return self._taken.bit_count()

    def __contains__(self, field: Any) -> bool:
        return bool(self._outline.bit_at.get(field, 0) & self._taken)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._sets == other._sets and self.outline == other.outline

    def __hash__(self) -> int:
        return hash(frozenset(self._sets.items()))

    def __str__(self) -> str:
        return self._outline.drawn(self._sets)

    def __repr__(self) -> str:
        return f"<Board {self}>"
