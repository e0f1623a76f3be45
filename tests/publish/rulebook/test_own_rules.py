"""The book under rules of the user's own, steps and chains."""

import random
import re

import pytest
from house import HOUSES, house_rules

from malpy import specification
from malpy.conditions.random_conditions import random_own_rules
from malpy.notation.records import read_record
from malpy.notation.rule_files import load_rules
from malpy.notation.wording import reading_text, rule_ids, rule_text
from malpy.publish.examples.chosen import added_move_examples, reading_examples, rule_examples
from malpy.publish.examples.contrasts import contrasts
from malpy.publish.examples.own_rules import changed_by
from malpy.publish.examples.scenes import Scene
from malpy.publish.saved import stored_census
from support import ROOT


def own(base="standard", **clause):
    return load_rules(base, rule={"mine": {"en": "Mine.", **clause}})


WITH_OWN_RULES = {
    **{name: house_rules(name) for name in HOUSES if house_rules(name).own_rules},
    "three home": own(wins="escaped(own) >= 3"),
    "a stalemate wins": own(wins="stuck"),
    "only with three players": own(forbid="players == 3 and origin in rim"),
}


@pytest.mark.parametrize("name", WITH_OWN_RULES)
def test_each_own_rule_has_a_move_that_it_leaves_alone_and_one_that_it_changes(name):
    rules = WITH_OWN_RULES[name]
    for rule in rules.own_rules:
        alone, changed = (Scene(read_record(str(scene.record))) for scene in rule_examples(rule.id, rules))
        without = rules.without(rule.id)
        assert (alone.broken_rule, alone.outcome()) == (None, alone.under(without).outcome())
        assert changed.broken_rule == (None if rule.decides == "wins" else rule.id)
        assert changed.under(without).broken_rule is None
        assert changed.outcome() != changed.under(without).outcome()


@pytest.mark.slow
def test_a_rule_that_random_play_does_not_meet_gets_its_picture_from_the_solver():
    assert (
        changed_by("mine", own(forbid="count(over) > 4 and count(grey) == 9")).scene().broken_rule == "mine"
    )


def test_a_rule_that_changes_nothing_gets_no_picture_of_a_change():
    [scene] = rule_examples("mine", own("tiny", forbid="count(over) > 9"))
    assert scene.caption.text() == "This rule leaves the move as it is."


def test_a_win_at_the_set_up_is_shown():
    [scene] = rule_examples("mine", own("tiny", wins="seat == 1"))
    assert (scene.moves, scene.ruling.match.winner) == (0, "r")


@pytest.mark.parametrize(
    ("name", "value", "jumps"), [("steps", True, [1, 1]), ("chain", 2, [2, 3]), ("chain", 4, [4, 5])]
)
def test_steps_and_chains_are_shown_allowed_and_refused(name, value, jumps):
    scenes = added_move_examples(name, load_rules(**{name: value}))
    assert [bool(scene.broken_rule) for scene in scenes] == [False, True]
    assert [len(scene.record.rounds[0].steps[0].action.jumps()) for scene in scenes] == jumps


@pytest.mark.parametrize(
    ("rules", "false"),
    [
        (load_rules(steps=True), "never walk|exactly one jump\\.|who can jump must jump"),
        (load_rules(chain=2), "no chain jumps|exactly one jump|lasts one turn"),
        (
            own(forbid="origin in own"),
            "whichever monkey|own monkey or any|underside|peeks|is shown to all|hands one",
        ),
        (own(forbid="origin in grey"), "same goes for the greys|^A grey jumps|other jumps are allowed"),
        (own(grey_on="rim"), "may go on any free field"),
        (
            own(wins="stuck and seat == turn"),
            "nobody wins it\\.|escape that wins the round|never ends the round",
        ),
    ],
    ids=str,
)
def test_no_sentence_remains_that_the_rules_have_made_false(rules, false):
    def found(rules):
        texts = [rule_text(name, rules, "en") for name in rule_ids(rules)]
        texts += [reading_text(name, rules, "en") for name in specification.readings()]
        return {words for words in false.split("|") for text in texts if re.search(words, text)}

    assert found(load_rules()) >= set(false.split("|")) - {"own monkey or any"}
    assert found(rules) == set()


def test_the_stored_census_serves_a_drawing_of_the_standard_board_but_no_other_game():
    drawing = "   . . . .\n  . s s s .\n . s . . s .\n. s . @ . s .\n . s . . s .\n  . s s s .\n   . . . ."
    assert stored_census(load_rules(board=drawing)) == stored_census(load_rules()) is not None
    assert stored_census(load_rules(steps=True)) is stored_census(own(forbid="count(over) > 2")) is None


@pytest.mark.parametrize("seed", [0, 1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 40))])
def test_random_rules_get_sound_examples(seed):
    chance, tiny = random.Random(seed), load_rules("tiny")
    rules = tiny.changed(rule=random_own_rules(chance, tiny), steps=seed % 3 == 1, chain=1 + seed % 2)
    scenes = [scene for name in rule_ids(rules) for scene in rule_examples(name, rules)]
    scenes += [scene for name in specification.readings() for scene in reading_examples(name, rules)]
    scenes += [
        scene for name in specification.settings() for pair in contrasts(name, rules) for scene in pair
    ]
    for scene in scenes:
        assert Scene(read_record(str(scene.record))).outcome() == scene.outcome()
        assert not (scene.face_down and rules.faces_up)


RECIPES = re.findall(
    r'^\| (.+) \| `(\w+) = "(.+)"` \|$',
    (ROOT / "docs/how-to/write-a-clause.md").read_text("utf-8"),
    re.MULTILINE,
)


@pytest.mark.parametrize(("sentence", "key", "clause"), RECIPES)
def test_each_clause_that_the_manual_offers_changed_by(sentence, key, clause):
    assert changed_by("mine", own(**{key: clause}).changed(steps="steps = true" in sentence))
