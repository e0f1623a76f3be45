"""A diagram in words, for those who cannot see it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.diagrams.refereeing import banned, position_shown
from malpy.diagrams.tokens import OPEN
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.support.messages import Message, message


class TurnAndBan(NamedTuple):
    """Who is to move, by seat and by colour, and the jump or the monkey that is banned."""

    turn: int | None
    colour: Token | None
    ban: Jump | Field | None


def turn_and_ban(pattern: Pattern, rules: Rules, *, turn: bool, ban: bool) -> TurnAndBan:
    position = position_shown(pattern, rules)
    barred = banned(position, rules) if ban else None
    if not turn or (pattern.seats and not pattern.open_fields and moving.winner(position, rules)):
        return TurnAndBan(None, None, barred)
    seated = dict(enumerate(pattern.seats or (), 1)).get(pattern.turn or 0)
    return TurnAndBan(pattern.turn, pattern.mover or seated, barred)


def caption(shown: TurnAndBan, rules: Rules) -> Iterator[Message]:
    yield message("diagram.assumed" if rules.is_assumed else "diagram.drawn")
    if shown.colour:
        key = "diagram.seat_and_colour_caption" if shown.turn else "diagram.colour_caption"
        yield message(key, seat=shown.turn, colour=shown.colour.label)
    elif shown.turn:
        yield message("diagram.turn_caption", seat=shown.turn)
    if shown.ban:
        key = "diagram.jump_caption" if isinstance(shown.ban, Jump) else "diagram.monkey_caption"
        yield message(key, banned=str(shown.ban))


def describe(
    pattern: Pattern, shown: TurnAndBan, doubts: Mapping[Field, Sequence[Token]], **marks: Sequence[object]
) -> Iterator[Message]:
    """`marks` are the further lists of fields and moves, by their messages' names."""
    lists = {token.name.lower(): pattern.board.fields_of(token) for token in Token}
    yield from _lists({**lists, "open": sorted(pattern.open_fields)})
    for field, colours in doubts.items():
        yield message("diagram.doubt", field=str(field), colours=tuple(map(sign_name, colours)))
    if shown.turn and shown.colour and pattern.players:
        yield message("diagram.turn_of", seat=shown.turn, players=pattern.players, colour=shown.colour.label)
    elif shown.colour:
        yield message("diagram.turn_of_colour", colour=shown.colour.label)
    elif shown.turn:
        yield message("diagram.turn", seat=shown.turn)
    if shown.ban:
        key = "diagram.jump_banned" if isinstance(shown.ban, Jump) else "diagram.monkey_banned"
        yield message(key, banned=str(shown.ban))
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
