import json

import pytest

from malpy import specification
from malpy.claims.catalogue import catalogue, chosen
from malpy.notation.rule_files import load_rules
from malpy.publish.trace import rule
from support import run


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_every_rule_can_be_shown(lang):
    everything = " ".join(run("rules", "--all", "--lang", lang).out.split())
    for rule_id in specification.rules():
        text = rule(rule_id, lang=lang).text
        assert text in everything
        assert run("rules", rule_id, "--json", "--lang", lang).json["rule"]["text"] == text


def test_a_rules_text_follows_the_settings():
    assert rule("no-undo").text != rule("NO-UNDO", "standard undo_ban=off").text
    assert "undo_ban=off" in run("rules", "no-undo", "--set", "undo_ban=off").out


def test_a_misspelt_rule_offers_the_nearest():
    result = run("rules", "no-undoo")
    assert result.code == 2
    assert "Did you mean no-undo?" in result.err


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_the_printed_settings_are_a_rules_file(tmp_path, lang):
    path = tmp_path / "house.toml"
    path.write_text(run("rules", "--rules", "tiny", "--set", "crazy=true", "--lang", lang).out, "utf-8")
    assert run("rules", "--rules", path, "--json").json["rules"] == load_rules("tiny", crazy=True).to_json()


def test_each_rule_has_its_printed_heading():
    headings = {rule_id: rule(rule_id).source for rule_id in specification.rules()}
    assert set(headings.values()) == {
        *("Zawartość pudełka", "Cel gry", "Przygotowanie gry", "Rozgrywka"),
        *("Zakaz cofania", "Koniec gry", "Szalony wariant gry"),
    }
    assert (headings["grey-enters"], headings["ownerless"]) == ("Rozgrywka", "Przygotowanie gry")


@pytest.mark.parametrize("rule_id", specification.rules())
def test_a_rules_claims_are_about_the_game_and_are_those_that_verify_runs(rule_id):
    entries, claims = catalogue(), rule(rule_id).claims
    assert list(claims) == chosen(entries, [load_rules()], only=(), rule=[rule_id], built_in=True)
    assert not any(".ties." in entries[name].source.name for name in claims)


def test_the_trace_of_the_crazy_variant():
    traced = run("rules", "crazy", "--json").json["rule"]
    assert (traced["source"], traced["readings"]) == (
        "Szalony wariant gry",
        ["crazy-by-rounds", "stuck-round-counts"],
    )
    for example in traced["examples"]:
        assert (run("replay", "-", stdin=example["record"]).code == 0) == example["accepted"]


def test_statuses_come_from_a_report(tmp_path):
    report = tmp_path / "report.json"
    report.write_text(
        json.dumps(run("verify", "--rules", "tiny", "--only", "greys_never_leave", "--json").json)
    )
    assert rule("grey-stays", "tiny").statuses == {}
    assert rule("grey-stays", "tiny", report=report).statuses == {"greys_never_leave": "proved"}
    shown = run("rules", "grey-stays", "--rules", "tiny", "--report", report).out
    assert "greys_never_leave: proved" in shown
    assert ": not run" in shown
    assert run("rules", "grey-stays", "--report", report).code == run("rules", "--report", report).code == 2


def test_an_own_rule_stands_in_its_place_in_its_authors_words():
    own = {
        "Home": {"pl": "Trzy {w} lesie.", "wins": "escaped(own) >= 1"},
        "few": {"en": "Few.", "forbid": "count(over) > 1"},
    }
    rules = load_rules("tiny", rule=own)
    listed = run("rules", "--all", "--json", "--rules", json.dumps(rules.to_json())).json["all"]
    ids = [each["id"] for each in listed]
    assert ids[ids.index("no-undo") :] == ["no-undo", "few", "round-win", "Home", "match-win", "crazy"]
    home = rule("home", rules)
    assert (home.text, home.source, home.clauses) == (
        "Trzy {w} lesie.",
        None,
        ('wins = "escaped(own) >= 1"',),
    )
