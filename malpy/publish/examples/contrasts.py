"""For each setting, positions where its value in force and another value part ways."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from malpy import specification
from malpy.board.field import Field, hexagon
from malpy.model.rules import Rules, named_rules
from malpy.notation.wording import why_idle
from malpy.publish.examples.captions import captioned
from malpy.publish.examples.findings import can_arise
from malpy.publish.examples.rounds import placing
from malpy.publish.examples.scenes import Scene, specified
from malpy.specification import HEXAGON_SETTINGS, SettingValue
from malpy.support.errors import InputError

# Settings for which one record, played under both values, shows the difference.
_CAPTIONS: Mapping[str, tuple[str, ...]] = {
    "greys": ("grey_enters", "no_grey_follows"),
    "grey_fields": ("grey_on_vacated", "grey_on"),
    "grey_after_win": ("won_without_a_grey",),
    "undo_ban": ("straight_back", "same_monkey_again"),
    "stuck": ("only_the_banned_jump",),
    "repetition": ("round_in_circles",),
    "next_starter": ("second_round",),
    "bananas": ("one_round_won",),
    "crazy": ("received_monkey",),
    "steps": ("a_step",),
    "chain": ("a_chain",),
}


def contrasts(name: str, rules: Rules) -> list[tuple[Scene, Scene]]:
    """In each pair the first scene is under `rules`, and the second with this one setting changed."""
    setting, found = specification.settings()[name], []
    if rules == named_rules():
        return [(replace(specified(c.default), caption=None), specified(c.changed)) for c in setting.examples]
    for other in _alternatives(name, rules) if is_comparable(name, rules) else ():
        for ours, theirs in _pairs(name, rules, other):
            if can_arise(ours) and can_arise(theirs):
                found.append((replace(ours, topic=setting.rule), replace(theirs, topic=setting.rule)))
                break
    return found


def is_comparable(name: str, rules: Rules) -> bool:
    """Whether another value is worth showing. A drawn board is its owner's, so we offer no other."""
    about_the_board = name in ("board", *HEXAGON_SETTINGS)
    if name == "chain" and rules.bans_jumper:  # no monkey may jump on
        return False
    return not why_idle(name, rules) and not (about_the_board and not rules.is_assumed)


def _alternatives(name: str, rules: Rules) -> Iterator[Rules]:
    """The rules with each other value worth showing, where that makes a valid rule set."""
    setting, radius = specification.settings()[name], rules.radius or 0
    others: Mapping[str, list[SettingValue]] = {
        "radius": [radius + 1 if setting.allows(radius + 1) else radius - 1],
        "board": [example.value for example in setting.examples],
        "monkeys": [rules.troop(2) - 1 or 2],
        "greys": [0 if rules.greys else named_rules().greys],
        "repetition": [0 if rules.repetition else 2],
        "chain": [1 if rules.chain > 1 else 2],
        "bananas": [1 if rules.bananas > 1 else 2],
    }
    for value in others.get(name, setting.named_values):
        changes = {name: value}
        if name == "radius" and isinstance(value, int) and isinstance(rules.start, tuple):
            # Listed start fields keep their places round the stone, so their names change.
            changes["start"] = tuple(str(Field(f.r, f.q, hexagon(value))) for f in rules.start_fields)
        with suppress(InputError):
            if (other := rules.changed(**changes)) != rules:
                yield other


def _pairs(name: str, rules: Rules, other: Rules) -> Iterator[tuple[Scene, Scene]]:
    if name == "monkeys":
        yield from zip(captioned("troops_of:two", rules), captioned("troops_of:two", other), strict=False)
    elif name in ("radius", "start", "board"):
        for disputed in _disputed_fields(rules, other):
            yield from zip(_placed_on(disputed, rules), _placed_on(disputed, other), strict=False)
    for caption in _CAPTIONS.get(name, ()):
        for ours in captioned(caption, rules):
            theirs = ours.under(other)
            if theirs.ruling.is_played_out and _result(theirs) != _result(ours):
                yield ours, theirs


def _result(scene: Scene) -> object:
    return "refused" if scene.broken_rule else scene.outcome()


def _disputed_fields(rules: Rules, other: Rules) -> list[str]:
    """The names that are those of a start field on just one of the boards."""
    ours, theirs = ({str(f): f in r.start_fields for f in r.layout.monkey_fields} for r in (rules, other))
    return [name for name in ours if name in theirs and ours[name] != theirs[name]]


def _placed_on(name: str, rules: Rules) -> Iterator[Scene]:
    return captioned("placed_on", rules, placing(rules, fields=[rules.layout.field_named(name)]))
