"""The JSON output of `perft` and `census`."""

from malpy.explore.census.exact import FORMAT as CENSUS_FORMAT
from malpy.schemas.shared import (
    COMPLETE,
    MOVE,
    POSITION,
    RULES,
)
from malpy.schemas.words import (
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
    maybe,
    noted,
    shape,
)

PREMISES = {
    "position": POSITION,
    "rules": RULES,
    "seats": noted("Each seat's colour, as given or assumed.", TEXT),
    "assumptions": noted("What else the result rests on, in sentences.", many(TEXT)),
}

PERFT_OUTPUT = shape(
    {"divide": keyed(MOVE, COUNT)},
    **PREMISES,
    depth=COUNT,
    complete=COMPLETE,
    counts=noted("Depth 1 first.", many(COUNT)),
)


_ESTIMATE = shape(
    estimate=maybe(COUNT), low=COUNT, high=COUNT, boards=COUNT, sampled=COUNT, found=COUNT, unknown=COUNT
)


_BY_GREYS = noted("Indexed by the number of greys.", maybe(many(COUNT)))


_EXACT: dict[str, Schema] = {
    "format": exactly(CENSUS_FORMAT),
    "rules": RULES,
    "monkeys": COUNT,
    "complete": COMPLETE,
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
    "confidence": SHARE,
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


CENSUS_OUTPUT = either(_compared(_EXACT), noted("Under --sample.", _compared(_SAMPLED)))
