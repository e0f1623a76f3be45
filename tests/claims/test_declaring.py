import pytest

from malpy.claims import Context, Scope, guarantee, proved, refuted, witnessed
from malpy.model.rules import named_rules
from malpy.support.errors import InputError


def test_the_function_names_the_claim_and_english_stands_in_for_polish():
    @guarantee("It holds.", rules="jump", method="solver")
    def it_holds(context):
        return proved()

    assert (it_holds.id, it_holds.rules, it_holds.sentence("pl")) == ("it_holds", ("jump",), "It holds.")


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"rules": ["jmup"]}, "jump"),
        ({"method": "solvr"}, "solver"),
        ({"needs": [3]}, "needs"),
        ({"pl": 3}, "str"),
    ],
)
def test_a_bad_declaration_names_the_remedy(wrong, named):
    with pytest.raises(InputError, match=named):
        guarantee("It holds.", **{"rules": [], "method": "solver", **wrong})


@pytest.mark.parametrize("make", [witnessed, refuted, lambda: refuted("b2-b5"), lambda: proved("everywhere")])
def test_an_outcome_without_its_evidence_cannot_be_made(make):
    with pytest.raises(InputError):
        make()


def test_a_scope_reads_in_both_languages():
    assert Context(named_rules("tiny")).scope(depth=7).text() == "radius 2; 2 or 3 players; up to 7 moves"
    assert Scope(None, (2, 3, 4), cases=22).text("pl") == "każdy promień; 2–4 graczy; 22 przypadki"
    assert Scope(3, (2, 4, 6)).text() == "radius 3; 2, 4 or 6 players"
