"""For each setting, positions where its value in force and another value part ways."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from malpy import specification
from malpy.board.field import Field, hexagon
from malpy.model.rules import Rules, named_rules
from malpy.notation.wording import why_idle
from malpy.publish.examples.captions import captioned
from malpy.publish.examples.chosen import can_arise
from malpy.publish.examples.rounds import first_monkey_on
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.specified import specified
from malpy.specification import HEXAGON_SETTINGS, SettingValue
from malpy.support.errors import InputError

Pair = tuple[Scene, Scene]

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


def contrasts(name: str, rules: Rules) -> list[Pair]:
    """In each pair the first scene is under `rules`, and the second with this one setting changed."""
    setting = specification.settings()[name]
    if rules == named_rules():
        return [(replace(specified(c.default), caption=None), specified(c.changed)) for c in setting.examples]
    if not is_comparable(name, rules):
        return []
    found = (
        next((pair for pair in _pairs(name, rules, other) if all(map(can_arise, pair))), None)
        for other in _alternatives(name, rules)
    )
    return [(replace(a, topic=setting.rule), replace(b, topic=setting.rule)) for a, b in filter(None, found)]


def is_comparable(name: str, rules: Rules) -> bool:
    """Whether another value is worth showing. A drawn board is its owner's, so we offer no other."""
    about_the_board = name in ("board", *HEXAGON_SETTINGS)
    if name == "chain" and rules.bans_jumper:  # no monkey may jump on
        return False
    return not why_idle(name, rules) and not (about_the_board and (not rules.is_assumed))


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
        with suppress(InputError):
            other = _resized(rules, value) if name == "radius" and isinstance(value, int) else None
            if (other := other or rules.changed(**{name: value})) != rules:
                yield other


def _resized(rules: Rules, radius: int) -> Rules:
    """Listed start fields keep their places round the stone, so their names change."""
    moved = [str(Field(field.r, field.q, hexagon(radius))) for field in rules.start_fields]
    return rules.changed(radius=radius, start=moved if isinstance(rules.start, tuple) else rules.start)


def _pairs(name: str, rules: Rules, other: Rules) -> Iterator[Pair]:
    if name == "monkeys":
        yield from zip(captioned("troops_of:two", rules), captioned("troops_of:two", other), strict=False)
    elif name in ("radius", "start", "board"):
        yield from _on_a_disputed_field(rules, other)
    else:
        for caption in _CAPTIONS[name]:
            yield from _parting(captioned(caption, rules), other)


def _parting(scenes: Iterator[Scene], other: Rules) -> Iterator[Pair]:
    for scene in scenes:
        changed = scene.under(other)
        if changed.is_played_out and _result(changed) != _result(scene):
            yield scene, changed


def _result(scene: Scene) -> object:
    return "refused" if scene.broken_rule else scene.outcome()


def _on_a_disputed_field(rules: Rules, other: Rules) -> Iterator[Pair]:
    """The first monkey goes on a field whose name is that of a start field on just one of the boards."""

    def placing(on: Rules, name: str) -> Iterator[Scene]:
        return captioned("placed_on", on, first_monkey_on(on, on.layout.field_named(name)))

    ours, theirs = ({str(f): f in r.start_fields for f in r.layout.monkey_fields} for r in (rules, other))
    for name, is_start_field in ours.items():
        if theirs.get(name, is_start_field) != is_start_field:
            yield from zip(placing(rules, name), placing(other, name), strict=False)
