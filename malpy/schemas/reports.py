"""The JSON output of `verify`."""

from malpy.claims import Kind, Method, Status
from malpy.schemas.certificates import CERTIFICATE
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
from malpy.support import formats

_CLAIM = {
    "id": TEXT,
    "kind": one_of(Kind),
    "sentence": TEXT,
    "rules": many(RULE),
    "method": one_of(Method),
    "needs": noted("The ids of the claims that it leans on.", many(TEXT)),
    "condition": noted("How a claim without code was written.", maybe(TEXT)),
    "only_players": noted("The one player count that such a claim is about.", maybe(PLAYERS)),
    "code_digest": noted(
        "Of a user's Python file, and of the modules that it imports from its folder.", maybe(TEXT)
    ),
    "expect": noted("The answer that a finding must have; false for a guarantee known to fail.", maybe(FLAG)),
    "about_the_game": noted("False for a check of malpy's own engines.", FLAG),
}
_TEXTS = {
    "scope": TEXT,
    "detail": maybe(TEXT),
    "by_hand": maybe(TEXT),
    "caveat": noted(
        "In a few words, whether the status rests on samples or on an argument by hand.", maybe(TEXT)
    ),
}
_GIST = maybe(
    shape(
        status=one_of(Status),
        answer=maybe(FLAG),
        moves=maybe(COUNT),
        players=many(PLAYERS),
        every_radius=FLAG,
    )
)


_CROSS_CHECK = maybe(shape(agreed=COUNT, disagreed=many(TEXT), unfinished=many(TEXT), unread=many(TEXT)))


_CHECKED_CLAIM = shape(
    **_CLAIM,
    status=one_of(Status),
    **_TEXTS,
    radius=noted("Null for every radius at once, and for a drawn board.", maybe(COUNT)),
    every_radius=FLAG,
    players=many(PLAYERS),
    depth=noted("Null for games of any length.", maybe(COUNT)),
    seconds=AMOUNT,
    game=maybe(GAME),
    games=many(GAME),
    shortest=FLAG,
    rests_on=many(shape(id=TEXT, status=one_of(Status), scope=TEXT, by_hand=maybe(TEXT))),
    vacuous=noted("The claim is `A implies B`, and A never holds.", FLAG),
    clauses=noted(
        "Those of the printed rules, as spec/ had them.", many(shape(rule=TEXT, key=TEXT, text=TEXT))
    ),
    cached=FLAG,
    unexpected=FLAG,
    failed_step=maybe(shape(before=TEXT, move=maybe(TEXT), after=maybe(TEXT), reachable=maybe(FLAG))),
    certificate=maybe(CERTIFICATE),
    texts=shape(en=shape(**_TEXTS), pl=shape(**_TEXTS)),
    obligations=COUNT,
    cross_check=_CROSS_CHECK,
)


_REPORT = {
    "format": exactly(formats.REPORT.stamp),
    "rules": RULES,
    "holds": noted("Null if nothing fails but something is unknown.", maybe(FLAG)),
    "seconds": AMOUNT,
    "claims": many(_CHECKED_CLAIM),
    "supporting": many(_CHECKED_CLAIM),
    "unfinished": noted("The claims that an interrupted run did not get through.", many(TEXT)),
    "cross_check": _CROSS_CHECK,
    "differences": noted(
        "From --baseline or --against, which `before` speaks of.",
        maybe(many(shape(id=TEXT, before=_GIST, now=_GIST, answer_changed=FLAG, restated=FLAG))),
    ),
}


VERIFY_OUTPUT = either(
    shape(**_REPORT, against=maybe(shape(**_REPORT, against=exactly(None)))),
    noted("Under --list.", shape(rules=RULES, claims=many(shape(**_CLAIM)))),
)
