import pytest

from malpy import specification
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
