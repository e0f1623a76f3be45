"""A certificate's JSON, and the output of `check`."""

from malpy.checker.certificate import FORMAT as ANSWER_FORMAT
from malpy.schemas.shared import (
    FIELD,
    PLAYERS,
    POSITION,
    RULES,
    VERDICT,
)
from malpy.schemas.words import (
    COUNT,
    FLAG,
    TEXT,
    exactly,
    many,
    matching,
    maybe,
    noted,
    shape,
)

CERTIFICATE = shape(
    format=exactly(ANSWER_FORMAT),
    position=POSITION,
    rules=RULES,
    counting=many(PLAYERS),
    closures=many(shape(players=many(PLAYERS), closed_fields=many(many(FIELD)), boards=many(TEXT))),
    sha256=matching("[0-9a-f]{64}"),
)


_VALID = noted("Null for an answer that was unknown.", maybe(FLAG))


CHECK_OUTPUT = shape(
    valid=_VALID,
    answers=many(shape(line=COUNT, position=POSITION, verdict=VERDICT, rules=RULES, valid=_VALID, text=TEXT)),
    errors=noted("The lines for which a batch wrote an error instead of an answer.", many(TEXT)),
)
