"""The JSON output of `rules`, `moves`, `replay`, `draw` and `compare`."""

from malpy.claims import Status
from malpy.schemas.certificates import CERTIFICATE
from malpy.schemas.shared import (
    COLOUR,
    DEAD,
    FIELD,
    GAME,
    JUMP,
    MOVE,
    PLACE,
    POSITION,
    REASON,
    RESULT,
    RULE,
    RULES,
    STATE,
)
from malpy.schemas.words import (
    COUNT,
    FLAG,
    NO_ITEMS,
    NULL,
    TEXT,
    either,
    keyed,
    many,
    matching,
    maybe,
    noted,
    one_of,
    shape,
    where,
)

_TABLE_STEP = matching("m@[a-m][0-9]+|[a-m][0-9]+-out=[rybgpw]([+][a-m][0-9]+)?")
_PROOF = noted("That the round is dead, for `malpy check`.", maybe(CERTIFICATE))
_RULE_TEXT = shape(
    id=RULE,
    title=TEXT,
    text=TEXT,
    source=noted("Its heading in the printed rulebook; null for a rule of your own.", maybe(TEXT)),
    clauses=many(TEXT),
    settings=many(TEXT),
    readings=many(TEXT),
    examples=many(shape(accepted=FLAG, caption=TEXT, record=TEXT)),
    claims=noted("The ids of the claims about the game that bear on it.", many(TEXT)),
    statuses=noted("Of those claims, from `--report`.", keyed(TEXT, one_of(Status))),
)


RULES_OUTPUT = either(
    shape(rules=RULES, start_fields=many(FIELD)),
    shape(rules=RULES, rule=_RULE_TEXT),
    shape(rules=RULES, all=many(_RULE_TEXT)),
)


MOVES_OUTPUT = {
    **shape(
        {"move": MOVE, "legal": maybe(FLAG), "reasons": many(REASON)},
        position=POSITION,
        rules=RULES,
        state=STATE,
        winner=maybe(COLOUR),
        jumps=many(JUMP),
        moves=noted("Null if unknown colours decide.", maybe(many(MOVE))),
        barred=many(shape(jump=JUMP, rule=RULE, text=TEXT)),
        dead=DEAD,
        certificate=_PROOF,
    ),
    "dependentRequired": {"move": ["legal", "reasons"]},
}


REPLAY_OUTPUT = where(
    shape(
        legal=FLAG,
        position=maybe(POSITION),
        result=RESULT,
        moves=noted("How many were read, placement aside.", COUNT),
        colours=noted(
            "For each monkey on the final board, greys aside, the colours that it can still have.",
            {
                "type": "object",
                "propertyNames": FIELD,
                "additionalProperties": {**TEXT, "pattern": "^r?y?b?g?p?w?$"},
            },
        ),
        dead=DEAD,
        certificate=_PROOF,
        rules=RULES,
        line=noted("Of the first bad step.", maybe(COUNT)),
        move=either(MOVE, PLACE, _TABLE_STEP, NULL),
        reasons=many(REASON),
    ),
    "legal",
    {True: {"reasons": NO_ITEMS}, False: {"reasons": {"minItems": 1}}},
)


DRAW_OUTPUT = shape(
    position=POSITION,
    rules=RULES,
    arrows=many(MOVE),
    barred=many(shape(jump=MOVE, rule=RULE, text=TEXT)),
    svg=TEXT,
)

COMPARE_OUTPUT = shape(
    same=noted("Whether every round goes alike; null if that is not known.", maybe(FLAG)),
    game=noted("If they differ: a game that is legal under both. Its record names A's rules.", maybe(GAME)),
    shortest=noted("True only when proved.", FLAG),
    only_a=noted("The moves that A alone allows at the game's end.", many(MOVE)),
    only_b=many(MOVE),
    winner_a=maybe(COLOUR),
    winner_b=maybe(COLOUR),
    other_settings=noted("Those that differ, but matter only to placement or between rounds.", many(TEXT)),
    why_unknown=maybe(TEXT),
    rules_a=RULES,
    rules_b=RULES,
)
