"""A diagram in words, for those who cannot see it."""

from collections.abc import Sequence

from malpy.diagrams.tokens import OPEN
from malpy.model.board import Token
from malpy.model.field import Field, fields
from malpy.model.move import Move
from malpy.model.position import Pattern
from malpy.support.messages import Language, Message, message


def describe(
    pattern: Pattern,
    *,
    arrows: Sequence[Move],
    barred: Sequence[Move],
    highlight: Sequence[Field],
    start_fields: Sequence[Field],
    lang: Language,
) -> str:
    lists: dict[str, Sequence[object]] = {
        token.name.lower(): pattern.board.fields_of(token) for token in Token
    }
    lists |= {
        "open": sorted(pattern.open_fields),
        "start": start_fields,
        "arrows": arrows,
        "barred": barred,
        "marked": highlight,
    }
    sentences = [message(f"diagram.{kind}", listed=tuple(items)) for kind, items in lists.items() if items]
    return " ".join(sentence.text(lang) for sentence in sentences)


def usual_title(radius: int) -> Message:
    return message("diagram.title", fields=len(fields(radius)))


def sign_name(sign: str) -> Message:
    """What stands on one field."""
    kind = {".": "empty", OPEN: "open"}.get(sign) or Token(sign).name.lower()
    return message(f"diagram.one_{kind}")
