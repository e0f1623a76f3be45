"""The JSON output of `rules`, `moves`, `replay`, `draw`, `docs` and `serve`."""

from malpy.claims import Status
from malpy.schemas.shared import (
    CERTIFICATE,
    COLOUR,
    FIELD,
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
    NULL,
    TEXT,
    Schema,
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
from malpy.support.messages import LANGUAGES

OUTPUTS: dict[str, Schema] = {}

_DEAD = noted("Whether nobody can ever win; null if a short search cannot tell.", maybe(FLAG))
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

OUTPUTS["rules"] = either(
    shape(rules=RULES, start_fields=many(FIELD)),
    shape(rules=RULES, rule=_RULE_TEXT),
    shape(rules=RULES, all=many(_RULE_TEXT)),
)

OUTPUTS["moves"] = {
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
        certificate=_PROOF,
    ),
    "dependentRequired": {"move": ["legal", "reasons"]},
}

OUTPUTS["replay"] = where(
    shape(
        legal=FLAG,
        position=maybe(POSITION),
        result=RESULT,
        moves=noted("How many were read, placement aside.", COUNT),
        colours=noted(
            "For each monkey on the final board, greys aside, the colours that it can still have.",
            keyed(FIELD, matching("r?y?b?g?p?w?")),
        ),
        dead=_DEAD,
        certificate=_PROOF,
        rules=RULES,
        line=noted("Of the first bad step.", maybe(COUNT)),
        move=either(MOVE, PLACE, _TABLE_STEP, NULL),
        reasons=many(REASON),
    ),
    "legal",
    {True: {"reasons": {"maxItems": 0}}, False: {"reasons": {"minItems": 1}}},
)

OUTPUTS["draw"] = shape(
    position=POSITION,
    rules=RULES,
    arrows=many(MOVE),
    barred=many(shape(jump=MOVE, rule=RULE, text=TEXT)),
    svg=TEXT,
)

OUTPUTS["docs"] = shape(
    index=TEXT,
    lang=one_of(LANGUAGES),
    rules=RULES,
    files=many(TEXT),
    claims=keyed(one_of(Status), COUNT),
    left_out=many(TEXT),
)
OUTPUTS["serve"] = shape(url=TEXT, urls=many(TEXT), rules=RULES)
