"""The examples of each rule and reading.

Those in `spec/` speak of the standard rules, down to their captions, so other rules get their own.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.notation.wording import greys_come, why_idle
from malpy.publish.examples import jumps, rounds
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.searching import why_ruled_out
from malpy.publish.examples.specified import specified

Source = Callable[[Rules], Iterator[Scene]]

_TRIES = 60
_FEW_FIELDS = 30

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
    "jump": (jumps.over_a_row, jumps.into_the_row, jumps.a_step, jumps.over_a_free_field),
    "escape": (jumps.to_the_forest, jumps.into_a_gap, jumps.short_of_the_forest),
    "grey-enters": (jumps.grey_enters, jumps.grey_left_out, jumps.grey_on_vacated, jumps.grey_off_its_fields),
    "grey-stays": (jumps.grey_jumps, jumps.grey_leaves),
    "no-undo": (jumps.same_monkey_again, jumps.straight_back, jumps.back_after_a_jump),
    "round-win": (rounds.won_by_a_rival, rounds.jump_after_the_win),
    "match-win": (rounds.match_won, rounds.round_after_the_match),
    "crazy": (rounds.crazy_pass, rounds.crazy_hand_overdrawn),
}

# With each source, the rule that is to refuse it, or None.
READING_SOURCES: Mapping[str, tuple[Source, str | None]] = {
    "jump-is-compulsory": (jumps.needless_pass, "turn"),
    "row-is-unbroken": (jumps.over_a_free_field, "jump"),
    "stone-never-moves": (jumps.stone_jumps, "stone"),
    "grey-at-the-edge": (jumps.grey_leaves, "grey-stays"),
    "owner-wins": (rounds.won_by_a_rival, None),
    "ownerless-escape": (rounds.ownerless_escapes, None),
    "escape-lifts-the-ban": (jumps.back_after_an_escape, None),
    "greys-can-be-told": (jumps.grey_among_unseen, None),
    "nobody-peeks": (rounds.placed_unseen, None),
    "colours-are-kept": (rounds.colours_changed, "leaders"),
    "unnamed-colours": (rounds.most_players, None),
    "any-draw": (rounds.yellow_first, None),
    "bananas-end-the-match": (rounds.round_after_the_match, "match-win"),
    "crazy-by-rounds": (rounds.crazy_second_round, None),
}


def cannot_be_broken(rule_id: str, rules: Rules) -> bool:
    """Some rules only permit, or speak of what players see, so no step is ever refused under them."""
    if rule_id == "no-undo":
        return not rules.bans_return
    return all(example.accepted for example in specification.rule(rule_id).examples)


def has_nothing_to_show(rule_id: str, rules: Rules) -> bool:
    """Of all that the box holds, only its greys ever decide a move."""
    return bool(why_idle(rule_id, rules)) or (rule_id == "box" and not greys_come(rules))


def can_arise(scene: Scene) -> bool:
    """False if it begins at a position that no game reaches, as one that was put together may."""
    starts = scene.starts()
    if len(scene.rules.layout.fields) > _FEW_FIELDS:  # there a detour fixes the turn, but is dear to find
        starts = [replace(start, turn=None) for start in starts]
    return not any(why_ruled_out(start, scene.rules) for start in starts)


def tried(source: Source, rules: Rules) -> Iterator[Scene]:
    """The source's best scenes, without those that go wrong before the step that they are about."""
    return (scene for scene in islice(source(rules), _TRIES) if scene.is_played_out)


def _first(source: Source, rules: Rules, rulings: Iterable[str | None]) -> list[Scene]:
    fitting = (scene for scene in tried(source, rules) if scene.broken_rule in rulings)
    return list(islice(filter(can_arise, fitting), 1))


def rule_examples(rule_id: str, rules: Rules) -> list[Scene]:
    """The accepted ones first."""
    if rules == named_rules():
        return [specified(example) for example in specification.rule(rule_id).examples]
    sources = () if has_nothing_to_show(rule_id, rules) else RULE_SOURCES[rule_id]
    found = [
        replace(scene, topic=rule_id)
        for source in sources
        for scene in _first(source, rules, (None, rule_id))
    ]
    return sorted(found, key=lambda scene: scene.broken_rule is not None)


def reading_examples(reading_id: str, rules: Rules) -> list[Scene]:
    if rules == named_rules():
        return [specified(example) for example in specification.readings()[reading_id].examples]
    source, refused_by = READING_SOURCES[reading_id]
    return [] if why_idle(reading_id, rules) else _first(source, rules, (refused_by,))
