"""A saved result counts only for the claim that it was made for."""

import copy
import json

import pytest

import malpy
from malpy.claims.catalogue import catalogue
from malpy.claims.reporting.saved import is_result_of
from malpy.notation.rule_files import load_rules
from support import run

CLAIMS = """\
[no_stone_on_the_rim]
ever = "stone in rim"
[no_three_greys]
ever = "count(grey) > 3"
players = 2
[no_grey]
never = "count(grey) > 0"
[no_win]
each_move = "not next(won)"
[always_a_win]
always_can = "won"
[soon_won]
eventually = "won"
[a_turn]
always = "turn > 0"
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "my.toml"
    path.write_text(CLAIMS)
    return json.loads(json.dumps(malpy.verify("tiny", claims=path).to_json()))


def test_each_claim_is_confirmed_or_counted_as_not(saved):
    done = run("check", "-", "--json", stdin=json.dumps(saved))
    valid = {answer["claim"]: answer["valid"] for answer in done.json["answers"]}
    assert [valid[claim["id"]] for claim in saved["claims"]] == [True] * 6 + [None]
    assert (done.code, len(valid)) == (3, len(saved["claims"] + saved["supporting"]))


@pytest.mark.parametrize(
    ("victim", "donor", "keys"),
    [
        ("no_grey", "no_stone_on_the_rim", ["status", "certificate", "game", "games", "players"]),
        ("no_grey", "a_turn", ["status"]),
        ("no_grey", "soon_won", ["condition"]),
        ("no_win", "soon_won", ["game", "games"]),
        ("no_three_greys", "no_stone_on_the_rim", ["certificate"]),
        ("always_a_win", "no_stone_on_the_rim", ["certificate"]),
        ("no_stone_on_the_rim", "no_win", ["status", "game", "games", "certificate"]),
    ],
)
def test_another_claims_evidence_is_invalid(saved, victim, donor, keys):
    report = copy.deepcopy(saved)
    claims = {claim["id"]: claim for claim in report["claims"]}
    claims[victim] |= {key: claims[donor][key] for key in keys}
    done = run("check", "-", stdin=json.dumps(report))
    assert (done.code, f"{victim}: Invalid" in done.out) == (1, True)


def test_a_game_that_is_called_shortest_must_be(saved):
    game = malpy.possible(rules="tiny", where="count(grey) == 2").game.to_json()
    longer = saved["claims"][2] | {"game": game, "games": [game]}
    checked = [
        malpy.check(saved | {"claims": [longer | {"shortest": flag}], "supporting": []})
        for flag in (False, True)
    ]
    assert [each.valid for each in checked] == [True, False]
    assert "shortest" in malpy.check(saved).answers[2].confirmed


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("players = 2", "players = 3", False),
        ("players = 2", "", False),
        ("> 3", ">   3", True),
        ("", "", True),
    ],
)
def test_a_result_belongs_to_the_whole_claim(saved, tmp_path, old, new, counts):
    (tmp_path / "my.toml").write_text(CLAIMS.replace(old, new))
    claim, rules = catalogue([tmp_path / "my.toml"])["no_three_greys"], load_rules("tiny")
    assert is_result_of(claim, saved["claims"][1], rules) is counts


def test_a_result_does_not_outlive_an_edit_of_a_printed_clause(saved, tmp_path):
    (tmp_path / "my.toml").write_text(CLAIMS)
    claim, rules = catalogue([tmp_path / "my.toml"])["no_three_greys"], load_rules("tiny")
    result = copy.deepcopy(saved["claims"][1])
    assert is_result_of(claim, result, rules)
    result["clauses"][0]["text"] += " and turn == 1"
    assert not is_result_of(claim, result, rules)


def test_a_python_claim_changes_with_the_modules_beside_it(tmp_path):
    (tmp_path / "limits_of_mine.py").write_text("MOST = 2")
    (tmp_path / "my.py").write_text(
        "import limits_of_mine\nfrom malpy.claims import *\n"
        "@guarantee('So.', rules=[], method='solver')\ndef so(context): ..."
    )
    rules, before = load_rules(), catalogue([tmp_path / "my.py"])["so"]
    assert is_result_of(before, before.to_json(), rules)
    (tmp_path / "limits_of_mine.py").write_text("MOST = 3")
    assert not is_result_of(catalogue([tmp_path / "my.py"])["so"], before.to_json(), rules)
