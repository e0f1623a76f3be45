"""What the commands print under `--json`. `vectors` and `conform` are in `engines.py`."""

from malpy.checker.certificate import FORMAT as ANSWER_FORMAT
from malpy.claims import Kind, Method, Status
from malpy.explore.census import FORMAT as CENSUS_FORMAT
from malpy.explore.find import Goal
from malpy.interop.schemas.shared import (
    COLOUR,
    FIELD,
    GAME,
    JUMP,
    MOVE,
    PLACE,
    PLAYERS,
    POSITION,
    REASON,
    RESULT,
    RULE,
    RULES,
    STATE,
)
from malpy.interop.schemas.words import (
    AMOUNT,
    COUNT,
    FLAG,
    NULL,
    SHARE,
    TEXT,
    Schema,
    either,
    exactly,
    keyed,
    many,
    matching,
    maybe,
    noted,
    one_of,
    shape,
    where,
)
from malpy.messages import LANGUAGES
from malpy.reach.answer import Verdict
from malpy.verification.report import FORMAT as REPORT_FORMAT

_VERDICT = one_of(Verdict)
_DEAD = noted("Whether nobody can ever win; null if a short search cannot tell.", maybe(FLAG))
_COMPLETE = noted("False if a budget ran out.", FLAG)
_NONE: Schema = {"maxItems": 0}
_RULE_TEXT = shape(id=RULE, title=TEXT, text=TEXT)

_RULES = either(
    shape(rules=RULES, start_fields=many(FIELD)),
    shape(rules=RULES, rule=_RULE_TEXT),
    shape(rules=RULES, all=many(_RULE_TEXT)),
)

_MOVES = {
    **shape(
        {"move": MOVE, "legal": maybe(FLAG), "reasons": many(REASON)},
        position=POSITION,
        rules=RULES,
        state=STATE,
        winner=maybe(COLOUR),
        jumps=many(JUMP),
        moves=noted("Null if unknown colours decide.", maybe(many(MOVE))),
        barred=many(shape(jump=JUMP, rule=RULE, text=TEXT)),
        dead=_DEAD,
    ),
    "dependentRequired": {"move": ["legal", "reasons"]},
}

_REPLAY = where(
    shape(
        legal=FLAG,
        position=maybe(POSITION),
        result=RESULT,
        dead=_DEAD,
        rules=RULES,
        line=noted("Of the first bad step.", maybe(COUNT)),
        move=either(MOVE, PLACE, NULL),
        reasons=many(REASON),
    ),
    "legal",
    {True: {"reasons": _NONE}, False: {"reasons": {"minItems": 1}}},
)

_PERFT = shape(
    {"divide": keyed(MOVE, COUNT)},
    position=POSITION,
    rules=RULES,
    depth=COUNT,
    complete=_COMPLETE,
    counts=noted("Depth 1 first.", many(COUNT)),
)

_CERTIFICATE = shape(
    format=exactly(ANSWER_FORMAT),
    position=POSITION,
    rules=RULES,
    counting=many(PLAYERS),
    closures=many(shape(players=many(PLAYERS), closed_fields=many(many(FIELD)), boards=many(TEXT))),
    sha256=matching("[0-9a-f]{64}"),
)
_ANSWER = where(
    shape(
        {"line": noted("Only under --batch.", COUNT)},
        format=exactly(ANSWER_FORMAT),
        verdict=_VERDICT,
        position=POSITION,
        rules=RULES,
        game=maybe(GAME),
        completed=noted("The position that the game ends in.", maybe(POSITION)),
        shortest=noted("True only when proved.", FLAG),
        lower_bound=maybe(COUNT),
        reasons=many(REASON),
        certificate=maybe(_CERTIFICATE),
    ),
    "verdict",
    {
        Verdict.POSSIBLE: {"game": GAME, "certificate": NULL},
        Verdict.IMPOSSIBLE: {"game": NULL, "certificate": {"type": "object"}, "reasons": {"minItems": 1}},
        Verdict.UNKNOWN: {"game": NULL, "certificate": NULL},
    },
)
_POSSIBLE = either(_ANSWER, noted("A bad line under --batch.", shape(line=COUNT, error=TEXT)))

_VALID = noted("Null for an answer that was unknown.", maybe(FLAG))
_CHECK = shape(
    valid=_VALID,
    answers=many(
        shape(line=COUNT, position=POSITION, verdict=_VERDICT, rules=RULES, valid=_VALID, text=TEXT)
    ),
    errors=noted("The lines for which a batch wrote an error instead of an answer.", many(TEXT)),
)

_FIND = where(
    shape(
        goal=one_of(Goal),
        verdict=_VERDICT,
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
_VERIFY = either(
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

_ESTIMATE = shape(
    estimate=maybe(COUNT), low=COUNT, high=COUNT, boards=COUNT, sampled=COUNT, found=COUNT, unknown=COUNT
)
_BY_GREYS = noted("Indexed by the number of greys.", maybe(many(COUNT)))
_CENSUS = either(
    shape(
        format=exactly(CENSUS_FORMAT),
        rules=RULES,
        monkeys=COUNT,
        complete=_COMPLETE,
        arrangements=COUNT,
        components=maybe(COUNT),
        largest=maybe(COUNT),
        possible=_BY_GREYS,
        stalemates=_BY_GREYS,
        obstacle=maybe(TEXT),
    ),
    noted(
        "Under --sample.",
        shape(
            rules=RULES,
            exact=exactly(False),
            samples=COUNT,
            seed=COUNT,
            confidence=SHARE,
            arrangements=COUNT,
            components=NULL,
            largest=NULL,
            possible=many(_ESTIMATE),
            stalemates=many(_ESTIMATE),
            total=shape(low=COUNT, estimate=maybe(COUNT), high=COUNT),
            unknown=COUNT,
        ),
    ),
)

_VARIATION = maybe(shape(start=POSITION, moves=many(MOVE), shortest=FLAG))
_GRAPH = shape(
    position=noted("Null for the whole game.", maybe(POSITION)),
    rules=RULES,
    players=PLAYERS,
    symmetry=FLAG,
    complete=_COMPLETE,
    nodes=COUNT,
    edges=COUNT,
    won=maybe(COUNT),
    stuck=maybe(COUNT),
    dead=maybe(COUNT),
    at_least=shape(won=COUNT, stuck=COUNT, dead=COUNT),
    dead_regions=maybe(COUNT),
    components=maybe(COUNT),
    largest_component=maybe(COUNT),
    winnable=_VERDICT,
    win=_VARIATION,
    loop=_VARIATION,
    summary=TEXT,
)

_SOLVE = where(
    shape(
        position=POSITION,
        rules=RULES,
        depth=COUNT,
        complete=_COMPLETE,
        winning_moves=maybe(many(MOVE)),
        wins=many(shape(move=MOVE, within=COUNT)),
        main_line=many(MOVE),
        undecided=many(MOVE),
        searched=COUNT,
        summary=TEXT,
    ),
    "complete",
    {True: {"winning_moves": many(MOVE)}, False: {"winning_moves": NULL}},
)

_RATE = {"count": COUNT, "unknown": COUNT, "share": maybe(SHARE), "low": SHARE, "high": SHARE}
_OUTCOMES = {
    "rules": RULES,
    "length": shape(
        **dict.fromkeys(("mean", "low", "high"), maybe({"type": "number"})),
        **dict.fromkeys(("shortest", "median", "longest"), maybe(COUNT)),
        counts=noted(
            "Pairs of a length and how many rounds had it.", many(many(COUNT, minItems=2, maxItems=2))
        ),
    ),
    "wins": noted("By seat.", many(shape(**_RATE))),
    "stuck": shape(**_RATE, game=maybe(GAME)),
    "repeated": shape(**_RATE),
    "capped": shape(**_RATE),
    "dead": shape(**_RATE, game=maybe(GAME)),
}
_SIMULATE = shape(
    rounds=COUNT,
    players=PLAYERS,
    bots=many(TEXT),
    seed=COUNT,
    max_moves=COUNT,
    confidence=SHARE,
    **_OUTCOMES,
    against=maybe(shape(**_OUTCOMES)),
    differences=many(TEXT),
)

COMMANDS: dict[str, Schema] = {
    "error": noted("Printed in place of a result when the input or the call is wrong.", shape(error=TEXT)),
    "rules": _RULES,
    "moves": _MOVES,
    "replay": _REPLAY,
    "perft": _PERFT,
    "possible": _POSSIBLE,
    "check": _CHECK,
    "find": _FIND,
    "verify": _VERIFY,
    "census": _CENSUS,
    "graph": _GRAPH,
    "solve": _SOLVE,
    "simulate": _SIMULATE,
    "draw": shape(
        position=POSITION,
        rules=RULES,
        arrows=many(MOVE),
        barred=many(shape(jump=MOVE, rule=RULE, text=TEXT)),
        svg=TEXT,
    ),
    "docs": shape(
        index=TEXT, lang=one_of(LANGUAGES), rules=RULES, files=many(TEXT), claims=keyed(one_of(Status), COUNT)
    ),
    "serve": shape(url=TEXT, urls=many(TEXT), rules=RULES),
    "schema": either(shape(schemas=many(TEXT)), {"type": "object", "required": ["$schema", "title"]}),
}
