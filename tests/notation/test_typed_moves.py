import pytest

from malpy.notation.moves import read_move
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError

LAYOUT = load_rules().layout
SPELLINGS = {
    "b2-b5": [
        *("b2-b5", "B2-B5", "b2b5", "b2 - b5", "b2–b5", "b2—b5", "b2→b5", "b2->b5", "b2 => b5", "b2 b5"),
        *(
            "12. b2-b5  # a comment",
            "12) b2-b5",
            "12...b2-b5",
            "b2-b5.",
            "„b2-b5”",
            "```b2-b5```",
            "\tb2-b5\r\n",
        ),
    ],
    "d6-out+a1": [
        *("d6-out+a1", "d6 out +a1", "d6 out, grey a1", "d6 las siwa a1", "D6 OUT + A1", "d6→las, siwa: a1"),
        *("d6out+a1", "d6-out gray a1"),
    ],
    "d6-out": ["d6-out", "d6 las", "3. d6 -> out"],
    "pass": ["pass", "PAS", "7. pass"],
}


@pytest.mark.parametrize(("move", "typed"), [(m, t) for m, forms in SPELLINGS.items() for t in forms])
def test_every_spelling_is_the_same_move(move, typed):
    assert str(read_move(typed, LAYOUT)) == move


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("b2-b55", "There is no field b55"),
        ("h1-b2", "There is no field h1"),
        ("d6-out+a5", "There is no field a5"),
        ("b2 - b", "“b2 - b” is not a move"),
        ("b2-b5-", "“b2-b5-” is not a move"),
        ("b2-b5+a1", "“b2-b5+a1” is not a move"),
        ("d6-out+", "“d6-out+” is not a move"),
        ("d6 out a1", "“a1” is not a move"),
        ("b2-b5 5.", "“5.” is not a move"),
        ("b2-b5 f4-f1", "is 2 steps"),
        ("r@b2", "“r@b2” is not a move"),
        ("", "is not a move"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(typed, said):
    with pytest.raises(InputError) as caught:
        read_move(typed, LAYOUT)
    assert said in str(caught.value)
