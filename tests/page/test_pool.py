"""The pool, with a stand-in worker that is exactly as slow as it is told to be."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from malpy.page import pool as pool_module
from malpy.page.pool import NoAnswerError, Pool

PATIENT = 100
STAND_IN = """
import json, os, pathlib, sys, time
for line in sys.stdin:
    question = json.loads(line)
    if "hang" in question:
        pathlib.Path(question["hang"], str(os.getpid())).touch()
        time.sleep(200)
    if "crash" in question:
        print('{"verdict": "poss', end="")
        sys.exit(1)
    print(json.dumps({"pid": os.getpid(), **question}), flush=True)
"""


def never():
    return False


@pytest.fixture
def threads():
    with ThreadPoolExecutor(4) as executor:
        yield executor


@pytest.fixture
def pool(threads):
    with closing(Pool(2, 0.1, (sys.executable, "-S", "-c", STAND_IN))) as two_workers:
        yield two_workers


@pytest.fixture
def hang(pool, threads, tmp_path):
    """Starts a search that never ends; gives its future and its process id."""

    def start(abandoned=never):
        before = set(tmp_path.iterdir())
        future = threads.submit(pool.ask, {"hang": str(tmp_path)}, PATIENT, abandoned)
        while not (begun := set(tmp_path.iterdir()) - before):
            assert not future.done()
            time.sleep(0.01)
        return future, int(begun.pop().name)

    return start


def test_a_worker_is_used_again(pool):
    first, second = pool.ask({"n": 1}, PATIENT, never), pool.ask({"n": 2}, PATIENT, never)
    assert second == {"pid": first["pid"], "n": 2}


def test_a_slow_search_holds_up_nobody(pool, hang):
    slow, _ = hang()
    assert pool.ask({"n": 1}, PATIENT, never)["n"] == 1
    assert not slow.done()


def test_when_every_worker_is_slow_one_gives_way(pool, hang):
    slow = [hang(), hang()]
    assert pool.ask({"n": 1}, PATIENT, never)["n"] == 1
    assert sorted(psutil.pid_exists(pid) for _, pid in slow) == [False, True]
    stopped = next(future for future, pid in slow if not psutil.pid_exists(pid))
    assert "busy" in str(stopped.exception(PATIENT))


def test_a_search_past_its_time_is_stopped_and_its_answer_never_reaches_the_next(pool, tmp_path):
    pid = pool.ask({}, PATIENT, never)["pid"]
    with pytest.raises(NoAnswerError, match="out of time"):
        pool.ask({"hang": str(tmp_path)}, 0.2, never)
    assert not psutil.pid_exists(pid)
    assert pool.ask({"n": 2}, PATIENT, never)["n"] == 2


def test_a_search_that_nobody_waits_for_is_stopped(hang):
    gone = []
    future, pid = hang(abandoned=lambda: bool(gone))
    gone.append(True)
    assert isinstance(future.exception(PATIENT / 2), NoAnswerError)
    assert not psutil.pid_exists(pid)


def test_a_crash_is_no_answer_and_the_pool_recovers(pool):
    for _ in range(3):
        with pytest.raises(NoAnswerError, match="without an answer"):
            pool.ask({"crash": True}, PATIENT, never)
    assert pool.ask({"n": 1}, PATIENT, never)["n"] == 1


def test_too_many_questions_are_turned_away(pool, hang, monkeypatch):
    monkeypatch.setattr(pool_module, "MOST_QUESTIONS", 1)
    hang()
    with pytest.raises(NoAnswerError, match="busy"):
        pool.ask({}, PATIENT, never)


def test_closing_ends_every_search_and_starts_no_more(pool, hang):
    future, pid = hang()
    pool.close()
    assert isinstance(future.exception(PATIENT / 2), NoAnswerError)
    assert not psutil.pid_exists(pid)
    with pytest.raises(NoAnswerError):
        pool.ask({}, PATIENT, never)
