"""Counting by components against plain enumeration, and against `possible` where that is out of reach."""

import random

import numpy as np
import pytest

from malpy.explore.census.exact import stages
from malpy.kernel import escapes, shuffles
from malpy.kernel.boards import boards_in, count_by_enumeration
from malpy.kernel.components import components, example, within, words_of
from malpy.kernel.layout import grey_field_flags
from malpy.kernel.positions import count_by_components
from malpy.kernel.stages import ALL, NONE, SOME, empty_stage
from malpy.model.board import Board, Token, bare_board
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible

TROOPS = {2: [1, 2, 2, 3, 4, 7, 8, 9], 3: [1, 2, 2], 4: [1, 2], 5: [1], 6: [1]}


def quiet(share):
    assert 0 <= share <= 1


def assert_both_methods_agree(rules):
    found = components(rules.radius, rules.monkeys_placed(2))
    by_components = list(count_by_components(rules, found, stages(rules), quiet))
    assert by_components == list(count_by_enumeration(rules, stages(rules), quiet))


def odd_rules(chance):
    while True:
        radius = chance.choice([2, 2, 2, 2, 3, 3, 4, 5, 6])
        troop, free = chance.choice(TROOPS[radius]), bare_board(radius).free_fields()
        rim = [field for field in free if field.distance == radius]
        cut_off = [field for field in free if not (field.r % 2 and field.q % 2)]
        pool = chance.choice([each for each in (free, rim, cut_off) if len(each) >= 2 * troop])
        start = chance.sample(pool, min(len(pool), 2 * troop + chance.choice([0, 0, 1, 3])))
        rules = load_rules(
            radius=radius,
            monkeys=troop,
            start=[str(field) for field in start],
            greys=chance.choice([0, 1, 2, 3, 10]),
            grey_fields=chance.choice(["any", "start", "not-vacated"]),
        )
        if sum(boards_in(radius, stage) for stage in stages(rules)) < 1_000_000:
            return rules


@pytest.mark.parametrize("seed", range(50))
def test_odd_rule_sets(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(shuffles, "PROBE", chance.choice([200, 20_000]))
    monkeypatch.setattr(escapes, "_RARE", chance.choice([0, 50, 10**12]))
    monkeypatch.setattr(escapes, "_WORK_AT_A_TIME", chance.choice([5000, 2_000_000]))
    assert_both_methods_agree(odd_rules(chance))


def test_a_full_board_turns_the_first_grey_away():
    rules = load_rules(radius=2, monkeys=9, start="inner", grey_fields="not-vacated", greys=1)
    assert [stage.greys for stage in stages(rules)[:3]] == [0, 0, 1]
    assert_both_methods_agree(rules)


def test_a_large_component_is_called_mixing_only_if_it_is(monkeypatch):
    """A probe can miss that a component mixes, but must never see what is not there."""
    found = components(2, 5)
    listed = shuffles.shuffles(found, with_greys=True)
    monkeypatch.setattr(shuffles, "PROBE", 100)
    probed = shuffles.shuffles(found, with_greys=True).mixing
    assert probed.any()
    assert not listed.mixing.any()
    for component in np.flatnonzero(probed):
        generators = listed.generators[slice(*listed.generators_of[component])].tolist()
        group = {tuple(range(5))}
        while new := {tuple(g[n] for n in each) for each in group for g in generators} - group:
            group |= new
        assert len(group) >= 60


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"monkeys": 3}, {"radius": 2, "grey_fields": "start"}], ids=str)
def test_a_hundred_million_boards(settings):
    assert_both_methods_agree(load_rules(**settings))


def test_doubtful_boards_with_one_grey_are_judged_as_by_possible():
    rules, chance = load_rules(), random.Random(0)
    found = components(3, 12)
    listing = shuffles.shuffles(found, with_greys=True)
    before, after = (escapes.Side(found, listing, empty_stage(found, listing, greys)) for greys in (0, 1))
    before.stage.holds[within(found, *words_of(3, rules.start_fields))] = ALL
    escapes.escape(before, after, grey_field_flags(rules), True, quiet)
    verdicts = set()
    for component in chance.sample(np.flatnonzero(after.stage.holds != ALL).tolist(), 15):
        assert after.stage.holds[component] in (NONE, SOME)
        # Labels run through the first half forwards, and then through the second backwards.
        taken = sorted(
            example(found, 3, component),
            key=lambda f: (
                f[:2] > (0, 0),
                min(f[:2], (-f.r, -f.q)),
            ),
        )
        for label, grey in enumerate(taken):
            board = Board(3, {**bare_board(3), **dict.fromkeys(taken, Token.FACE_DOWN), grey: Token.GREY})
            reached = after.stage.reached[component, label // 8] >> label % 8 & 1
            verdict = possible(Pattern(board, usual_seats(2)), rules, timeout=120).verdict
            assert verdict is (Verdict.POSSIBLE if reached else Verdict.IMPOSSIBLE), board
            verdicts.add(verdict)
    assert len(verdicts) == 2
