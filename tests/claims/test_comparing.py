"""Expected answers, baselines, a second rule set, and supports."""

import pytest

from malpy.claims import Status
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
    assert (report["a_no"].status, "rests on samples" in str(report["a_no"].caveat())) == (
        Status.PROVED,
        True,
    )
    wide = report["everywhere"].to_json()
    assert (wide["status"], wide["every_radius"], wide["rests_on"][0]["id"]) == ("proved", True, "here")
    assert "radius 3" in wide["scope"]
    assert report["everywhere"].caveat() == report["here"].caveat()


def test_a_changed_scope_gets_no_star_and_a_changed_answer_its_game(tmp_path):
    (tmp_path / "my.toml").write_text(
        '[grey]\nnever = "count(grey) > 0"\n[stone]\nalways = "count(stone) == 1"'
    )
    done = run(
        "verify", "--claims", tmp_path / "my.toml", "--rules", "tiny greys=0", "--against", "tiny monkeys=1"
    )
    starred = [line.split()[1] for line in done.out.splitlines() if line.startswith("*")]
    assert (done.code, starred, done.out.count("malpy-record")) == (0, [], 0)
    done = run("verify", "--claims", tmp_path / "my.toml", "--rules", "tiny greys=0", "--against", "tiny")
    starred = [line.split()[1] for line in done.out.splitlines() if line.startswith("*")]
    assert (done.code, starred, done.out.count("malpy-record")) == (
        0,
        ["grey"],
        2,
    )  # one for each player count


def test_a_baseline_may_name_claims_that_are_gone_or_restated(tmp_path):
    claims, saved = tmp_path / "my.toml", tmp_path / "saved.json"
    claims.write_text('[a]\never = "won"\n[b]\never = "escapes > 0"')
    saved.write_text(run("verify", "--claims", claims, "--rules", "tiny", "--json").out)
    claims.write_text('[a]\never = "won(red)"')
    done = run("verify", "--claims", claims, "--rules", "tiny", "--baseline", saved)
    assert (done.code, "itself has changed" in done.out, "among the claims: b" in done.out) == (0, True, True)
