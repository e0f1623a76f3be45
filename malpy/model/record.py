"""A record of play, as read from a file or about to be written."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from malpy.board.tokens import Token
from malpy.model.move import Place
from malpy.model.own_rule_lines import as_line
from malpy.model.position import Pattern, Seats
from malpy.model.recorded_step import Mover, RecordedStep
from malpy.model.rules import Rules
from malpy.support.formats import RECORD
from malpy.support.messages import Message

__all__ = ["Record", "RecordedRound", "RecordedStep"]

_STEPS_A_LINE = 12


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
        first_move = next(
            (n for n, s in enumerate(self.steps) if not isinstance(s.action, Place)), len(self.steps)
        )
        for steps in (self.steps[:first_move], self.steps[first_move:]):
            for at in range(0, len(steps), _STEPS_A_LINE):
                yield " ".join(map(str, steps[at : at + _STEPS_A_LINE]))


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

    def __str__(self) -> str:
        header = [RECORD.stamp, f"rules {self.rules}", *map(as_line, self.rules.own_rules)]
        return "\n".join([*header, *(line for played in self.rounds for line in played.lines())]) + "\n"
