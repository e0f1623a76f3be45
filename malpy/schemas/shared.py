"""The parts that several outputs have in common. Those that are named become `$defs`."""

from malpy import specification
from malpy.board.tokens import COLOURS
from malpy.conditions.condition import Decision
from malpy.model.round import State
from malpy.model.rules import PLAYER_COUNTS
from malpy.reach.answer import Verdict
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
    matching,
    maybe,
    noted,
    one_of,
    shape,
)
from malpy.specification import Setting
from malpy.support import formats
from malpy.support.messages import LANGUAGES

SHARED: dict[str, Schema] = {}


def _shared(name: str, description: str, schema: Schema) -> Schema:
    SHARED[name] = noted(description, schema)
    return {"$ref": f"#/$defs/{name}"}


_FIELD = "[a-m][1-9][0-9]?"
_COLOUR = f"[{''.join(COLOURS)}]"
_BOARD = "[.@xmrybgpw_]{1,16}(/[.@xmrybgpw_]{1,16}){0,12}"
_LAST = f"{_FIELD}-{_FIELD}|out|pass|none"
_WORDS = (" players=[2-6]", " turn=[1-6]", f" last=({_LAST})", f" seats={_COLOUR}{{2,6}}")
_MOVER = f" turn=({'|'.join(colour.name.lower() for colour in COLOURS)})"

FIELD = _shared("field", "A row's letter and a number from the row's left end.", matching(_FIELD))
BOARD = _shared("board", "The rows, joined by /.", matching(_BOARD))
POSITION = _shared(
    "position",
    "A board and the words that are known.",
    matching(_BOARD + "".join(f"({word})?" for word in (*_WORDS[:2], _MOVER, *_WORDS[2:]))),
)
FULL_POSITION = _shared(
    "full_position",
    "A board with every colour known, and all four words.",
    matching(_BOARD.replace("m", "").replace("_", "") + "".join(_WORDS)),
)
MOVE = _shared(
    "move",
    "A jump, a step or a chain; an escape with or without its grey; or a pass.",
    matching(f"({_FIELD}-)+({_FIELD}|out([+]{_FIELD})?)|pass"),
)
JUMP = _shared("jump", "A jump, or an escape without its grey.", matching(f"{_FIELD}-({_FIELD}|out)"))
PLACE = _shared("place", "A step of the placement.", matching(f"{_COLOUR}@{_FIELD}"))
COLOUR = _shared("colour", "A colour's sign.", one_of(COLOURS))
RULE = _shared(
    "rule",
    "The id of a printed rule, or of one of the user's own.",
    either(one_of(specification.rules()), TEXT),
)
LAST = matching(_LAST)
SEATS = matching(f"{_COLOUR}{{2,6}}")
SEAT = between(1, max(PLAYER_COUNTS))
PLAYERS = between(min(PLAYER_COUNTS), max(PLAYER_COUNTS))
STATE = one_of(State)


def _setting(setting: Setting) -> Schema:
    if isinstance(setting.default, bool):
        choices = [FLAG]
    elif "drawing" in setting.says:
        choices = [TEXT, NULL]
    elif setting.range:  # a named value in place of a number, as in monkeys = "troops", is null
        choices = [between(*setting.range), *([NULL] if setting.named_values else [])]
    else:
        choices = [one_of(setting.named_values), *([many(FIELD)] if "list" in setting.says else [])]
    if setting.name in specification.HEXAGON_SETTINGS:
        choices.append(NULL)
    return noted(f"{setting.title['en']}.", either(*choices) if len(choices) > 1 else choices[0])


_SETTINGS = {name: _setting(setting) for name, setting in specification.settings().items()}
_OWN_RULES = noted(
    "Rules of the user's own by id, if there are any: a sentence and one clause each, as in a rules file.",
    keyed(TEXT, shape(dict.fromkeys((*LANGUAGES, *map(str, Decision)), TEXT))),
)
RULES = _shared(
    "rules",
    "Every setting. The board is assumed (`radius`, `start`) or the user's (`board`); the other is null.",
    # Files of earlier releases lack the optional settings.
    shape(
        {**{name: _SETTINGS.pop(name) for name in ("board", "steps", "chain")}, "rule": _OWN_RULES},
        **_SETTINGS,
    ),
)
REASON = _shared("reason", "A rule, and a sentence for people.", shape(rule=RULE, text=TEXT))
GAME = _shared(
    "game",
    "Moves from a legal set-up. `record` is text for `malpy replay`; of a match, the rest is its last round.",
    shape(start=POSITION, players=PLAYERS, moves=many(MOVE), record=TEXT),
)
RESULT = _shared(
    "result",
    "`state` and `winner` are of the last round; `champion` has won the match.",
    shape(state=STATE, winner=maybe(COLOUR), bananas=keyed(COLOUR, COUNT), champion=maybe(COLOUR)),
)

VERDICT = one_of(Verdict)

_CLOSURE = shape(
    players=many(PLAYERS),
    seats=noted("The one draw that it serves, if not all.", maybe(SEATS)),
    direction=one_of(["backwards", "forwards", "jumps"]),
    colours=matching("[rybgpw]*"),
    closed_fields=many(many(FIELD)),
    boards=many(TEXT),
    ends=many(TEXT),
    least=keyed(matching("[mrybgpw]"), COUNT),
)
_OF_ONE_ROUND = {
    "format": exactly(formats.ANSWER.version),
    "position": POSITION,
    "where": maybe(TEXT),
    "from": maybe(POSITION),
    "goal": maybe(one_of(["dead", "loop"])),
    "rules": RULES,
    "counting": many(PLAYERS),
    "closures": many(_CLOSURE),
    "sha256": matching("[0-9a-f]{64}"),
}
_ROUNDS = noted("For a condition about matches: the questions about one round.", many(shape(**_OF_ONE_ROUND)))

CERTIFICATE = shape({"rounds": _ROUNDS}, **_OF_ONE_ROUND)
