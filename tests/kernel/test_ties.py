"""Each claim about the kernel must notice when the kernel is wrong."""

import pytest

import malpy
from malpy.claims import Context, Status
from malpy.kernel import (
    components,
    detours,
    distance_building,
    distances,
    encoding,
    escapes,
    futures,
    ways_back,
)
from malpy.kernel.wide_words import wide
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties import best_play, kernel, shortest, state_space
from malpy.reach.methods import shortest_backwards


def spoilt(**changes):
    def spoil(right):
        return lambda **facts: right(**facts | changes)

    return spoil


def one_crossing_missing(right):
    return lambda *arguments: list(right(*arguments))[3:]


def any_start(right):
    def spoilt_half(*arguments):
        half = right(*arguments)
        return half._replace(on_start=half.on_start | True)

    return spoilt_half


def one_more(right):
    return lambda *arguments: right(*arguments) + 1


def no_start_field_to_spare(right):
    return lambda start, placed, spare: right(start, placed, 0)


def one_way_missing(right):
    def table(numbers, distances):
        built = right(numbers, distances)
        return built._replace(grid=built.grid._replace(steps=built.grid.steps[[0] * 6]))

    return table


@pytest.mark.parametrize(
    ("claim", "module", "name", "spoil"),
    [
        (kernel.kernel_counts_equal_the_models, encoding, "Lister", spoilt(grey_after_win=True)),
        (state_space.two_searches_find_the_same_components, components, "_crossings", one_crossing_missing),
        (state_space.the_census_equals_plain_enumeration, encoding, "Lister", spoilt(box=0)),
        (state_space.the_census_equals_plain_enumeration, components, "half_of", any_start),
        (state_space.the_census_equals_plain_enumeration, escapes, "_Sweep", spoilt(grey_on_vacated=False)),
        (
            shortest.lower_bounds_never_overestimate,
            shortest_backwards,
            "moves_needed",
            lambda right: lambda back: one_more(right(back)),
        ),
        (shortest.lower_bounds_never_overestimate, detours, "SetUps", no_start_field_to_spare),
        (
            shortest.compiled_shortest_games_equal_plain_search,
            ways_back,
            "_RulesBack",
            spoilt(for_greys=wide(64, 6)),
        ),
        (shortest.the_table_of_distances_equals_plain_search, distance_building, "_table", one_way_missing),
        (best_play.best_play_follows_the_models_moves, futures, "_Merging", spoilt(ban_holds_monkey=True)),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_spoilt_kernel_is_refuted(claim, module, name, spoil, monkeypatch, request):
    monkeypatch.setattr(distance_building.TABLES, "save", lambda *_: None)  # a spoilt table must not be kept
    monkeypatch.setattr(distances, "numbering", distances.numbering.__wrapped__)
    encoding.encoding_for.cache_clear()
    request.addfinalizer(encoding.encoding_for.cache_clear)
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
