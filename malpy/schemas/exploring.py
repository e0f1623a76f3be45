"""The JSON output of `perft`, `census`, `graph`, `solve` and `simulate`."""

from malpy.explore.best_play.solution import Value
from malpy.schemas.shared import GAME, MOVE, PLAYERS, POSITION, RULES, VERDICT
from malpy.schemas.words import (
    COUNT,
    FLAG,
    NULL,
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
from malpy.support import formats

OUTPUTS: dict[str, Schema] = {}

_COMPLETE = noted("False if a budget ran out.", FLAG)
_SHARE = {"type": "number", "minimum": 0, "maximum": 1}

_PREMISES = {
    "position": POSITION,
    "rules": RULES,
    "seats": noted("Each seat's colour, as given or assumed.", TEXT),
    "assumptions": noted("What else the result rests on, in sentences.", many(TEXT)),
}

OUTPUTS["perft"] = shape(
    {"divide": keyed(MOVE, COUNT)},
    **_PREMISES,
    depth=COUNT,
    complete=_COMPLETE,
    counts=noted("Depth 1 first.", many(COUNT)),
)

_ESTIMATE = shape(
    estimate=maybe(COUNT), low=COUNT, high=COUNT, boards=COUNT, sampled=COUNT, found=COUNT, unknown=COUNT
)

_BY_GREYS = noted("Indexed by the number of greys.", maybe(many(COUNT)))

_EXACT: dict[str, Schema] = {
    "format": exactly(formats.CENSUS.stamp),
    "rules": RULES,
    "monkeys": COUNT,
    "complete": _COMPLETE,
    "arrangements": COUNT,
    "components": maybe(COUNT),
    "largest": maybe(COUNT),
    "possible": _BY_GREYS,
    "stalemates": _BY_GREYS,
    "obstacle": maybe(TEXT),
}

_SAMPLED: dict[str, Schema] = {
    "rules": RULES,
    "exact": exactly(False),
    "samples": COUNT,
    "partial": noted("Stopped early; `samples` counts those that were finished.", FLAG),
    "seed": COUNT,
    "confidence": _SHARE,
    "arrangements": COUNT,
    "components": NULL,
    "largest": NULL,
    "possible": many(_ESTIMATE),
    "stalemates": many(_ESTIMATE),
    "total": shape(low=COUNT, estimate=maybe(COUNT), high=COUNT),
    "unknown": COUNT,
}


def _compared(keys: dict[str, Schema]) -> Schema:
    return shape({"against": noted("The same for the rules of --against.", shape(**keys))}, **keys)


OUTPUTS["census"] = either(_compared(_EXACT), noted("Under --sample.", _compared(_SAMPLED)))

_VALUE = noted("For the seat to move; null if unknown.", maybe(one_of(value.value for value in Value)))
_IN_MOVES = noted("The winner hurries and the loser delays; null for a draw.", maybe(COUNT))
_DUALS = noted(
    "For each later move of the winner in the main line, by its number, the other moves that "
    "would win within the depth. Null if the time ran out.",
    maybe(keyed(matching("[0-9]+"), many(MOVE))),
)


def _of_a_position(**own: Schema) -> Schema:
    keys = shape(
        **_PREMISES,
        **own,
        complete=_COMPLETE,
        winning_moves=maybe(many(MOVE)),
        wins=many(shape(move=MOVE, within=COUNT)),
        main_line=many(MOVE),
        undecided=many(MOVE),
        searched=noted("Null if all that can follow was seen.", maybe(COUNT)),
        summary=TEXT,
    )
    return where(keys, "complete", {True: {"winning_moves": many(MOVE)}, False: {"winning_moves": NULL}})


_OF_THE_SET_UPS = shape(
    rules=RULES,
    complete=_COMPLETE,
    count=COUNT,
    tally=noted("For the starting player.", shape(win=COUNT, loss=COUNT, draw=COUNT, unknown=COUNT)),
    set_ups=many(shape(position=POSITION, value=_VALUE, in_moves=_IN_MOVES)),
    summary=TEXT,
)

OUTPUTS["solve"] = either(
    noted("Best play.", _of_a_position(depth=NULL, value=_VALUE, in_moves=_IN_MOVES, best_moves=many(MOVE))),
    noted("Under --depth.", _of_a_position(depth=COUNT, duals=_DUALS)),
    noted("With no position.", _OF_THE_SET_UPS),
)

_VARIATION = maybe(shape(start=POSITION, moves=many(MOVE), shortest=FLAG))

OUTPUTS["graph"] = shape(
    position=noted("Null for the whole game.", maybe(POSITION)),
    rules=RULES,
    players=PLAYERS,
    symmetry=FLAG,
    turns=noted("Whether the seat to move is part of a node.", FLAG),
    complete=_COMPLETE,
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

_RATE = {"count": COUNT, "unknown": COUNT, "share": maybe(_SHARE), "low": _SHARE, "high": _SHARE}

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
    "confidence": _SHARE,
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

OUTPUTS["simulate"] = either(shape(**_SIMULATION), noted("Under --ladder.", _LADDER))
