"""Tokens, and the board that says which stands where."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from enum import StrEnum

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


class Board(Mapping[Field, Token]):
    """The token on each taken field. `put` and `lift` give a new board."""

    __slots__ = ("_outline", "_sets", "_tokens")

    def __init__(self, outline: Outline, tokens: Mapping[Field, Token]) -> None:
        self._outline = outline
        self._tokens = dict(tokens)
        self._sets: Mapping[Token, int] | None = None

    @staticmethod
    def of_sets(outline: Outline, sets: Mapping[Token, int]) -> "Board":
        board = Board(outline, {field: token for token in sets for field in outline.fields_in(sets[token])})
        board._sets = sets
        return board

    @property
    def sets(self) -> Mapping[Token, int]:
        """Where each kind of token stands, as a set of fields."""
        if self._sets is None:
            sets: dict[Token, int] = {}
            for field, token in self._tokens.items():
                sets[token] = sets.get(token, 0) | field.bit
            self._sets = sets
        return self._sets

    @property
    def outline(self) -> Outline:
        return self._outline

    @property
    def radius(self) -> int | None:
        return self._outline.radius

    def put(self, field: Field, token: Token) -> "Board":
        return Board(self._outline, self._tokens | {field: token})

    def put_all(self, tokens: Mapping[Field, Token]) -> "Board":
        return Board(self._outline, {**self._tokens, **tokens})

    def lift(self, field: Field) -> "Board":
        remaining = dict(self._tokens)
        del remaining[field]
        return Board(self._outline, remaining)

    def count(self, token: Token) -> int:
        return list(self._tokens.values()).count(token)

    def fields_of(self, token: Token) -> list[Field]:
        return sorted(field for field, standing in self._tokens.items() if standing is token)

    def free_fields(self) -> list[Field]:
        return [field for field in self._outline.fields if field not in self._tokens]

    def monkeys(self) -> list[Field]:
        """Where the monkeys that can escape stand: all but the greys."""
        return sorted(field for field, token in self._tokens.items() if token.can_escape)

    def face_down(self) -> "Board":
        """The board as it looks from above."""
        return self.put_all(dict.fromkeys(self.monkeys(), Token.FACE_DOWN))

    def __getitem__(self, field: Field) -> Token:
        return self._tokens[field]

    def __iter__(self) -> Iterator[Field]:
        return iter(self._tokens)

    def __len__(self) -> int:
        return len(self._tokens)

    # Mapping would supply the next three, at several times the cost.
    def __contains__(self, field: object) -> bool:
        return field in self._tokens

    def items(self) -> ItemsView[Field, Token]:
        return self._tokens.items()

    def values(self) -> ValuesView[Token]:
        return self._tokens.values()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._tokens == other._tokens and self.outline == other.outline

    def __hash__(self) -> int:
        # Doubled, because Python hashes -1 and -2 alike, and whole families of boards would collide.
        return hash(frozenset((2 * field.r, 2 * field.q, token) for field, token in self._tokens.items()))

    def __str__(self) -> str:
        return "/".join("".join(self._tokens.get(field, ".") for field in row) for row in self._outline.rows)

    def __repr__(self) -> str:
        return f"<Board {self}>"
