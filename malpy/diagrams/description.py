"""A diagram in words: its caption, and all of it for those who cannot see it."""

from collections.abc import Iterator, Mapping, Sequence

from malpy.board.field import Field
from malpy.board.tokens import Token, sign_name
from malpy.diagrams.refereeing import position_shown
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.support.messages import Message, message


def whose_turn(pattern: Pattern, rules: Rules) -> Message | None:
    """By seat and by colour, as far as the pattern tells. Nobody's, once the round is won."""
    colour = pattern.mover or dict(enumerate(pattern.seats or (), 1)).get(pattern.turn or 0)
    is_whole = pattern.seats and not pattern.open_fields
    if not (pattern.turn or colour) or (is_whole and moving.winner(position_shown(pattern, rules), rules)):
        return None
    facts = {"seat": pattern.turn, "players": pattern.players, "colour": colour and colour.label}
    known = "seat_and_colour" if pattern.turn and colour else "colour" if colour else "seat"
    return message(f"diagram.{known}", **facts)


def what_is_banned(ban: Jump | Field | None) -> Message | None:
    key = "diagram.jump" if isinstance(ban, Jump) else "diagram.monkey"
    return message(key, banned=str(ban)) if ban else None


def in_short(said: Message) -> Message:
    """The turn or the ban, for the caption."""
    return Message(f"{said.key}_caption", said.facts)


def whereabouts(pattern: Pattern, doubts: Mapping[Field, Sequence[Token]]) -> Iterator[Message]:
    standing = {token.name.lower(): pattern.board.fields_of(token) for token in Token}
    yield from listed(**standing, open=sorted(pattern.open_fields))
    for field, colours in doubts.items():
        yield message("diagram.doubt", field=str(field), colours=tuple(map(sign_name, colours)))


def listed(**lists: Sequence[object]) -> Iterator[Message]:
    """Fields or moves, by their messages' names."""
    return (message(f"diagram.{kind}", listed=tuple(items)) for kind, items in lists.items() if items)


def move_in_words(move: Move, *, tries: bool = False) -> Message:
    """What a player does, or `tries` to do."""
    if isinstance(move, Pass):
        return message("scene.pass", tries=tries)
    if isinstance(move, Escape):
        return message("scene.escape", origin=move.origin, via=move.via, grey=move.grey, tries=tries)
    key = "scene.step" if move.is_step else "scene.jump"
    return message(key, origin=move.origin, via=move.via, landing=move.landing, tries=tries)
