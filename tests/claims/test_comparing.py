"""Expected answers, baselines, a second rule set, supports and the cache."""

import pytest

from malpy.claims import Status
from malpy.claims.running import tie_cache
from malpy.claims.verify import verify
from support import ROOT, run

CLAIMS = """\
from malpy.claims import *

@finding("Can two greys come?", rules=[], method="search", expect={expect})
def two_greys(context):
    if context.rules.greys < 2:
        return exhausted()
    return witnessed(holds_in_sampled_games(context, lambda p: p.board.count("x") < 2).game)
"""
LEANING = """\
from malpy.claims import *

def claim(*needs, kind=guarantee):
    return kind("It holds.", rules=[], method="solver", needs=needs)
@claim()
def sampled(context): return tested()
@claim("sampled")
def on_samples(context): return proved()
@claim()
def here(context): return proved()
@claim("here")
def everywhere(context): return proved(context.scope(every_radius=True))
@claim("on_samples", kind=finding)
def a_no(context): return proved()
"""


def claims_file(folder, expect=None):
    (folder / "claims.py").write_text(CLAIMS.format(expect=expect))
    return ["--claims", folder / "claims.py", "--rules", "tiny"]


def test_a_finding_with_the_other_answer_exits_1(tmp_path):
    done = run("verify", *claims_file(tmp_path, expect=False), "--junit", tmp_path / "out.xml")
    assert (done.code, "Not as expected." in done.out, "malpy-record" in done.out) == (1, True, True)
    assert 'failures="1"' in (tmp_path / "out.xml").read_text()
    assert run("verify", *claims_file(tmp_path, expect=False), "--set", "greys=1").code == 0


def test_a_baseline_shows_only_what_differs(tmp_path):
    arguments, saved = claims_file(tmp_path), tmp_path / "saved.json"
    saved.write_text(run("verify", *arguments, "--json").out, encoding="utf-16")
    same = run("verify", *arguments, "--baseline", saved)
    assert (same.code, "two_greys" in same.out) == (0, False)
    changed = run("verify", *arguments, "--baseline", saved, "--set", "greys=1")
    assert changed.code == 1
    assert "two_greys: witnessed: Yes → exhausted: No" in changed.out


def test_the_first_releases_report_serves_as_a_baseline():
    saved = next((ROOT / "tests/data/formats").glob("report-1*"))
    report = verify("tiny", only="the_examples_hold", baseline=saved)
    assert [each.id for each in report.contrasts] == ["the_examples_hold"]


@pytest.mark.parametrize("text", ["", "[]", '{"format": "malpy-census 1"}', '{"format": "malpy-verify 1"}'])
def test_a_baseline_that_is_no_report_is_refused_at_once(tmp_path, text):
    (tmp_path / "saved.json").write_text(text)
    done = run("verify", "--baseline", tmp_path / "saved.json")
    assert (done.code, "saved.json" in done.err, "claims run" in done.err) == (2, True, False)


def test_two_rule_sets_stand_side_by_side(tmp_path):
    done = run("verify", *claims_file(tmp_path), "--against", "tiny greys=1")
    assert done.code == 0
    assert ["*", "two_greys", "witnessed:", "Yes", "exhausted:", "No"] in map(
        str.split, done.out.splitlines()
    )


def test_a_status_is_as_strong_as_its_weakest_support(tmp_path):
    (tmp_path / "claims.py").write_text(LEANING)
    report = verify(claims=tmp_path / "claims.py")
    assert report["on_samples"].status is Status.TESTED
    assert (report["a_no"].status, str(report["a_no"].caveat())) == (Status.PROVED, "(rests on samples)")
    wide = report["everywhere"].to_json()
    assert (wide["status"], wide["every_radius"], wide["rests_on"][0]["id"]) == ("proved", True, "here")
    assert "radius 3" in wide["scope"]
    assert "radius 3" in wide["by_hand"]


def test_a_tie_is_cached_under_its_source_and_rules(tmp_path, monkeypatch):
    def tie(rules="tiny", **options):
        return verify(rules, only="z3_matches_equal_the_models", **options).results[0]

    monkeypatch.setenv("MALPY_CACHE", str(tmp_path))
    first, second = tie(), tie()
    assert (first.cached, second.cached, second.status) == (False, True, first.status)
    assert second.to_json()["texts"] == first.to_json()["texts"]
    [file] = (tmp_path / "ties").iterdir()
    file.write_text(file.read_text().replace("exhausted", "proved"))
    assert [(each.cached, each.status) for each in (tie(), tie(fresh=True))] == [(False, first.status)] * 2
    assert not tie("tiny bananas=1").cached
    monkeypatch.setattr(tie_cache, "_source_now", lambda: "edited")
    assert not tie().cached
    monkeypatch.setenv("MALPY_CACHE", str(file))
    assert tie().status is first.status
