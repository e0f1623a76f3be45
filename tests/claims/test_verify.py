"""The runner and the command, on claims that misbehave in every way."""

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

from malpy.claims.running import runner as running
from malpy.claims.running import second_opinion
from malpy.claims.verify import verify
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
@claim()
def adds_up(context):
    x = z3.Int("x")
    return proved() if context.solver.prove("a/b", [x > 1], x > 0) is None else unknown("?")
@claim()
def lies(context):
    context.solver.record("wrong", [z3.Bool("a")], "unsat")
    return proved()
@claim()
def too_exotic(context):
    context.solver.record("sets", [z3.Map(z3.Not(True).decl(), z3.K(z3.IntSort(), True))[0]], "unsat")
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
        run("verify", "--claims", path, "--only", "holds", "--lang", lang) for lang in ("en", "pl")
    )
    assert (english.code, polish.code) == (0, 0)
    assert "Argued by hand: obvious" in english.out
    assert "\x1b" not in english.out
    assert "udowodniona" in polish.out
    assert "Zachodzi." in polish.out


def test_a_long_report_ends_with_a_line_for_each_claim_and_its_answer(tmp_path):
    body = "".join(f"@claim()\ndef holds_{n}(context): return proved()\n" for n in range(6))
    body += "@finding('Can it?', rules=[], method='solver')\ndef it_can(context): return proved()\n"
    lines = run("verify", "--claims", written(tmp_path, body)).out.splitlines()
    rows = [line.split() for line in lines[lines.index("In short") + 1 :][:7]]
    assert rows == [*(["proved", f"holds_{n}"] for n in range(6)), ["proved", "it_can", "No."]]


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
        "unfinished": ["too_exotic.001.sets"],
    }
    names = sorted(path.name for path in folder.glob("adds_up*"))
    assert names == ["adds_up.001.a-b.smt2", "adds_up.002.a-b-premises.smt2", "adds_up.010.mine.smt2"]
    solver = z3.Solver()
    solver.from_file(str(folder / names[0]))
    assert solver.check() == z3.unsat


def test_a_missing_cvc5_is_said_at_once(monkeypatch):
    monkeypatch.setattr(second_opinion, "find_spec", lambda name: None)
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
        ("from malpy.proofs.game.tokens import monkeys_are_conserved", "No claim is defined"),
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
