"""Examples follow the rule set that they are shown for."""

import itertools
import math
from unittest import mock

import pytest
from drawn_boards import DRAWN
from hypothesis import given, settings

from malpy import specification, strategies
from malpy.board.field import DIRECTIONS
from malpy.diagrams.arrows import way_out
from malpy.model.move import Escape, Pass
from malpy.model.round import State
from malpy.notation.records import read_record
from malpy.notation.rule_files import load_rules
from malpy.notation.wording import why_idle
from malpy.publish.examples import findings
from malpy.publish.examples.attempts import Attempt
from malpy.publish.examples.captions import captioned
from malpy.publish.examples.chosen import (
    READING_CAPTIONS,
    RULE_CAPTIONS,
    cannot_be_broken,
    has_nothing_to_show,
    reading_examples,
    rule_examples,
)
from malpy.publish.examples.contrasts import contrasts, is_comparable
from malpy.publish.examples.scenes import Scene
from malpy.reach.find import Goal
from malpy.reach.possible import possible
from malpy.search.playouts import count_set_ups
from malpy.support.messages import LANGUAGES
from support import STUCK_BY_BAN, position

ORDINARY = [
    load_rules(),
    load_rules("wide"),
    load_rules(bananas=3),
    load_rules(greys=0, stuck="pass", undo_ban="same-monkey", crazy=True),
    load_rules(
        radius=5, start="star", undo_ban="off", repetition=3, grey_fields="start", next_starter="winner"
    ),
    load_rules(greys=2, grey_after_win=True, grey_fields="not-vacated", next_starter="rotate"),
    DRAWN["pond"],
]


def everything(rules):
    yield from (scene for name in specification.rules() for scene in rule_examples(name, rules))
    yield from (scene for name in specification.readings() for scene in reading_examples(name, rules))
    yield from (
        scene for name in specification.settings() for pair in contrasts(name, rules) for scene in pair
    )


def require_that_the_records_read_back(rules):
    for scene in everything(rules):
        read_back = Scene(read_record(str(scene.record)))
        assert (read_back.rules, read_back.broken_rule) == (scene.rules, scene.broken_rule)
        assert all(map(scene.caption.text, LANGUAGES)) if scene.caption else scene.outcome()


def test_every_rule_and_reading_has_a_source():
    assert list(RULE_CAPTIONS) == list(specification.rules())
    assert list(READING_CAPTIONS) == list(specification.readings())


@pytest.mark.parametrize("rules", ORDINARY, ids=str)
def test_each_rule_in_play_is_shown_accepted_and_refused(rules):
    for name in specification.rules():
        wanted = {None} if cannot_be_broken(name, rules) else {None, name}
        found = {scene.broken_rule for scene in rule_examples(name, rules)}
        assert found == (set() if has_nothing_to_show(name, rules) else wanted), name


@pytest.mark.parametrize("rules", ORDINARY, ids=str)
def test_each_open_point_in_play_has_a_position(rules):
    for name in specification.readings():
        assert bool(reading_examples(name, rules)) != bool(why_idle(name, rules)), name
    for name in specification.settings():
        pairs = contrasts(name, rules)
        assert bool(pairs) == is_comparable(name, rules), name
        for ours, theirs in pairs:
            assert ours.rules == rules
            assert list(theirs.rules.differences(rules)) == [name]
            assert (ours.outcome(), ours.ruling.match.position) != (
                theirs.outcome(),
                theirs.ruling.match.position,
            )


@pytest.mark.parametrize("rules", [*ORDINARY[:4], load_rules("tiny"), *DRAWN.values()], ids=str)
def test_the_record_of_each_example_reads_back_with_the_same_ruling(rules):
    require_that_the_records_read_back(rules)


@pytest.mark.slow
@settings(max_examples=12)
@given(strategies.rule_sets() | strategies.rule_sets(board=strategies.boards(max_fields=45)))
def test_any_rule_set_gets_sound_examples(rules):
    require_that_the_records_read_back(rules)


def test_a_board_without_any_jump_or_without_any_room_gets_sound_examples():
    require_that_the_records_read_back(load_rules(monkeys=1, start="a1,g4", bananas=1_000_000))
    require_that_the_records_read_back(load_rules(radius=2, monkeys=9, start="inner", repetition=1_000_000))


def test_greys_are_not_taught_where_the_first_escape_wins():
    assert why_idle("grey-enters", load_rules(monkeys=1))
    assert contrasts("grey_after_win", load_rules(monkeys=1))
    assert rule_examples("grey-enters", load_rules(monkeys=1, grey_after_win=True))


def test_a_caption_about_the_standard_box_is_not_shown_for_another():
    assert "tenth grey" in rule_examples("box", load_rules())[0].caption.text()
    assert rule_examples("box", load_rules(greys=12))[0].caption.text().endswith("leaves 11.")


@pytest.mark.parametrize("rules", ["greys=6 repetition=3", "tiny", "undo_ban=off", "undo_ban=off stuck=pass"])
def test_a_pass_is_refused_only_where_a_jump_could_be_made(rules):
    [refused] = [scene for scene in rule_examples("turn", load_rules(rules)) if scene.broken_rule]
    assert refused.ruling.match.state is State.PLAYING
    assert not any("undo" in scene.caption.text() for scene in rule_examples("turn", load_rules(rules)))


def test_a_jump_into_the_pond_is_not_said_to_reach_the_edge():
    rules = DRAWN["pond"]
    pond = rules.layout.field_named("c4").step(DIRECTIONS[0])
    into_the_pond = {}
    for scene in rule_examples("escape", rules)[:2]:
        frame = scene.frames[0]
        into_the_pond["gap" in scene.caption.text()] = (
            way_out(frame.match.position.pattern(), frame.step, rules) == pond
        )
    assert into_the_pond == {False: False, True: True}


def test_a_caption_is_not_given_to_a_scene_that_it_is_false_of():
    rules = load_rules()
    stuck = Attempt(rules, position(STUCK_BY_BAN), (Pass(),))
    escape = Attempt(rules, position(STUCK_BY_BAN), (Escape(rules.layout.field_named("g2")),))
    assert [any(captioned("no_way_out", rules, [attempt])) for attempt in (stuck, escape)] == [False, True]
    for name, state in (("needless_pass", State.PLAYING), ("only_the_banned_jump", State.STUCK)):
        assert {scene.ruling.match.state for scene in captioned(name, rules)} == {state}


@pytest.mark.parametrize(
    ("ban", "verdicts"),
    [("exact", {"back": False, "on": True}), ("same-monkey", {"back": False, "on": False})],
)
def test_the_verdict_on_an_example_follows_the_ban(ban, verdicts):
    scenes = rule_examples("no-undo", load_rules("wide", undo_ban=ban))
    accepted = {scene.caption.text().rsplit(" ", 1)[1]: not scene.broken_rule for scene in scenes}
    assert {"back": accepted["back."], "on": accepted["way."]} == verdicts


@pytest.mark.parametrize(("changes", "is_used"), [({}, True), ({"bananas": 3}, True), ({"greys": 3}, False)])
def test_the_seven_move_stalemate_is_used_only_where_it_still_is_one(changes, is_used):
    game = findings.witness(Goal.STALEMATE, load_rules(**changes), 5).game
    known = read_record(specification.rule("turn").examples[1].record).rounds[0].steps
    assert (game is not None and game.moves == tuple(step.action for step in known)) == is_used
    assert game is None or game.match.state is State.STUCK


def test_the_parity_board_is_impossible_and_counted():
    found = findings.parity(load_rules())
    assert possible(found.cut_off).verdict == "impossible"
    assert (len(found.fields), found.boards) == (10, math.comb(26, 12))
    assert not set(found.fields) & set(found.cut_off.board)


def test_parity_cuts_nothing_off_when_a_set_up_can_avoid_any_class():
    anywhere = [str(field) for field in load_rules().layout.monkey_fields]
    assert findings.parity(load_rules(start=anywhere)).cut_off is None


def test_a_class_with_a_stone_is_never_empty():
    assert findings.parity(load_rules(board="@ @ s s\n @ @ . .", monkeys=1)) is None
    assert set(findings.parity(DRAWN["pond"]).fields).isdisjoint(DRAWN["pond"].layout.stones)


def test_no_example_begins_where_no_game_leads():
    for rules in (load_rules(), load_rules("tiny"), DRAWN["small"]):
        starts = {(start, scene.rules) for scene in everything(rules) for start in scene.starts()}
        assert {possible(*each).verdict for each in starts} == {"possible"}


@pytest.mark.parametrize("goal", Goal)
def test_a_finding_does_not_depend_on_the_clock(goal):
    search, rules = findings.witness.__wrapped__, load_rules("wide")
    with mock.patch("time.monotonic", side_effect=itertools.count(0, 1000).__next__):
        on_a_slow_machine = search(goal, rules, 0.05)
    assert on_a_slow_machine.to_json() == search(goal, rules, 0.05).to_json()


def test_the_cheap_counts():
    assert (findings.arrangements(load_rules()), count_set_ups(load_rules())) == (1_251_677_700, 924)
    assert (findings.arrangements(load_rules("tiny")), count_set_ups(load_rules("tiny"))) == (3060, 90)
