"""A moment of a round, and a pattern: such a moment with parts left open."""

from dataclasses import dataclass, replace
from enum import StrEnum

from malpy.board.field import Field, bits_of
from malpy.board.tokens import COLOURS, Board, Token
from malpy.model.move import Jump

Seats = tuple[Token, ...]


class Last(StrEnum):
    """The last move, when it was not a jump on the board."""

    NONE = "none"
    OUT = "out"
    PASS = "pass"


def usual_seats(players: int) -> Seats:
    return COLOURS[:players]


@dataclass(frozen=True, slots=True)
class Position:
    """`seats` has each seat's colour, starting player first; `turn` counts seats from 1."""

    board: Board
    seats: Seats
    turn: int = 1
    last: Jump | Last = Last.NONE

    @property
    def players(self) -> int:
        return len(self.seats)

    def pattern(self) -> "Pattern":
        return Pattern(self.board, self.seats, self.turn, self.last)

    def spelled_out(self) -> str:
        """With all four words, as in the vectors and the engine protocol. `str` leaves out the usual draw."""
        return str(self.pattern().seated(self.seats))

    def __str__(self) -> str:
        return str(self.pattern())

    def __repr__(self) -> str:
        return f"<Position {self}>"


@dataclass(frozen=True, slots=True)
class Pattern:
    """A position as somebody gave it. None is a word left out; `open_fields` may hold anything.

    Where only the number of players was given, `seats` has the usual draw, and `seats_given` is false.
    `mover` is a turn that was given by colour. It becomes `turn` once the draw is given.
    """

    board: Board
    seats: Seats | None = None
    turn: int | None = None
    last: Jump | Last | None = None
    open_fields: frozenset[Field] = frozenset()
    seats_given: bool = False
    mover: Token | None = None

    def __post_init__(self) -> None:
        if self.seats and self.seats != usual_seats(len(self.seats)):
            object.__setattr__(self, "seats_given", True)
        if self.mover and self.seats and self.seats_given and self.allows_draw(self.seats):
            object.__setattr__(self, "turn", self.turn_under(self.seats))
            object.__setattr__(self, "mover", None)

    @property
    def players(self) -> int | None:
        return len(self.seats) if self.seats else None

    def allows_draw(self, seats: Seats) -> bool:
        if self.players not in (None, len(seats)) or (self.seats_given and seats != self.seats):
            return False
        if self.mover:
            return self.mover in seats and self.turn in (None, seats.index(self.mover) + 1)
        return (self.turn or 1) <= len(seats)

    def turn_under(self, seats: Seats) -> int | None:
        """The seat to move under a draw that the pattern allows. None if the turn was left out."""
        return seats.index(self.mover) + 1 if self.mover in seats else self.turn

    def seated(self, seats: Seats) -> "Pattern":
        """With this draw given, and so with a turn that is a seat."""
        return replace(self, seats=seats, seats_given=True)

    def matches(self, position: Position) -> bool:
        words_agree = (
            self.allows_draw(position.seats)
            and self.turn_under(position.seats) in (None, position.turn)
            and self.last in (None, position.last)
        )
        taken = {*self.board, *position.board} - self.open_fields
        return words_agree and all(self._admits(field, position.board.get(field)) for field in taken)

    def _admits(self, field: Field, token: Token | None) -> bool:
        wanted = self.board.get(field)
        return token is wanted or (wanted is Token.FACE_DOWN and token in COLOURS)

    def sign(self, field: Field) -> str:
        return "_" if field in self.open_fields else self.board.get(field, ".")

    def words(self) -> list[str]:
        seats = "".join(self.seats) if self.seats and self.seats_given else None
        mover = self.mover.name.lower() if self.mover else None
        names = ("players", "turn", "turn", "last", "seats")
        values = (self.players, self.turn, mover, self.last, seats)
        return [f"{name}={value}" for name, value in zip(names, values, strict=True) if value is not None]

    def __str__(self) -> str:
        board = self.board.outline.drawn({**self.board.sets, "_": bits_of(self.open_fields)})
        return " ".join([board, *self.words()])

    def __repr__(self) -> str:
        return f"<Pattern {self}>"
