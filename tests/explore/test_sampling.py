import json
import math
from collections import Counter
from itertools import combinations, count
from random import Random
from types import SimpleNamespace

import pytest
from house import house_rules

from malpy.board.tokens import Token
from malpy.explore.census import sampling
from malpy.explore.census.exact import census
from malpy.explore.census.sampling import boards_by_greys, random_board, sample_census
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible
from malpy.support.errors import InputError
from support import run


def test_each_grey_replaces_a_monkey_until_the_box_is_empty():
    assert boards_by_greys(load_rules()) == [
        {12 - g: math.comb(36, 12) * math.comb(12, g)} for g in range(11)
    ]
    assert boards_by_greys(load_rules("tiny", greys=1)) == [{4: 3060}, {3: 18 * 680, 2: 18 * 136}]


def test_boards_are_drawn_uniformly_across_their_numbers_of_monkeys():
    chance, boards = Random(1), boards_by_greys(load_rules("tiny", greys=1))[1]
    drawn = [random_board(load_rules("tiny").layout, 1, boards, chance) for _ in range(3600)]
    assert sum(len(board.monkeys()) == 2 for board in drawn) == pytest.approx(3600 / 6, rel=0.12)
    greys = Counter(field for board in drawn for field in board.fields_of(Token.GREY))
    assert (len(greys), greys.total()) == (18, 3600)
    assert 150 < min(greys.values()) < max(greys.values()) < 250


def test_the_interval_holds_the_count_of_every_board():
    rules = load_rules("tiny", monkeys=1)
    bare = rules.layout.bare_board()
    boards = [
        bare.put_all(dict.fromkeys(two, Token.FACE_DOWN)) for two in combinations(bare.free_fields(), 2)
    ]
    exact = sum(possible(Pattern(board, usual_seats(2)), rules).verdict == "possible" for board in boards)
    [estimate] = sample_census(rules, 400, jobs=1).possible
    low, high = estimate.interval(0.9999)
    assert 0 < low <= exact <= high < estimate.boards == len(boards)


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    reports = []
    alone = sample_census("tiny", 12, seed=5, jobs=1, progress=lambda *report: reports.append(report))
    assert alone == sample_census("tiny", 12, seed=5, jobs=2)
    assert len({sample_census("tiny monkeys=1", 12, seed=seed, jobs=1).possible for seed in range(5)}) > 1
    assert reports[-1] == (36, 36)
    assert json.loads(json.dumps(alone.to_json()))["arrangements"] == 3060


def test_ctrl_c_prints_what_was_finished(monkeypatch):
    asked = count(1)

    def interrupted(*arguments, **options):
        if next(asked) == 32:
            raise KeyboardInterrupt
        return possible(*arguments, **options)

    whole = sample_census("tiny", 10, jobs=1).to_json()
    monkeypatch.setattr(sampling, "possible", interrupted)
    call = ("census", "--rules", "tiny", "--sample", 100, "--jobs", 1)
    stopped = run(*call, "--json")
    assert (stopped.code, stopped.json) == (130, whole | {"partial": True})
    asked = count(1)
    assert run(*call).out.startswith("Partial: stopped after 10 boards")


def test_boards_that_time_out_give_no_estimate_and_the_widest_interval(monkeypatch):
    monkeypatch.setattr(sampling, "possible", lambda *_, **__: SimpleNamespace(verdict=Verdict.UNKNOWN))
    result = sample_census("tiny", 4, jobs=1)
    assert (result.unknown, result.decided) == (12, 0)
    assert result.total() == (0, None, 3060 + 12240 + 18360)
    assert "Time ran out on 12 boards" in " ".join(map(str, result.sentences()))


@pytest.mark.parametrize("wrong", [{"samples": 0}, {"seed": -1}, {"timeout": 0}, {"jobs": 0}])
def test_bad_arguments_are_refused(wrong):
    with pytest.raises(InputError):
        sample_census("tiny", **wrong)


@pytest.mark.parametrize("name", ["one token", "other colours"])
def test_under_rules_of_ones_own_the_intervals_hold_the_exact_counts(name):
    rules = house_rules(name, "tiny_rules")
    exact, sampled = census(rules), sample_census(rules, 6, jobs=1)
    assert sampled.unknown == 0
    pairs = zip((*exact.possible, *exact.stalemates), (*sampled.possible, *sampled.stalemates), strict=True)
    for due, estimate in pairs:
        low, high = estimate.interval(0.99)
        assert low <= due <= high
