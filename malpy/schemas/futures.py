"""The JSON output of `graph` and `simulate`."""

from malpy.schemas.shared import (
    COMPLETE,
    GAME,
    MOVE,
    PLAYERS,
    POSITION,
    RULES,
    VERDICT,
)
from malpy.schemas.words import (
    COUNT,
    FLAG,
    SHARE,
    TEXT,
    either,
    many,
    maybe,
    noted,
    one_of,
    shape,
)

_VARIATION = maybe(shape(start=POSITION, moves=many(MOVE), shortest=FLAG))


GRAPH_OUTPUT = shape(
    position=noted("Null for the whole game.", maybe(POSITION)),
    rules=RULES,
    players=PLAYERS,
    symmetry=FLAG,
    turns=noted("Whether the seat to move is part of a node.", FLAG),
    complete=COMPLETE,
    stopped_by=noted("Which limit cut the graph.", maybe(one_of(["nodes", "time"]))),
    nodes=COUNT,
    edges=COUNT,
    won=maybe(COUNT),
    stuck=maybe(COUNT),
    dead=maybe(COUNT),
    at_least=shape(won=COUNT, stuck=COUNT, dead=COUNT),
    dead_regions=maybe(COUNT),
    components=maybe(COUNT),
    largest_component=maybe(COUNT),
    winnable=VERDICT,
    win=_VARIATION,
    loop=_VARIATION,
    summary=TEXT,
    warnings=noted("What is odd about the position, and which of its words were assumed.", many(TEXT)),
    assumptions=noted("What else the result rests on.", many(TEXT)),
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


_SIMULATION = {
    "rounds": COUNT,
    "partial": noted("It was stopped early, and `rounds` counts those that were finished.", FLAG),
    "players": PLAYERS,
    "bots": many(TEXT),
    "seed": COUNT,
    "max_moves": COUNT,
    "confidence": SHARE,
    **_OUTCOMES,
    "against": maybe(shape(**_OUTCOMES)),
    "differences": many(TEXT),
    "can_differ": noted(
        "Whether the two rule sets differ in anything that can matter to a round.", maybe(FLAG)
    ),
}

_DUEL = shape(
    bot=noted("The one below, which has all the other seats.", TEXT),
    rounds=COUNT,
    decided=noted("The rounds that somebody won, of which `wins` is a share.", COUNT),
    wins=shape(**_RATE),
    ahead=noted("Null if the interval holds the even share.", maybe(FLAG)),
)

_LADDER = shape(
    players=PLAYERS,
    partial=FLAG,
    rungs=noted("The weakest first.", many(shape(bot=TEXT, **_SIMULATION, against_below=maybe(_DUEL)))),
    seats_ahead=noted("The seats that win more than their share on every rung.", many(COUNT)),
    seats_behind=many(COUNT),
    stalls=noted("Whether over 5% of the rounds have no winner; null unless all rungs agree.", maybe(FLAG)),
    findings=many(TEXT),
)

SIMULATE_OUTPUT = either(shape(**_SIMULATION), noted("Under --ladder.", _LADDER))
