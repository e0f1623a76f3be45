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
from malpy.publish.examples.findings import can_arise
from malpy.publish.examples.own_rules import own_rule_examples
from malpy.publish.examples.scenes import Scene, specified

# The captions to find a scene for. Of "a or b", the second serves if there is no scene for the first.
RULE_CAPTIONS: Mapping[str, tuple[str, ...]] = {
    "box": (
        "grey_from_the_box",
        "no_grey_in_the_box",
        "grey_from_an_empty_box or grey_from_an_empty_box:none",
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
READING_CAPTIONS: Mapping[str, str] = {
    "jump-is-compulsory": "needless_pass",
    "row-is-unbroken": "over_a_free_field",
    "stone-never-moves": "stone_jumps",
    "grey-at-the-edge": "grey_leaves",
    "owner-wins": "won_by_a_rival",
    "ownerless-escape": "ownerless_escapes",
    "escape-lifts-the-ban": "back_after_an_escape",
    "greys-can-be-told": "grey_among_unseen",
    "nobody-peeks": "placed_unseen",
    "colours-are-kept": "colours_changed",
    "unnamed-colours": "troops_of:most",
    "any-draw": "yellow_first",
    "bananas-end-the-match": "round_after_the_match",
    "crazy-by-rounds": "crazy_second_round",
    "stuck-round-counts": "crazy_after_a_stuck_round",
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


@lru_cache(maxsize=128)
def rule_examples(rule_id: str, rules: Rules) -> list[Scene]:
    """The accepted ones first."""
    if rules == named_rules():
        return [specified(example) for example in specification.rule(rule_id).examples]
    if rules.own_rule(rule_id):
        return own_rule_examples(rule_id, rules)
    found = _found(() if has_nothing_to_show(rule_id, rules) else RULE_CAPTIONS[rule_id], rule_id, rules)
    for name in added_moves(rules):
        found += added_move_examples(name, rules) if specification.settings()[name].rule == rule_id else []
    return sorted(found, key=lambda scene: scene.broken_rule is not None)


def added_moves(rules: Rules) -> list[str]:
    """Those of the settings `steps` and `chain` that are in play."""
    return [name for name in _ADDED_MOVES if facts(rules)[f"has_{name}"]]


def added_move_examples(name: str, rules: Rules) -> list[Scene]:
    return _found(*_ADDED_MOVES[name], rules)


def reading_examples(reading_id: str, rules: Rules) -> list[Scene]:
    reading = specification.readings()[reading_id]
    if rules == named_rules():
        return [specified(example) for example in reading.examples]
    return [] if why_idle(reading_id, rules) else _found((READING_CAPTIONS[reading_id],), reading.rule, rules)


def _found(captions: tuple[str, ...], rule_id: str, rules: Rules) -> list[Scene]:
    """For each caption, the first scene that is legal or that this very rule refuses."""
    found = []
    for choices in captions:
        scenes = (scene for name in choices.split(" or ") for scene in captioned(name, rules))
        if scene := next((s for s in scenes if s.broken_rule in (None, rule_id) and can_arise(s)), None):
            found.append(replace(scene, topic=rule_id))
    return found
