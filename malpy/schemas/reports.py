"""The JSON output of `verify`."""

from malpy.claims import Kind, Method, Status
from malpy.schemas.shared import (
    GAME,
    PLAYERS,
    RULE,
    RULES,
)
from malpy.schemas.words import (
    AMOUNT,
    COUNT,
    FLAG,
    TEXT,
    either,
    exactly,
    many,
    maybe,
    noted,
    one_of,
    shape,
)
from malpy.verification.report import FORMAT as REPORT_FORMAT

_CLAIM = {
    "id": TEXT,
    "kind": one_of(Kind),
    "sentence": TEXT,
    "rules": many(RULE),
    "method": one_of(Method),
    "needs": noted("The ids of the claims that it leans on.", many(TEXT)),
}


_CROSS_CHECK = maybe(shape(agreed=COUNT, disagreed=many(TEXT), unfinished=many(TEXT)))


_CHECKED_CLAIM = shape(
    **_CLAIM,
    status=one_of(Status),
    scope=TEXT,
    radius=noted("Null for every radius at once.", maybe(COUNT)),
    players=many(PLAYERS),
    depth=noted("Null for games of any length.", maybe(COUNT)),
    seconds=AMOUNT,
    game=maybe(GAME),
    games=many(GAME),
    shortest=FLAG,
    detail=maybe(TEXT),
    by_hand=maybe(TEXT),
    obligations=COUNT,
    cross_check=_CROSS_CHECK,
)


VERIFY_OUTPUT = either(
    shape(
        format=exactly(REPORT_FORMAT),
        rules=RULES,
        holds=noted("Null if nothing is refuted but something is unknown.", maybe(FLAG)),
        seconds=AMOUNT,
        claims=many(_CHECKED_CLAIM),
        supporting=many(_CHECKED_CLAIM),
        cross_check=_CROSS_CHECK,
    ),
    noted("Under --list.", shape(rules=RULES, claims=many(shape(**_CLAIM)))),
)
