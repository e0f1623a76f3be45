"""The schema of each command's `--json` output, by name. `vectors` and `conform` are in `engines.py`."""

from malpy.claims import Status
from malpy.schemas.best_play import SOLVE_OUTPUT
from malpy.schemas.certificates import CHECK_OUTPUT
from malpy.schemas.counts import CENSUS_OUTPUT, PERFT_OUTPUT
from malpy.schemas.futures import GRAPH_OUTPUT, SIMULATE_OUTPUT
from malpy.schemas.questions import FIND_OUTPUT, POSSIBLE_OUTPUT
from malpy.schemas.reports import VERIFY_OUTPUT
from malpy.schemas.rulings import COMPARE_OUTPUT, DRAW_OUTPUT, MOVES_OUTPUT, REPLAY_OUTPUT, RULES_OUTPUT
from malpy.schemas.shared import (
    RULES,
)
from malpy.schemas.words import (
    COUNT,
    TEXT,
    Schema,
    either,
    keyed,
    many,
    noted,
    one_of,
    shape,
)
from malpy.support.messages import LANGUAGES

COMMANDS: dict[str, Schema] = {
    "error": noted("Printed in place of a result when the input or the call is wrong.", shape(error=TEXT)),
    "rules": RULES_OUTPUT,
    "moves": MOVES_OUTPUT,
    "replay": REPLAY_OUTPUT,
    "perft": PERFT_OUTPUT,
    "possible": POSSIBLE_OUTPUT,
    "check": CHECK_OUTPUT,
    "find": FIND_OUTPUT,
    "verify": VERIFY_OUTPUT,
    "compare": COMPARE_OUTPUT,
    "census": CENSUS_OUTPUT,
    "graph": GRAPH_OUTPUT,
    "solve": SOLVE_OUTPUT,
    "simulate": SIMULATE_OUTPUT,
    "draw": DRAW_OUTPUT,
    "docs": shape(
        index=TEXT,
        lang=one_of(LANGUAGES),
        rules=RULES,
        files=many(TEXT),
        claims=keyed(one_of(Status), COUNT),
        left_out=many(TEXT),
    ),
    "serve": shape(url=TEXT, urls=many(TEXT), rules=RULES),
    "schema": either(shape(schemas=many(TEXT)), {"type": "object", "required": ["$schema", "title"]}),
}
