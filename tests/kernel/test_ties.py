"""Each claim about the kernel must notice when the kernel is wrong."""

from operator import invert, not_

import pytest

import malpy
from malpy.claims import Context, Status
from malpy.kernel import (
    components,
    detours,
    distance_building,
    distances,
    futures,
    grid,
    lister,
    stages,
    ways_back,
)
from malpy.kernel.wide_words import wide
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties import best_play, kernel, shortest, state_space
from malpy.reach.methods import shortest_backwards

SET = "__setattr__"


def spoilt(**changes):
    """Changes the values that are given to these attributes."""

    def spoil(right):
        return lambda self, name, value: right(self, name, changes[name](value) if name in changes else value)

    return spoil


def one_crossing_missing(right):
    return lambda *arguments: list(right(*arguments))[3:]


def one_more(right):
    return lambda *arguments: right(*arguments) + 1


@pytest.mark.parametrize(
    ("claim", "module", "name", "spoil"),
    [
        (kernel.kernel_counts_equal_the_models, lister.Lister, SET, spoilt(grey_after_win=not_)),
        (
            state_space.two_searches_find_the_same_components,
            components.Components,
            "_crossings",
            one_crossing_missing,
        ),
        (state_space.the_census_equals_plain_enumeration, lister.Lister, SET, spoilt(box=lambda _: 0)),
        (
            state_space.the_census_equals_plain_enumeration,
            components.Components,
            SET,
            spoilt(has_set_up=invert),
        ),
        (state_space.the_census_equals_plain_enumeration, stages.Escapes, SET, spoilt(grey_on_vacated=not_)),
        (
            shortest.lower_bounds_never_overestimate,
            shortest_backwards,
            "moves_needed",
            lambda right: lambda back: one_more(right(back)),
        ),
        (shortest.lower_bounds_never_overestimate, detours.Detours, SET, spoilt(spare=lambda _: 0)),
        (
            shortest.compiled_shortest_games_equal_plain_search,
            ways_back.WaysBack,
            SET,
            spoilt(for_greys=lambda _: wide(64, 6)),
        ),
        (
            shortest.the_table_of_distances_equals_plain_search,
            grid.Grid,
            SET,
            spoilt(steps=lambda ways: ways[[0] * 6]),
        ),
        (
            best_play.best_play_follows_the_models_moves,
            futures.BoardsAhead,
            SET,
            spoilt(ban_holds_monkey=not_),
        ),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_spoilt_kernel_is_refuted(claim, module, name, spoil, monkeypatch, request):
    monkeypatch.setattr(distance_building.TABLES, "save", lambda *_: None)  # a spoilt table must not be kept
    monkeypatch.setattr(distances, "numbering", distances.numbering.__wrapped__)
    lister._kept_lister.cache_clear()
    request.addfinalizer(lister._kept_lister.cache_clear)
    monkeypatch.setattr(module, name, spoil(getattr(module, name)))
    assert claim(Context(load_rules("tiny"))).status is Status.REFUTED


@pytest.mark.parametrize(
    ("kind", "clause", "ban"),
    [
        ("forbid", "count(over) > 1 and landing != {}", "exact"),
        ("forbid", "over & grey != {} and origin in rim", "same-monkey"),
        ("grey_on", "free - near(origin)", "exact"),
    ],
)
def test_the_search_backwards_is_exact_under_rules_that_are_blind_to_colours(kind, clause, ban):
    rules = load_rules("tiny", undo_ban=ban, stuck="pass", rule={"mine": {"en": "A rule.", kind: clause}})
    assert shortest.compiled_shortest_games_equal_plain_search(Context(rules)).status is Status.TESTED


def test_best_play_is_tied_under_a_rule_that_reads_whose_turn_it_is():
    rules = malpy.load_rules(rule={"mine": {"en": "Move no monkey of your own.", "forbid": "origin in own"}})
    assert malpy.verify(rules, only="best_play_*")["best_play_follows_the_models_moves"].status == "tested"
