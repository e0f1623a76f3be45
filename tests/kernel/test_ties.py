"""Each claim about the kernel must notice when the kernel is wrong."""

import pytest

from malpy.claims import Context, Status
from malpy.kernel import components, escapes, layout, positions, sequences
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties import kernel, state_space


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


@pytest.mark.parametrize(
    ("claim", "module", "name", "spoil"),
    [
        (kernel.kernel_jumps_equal_the_models, layout, "neighbours", one_step_missing),
        (kernel.kernel_counts_equal_the_models, sequences, "line_facts", the_stone_jumps),
        (state_space.two_searches_find_the_same_components, components, "lines", one_line_missing),
        (state_space.the_census_equals_plain_enumeration, positions, "within", any_start),
        (state_space.the_census_equals_plain_enumeration, escapes, "field_flags", greys_anywhere),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_spoilt_kernel_is_refuted(claim, module, name, spoil, monkeypatch):
    monkeypatch.setattr(module, name, spoil(getattr(module, name)))
    assert claim(Context(load_rules("tiny"))).status is Status.REFUTED
