"""Engines that do not keep to the protocol."""

import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import suppress

import psutil
import pytest

from support import MALPY, run

OK = """read line; echo '{"ok": true}'; """


def conform(script, *options):
    return run("conform", "--rules", "tiny", *options, "--", "sh", "-c", script)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("exit 0", "exited with code 0"),
        (OK + "read line; echo 'no such luck' >&2; exit 7", "exited with code 7"),
        (OK + "read line; printf '{\"moves\"'", 'printed “{"moves"” with no line end'),
        ("kill -KILL $$", "died of a signal"),
        ("exec >&-; sleep 60", "closed its standard output"),
        ("read line; echo Welcome; sleep 60", "not a JSON object: “Welcome”"),
        ("read line; echo '[1]'; sleep 60", 'is given as {"moves"'),
        ("read line; head -c 100000 /dev/zero | tr '\\0' '['; echo; sleep 60", "not a JSON object"),
        ("read line; printf '\\377\\376\\n'; sleep 60", "not a JSON object"),
        ("read line; echo '{\"ok\": false}'; sleep 60", "did not accept the rules"),
        (OK + "read line; echo '{\"moves\": null}'; sleep 60", "“moves” must be a list of strings"),
        (OK + "read line; echo '{\"moves\": [1]}'; sleep 60", "“moves” must be a list of strings"),
        ("sleep 0.2; yes '{\"ok\": true}'", "answers no request"),
        ("cat /dev/zero", "flooded its output"),
    ],
)
def test_a_broken_engine_is_told_what_it_did(script, said):
    result = conform(script, "--json")
    assert result.code == 2
    assert said in result.err
    assert said in result.json["error"]
    assert (result.json["status"], result.json["mismatch"]) == ("broken", None)


@pytest.mark.parametrize(
    "script",
    [
        "sleep 60",
        "cat >/dev/null",
        "kill -STOP $$",
        "yes ''",
        "yes oops >&2",
        "while printf ' '; do sleep 0.05; done",
    ],
)
def test_an_engine_that_never_answers_is_unknown(script):
    result = conform(script, "--timeout", "0.5")
    assert result.code == 3
    assert "no answer within 0.5 s" in result.err
    assert result.out.startswith("Unknown")


def test_an_engine_that_hangs_later_is_not_told_that_it_never_flushes():
    assert "It answered earlier requests" in conform(OK + "sleep 60", "--timeout", "2").err


def test_a_deep_stack_does_not_hide_the_error_above_it():
    result = conform("echo 'TypeError: oops' >&2; seq -f '    at frame%g' 40 >&2; exit 1")
    assert "> TypeError: oops\n>     at frame1\n" in result.err


def test_the_whole_test_has_a_budget_too():
    result = conform("sleep 60", "--budget", "0.3", "--json")
    assert result.code == 3
    assert "--budget" in result.json["failure"]["text"]


@pytest.mark.parametrize("script", ["cat /dev/zero", "yes oops >&2", "yes ''"])
def test_a_flood_is_not_kept(script):
    conform("exit 0")  # so that imports are not counted
    tracemalloc.start()
    try:
        conform(script, "--timeout", "0.5")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_failure_names_the_request_and_shows_the_engines_last_words():
    result = conform(OK + "read line; echo 'no such luck' >&2; exit 7")
    assert 'The request was: {"ask": "moves", "position": ' in result.err
    assert "> no such luck" in result.err


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_the_engines_text_cannot_steer_the_terminal(lang):
    result = conform(
        "read line; printf '\\033[2J{x}\\n' >&2; printf '\\033]0;title\\007\\n'; sleep 60", "--lang", lang
    )
    assert "\\x1b]0;title\\x07" in result.err
    assert "\\x1b[2J{x}" in result.err
    assert "\x1b" not in result.out + result.err


@pytest.mark.parametrize("command", [["no-such-engine"], ["node engine.js"], ["."], [""], []])
def test_a_command_that_cannot_start_is_bad_input(command):
    result = run("conform", "--json", "--", *command)
    assert result.code == 2
    assert list(result.json) == ["error"]


@pytest.mark.parametrize(
    "option", [("--timeout", "0"), ("--budget", "nan"), ("--games", "-1"), ("--seed", "-1")]
)
def test_bad_options_are_refused(option):
    assert conform("sleep 60", *option).code == 2


FAMILY = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if os.fork() == 0 and os.fork() != 0:
    os._exit(0)  # the grandchild is left an orphan
if os.getpgid(0) != os.getpid():
    os.setsid()
open(os.path.join(sys.argv[1], str(os.getpid())), "w").close()
while len(os.listdir(sys.argv[1])) < 2:
    time.sleep(0.01)
if sys.argv[2] == "rubbish" and os.getsid(0) != os.getpid():
    print("rubbish", flush=True)
time.sleep(120)
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")


def alive(folder):
    found = []
    for file in folder.iterdir():
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(file.name)).status() != psutil.STATUS_ZOMBIE:
                found.append(file.name)
    return found


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@linux_only
def test_no_process_is_left_not_even_one_that_detached(tmp_path):
    assert (
        run("conform", "--timeout", "60", "--", sys.executable, "-c", FAMILY, tmp_path, "rubbish").code == 2
    )
    assert len(list(tmp_path.iterdir())) == 2
    assert alive(tmp_path) == []


@linux_only
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_however_malpy_is_stopped(tmp_path, ending):
    command = [*MALPY, "conform", "--timeout", "60", "--", sys.executable, "-c", FAMILY, tmp_path, "silence"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as malpy:
        wait_until(lambda: len(alive(tmp_path)) == 2)
        malpy.send_signal(ending)
        assert malpy.stderr.read() == b""
    assert malpy.returncode == (130 if ending == signal.SIGINT else -ending)
    wait_until(lambda: alive(tmp_path) == [])
