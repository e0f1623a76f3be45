"""A record of play, as read from a file or about to be written."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.position import Pattern, Seats
from malpy.model.rules import Rules
from malpy.support.errors import InputError
from malpy.support.formats import RECORD
from malpy.support.messages import Message, message

_STEPS_A_LINE = 12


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


@dataclass(frozen=True)
class RecordedRound:
    """Begins with `start`, or else with placement steps. `seats` is None where the record leaves them out.

    `next_mover` is who the text says is to move after the last step.
    """

    players: int | None
    seats: Seats | None
    start: Pattern | None
    steps: tuple[RecordedStep, ...]
    line: int = 0
    next_mover: Mover | None = None

    def lines(self) -> Iterator[str]:
        words = {"players": self.players, "seats": self.seats and "".join(self.seats)}
        yield " ".join(["round", *(f"{word}={value}" for word, value in words.items() if value)])
        if self.start:
            yield str(replace(self.start, seats_given=False) if self.seats else self.start)
        for _, part in groupby(self.steps, lambda step: isinstance(step.action, Place)):
            steps = list(map(str, part))
            for at in range(0, len(steps), _STEPS_A_LINE):
                yield " ".join(steps[at : at + _STEPS_A_LINE])

    def face_down(self) -> "RecordedRound":
        standing: dict[Field, Token | None] = dict(self.start.board) if self.start else {}
        steps = []
        for step in self.steps:
            action = step.action
            if isinstance(action, Place):
                standing[action.field] = action.colour
                step = step._replace(action=Place(Token.FACE_DOWN, action.field))
            elif isinstance(action, Jump):
                standing[action.landing] = standing.pop(action.origin, None)
            elif isinstance(action, Escape) and (colour := standing.pop(action.origin, None)) in COLOURS:
                step = step._replace(shown=colour)
            steps.append(step)
        start = self.start and replace(self.start, board=self.start.board.face_down())
        return replace(self, start=start, steps=tuple(steps))


@dataclass(frozen=True)
class Record:
    """`notes` name what its reader skipped or assumed."""

    rules: Rules
    rounds: tuple[RecordedRound, ...]
    notes: tuple[Message, ...] = field(default=(), compare=False)

    @property
    def is_from_a_table(self) -> bool:
        """Whether it places a monkey face down, or shows a colour on an escape."""
        steps = (step for played in self.rounds for step in played.steps)
        return any(step.shown or getattr(step.action, "colour", None) is Token.FACE_DOWN for step in steps)

    def face_down(self) -> "Record":
        """As a table would write it: monkeys placed face down, and each colour shown on its escape."""
        if self.rules.needs_colours:
            raise InputError(message("rule_files.no_face_down"))
        return replace(self, rounds=tuple(played.face_down() for played in self.rounds))

    def __str__(self) -> str:
        header = [RECORD.stamp, f"rules {self.rules}", *(own.as_line() for own in self.rules.own_rules)]
        return "\n".join([*header, *(line for played in self.rounds for line in played.lines())]) + "\n"
