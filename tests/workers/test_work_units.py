import math
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import count, islice

import psutil
import pytest

from malpy.explore.census.sampling import sample_census
from malpy.notation.rule_files import load_rules
from malpy.support import workers as processes
from malpy.support.errors import InputError, WorkError
from malpy.support.work_units import results_of
from support import MALPY


def workers(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.NoSuchProcess):
            found += [child] if processes.__name__ in " ".join(child.cmdline()) else []
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("jobs", [1, 3])
def test_endless_pieces_come_back_in_order_and_leave_no_process(jobs):
    with results_of(math.isqrt, (n * n for n in count()), jobs=jobs) as results:
        assert list(islice(results, 200)) == list(range(200))
    assert workers() == []


def test_a_pieces_error_is_raised_in_its_place():
    with results_of(load_rules, ["tiny", "wid"], jobs=2) as results:
        assert next(results).radius == 2
        with pytest.raises(InputError, match="Did you mean wide"):
            next(results)


def test_what_a_piece_prints_does_not_garble_its_result():
    with results_of(print, ["noise"], jobs=2) as results:
        assert list(results) == [None]


def test_a_killed_workers_piece_is_done_again():
    killed = []

    def kill_one(done, total):
        if not killed:
            killed.append(workers()[0])
            killed[0].kill()

    job = partial(sample_census, "tiny", 60)
    assert job(jobs=2, progress=kill_one) == job(jobs=1)
    assert killed


def test_a_piece_that_kills_every_worker_is_an_error():
    with pytest.raises(WorkError, match="lost its worker"), results_of(os._exit, [1], jobs=2) as results:
        list(results)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import malpy\nprint(malpy.sample_census('tiny', 45, jobs=2).samples)")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("45\n", "")


@pytest.mark.parametrize(
    ("sent", "code"),
    [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM), (signal.SIGKILL, -signal.SIGKILL)],
)
def test_workers_end_quietly_with_their_parent(sent, code):
    command = [*MALPY, "census", "--rules", "tiny", "--sample", "100000000", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        try:
            wait_for(lambda: len(workers(parent.pid)) == 2)
            children = workers(parent.pid)
            parent.send_signal(sent)
            assert "Traceback" not in parent.communicate(timeout=60)[1]
        finally:
            parent.kill()
    assert parent.returncode == code
    wait_for(lambda: all(map(has_ended, children)))
