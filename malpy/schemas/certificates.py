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

_CLOSURE = {"players": many(PLAYERS), "closed_fields": many(many(FIELD)), "boards": many(TEXT)}
_CLOSURE_2 = _CLOSURE | {
    "direction": one_of(["backwards", "forwards", "jumps"]),
    "colours": matching("[rybgpw]*"),
    "ends": many(TEXT),
    "least": keyed(matching("[mrybgpw]"), COUNT),
}
_QUESTION_2 = {"where": maybe(TEXT), "from": maybe(POSITION), "goal": maybe(one_of(["dead", "loop"]))}
_ALWAYS = {
    "position": POSITION,
    "rules": RULES,
    "counting": many(PLAYERS),
    "sha256": matching("[0-9a-f]{64}"),
}

_FORMAT_2 = {"format": exactly(2), **_ALWAYS, **_QUESTION_2, "closures": many(shape(**_CLOSURE_2))}
_ROUNDS = noted(
    "For a condition about matches: the questions about one round.", many(shape(None, **_FORMAT_2))
)

CERTIFICATE = either(
    shape(format=exactly(1), **_ALWAYS, closures=many(shape(**_CLOSURE))),
    shape({"rounds": _ROUNDS}, **_FORMAT_2),
)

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
            text=TEXT,
        )
    ),
    errors=noted("The lines for which a batch wrote an error instead of an answer.", many(TEXT)),
)
