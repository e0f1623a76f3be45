"""Each claim about the kernel must notice when the kernel is wrong."""

import pytest

from malpy.claims import Context, Status
from malpy.kernel import (
    components,
    detours,
    distance_building,
    distances,
    escapes,
    futures,
    layout,
    positions,
    sequences,
    ways_back,
)
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties import best_play, kernel, shortest, state_space
from malpy.reach.routes import FromTheEnd, FromTheStart


def one_step_missing(right):
    def neighbours(outline):
        steps = right(outline).copy()
        steps[0, 0] = layout.FOREST
        return steps

    return neighbours


def the_stone_jumps(right):
    return lambda outline, stones: right(outline, [])


def one_line_missing(right):
    return lambda outline: right(outline)[3:]


def any_start(right):
    return lambda found, layout, fields: right(found, layout, layout.fields)


def greys_anywhere(right):
    return lambda outline, fields: right(outline, outline.fields)


def one_more(right):
    return lambda *arguments: right(*arguments) + 1


def no_start_field_to_spare(right):
    return lambda start, placed, spare: right(start, placed, 0)


def no_grey_on_vacated(right):
    return lambda **facts: right(**facts | {"grey_on_vacated": False})


def one_way_missing(right):
    def table(numbers, distances):
        built = right(numbers, distances)
        return built._replace(grid=built.grid._replace(ways=built.grid.ways[:1] * 6))

    return table


def no_ban(right):
    return lambda **facts: right(**facts | {"ban_return": False})


@pytest.mark.parametrize(
    ("claim", "module", "name", "spoil"),
    [
        (kernel.kernel_jumps_equal_the_models, layout, "neighbours", one_step_missing),
        (kernel.kernel_counts_equal_the_models, sequences, "line_facts", the_stone_jumps),
        (state_space.two_searches_find_the_same_components, components, "lines", one_line_missing),
        (state_space.the_census_equals_plain_enumeration, positions, "within", any_start),
        (state_space.the_census_equals_plain_enumeration, escapes, "field_flags", greys_anywhere),
        (shortest.lower_bounds_never_overestimate, FromTheEnd, "moves_needed", one_more),
        (shortest.lower_bounds_never_overestimate, FromTheStart, "moves_needed", one_more),
        (shortest.lower_bounds_never_overestimate, detours, "SetUps", no_start_field_to_spare),
        (shortest.compiled_shortest_games_equal_plain_search, ways_back, "_RulesBack", no_grey_on_vacated),
        (shortest.the_table_of_distances_equals_plain_search, distance_building, "_table", one_way_missing),
        (best_play.best_play_follows_the_models_moves, futures, "_RulesAhead", no_ban),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_spoilt_kernel_is_refuted(claim, module, name, spoil, monkeypatch):
    monkeypatch.setattr(distance_building.TABLES, "save", lambda *_: None)  # a spoilt table must not be kept
    monkeypatch.setattr(distances, "numbering", distances.numbering.__wrapped__)
    monkeypatch.setattr(module, name, spoil(getattr(module, name)))
    assert claim(Context(load_rules("tiny"))).status is Status.REFUTED
