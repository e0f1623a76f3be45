"""A diagram in words, for those who cannot see it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from malpy.diagrams.tokens import OPEN
from malpy.model import jumping, moving
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position
from malpy.model.rules import Rules
from malpy.support.messages import Message, message


class Moment(NamedTuple):
    """The seat to move, and the jump or the monkey that is banned."""

    turn: int | None
    ban: Jump | Field | None


def moment_of(pattern: Pattern, rules: Rules, *, turn: bool, ban: bool) -> Moment:
    position = Position(pattern.board, pattern.seats or (), 1, pattern.last or Last.NONE)
    is_over = not pattern.open_fields and moving.winner(position.board, position.seats)
    return Moment(
        pattern.turn if turn and not is_over else None, jumping.ban(position, rules) if ban else None
    )


def caption(moment: Moment, rules: Rules) -> Iterator[Message]:
    yield message("diagram.assumed" if rules.is_assumed else "diagram.drawn")
    if moment.turn:
        yield message("diagram.turn_caption", seat=moment.turn)
    if moment.ban:
        key = "diagram.jump_caption" if isinstance(moment.ban, Jump) else "diagram.monkey_caption"
        yield message(key, banned=str(moment.ban))


def describe(
    pattern: Pattern, moment: Moment, doubts: Mapping[Field, Sequence[Token]], **marks: Sequence[object]
) -> Iterator[Message]:
    """`marks` are the further lists of fields and moves, by their messages' names."""
    lists = {token.name.lower(): pattern.board.fields_of(token) for token in Token}
    yield from _lists({**lists, "open": sorted(pattern.open_fields)})
    for field, colours in doubts.items():
        yield message("diagram.doubt", field=str(field), colours=tuple(map(sign_name, colours)))
    if moment.turn and pattern.seats and moment.turn <= len(pattern.seats):
        colour = pattern.seats[moment.turn - 1].label
        yield message("diagram.turn_of", seat=moment.turn, players=len(pattern.seats), colour=colour)
    elif moment.turn:
        yield message("diagram.turn", seat=moment.turn)
    if moment.ban:
        key = "diagram.jump_banned" if isinstance(moment.ban, Jump) else "diagram.monkey_banned"
        yield message(key, banned=str(moment.ban))
    yield from _lists(marks)


def _lists(lists: Mapping[str, Sequence[object]]) -> Iterator[Message]:
    return (message(f"diagram.{kind}", listed=tuple(items)) for kind, items in lists.items() if items)


def usual_title(rules: Rules) -> Message:
    key = "diagram.title" if rules.is_assumed else "diagram.drawn_title"
    return message(key, fields=len(rules.layout.fields))


def sign_name(sign: str) -> Message:
    """What stands on one field."""
    kind = {".": "empty", OPEN: "open"}.get(sign) or Token(sign).name.lower()
    return message(f"diagram.one_{kind}")
