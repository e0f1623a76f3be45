"""Writes a record as a table would: monkeys placed face down, and each colour shown as its monkey escapes."""

from collections.abc import Iterator
from dataclasses import replace

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token
from malpy.model.move import Escape, Jump, Place
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.support.errors import InputError
from malpy.support.messages import message


def face_down(record: Record) -> Record:
    if record.rules.needs_colours:
        raise InputError(message("rule_files.no_face_down"))
    return replace(record, rounds=tuple(map(_round, record.rounds)))


def _round(played: RecordedRound) -> RecordedRound:
    start = played.start and replace(played.start, board=played.start.board.face_down())
    return replace(played, start=start, steps=tuple(_steps(played)))


def _steps(played: RecordedRound) -> Iterator[RecordedStep]:
    standing: dict[Field, Token | None] = dict(played.start.board) if played.start else {}
    for step in played.steps:
        action = step.action
        if isinstance(action, Place):
            standing[action.field] = action.colour
            yield step._replace(action=Place(Token.FACE_DOWN, action.field))
        elif isinstance(action, Escape):
            colour = standing.pop(action.origin, None)
            yield step._replace(shown=colour if colour in COLOURS else step.shown)
        else:
            if isinstance(action, Jump):
                standing[action.landing] = standing.pop(action.origin, None)
            yield step
