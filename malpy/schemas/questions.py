"""The JSON output of `possible` and `find`."""

from malpy.reach.answer import Verdict
from malpy.reach.find import Goal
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
    between,
    either,
    keyed,
    many,
    maybe,
    noted,
    one_of,
    shape,
    where,
)
from malpy.support.formats import ANSWER

_COLUMNS = noted("The other cells of a spreadsheet's row, by their headers.", keyed(TEXT, TEXT))

_ANSWER = where(
    shape(
        {
            "line": noted("Only under --batch.", COUNT),
            "columns": _COLUMNS,
            "cause": noted("Why it is unknown, where more time would not help.", TEXT),
            "nearest_cut": noted("There may be more boards as near as those in `nearest`.", FLAG),
        },
        format=between(1, ANSWER.version),
        verdict=VERDICT,
        position=noted("With no POSITION given, every field is open.", POSITION),
        where=maybe(TEXT),
        **{"from": noted("The start. A word that it lacks may have any value.", maybe(POSITION))},
        within=maybe(COUNT),
        rules=RULES,
        game=maybe(GAME),
        completed=noted("The position that the game ends in.", maybe(POSITION)),
        shortest=noted("True only when proved.", FLAG),
        lower_bound=maybe(COUNT),
        reasons=many(REASON),
        certificate=noted("A no has one, unless it depends on `within`.", maybe(CERTIFICATE)),
        nearest=many(shape(position=POSITION, change=TEXT), maxItems=10),
    ),
    "verdict",
    {
        Verdict.POSSIBLE: {"game": GAME, "certificate": NULL},
        Verdict.IMPOSSIBLE: {"game": NULL, "reasons": {"minItems": 1}},
        Verdict.UNKNOWN: {"game": NULL, "certificate": NULL},
    },
)


POSSIBLE_OUTPUT = either(
    _ANSWER, noted("A bad line under --batch.", shape({"columns": _COLUMNS}, line=COUNT, error=TEXT))
)


FIND_OUTPUT = where(
    shape(
        format=between(2, ANSWER.version),
        goal=one_of(Goal),
        verdict=VERDICT,
        players=PLAYERS,
        rules=RULES,
        game=maybe(GAME),
        position=maybe(POSITION),
        shortest=noted("True only when proved.", FLAG),
        lower_bound=maybe(COUNT),
        loop_start=maybe(COUNT),
        certificate=noted("Of a no, or that the game's end is dead.", maybe(CERTIFICATE)),
        summary=TEXT,
    ),
    "verdict",
    {verdict: {"game": GAME if verdict is Verdict.POSSIBLE else NULL} for verdict in Verdict},
)
