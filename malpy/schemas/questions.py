"""The JSON output of `possible`, `find`, `compare`, `check` and `verify`."""

from malpy.claims import Kind, Method, Status
from malpy.reach.answer import Verdict
from malpy.reach.find import Goal
from malpy.schemas.shared import (
    CERTIFICATE,
    COLOUR,
    GAME,
    MOVE,
    PLAYERS,
    POSITION,
    REASON,
    RULE,
    RULES,
    VERDICT,
)
from malpy.schemas.words import (
    COUNT,
    FLAG,
    NULL,
    TEXT,
    Schema,
    between,
    either,
    exactly,
    keyed,
    many,
    maybe,
    noted,
    one_of,
    shape,
    where,
)
from malpy.support import formats

OUTPUTS: dict[str, Schema] = {}

_SHORTEST = noted("True only when proved.", FLAG)
_SECONDS = {"type": "number", "minimum": 0}
_COLUMNS = noted("The other cells of a spreadsheet's row, by their headers.", keyed(TEXT, TEXT))

_ANSWER = where(
    shape(
        {
            "line": noted("Only under --batch.", COUNT),
            "columns": _COLUMNS,
            "cause": noted("Why it is unknown, where more time would not help.", TEXT),
            "nearest_cut": noted("There may be more boards as near as those in `nearest`.", FLAG),
        },
        format=between(1, formats.ANSWER.version),
        verdict=VERDICT,
        position=noted("With no POSITION given, every field is open.", POSITION),
        where=maybe(TEXT),
        **{"from": noted("The start. A word that it lacks may have any value.", maybe(POSITION))},
        within=maybe(COUNT),
        rules=RULES,
        game=maybe(GAME),
        completed=noted("The position that the game ends in.", maybe(POSITION)),
        shortest=_SHORTEST,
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

OUTPUTS["possible"] = either(
    _ANSWER, noted("A bad line under --batch.", shape({"columns": _COLUMNS}, line=COUNT, error=TEXT))
)

OUTPUTS["find"] = where(
    shape(
        format=between(2, formats.ANSWER.version),
        goal=one_of(Goal),
        verdict=VERDICT,
        players=PLAYERS,
        rules=RULES,
        game=maybe(GAME),
        position=maybe(POSITION),
        shortest=_SHORTEST,
        lower_bound=maybe(COUNT),
        loop_start=maybe(COUNT),
        certificate=noted("Of a no, or that the game's end is dead.", maybe(CERTIFICATE)),
        summary=TEXT,
    ),
    "verdict",
    {verdict: {"game": GAME if verdict is Verdict.POSSIBLE else NULL} for verdict in Verdict},
)

OUTPUTS["compare"] = shape(
    same=noted("Whether every round goes alike; null if that is not known.", maybe(FLAG)),
    game=noted("If they differ: a game that is legal under both. Its record names A's rules.", maybe(GAME)),
    shortest=_SHORTEST,
    only_a=noted("The moves that A alone allows at the game's end.", many(MOVE)),
    only_b=many(MOVE),
    winner_a=maybe(COLOUR),
    winner_b=maybe(COLOUR),
    other_settings=noted("Those that differ, but matter only to placement or between rounds.", many(TEXT)),
    why_unknown=maybe(TEXT),
    rules_a=RULES,
    rules_b=RULES,
)

_VALID = noted("Null if an answer was unknown, or its verdict rests on something unconfirmed.", maybe(FLAG))

OUTPUTS["check"] = shape(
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
    seconds=_SECONDS,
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
    "seconds": _SECONDS,
    "claims": many(_CHECKED_CLAIM),
    "supporting": many(_CHECKED_CLAIM),
    "unfinished": noted("The claims that an interrupted run did not get through.", many(TEXT)),
    "cross_check": _CROSS_CHECK,
    "differences": noted(
        "From --baseline or --against, which `before` speaks of.",
        maybe(many(shape(id=TEXT, before=_GIST, now=_GIST, answer_changed=FLAG, restated=FLAG))),
    ),
}

OUTPUTS["verify"] = either(
    shape(**_REPORT, against=maybe(shape(**_REPORT, against=exactly(None)))),
    noted("Under --list.", shape(rules=RULES, claims=many(shape(**_CLAIM)))),
)
