"""The examples of each rule and reading.

Those in `spec/` speak of the standard rules, down to their captions, so other rules get their own.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.publish.examples import jumps, rounds
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.specified import specified
from malpy.support.messages import Message, message

Source = Callable[[Rules], Iterator[Scene]]

_TRIES = 60

# A source may be accepted under one setting and refused under another: the model says which.
RULE_SOURCES: Mapping[str, tuple[Source, ...]] = {
    "box": (jumps.grey_from_the_box, jumps.no_grey_in_the_box, jumps.grey_from_an_empty_box),
    "stone": (jumps.over_the_stone, jumps.stone_jumps),
    "troops": (rounds.troops, rounds.stray_colour),
    "ownerless": (rounds.ownerless_last, rounds.ownerless_escapes, rounds.ownerless_first),
    "leaders": (rounds.yellow_first, rounds.stray_leader),
    "placement": (rounds.by_turns, rounds.off_start, rounds.on_a_taken_field),
    "face-down": (jumps.unseen,),
    "turn": (jumps.in_turn, jumps.needless_pass, jumps.only_the_banned_jump),
    "any-monkey": (jumps.a_rivals_monkey,),
    "jump": (jumps.over_a_row, jumps.into_the_row, jumps.a_step, jumps.over_a_gap),
    "escape": (jumps.to_the_forest, jumps.short_of_the_forest),
    "grey-enters": (jumps.grey_enters, jumps.grey_left_out, jumps.grey_on_vacated, jumps.grey_off_start),
    "grey-stays": (jumps.grey_jumps, jumps.grey_leaves),
    "no-undo": (jumps.straight_back, jumps.same_monkey_again, jumps.back_after_a_jump),
    "round-win": (rounds.won_by_a_rival, rounds.jump_after_the_win),
    "match-win": (rounds.match_won, rounds.round_after_the_match),
    "crazy": (rounds.crazy_pass, rounds.crazy_hand_overdrawn),
}

# With each source, the rule that is to refuse it, or None.
READING_SOURCES: Mapping[str, tuple[Source, str | None]] = {
    "jump-is-compulsory": (jumps.needless_pass, "turn"),
    "row-is-unbroken": (jumps.over_a_gap, "jump"),
    "stone-never-moves": (jumps.stone_jumps, "stone"),
    "grey-at-the-edge": (jumps.grey_leaves, "grey-stays"),
    "owner-wins": (rounds.won_by_a_rival, None),
    "ownerless-escape": (rounds.ownerless_escapes, None),
    "escape-lifts-the-ban": (jumps.back_after_an_escape, None),
    "greys-can-be-told": (jumps.grey_among_unseen, None),
    "nobody-peeks": (rounds.placed_unseen, None),
    "colours-are-kept": (rounds.colours_changed, "leaders"),
    "unnamed-colours": (rounds.all_six_colours, None),
}

_NEED_GREYS = (
    *("grey-enters", "grey-stays", "grey_fields", "grey_after_win"),
    *("grey-at-the-edge", "greys-can-be-told", "ownerless-escape"),
)


def greys_come(rules: Rules) -> bool:
    """With one monkey each the first escape wins, and as a rule that one brings no grey."""
    return rules.greys > 0 and (rules.troop(2) > 1 or rules.grey_after_win)


def why_idle(name: str, rules: Rules) -> Message | None:
    """Why a rule, a setting or a reading never comes into play under these rules, if so."""
    if name in ("ownerless", "ownerless-escape") and not rules.has_ownerless(5):
        return message("example.idle_ownerless")
    if name in _NEED_GREYS and not (rules.greys if name == "grey_after_win" else greys_come(rules)):
        return message("example.idle_greys")
    if name in ("escape-lifts-the-ban", "stuck") and rules.undo_ban == "off":
        return message("example.idle_ban")
    return None


def cannot_be_broken(rule_id: str, rules: Rules) -> bool:
    """Some rules only permit, or speak of what players see, so no step is ever refused under them."""
    if rule_id == "no-undo":
        return rules.undo_ban == "off"
    return all(example.accepted for example in specification.rule(rule_id).examples)


def tried(source: Source, rules: Rules) -> Iterator[Scene]:
    """The source's best scenes, without those that go wrong before the step that they are about."""
    return (scene for scene in islice(source(rules), _TRIES) if scene.is_played_out)


def _first(source: Source, rules: Rules, rulings: Iterable[str | None]) -> list[Scene]:
    return list(islice((scene for scene in tried(source, rules) if scene.broken_rule in rulings), 1))


def rule_examples(rule_id: str, rules: Rules) -> list[Scene]:
    """The accepted ones first."""
    if rules == named_rules():
        return [specified(example) for example in specification.rule(rule_id).examples]
    sources = () if why_idle(rule_id, rules) else RULE_SOURCES[rule_id]
    found = [scene for source in sources for scene in _first(source, rules, (None, rule_id))]
    return sorted(found, key=lambda scene: scene.broken_rule is not None)


def reading_examples(reading_id: str, rules: Rules) -> list[Scene]:
    if rules == named_rules():
        return [specified(example) for example in specification.readings()[reading_id].examples]
    source, refused_by = READING_SOURCES[reading_id]
    return [] if why_idle(reading_id, rules) else _first(source, rules, (refused_by,))
