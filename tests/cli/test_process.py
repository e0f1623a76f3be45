"""What shows only when malpy is a whole process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import FACE_DOWN, MALPY, START

HEAVY = {"z3", "cvc5", "numba", "numpy", "networkx", "sphinx", "hypothesis", "rich", "flask", "dask"}


@pytest.mark.parametrize("argv", [["moves", START], ["replay", START], ["rules"]], ids=lambda argv: argv[0])
def test_a_referees_command_imports_nothing_heavy(argv):
    script = "import sys; from malpy.cli import main; main(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, *argv], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.splitlines()[-1].split())
    assert f"malpy.cli.commands.{argv[0]}" in loaded
    assert not HEAVY & loaded


@pytest.mark.parametrize("argv", [["rules"], ["moves", START, "--json"], ["--help"]])
def test_a_closed_pipe_ends_quietly(argv):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MALPY, *argv], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 141
    assert "Error" not in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_error():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*MALPY, "rules", "--json"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "malpy: The disk is full.\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(("position", "code"), [(FACE_DOWN, 0), ("nonsense", 2)])
def test_a_full_standard_error_costs_only_the_notes(position, code):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*MALPY, "moves", position], stdout=subprocess.PIPE, stderr=full, text=True)
    assert (done.returncode, "b2-b5" in done.stdout) == (code, code == 0)


def test_ctrl_c_ends_quietly():
    with subprocess.Popen([*MALPY, "replay", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"\n" * 2**20)  # more than a pipe holds, so it returns once malpy is reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 130


def test_polish_goes_in_and_comes_out_in_an_ascii_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    argv = ["moves", "żółte: b2 b3".encode(), "b2→b4".encode(), "--lang", "pl", "--set", "monkeys=2"]
    done = subprocess.run([*MALPY, *argv], capture_output=True, env=ascii_only)
    assert "b    . y y . ." in done.stdout.decode()
    assert "przyjęto" in done.stderr.decode()


@pytest.mark.parametrize(
    "job",
    [
        "with tempfile.TemporaryDirectory(dir=sys.argv[1]): print(flush=True); time.sleep(99)",
        "print(flush=True); hashlib.pbkdf2_hmac('sha256', b'', b'', 10**9)",
    ],
    ids=["cleaning up", "in a long call"],
)
def test_sigterm_ends_a_command_and_leaves_nothing(tmp_path, job):
    script = (
        "import hashlib, sys, tempfile, time, malpy.cli.commands.rules as command\n"
        f"def run(call):\n  {job}\n"
        "command.run = run; sys.exit(sys.modules['malpy.cli'].main(['rules']))"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        try:
            assert process.wait(60) in (-signal.SIGTERM, 128 + signal.SIGTERM)
            assert list(tmp_path.iterdir()) == []
        finally:
            process.kill()
