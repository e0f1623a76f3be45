"""The JSON output of `possible` and `find`."""

from malpy.checker.certificate import FORMAT as ANSWER_FORMAT
from malpy.reach.answer import Verdict
from malpy.reach.goals.find import Goal
from malpy.schemas.certificates import CERTIFICATE
from malpy.schemas.shared import (
    GAME,
    PLAYERS,
    POSITION,
    REASON,
    RULES,
    VERDICT,
)
from malpy.schemas.words import (
    COUNT,
    FLAG,
    NULL,
    TEXT,
    either,
    exactly,
    many,
    maybe,
    noted,
    one_of,
    shape,
    where,
)

_ANSWER = where(
    shape(
        {"line": noted("Only under --batch.", COUNT)},
        format=exactly(ANSWER_FORMAT),
        verdict=VERDICT,
        position=POSITION,
        rules=RULES,
        game=maybe(GAME),
        completed=noted("The position that the game ends in.", maybe(POSITION)),
        shortest=noted("True only when proved.", FLAG),
        lower_bound=maybe(COUNT),
        reasons=many(REASON),
        certificate=maybe(CERTIFICATE),
    ),
    "verdict",
    {
        Verdict.POSSIBLE: {"game": GAME, "certificate": NULL},
        Verdict.IMPOSSIBLE: {"game": NULL, "certificate": {"type": "object"}, "reasons": {"minItems": 1}},
        Verdict.UNKNOWN: {"game": NULL, "certificate": NULL},
    },
)


POSSIBLE_OUTPUT = either(_ANSWER, noted("A bad line under --batch.", shape(line=COUNT, error=TEXT)))


FIND_OUTPUT = where(
    shape(
        goal=one_of(Goal),
        verdict=VERDICT,
        players=PLAYERS,
        rules=RULES,
        game=maybe(GAME),
        position=maybe(POSITION),
        shortest=noted("True only when proved.", FLAG),
        lower_bound=maybe(COUNT),
        loop_start=maybe(COUNT),
        summary=TEXT,
    ),
    "verdict",
    {verdict: {"game": GAME if verdict is Verdict.POSSIBLE else NULL} for verdict in Verdict},
)
