import pytest

from malpy.kernel.components import components, example
from malpy.kernel.flood import component_size
from malpy.kernel.memory import TooLargeError
from malpy.model.field import fields
from malpy.notation.rule_files import load_rules


@pytest.mark.parametrize(("monkeys", "largest"), [(5, 137_610), (6, 1_084_712), (7, 5_957_646)])
def test_the_largest_components_of_the_standard_board(monkeys, largest):
    found = components(3, monkeys)
    start = example(found, 3, found.sizes.argmax())
    assert found.sizes.max() == largest
    assert component_size(3, start, jobs=2) == largest
    assert component_size(3, start, use_symmetry=False, jobs=2) == largest


@pytest.mark.parametrize("monkeys", [3, 5, 8])
def test_symmetry_never_adds_the_images_of_a_component(monkeys):
    found = components(2, monkeys)
    for component in found.sizes.argsort()[::-1][:40]:
        assert component_size(2, example(found, 2, component)) == found.sizes[component]


def test_a_board_wider_than_a_word_is_refused():
    with pytest.raises(TooLargeError, match="at most 4"):
        component_size(5, fields(5)[:2])


@pytest.mark.slow
def test_the_component_of_the_standard_start():
    assert component_size(3, load_rules().start_fields) == 1_222_307_799
