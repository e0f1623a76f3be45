import re

import pytest

from malpy import specification
from malpy.board.field import hexagon
from malpy.model.rules import named_rules
from malpy.notation.records import read_example, read_record
from malpy.notation.wording import rule_text
from malpy.refereeing.records import referee
from malpy.support.errors import InputError
from malpy.support.messages import LANGUAGES

STANDARD = named_rules()
OTHER_VALUES = {
    "steps": [True],
    "chain": [2],
    "radius": [4, 2],
    "start": ["star", "inner", tuple("a1 a2 a3 a4 d1 d2 d6 d7 g1 g2 g3 g4".split())],  # noqa: SIM905
    "monkeys": [2],
    "greys": [1],
    "grey_fields": ["not-vacated", "start", "rim", ("d2", "d6")],
    "grey_after_win": [True],
    "undo_ban": ["same-monkey", "off"],
    "stuck": ["pass"],
    "repetition": [2],
    "next_starter": ["rotate", "winner"],
    "bananas": [1],
    "crazy": [True],
}


def result(text, rules):
    ruling = referee(read_example(text, rules))
    return ruling.refusal is None, str(ruling.match.position), ruling.match.state, ruling.match.champion()


@pytest.mark.parametrize(("name", "value"), [(n, v) for n, values in OTHER_VALUES.items() for v in values])
def test_each_value_gives_another_result_than_the_default(name, value):
    (contrast,) = [each for each in specification.settings()[name].examples if each.value == value]
    record = contrast.default.record
    default, changed = result(record, STANDARD), result(record, STANDARD.changed(**{name: value}))
    assert default != changed
    assert (default[0], changed[0]) == (contrast.default.accepted, contrast.changed.accepted)


def test_the_defaults():
    assert STANDARD.to_json() == {
        "radius": 3,
        "start": "ring",
        "board": None,
        "monkeys": None,
        "greys": 10,
        "grey_fields": "any",
        "grey_after_win": False,
        "undo_ban": "exact",
        "stuck": "void",
        "repetition": 0,
        "next_starter": "youngest",
        "bananas": 2,
        "crazy": False,
        "steps": False,
        "chain": 1,
    }
    assert {*OTHER_VALUES, "board"} == set(STANDARD.settings())


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        (STANDARD, "b2 b3 b4 c2 c5 d2 d6 e2 e5 f2 f3 f4"),
        (STANDARD.changed(start="star"), "b3 c2 c3 c4 c5 d3 d5 e2 e3 e4 e5 f3"),
        (STANDARD.changed(start="inner"), "b2 b3 b4 c2 c3 c4 c5 d2 d3 d5 d6 e2 e3 e4 e5 f2 f3 f4"),
        (named_rules("wide"), "c3 c4 c5 d3 d6 e3 e7 f3 f6 g3 g4 g5"),
        (named_rules("tiny"), "b2 b3 c2 c4 d2 d3"),
    ],
)
def test_start_fields(rules, names):
    assert " ".join(map(str, rules.start_fields)) == names


def test_player_counts_whose_monkeys_do_not_fit_are_left_out():
    assert (named_rules("tiny").player_counts, STANDARD.changed(monkeys=3).player_counts) == (
        (2, 3),
        (2, 3, 4),
    )
    assert [STANDARD.monkeys_placed(n) for n in STANDARD.player_counts] == [12] * 5
    assert STANDARD.changed(monkeys=2).monkeys_placed(5) == 10


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("greys", " +7 ", 7),
        ("greys", 0, 0),
        ("radius", '"6"', 6),
        ("Crazy", "TRUE", True),
        ("crazy", "'false'", False),
        ("undo_ban", "Same_Monkey", "same-monkey"),
        ("monkeys", "troops", None),
        ("monkeys", "none", None),
        ("monkeys", "null", None),
        ("start", '["G1", "a1"; a2 b1]', ("a1", "a2", "b1", "g1")),
        ("start", [" G1", "a1", "a2", "b1"], ("a1", "a2", "b1", "g1")),
    ],
)
def test_values_are_read_as_typed(name, given, value):
    rules = STANDARD.changed(monkeys=1).changed(**{f" {name.replace('_', '-')}": given})
    assert (rules.settings()[name.lower()], rules.name) == (value, "standard")
    assert rules.to_json()[name.lower()] == (list(value) if isinstance(value, tuple) else value)


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        (STANDARD.changed(radius=4), "wide"),
        (STANDARD.changed(crazy=True, monkeys=3), "standard monkeys=3 crazy=true"),
        (named_rules("tiny").changed(greys=1), "tiny greys=1"),
        (STANDARD.changed(monkeys=1, start=["b1", "a1"]), "standard start=a1,b1 monkeys=1"),
    ],
)
def test_rules_are_written_from_the_nearest_named_set(rules, text):
    assert str(rules) == text
    assert read_record(f"rules {text}\nround players=2").rules == rules


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: STANDARD.changed(raduis=3), ["raduis", "radius", "bananas"]),
        (lambda: STANDARD.changed(radius=7), ["radius", "7", "2", "6"]),
        (lambda: STANDARD.changed(radius=1), ["radius", "1", "2", "6"]),
        (lambda: STANDARD.changed(radius=True), ["radius", "True"]),
        (lambda: STANDARD.changed(radius=2.0), ["radius", "2.0"]),
        (lambda: STANDARD.changed(radius=[3]), ["radius", "[3]"]),
        (lambda: STANDARD.changed(greys=10**5000), ["greys", "…"]),
        (lambda: STANDARD.changed(greys=10**20), ["greys", str(10**20)]),
        (lambda: STANDARD.changed(greys=10**20 + 1), ["greys", "…"]),
        (lambda: STANDARD.changed(stuck="Xvoid"), ["stuck", "Xvoid"]),
        (lambda: STANDARD.changed(start=["A9"]), ["start", "a9"]),
        (lambda: STANDARD.changed(greys="troops"), ["greys", "troops"]),
        (lambda: STANDARD.changed(crazy=1), ["crazy", "1", "true"]),
        (lambda: STANDARD.changed(stuck="pas"), ["stuck", "pas", "pass", "void"]),
        (lambda: STANDARD.changed(start="rng"), ["start", "rng", "ring", "fields"]),
        (lambda: STANDARD.changed(start="a1,a1"), ["start", "a1", "twice"]),
        (lambda: STANDARD.changed(start="a1,d4"), ["start", "d4", "stone"]),
        (lambda: STANDARD.changed(start="a1,a2"), ["2", "12"]),
        (lambda: STANDARD.changed(monkeys=7), ["12", "14"]),
        (lambda: STANDARD.changed(repetition=1), ["repetition"]),
        (lambda: named_rules("tiney"), ["tiney", "tiny", "wide"]),
        (lambda: named_rules("tiny").require_players(4), ["4", "8", "6"]),
        (lambda: STANDARD.require_players(7), ["7", "2 to 6"]),
        (lambda: hexagon(3).field_named("B6"), ["B6", "b1", "b5"]),
        (lambda: hexagon(3).field_named("h1"), ["h1", "g"]),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(call, words):
    with pytest.raises(InputError) as refusal:
        call()
    assert [
        word for word in words if not re.search(rf"(?<!\w){re.escape(word)}(?!\w)", str(refusal.value))
    ] == []
    assert "None" not in str(refusal.value)
    assert refusal.value.text("pl") != str(refusal.value)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_value_has_its_own_wording_of_its_rule(lang):
    for name, values in OTHER_VALUES.items():
        rule = specification.rule(specification.settings()[name].rule)
        variants = [STANDARD, *(STANDARD.changed(**{name: value}) for value in values)]
        texts = {rule_text(rule.id, rules, lang) for rules in variants}
        assert len(texts) == len(variants)
        assert not any("{" in text for text in texts)


def test_every_reading_has_an_example_and_a_rule():
    for reading in specification.readings().values():
        assert reading.rule in specification.rules()
        assert {example.rule for example in reading.examples} <= set(specification.rules())
        assert reading.examples


def test_each_rule_that_can_be_broken_has_a_refused_example():
    unbroken = {rule.id for rule in specification.rules().values() if all(e.accepted for e in rule.examples)}
    assert unbroken == {"any-monkey", "face-down"}
