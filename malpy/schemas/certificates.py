"""A certificate's JSON, and the output of `check`."""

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
    either,
    exactly,
    keyed,
    many,
    matching,
    maybe,
    noted,
    one_of,
    shape,
)
from malpy.support import formats

_CLOSURE = shape(
    players=many(PLAYERS),
    seats=noted("The one draw that it serves, if not all.", maybe(matching("[rybgpw]{2,6}"))),
    direction=one_of(["backwards", "forwards", "jumps"]),
    colours=matching("[rybgpw]*"),
    closed_fields=many(many(FIELD)),
    boards=many(TEXT),
    ends=many(TEXT),
    least=keyed(matching("[mrybgpw]"), COUNT),
)
_OF_ONE_ROUND = {
    "format": exactly(formats.ANSWER.version),
    "position": POSITION,
    "where": maybe(TEXT),
    "from": maybe(POSITION),
    "goal": maybe(one_of(["dead", "loop"])),
    "rules": RULES,
    "counting": many(PLAYERS),
    "closures": many(_CLOSURE),
    "sha256": matching("[0-9a-f]{64}"),
}
_ROUNDS = noted(
    "For a condition about matches: the questions about one round.", many(shape(None, **_OF_ONE_ROUND))
)

CERTIFICATE = shape({"rounds": _ROUNDS}, **_OF_ONE_ROUND)

_VALID = noted("Null if an answer was unknown, or its verdict rests on something unconfirmed.", maybe(FLAG))

CHECK_OUTPUT = shape(
    valid=_VALID,
    answers=many(
        shape(
            line=COUNT,
            claim=noted("Its id, for a claim in a report of verify.", maybe(TEXT)),
            position=POSITION,
            verdict=either(VERDICT, exactly("dead")),
            rules=RULES,
            valid=_VALID,
            confirmed=noted("The keys of the answer that were confirmed.", many(TEXT)),
            unconfirmed=noted("Its other keys that assert something.", many(TEXT)),
            files=noted("Those that --export wrote for it.", many(TEXT)),
            text=TEXT,
        )
    ),
    errors=noted("The lines for which a batch wrote an error instead of an answer.", many(TEXT)),
)
