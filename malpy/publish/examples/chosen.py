"""The examples of each rule and reading.

Those in `spec/` speak of the standard rules, down to their captions, so other rules get their own.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.notation.wording import facts, greys_come, why_idle
from malpy.publish.examples.captions import captioned
from malpy.publish.examples.own_rules import own_rule_examples
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.searching import why_ruled_out
from malpy.publish.examples.specified import specified

_FEW_FIELDS = 30
# In seconds. On a large board a proof that a position is impossible is quick, if there is one at all.
_A_GLANCE, _A_LOOK = 0.005, 0.1

# The captions to find a scene for. Of "a or b", the second serves if there is no scene for the first.
RULE_CAPTIONS: Mapping[str, tuple[str, ...]] = {
    "box": (
        "grey_from_the_box",
        "no_grey_in_the_box",
        "grey_from_an_empty_box or grey_from_an_empty_box:smaller",
    ),
    "stone": ("over_the_stone", "stone_jumps"),
    "troops": ("troops_of", "stray_colour"),
    "ownerless": ("ownerless_last", "ownerless_escapes", "ownerless_first"),
    "leaders": ("yellow_first", "stray_leader"),
    "placement": ("by_turns", "placed_on", "on_a_taken_field"),
    "face-down": ("unseen",),
    "turn": ("in_turn", "only_the_banned_jump:passed", "needless_pass"),
    "any-monkey": ("a_rivals_monkey",),
    "jump": ("over_a_row or over_a_row:of_one", "into_the_row", "no_step", "over_a_free_field"),
    "escape": ("to_the_forest", "into_a_gap", "no_way_out"),
    "grey-enters": ("grey_enters", "grey_left_out", "grey_on_vacated", "grey_on:refused"),
    "grey-stays": ("grey_jumps", "grey_leaves"),
    "no-undo": ("same_monkey_again", "straight_back", "back_after_a_jump"),
    "round-win": ("won_by_a_rival or won_by_the_owner", "move_after_the_win"),
    "match-win": ("match_won or one_round_won", "round_after_the_match"),
    "crazy": ("received_monkey:crazy", "second_received or given_away"),
}
# The same for the settings that add moves, with the rule that refuses one too many.
_ADDED_MOVES: Mapping[str, tuple[tuple[str, ...], str]] = {
    "steps": (("a_step:allowed", "step_into_the_forest"), "escape"),
    "chain": (("a_chain:longest or a_chain", "a_chain:too_long"), "turn"),
}

# With each caption, the rule that is to refuse its scene, or None.
READING_CAPTIONS: Mapping[str, tuple[str, str | None]] = {
    "jump-is-compulsory": ("needless_pass", "turn"),
    "row-is-unbroken": ("over_a_free_field", "jump"),
    "stone-never-moves": ("stone_jumps", "stone"),
    "grey-at-the-edge": ("grey_leaves", "grey-stays"),
    "owner-wins": ("won_by_a_rival", None),
    "ownerless-escape": ("ownerless_escapes", None),
    "escape-lifts-the-ban": ("back_after_an_escape", None),
    "greys-can-be-told": ("grey_among_unseen", None),
    "nobody-peeks": ("placed_unseen", None),
    "colours-are-kept": ("colours_changed", "leaders"),
    "unnamed-colours": ("troops_of:most", None),
    "any-draw": ("yellow_first", None),
    "bananas-end-the-match": ("round_after_the_match", "match-win"),
    "crazy-by-rounds": ("crazy_second_round", None),
    "stuck-round-counts": ("crazy_after_a_stuck_round", None),
}


def cannot_be_broken(rule_id: str, rules: Rules) -> bool:
    """Some rules only permit, or speak of what players see, so no step is ever refused under them."""
    if rule_id == "no-undo":
        return not rules.bans_return
    return all(example.accepted for example in specification.rule(rule_id).examples)


def has_nothing_to_show(rule_id: str, rules: Rules) -> bool:
    """Of all that the box holds, only its greys ever decide a move. With faces up, nothing is hidden."""
    is_moot = {"box": not greys_come(rules), "face-down": rules.faces_up}
    return bool(why_idle(rule_id, rules)) or is_moot.get(rule_id, False)


def can_arise(scene: Scene) -> bool:
    """False if it begins at a position that no game reaches, as one that was put together may."""
    starts, seconds = scene.starts(), _A_LOOK
    if len(scene.rules.layout.fields) > _FEW_FIELDS:  # there a detour fixes the turn, but is dear to find
        starts, seconds = [replace(start, turn=None) for start in starts], _A_GLANCE
    return not any(why_ruled_out(start, scene.rules, seconds) for start in starts)


@lru_cache(maxsize=512)
def _first(names: str, topic: str, rules: Rules, rulings: tuple[str | None, ...]) -> tuple[Scene, ...]:
    for name in names.split(" or "):
        for scene in captioned(name, rules):
            if scene.broken_rule in rulings and can_arise(scene):
                return (replace(scene, topic=topic),)
    return ()


def rule_examples(rule_id: str, rules: Rules) -> list[Scene]:
    """The accepted ones first."""
    if rules == named_rules():
        return [specified(example) for example in specification.rule(rule_id).examples]
    if rules.own_rule(rule_id):
        return own_rule_examples(rule_id, rules)
    captions = () if has_nothing_to_show(rule_id, rules) else RULE_CAPTIONS[rule_id]
    found = [scene for names in captions for scene in _first(names, rule_id, rules, (None, rule_id))]
    for name in added_moves(rules):
        found += added_move_examples(name, rules) if specification.settings()[name].rule == rule_id else []
    return sorted(found, key=lambda scene: scene.broken_rule is not None)


def added_moves(rules: Rules) -> list[str]:
    """Those of the settings `steps` and `chain` that are in play."""
    return [name for name in _ADDED_MOVES if facts(rules)[f"has_{name}"]]


def added_move_examples(name: str, rules: Rules) -> list[Scene]:
    captions, refused_by = _ADDED_MOVES[name]
    return [scene for names in captions for scene in _first(names, name, rules, (None, refused_by))]


def reading_examples(reading_id: str, rules: Rules) -> list[Scene]:
    reading = specification.readings()[reading_id]
    if rules == named_rules():
        return [specified(example) for example in reading.examples]
    name, refused_by = READING_CAPTIONS[reading_id]
    return [] if why_idle(reading_id, rules) else list(_first(name, reading.rule, rules, (refused_by,)))
