"""The runner and the command, on claims that misbehave in every way."""

import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest
import z3
from drawn_boards import DRAWN

import malpy
from malpy.claims import Scope, proved, witnessed
from malpy.claims.catalogue import catalogue
from malpy.claims.reporting.report import Report, Result
from malpy.claims.reporting.text import ReportText
from malpy.claims.running import obligations
from malpy.claims.running import runner as running
from malpy.claims.running.attempt import ClaimAttempt
from malpy.claims.stated.reading import read_claims
from malpy.claims.verify import verify
from malpy.model.game import Game
from malpy.notation.rule_files import load_rules
from malpy.search.playouts import set_ups
from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from support import MALPY, ROOT, run

HEAD = """\
import os, time
from malpy.claims import *
from malpy.search.playouts import random_set_up
from malpy.model.rules import named_rules
import random

def claim(*needs, kind=guarantee):
    return kind("It <holds> & \\x1b[31m.", pl="Zachodzi.", rules=["jump"], method="solver", needs=needs)

def a_game(rules):
    return random_set_up(rules, 2, random.Random(0)).game()
"""
ZOO = """
@claim()
def holds(context):
    print("chatter")
    return proved(by_hand="obvious")
@claim()
def fails(context): return refuted(a_game(context.rules))
@claim()
def passes_by(context): return skipped("not here")
@claim()
def dies(context): os._exit(7)
@claim()
def raises(context): return 1 / 0
@claim()
def says_true(context): return True
@claim()
def plays_elsewhere(context): return refuted(a_game(named_rules("wide")))
@claim(kind=finding)
def only_samples(context): return tested()
@claim("fails")
def leans(context): return proved()
@claim("leans")
def leans_twice(context): return exhausted()
@claim("dies", kind=finding)
def shows(context): return witnessed(a_game(context.rules), shortest=True)
@claim()
def leans_late(context):
    context.rely_on("fails")
    return proved()
"""
SOLVING = """
import z3
from malpy.smt.obligations import Obligation
@claim()
def adds_up(context):
    x = z3.Int("x")
    return proved() if context.solver.prove("a/b", [x > 1], x > 0) is None else unknown("?")
@claim()
def lies(context):
    context.solver.obligations.append(Obligation("wrong", "unsat", "(set-logic ALL)(check-sat)"))
    return proved()
@claim()
def too_exotic(context):
    context.solver.solve("sets", [z3.Map(z3.Not(True).decl(), z3.K(z3.IntSort(), True))[0] == z3.Bool("a")])
    return proved()
"""


def written(folder, body, encoding="utf-8"):
    path = folder / "my claims.py"
    path.write_text(HEAD + body, encoding=encoding)
    return path


@pytest.fixture(scope="module")
def zoo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    done = run("verify", "--claims", written(folder, ZOO), "--json", "--junit", folder / "report.xml")
    return done, {claim["id"]: claim for claim in done.json["claims"]}, folder


@pytest.mark.parametrize(
    ("claim", "status", "detail"),
    [
        ("holds", "proved", ""),
        ("fails", "refuted", ""),
        ("passes_by", "skipped", "not here"),
        ("dies", "unknown", "exit code 7"),
        ("raises", "unknown", "my claims.py, line 24: ZeroDivisionError"),
        ("says_true", "unknown", "returned bool"),
        ("plays_elsewhere", "unknown", "other rules"),
        ("only_samples", "unknown", "A finding cannot be"),
        ("leans", "unknown", "not established: fails"),
        ("leans_twice", "unknown", "not established: leans"),
        ("leans_late", "unknown", "not established: fails"),
        ("shows", "witnessed", ""),
    ],
)
def test_each_claim_answers_for_itself(zoo, claim, status, detail):
    assert zoo[1][claim]["status"] == status
    assert detail in (zoo[1][claim]["detail"] or "")


def test_a_game_outlives_its_needs_but_its_minimality_does_not(zoo):
    done, claims, _ = zoo
    assert (done.code, claims["shows"]["shortest"]) == (1, False)
    assert run("replay", "-", stdin=claims["shows"]["game"]["record"]).code == 0


def test_what_a_claim_prints_goes_to_standard_error(zoo):
    assert "holds printed:\nchatter" in zoo[0].err


def test_junit_counts_failures_errors_and_skips(zoo):
    suite = ElementTree.parse(zoo[2] / "report.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["12", "1", "8", "1"]
    assert "malpy-record" in suite.find("testcase[@name='fails']/failure").text


def test_only_runs_the_needs_too_and_lists_them_apart(tmp_path):
    report = verify("tiny", claims=written(tmp_path, ZOO), only=["leans-late", "holds", "holds"])
    assert [result.id for result in report] == ["leans_late", "holds"]
    assert [result.id for result in report.supporting] == ["fails"]
    assert report.holds is False


def test_the_table_speaks_polish_and_cannot_steer_the_terminal(tmp_path):
    path = written(tmp_path, ZOO, "utf-16")
    english, polish = (
        run("verify", "--claims", path, "--only", "holds", "--verbose", "--lang", lang)
        for lang in ("en", "pl")
    )
    assert (english.code, polish.code) == (0, 0)
    assert "Argued by hand: obvious" in english.out
    assert "\x1b" not in english.out
    assert "udowodniona" in polish.out
    assert "Zachodzi." in polish.out


def test_the_report_has_a_line_for_each_claim_about_the_game_and_one_for_the_engines():
    entries = catalogue()
    results = [Result(entry, proved(Scope(3, (2,))), 0) for entry in entries.values()]
    report = Report(load_rules(), tuple(results), (), 0)
    lines = list(ReportText(report).lines())
    assert len(lines) == sum(entry.is_about_the_game for entry in entries.values()) + 5 < 45
    assert lines[1].split() == ["proved", *results[0].claim.en.split()]
    verbose = "\n".join(ReportText(report, verbose=True).lines())
    assert all(claim_id in verbose for claim_id in entries)


def test_only_takes_patterns():
    listed = run("verify", "--list", "--json", "--only", "grey*", "--only", "the_stone_?ever_moves").json
    ids = {claim["id"] for claim in listed["claims"]}
    assert ids == {"greys_never_leave", "greys_equal_the_escapes_that_brought_one", "the_stone_never_moves"}


def test_rule_picks_the_claims_about_the_game_that_bear_on_it():
    listed = run("verify", "--list", "--json", "--rule", "crazy", "--rule", "stone").json["claims"]
    assert {"the_stone_never_moves", "the_crazy_pass_alternates"} <= {claim["id"] for claim in listed}
    assert all(claim["about_the_game"] and {"crazy", "stone"} & set(claim["rules"]) for claim in listed)


@pytest.mark.parametrize(
    ("body", "is_asserted"),
    [
        ("return proved()", True),
        ("return exhausted()", True),
        ("context.solver.prove('any', [], True); return proved()", True),
        ("holds_in_sampled_games(context, lambda p: True, games=1); return proved()", True),
        ("return holds_in_sampled_games(context, lambda p: True, games=1)", False),
    ],
)
def test_a_status_that_nothing_showed_rests_on_its_authors_word(tmp_path, body, is_asserted):
    path = written(tmp_path, f"@guarantee('So.', rules=[], method='induction')\ndef so(context): {body}")
    done = run("verify", "--claims", path, "--rules", "tiny", "--verbose")
    assert ("author's word" in done.out, "By induction" in done.out) == (is_asserted, not is_asserted)


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ('always = "turn > 0"\nexpect = false', 1),
        ('always = "turn > 1"\nexpect = false', 0),
        ('always = "turn > 1"\nexpect = true', 1),
        ('ever = "won"\nplayers = 6\nexpect = true', 3),
        ('ever = "won"\nplayers = 6', 0),
    ],
)
def test_expect_is_honoured_on_every_kind_of_claim(tmp_path, claim, code):
    (tmp_path / "my.toml").write_text(f"[mine]\n{claim}")
    done = run("verify", "--claims", tmp_path / "my.toml", "--rules", "tiny", "--junit", tmp_path / "out.xml")
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (done.code, int(root.get("failures")), int(root.get("errors"))) == (code, code == 1, code == 3)
    assert "skipped" not in root.attrib


def test_a_game_that_shows_something_else_does_not_pass_the_gate():
    rules = load_rules("tiny")
    (claim,) = read_claims('[a]\never = "won"', "my.toml", rules)
    set_up, won = next(set_ups(rules, 2)).game(), malpy.possible(rules=rules, where="won").game
    resumed = Game(rules, won.end, (), resumed=True)
    statuses = [
        ClaimAttempt(witnessed(g), 0).held_against(claim).outcome.status for g in (set_up, resumed, won)
    ]
    assert statuses == ["unknown", "unknown", "witnessed"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_reports_the_claims_that_it_finished(tmp_path, ending):
    note = tmp_path / "begun"
    body = (
        f"@claim()\ndef a(c): return proved()\n@claim()\ndef b(c): open({str(note)!r}, 'w'); time.sleep(100)"
    )
    command = [*MALPY, "verify", "--claims", written(tmp_path, body), "--jobs", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        while parent.poll() is None and not note.exists():
            time.sleep(0.05)
        parent.send_signal(ending)
        report = json.loads(parent.communicate(timeout=60)[0])
    assert parent.returncode in (-ending, 128 + ending)
    assert ([claim["id"] for claim in report["claims"]], report["unfinished"], report["holds"]) == (
        ["a"],
        ["b"],
        None,
    )


def test_a_claim_that_hangs_is_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "_GRACE_SECONDS", 0.2)
    path = written(tmp_path, "@claim()\ndef hangs(context): time.sleep(1000)")
    done = run("verify", "--claims", path, "--timeout", "0.1")
    assert (done.code, "The time ran out." in done.out) == (3, True)


def test_a_proof_that_comes_late_is_unknown():
    done = run("verify", "--only", "the_box_never_lacks_a_banana", "--timeout", "0.0001", "--json", "--fresh")
    assert (done.code, [claim["status"] for claim in done.json["claims"]]) == (3, ["unknown"])


def test_too_many_bananas_to_win_exit_1():
    done = run("verify", "--only", "the_box_never_lacks_a_banana", "--set", "bananas=3")
    assert done.code == 1
    assert "It fails for 5 and 6 players." in done.out
    assert done.out.count("round players=5") == 11


def test_cvc5_is_heeded_and_the_export_replaces_only_our_own_files(tmp_path):
    folder = tmp_path / "out"
    OutputFolder(folder, "obligations").replace({"adds_up.009.old.smt2": "; malpy-obligation 1\n"})
    (folder / "adds_up.010.mine.smt2").write_text("; my own\n")
    done = run(
        "verify", "--claims", written(tmp_path, SOLVING), "--export", folder, "--cross-check", "--json"
    )
    assert (done.code, [claim["status"] for claim in done.json["claims"]]) == (
        3,
        ["proved", "unknown", "proved"],
    )
    assert done.json["cross_check"] == {
        "agreed": 2,
        "disagreed": ["lies.001.wrong"],
        "unfinished": [],
        "unread": ["too_exotic.001.sets"],
    }
    names = sorted(path.name for path in folder.glob("adds_up*"))
    assert names == ["adds_up.001.a-b.smt2", "adds_up.002.a-b-premises.smt2", "adds_up.010.mine.smt2"]
    solver = z3.Solver()
    solver.from_file(str(folder / names[0]))
    assert solver.check() == z3.unsat


def test_a_missing_cvc5_is_said_at_once(monkeypatch):
    monkeypatch.setattr(obligations, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install cvc5"):
        verify(cross_check=True)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("", "No claim is defined"),
        ("def broken(:", "line 12: SyntaxError"),
        ("import no_such_module", "line 12: ModuleNotFoundError"),
        ("raise SystemExit(0)", "line 12: SystemExit"),
        ("@guarantee('x', rules=['jmup'], method='solver')\ndef a(c): ...", "line 12"),
        ("@claim('greys_never_leav')\ndef a(c): ...", "greys_never_leave"),
        ("@claim('b')\ndef a(c): ...\n@claim('a')\ndef b(c): ...", "circle"),
        ("@claim()\ndef a(c): ...\n@claim()\ndef a(c): ...", "second time on line 15"),
        ("@claim()\ndef greys_never_leave(c): ...", "already taken"),
        ("from malpy.proofs.game.tokens import no_two_tokens_share_a_field", "No claim is defined"),
    ],
)
def test_a_broken_file_is_bad_input(tmp_path, body, said):
    done = run("verify", "--claims", written(tmp_path, body))
    assert done.code == 2
    assert said in done.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--only", "greys_never_leav"], "greys_never_leave"),
        (["--only", "nothing*"], "matches"),
        (["--rule", "jumb"], "jump"),
        (["--list", "--junit", "report.xml"], "--list"),
        (["--list", "--timeout", "120"], "--list"),
        (["--timeout", "0"], "seconds"),
        (["--timeout", "nan"], "seconds"),
        (["--jobs", "0"], "jobs"),
        (["--claims", "absent.py"], "absent.py"),
        (["--junit", "absent/report.xml"], "report.xml"),
        (["--export", __file__], "test_verify.py"),
    ],
)
def test_a_bad_call_is_refused_before_anything_runs(arguments, said):
    done = run("verify", *arguments)
    assert (done.code, said in done.err, "claims run" in done.err) == (2, True, False)


def test_listing_runs_nothing_and_finds_a_files_neighbours(tmp_path):
    (tmp_path / "neighbour_of_claims.py").write_text("print('loaded')")
    path = written(tmp_path, "import neighbour_of_claims\n" + ZOO)
    own, both = (run("verify", "--list", "--json", "--claims", path, *more) for more in ([], ["--built-in"]))
    assert len(own.json["claims"]) == 12
    assert {"dies", "greys_never_leave"} <= {claim["id"] for claim in both.json["claims"]}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(tmp_path, ending):
    note = tmp_path / "pid"
    body = (
        f"@claim()\ndef waits(c):\n    open({str(note)!r}, 'w').write(str(os.getpid()))\n    time.sleep(100)"
    )
    command = [*MALPY, "verify", "--claims", written(tmp_path, body)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env={**os.environ, "TMPDIR": str(tmp_path)}
    ) as parent:
        while parent.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.05)
        worker = psutil.Process(int(note.read_text()))
        parent.send_signal(ending)
        assert parent.communicate(timeout=60)[1] == b""
    for _ in range(600):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    pytest.fail("the claim's process is still running")


def test_pytest_runs_the_selected_claims():
    command = [sys.executable, "-m", "pytest", "proofs", "-q", "-k", "banana and box", "--set=bananas=3"]
    done = subprocess.run([*command, "-p", "no:cacheprovider"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert "It fails for 5 and 6 players." in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["standard", "wide", "tiny"])
def test_everything_holds_under_the_named_rule_sets(rules):
    assert [result.id for result in verify(rules) if result.status in ("refuted", "unknown")] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", DRAWN)
def test_nothing_is_unknown_on_a_drawn_board(name):
    report = verify(DRAWN[name])
    assert [result.id for result in report if result.status == "unknown"] == []
    assert not any(result.scope.is_every_radius for result in report)


def test_a_check_of_our_engines_is_kept_until_a_file_that_it_loaded_changes(tmp_path, monkeypatch):
    helper = tmp_path / "sitecustomize.py"  # every worker loads it, and it lies in no package of ours
    helper.write_text("LIMIT = 1\n")
    monkeypatch.setenv(
        "PYTHONPATH", os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    )
    monkeypatch.setenv("MALPY_CACHE", str(tmp_path / "cache"))

    def is_cached(rules="tiny", **options):
        result = malpy.verify(rules, only="the_examples_hold", **options)["the_examples_hold"]
        assert result.status in ("tested", "exhausted")
        return result.cached

    assert [is_cached(), is_cached(), is_cached(fresh=True), is_cached("tiny greys=1")] == [
        False,
        True,
        False,
        False,
    ]
    helper.write_text("LIMIT = 20\n")
    assert not is_cached()
