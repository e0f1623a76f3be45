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
    NULL,
    SHARE,
    TEXT,
    either,
    exactly,
    keyed,
    many,
    maybe,
    noted,
    shape,
)

PERFT_OUTPUT = shape(
    {"divide": keyed(MOVE, COUNT)},
    position=POSITION,
    rules=RULES,
    depth=COUNT,
    complete=COMPLETE,
    counts=noted("Depth 1 first.", many(COUNT)),
)


_ESTIMATE = shape(
    estimate=maybe(COUNT), low=COUNT, high=COUNT, boards=COUNT, sampled=COUNT, found=COUNT, unknown=COUNT
)


_BY_GREYS = noted("Indexed by the number of greys.", maybe(many(COUNT)))


CENSUS_OUTPUT = either(
    shape(
        format=exactly(CENSUS_FORMAT),
        rules=RULES,
        monkeys=COUNT,
        complete=COMPLETE,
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
