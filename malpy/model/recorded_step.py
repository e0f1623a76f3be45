"""One step of a record."""

from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.model.move import Escape, Move, Place


class Name(NamedTuple):
    """What a record calls a player."""

    text: str


Mover = Token | int | Name  # by colour, by seat or by name


class RecordedStep(NamedTuple):
    """`shown` is the colour that an escaping monkey turned out to have.

    `mover` is who the text says made the step, and `number` how it numbers the step.
    """

    action: Place | Move
    line: int = 0
    shown: Token | None = None
    mover: Mover | None = None
    number: int | None = None

    def __str__(self) -> str:
        if self.shown and isinstance(self.action, Escape):
            return str(self.action).replace("-out", f"-out={self.shown}")
        return str(self.action)
