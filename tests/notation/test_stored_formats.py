"""Files that an earlier malpy wrote must keep opening. Add samples for a new format; never rewrite these."""

from malpy.notation.rule_files import load_rules
from malpy.refereeing.replay import replay
from support import DATA


def test_a_format_1_record():
    result = replay(DATA / "formats" / "record-1.txt")
    assert result.legal
    assert str(result.rules) == "standard next_starter=rotate bananas=3 crazy=true"
    assert (
        str(result.position)
        == ".wx./.x.../....b./...@.gx/x...p./..rp./.x.. players=5 turn=3 last=out seats=gbyrp"
    )
    assert result.bananas == {"g": 0, "b": 0, "y": 2, "r": 0, "p": 0}


def test_a_format_1_rules_file():
    rules = load_rules(DATA / "formats" / "rules-1.toml")
    assert rules.name == "Zasady domowe"
    assert rules.to_json() == {
        "radius": 4,
        "start": ["c3", "c4", "c5", "g3", "g4", "g5"],
        "board": None,
        "monkeys": 3,
        "greys": 4,
        "grey_fields": "not-vacated",
        "grey_after_win": True,
        "undo_ban": "same-monkey",
        "stuck": "pass",
        "repetition": 3,
        "next_starter": "winner",
        "bananas": 1,
        "crazy": True,
        "steps": False,
        "chain": 1,
    }


def test_a_format_2_rules_file_and_a_format_3_record_have_rules_of_their_own():
    rules, result = load_rules(DATA / "formats" / "rules-2.toml"), replay(DATA / "formats" / "record-3.txt")
    assert (rules.name, str(rules)) == (
        "Drugie wydanie",
        "standard steps=true chain=2 rule=short-rows,trzy-w-lesie",
    )
    assert [own.clause for own in rules.own_rules] == ["count(over) > 2", "escaped(own) >= 3"]
    assert (result.legal, result.moves, result.rules) == (True, 4, rules)
