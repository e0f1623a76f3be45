"""Counting by components against plain enumeration, and against `possible` where that is out of reach."""

import random

import numpy as np
import pytest
from small_boards import any_value, random_rules

from malpy.board.tokens import Token
from malpy.explore.census.exact import stages
from malpy.kernel import shuffles
from malpy.kernel.boards import EveryBoard
from malpy.kernel.components import Components
from malpy.kernel.running import Meter
from malpy.kernel.stages import ALL, NONE, SOME, Escapes, Stage, count_by_components
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible
from support import slow_beyond

TROOPS = {2: [1, 2, 2, 3, 4, 7, 8, 9], 3: [1, 2, 2], 4: [1, 2], 5: [1], 6: [1]}


METER = Meter(lambda _: None)


def quiet(share):
    assert 0 <= share <= 1


def assert_both_methods_agree(rules):
    found = Components(rules.layout, rules.monkeys_placed(2))
    by_components = list(count_by_components(rules, found, stages(rules), quiet))
    assert by_components == list(EveryBoard(rules, stages(rules), quiet).counts())


def odd_rules(chance):
    while True:
        radius = chance.choice([2, 2, 2, 2, 3, 3, 4, 5, 6])
        troop, free = chance.choice(TROOPS[radius]), load_rules(radius=radius).layout.monkey_fields
        rim = [field for field in free if field.distance == radius]
        cut_off = [field for field in free if not (field.r % 2 and field.q % 2)]
        pool = chance.choice([each for each in (free, rim, cut_off) if len(each) >= 2 * troop])
        start = chance.sample(pool, min(len(pool), 2 * troop + chance.choice([0, 0, 1, 3])))
        rules = load_rules(
            radius=radius,
            monkeys=troop,
            start=[str(field) for field in start],
            greys=chance.choice([0, 1, 2, 3, 10]),
            grey_fields=any_value(chance, "grey_fields"),
        )
        if sum(stages(rules).values()) < 1_000_000:
            return rules


@pytest.mark.parametrize("seed", slow_beyond(25, 70))
def test_odd_rule_sets(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(shuffles, "PROBE", chance.choice([200, 20_000]))
    monkeypatch.setattr("malpy.kernel.stages._RARE", chance.choice([0, 50, 10**12]))
    if seed % 2:
        assert_both_methods_agree(odd_rules(chance))
    else:
        assert_both_methods_agree(
            random_rules(chance, chance.randint(9, 15), chance.randint(1, 3), undo_ban="exact")
        )


def test_the_largest_board_without_a_stone_fills_a_word():
    rows = ["s s" + " ." * 12, *[" ." * 16, ". " * 16] * 3, " ." * 15, "s s"]
    rules = load_rules(board="\n".join(rows), monkeys=1)
    assert len(rules.layout.monkey_fields) == 127
    assert_both_methods_agree(rules)


def test_a_full_board_turns_the_first_grey_away():
    rules = load_rules(radius=2, monkeys=9, start="inner", grey_fields="not-vacated", greys=1)
    assert [stage.greys for stage in stages(rules)][:3] == [0, 0, 1]
    assert_both_methods_agree(rules)


def test_a_component_is_called_mixing_only_if_it_is():
    listed = shuffles.Shuffles(Components(load_rules("tiny").layout, 5), METER, with_greys=True)
    assert listed.mixing.any()
    for component in np.flatnonzero(listed.mixing):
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
    found = Components(rules.layout, 12)
    listing = shuffles.Shuffles(found, METER, with_greys=True)
    before, after = (Stage(listing, greys) for greys in (0, 1))
    before.holds[found.has_set_up] = ALL
    Escapes(before, after, rules).add()
    verdicts = set()
    for component in chance.sample(np.flatnonzero(after.holds != ALL).tolist(), 15):
        assert after.holds[component] in (NONE, SOME)
        taken = found.example(component)
        for label, grey in enumerate(taken):
            board = rules.layout.bare_board().put_all(
                dict.fromkeys(taken, Token.FACE_DOWN) | {grey: Token.GREY}
            )
            reached = after.reached[component, label // 8] >> label % 8 & 1
            verdict = possible(Pattern(board, usual_seats(2)), rules, timeout=120).verdict
            assert verdict is (Verdict.POSSIBLE if reached else Verdict.IMPOSSIBLE), board
            verdicts.add(verdict)
    assert len(verdicts) == 2
