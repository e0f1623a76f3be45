import random

import pytest
from small_boards import POND, random_rules

from malpy.kernel.components import components, example
from malpy.kernel.flood import component_size
from malpy.notation.rule_files import load_rules
from malpy.support.budget import OutOfBudgetError

STANDARD = load_rules().layout
SMALL = [
    load_rules("tiny"),
    load_rules(board=POND),
    *(random_rules(random.Random(n), 16, 2) for n in range(3)),
]


@pytest.mark.parametrize(
    ("monkeys", "largest"), [(5, 137_610), (6, 1_084_712), pytest.param(7, 5_957_646, marks=pytest.mark.slow)]
)
def test_the_largest_components_of_the_standard_board(monkeys, largest):
    found = components(STANDARD, monkeys)
    start = example(found, STANDARD, found.sizes.argmax())
    assert found.sizes.max() == largest
    assert component_size(STANDARD, start, jobs=2) == largest
    assert component_size(STANDARD, start, use_symmetry=False, jobs=2) == largest


@pytest.mark.parametrize("monkeys", [3, 5])
@pytest.mark.parametrize("layout", [rules.layout for rules in SMALL])
def test_symmetry_never_adds_the_images_of_a_component(layout, monkeys):
    found = components(layout, monkeys)
    for component in found.sizes.argsort()[::-1][:12]:
        assert component_size(layout, example(found, layout, component)) == found.sizes[component]


def test_a_board_wider_than_a_word_is_refused():
    layout = load_rules(radius=5).layout
    with pytest.raises(OutOfBudgetError, match="at most 62"):
        component_size(layout, layout.fields[:2])


@pytest.mark.slow
def test_the_component_of_the_standard_start():
    assert component_size(STANDARD, load_rules().start_fields) == 1_222_307_799
