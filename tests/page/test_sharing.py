"""The pool, with jobs that are exactly as slow as they are told to be."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pytest

from malpy.page import sharing
from malpy.page.sharing import FairShare
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError

PATIENT = 100
HANG = "import os, pathlib, time; pathlib.Path(folder, str(os.getpid())).touch(); time.sleep(200)"


def never():
    return False


def hanging(folder):
    return partial(exec, HANG, {"folder": str(folder)})


def ask(pool, work=os.getpid, seconds=PATIENT):
    return pool.ask(work, Budget(seconds), never)


@pytest.fixture
def threads():
    with ThreadPoolExecutor(4) as executor:
        yield executor


@pytest.fixture
def pool(threads):
    with closing(FairShare(2, 0.1)) as two_workers:
        yield two_workers


@pytest.fixture
def hang(pool, threads, tmp_path):
    """Starts a search that never ends; gives its future and its process id."""

    def start(abandoned=never):
        before = set(tmp_path.iterdir())
        future = threads.submit(pool.ask, hanging(tmp_path), Budget(PATIENT), abandoned)
        while not (begun := set(tmp_path.iterdir()) - before):
            assert not future.done()
            time.sleep(0.01)
        return future, int(begun.pop().name)

    return start


def test_a_worker_is_used_again_even_after_its_job_has_raised(pool):
    first = ask(pool)
    with pytest.raises(ValueError, match="invalid literal"):
        ask(pool, partial(int, "x"))
    assert ask(pool) == first != os.getpid()


def test_a_slow_search_holds_up_nobody(pool, hang):
    slow, pid = hang()
    assert ask(pool) != pid
    assert not slow.done()


def test_when_every_worker_is_slow_one_gives_way(pool, hang):
    slow = [hang(), hang()]
    assert ask(pool, partial(int, "1")) == 1
    assert sorted(psutil.pid_exists(pid) for _, pid in slow) == [False, True]
    stopped = next(future for future, pid in slow if not psutil.pid_exists(pid))
    assert "busy" in str(stopped.exception(PATIENT))


def test_a_search_past_its_time_is_stopped_and_does_not_hold_up_the_next(pool, tmp_path):
    pid = ask(pool)
    with pytest.raises(UndecidedError, match="out of time"):
        ask(pool, hanging(tmp_path), 0.2)
    assert not psutil.pid_exists(pid)
    assert ask(pool) != pid


def test_a_search_that_nobody_waits_for_is_stopped(hang):
    gone = []
    future, pid = hang(abandoned=lambda: bool(gone))
    gone.append(True)
    assert isinstance(future.exception(PATIENT / 2), UndecidedError)
    assert not psutil.pid_exists(pid)


def test_a_crash_is_no_answer_and_the_pool_recovers(pool):
    for _ in range(3):
        with pytest.raises(UndecidedError, match="without an answer"):
            ask(pool, partial(os._exit, 1))
    assert ask(pool, partial(int, "1")) == 1


def test_too_many_questions_are_turned_away(pool, hang, monkeypatch):
    monkeypatch.setattr(sharing, "MOST_QUESTIONS", 1)
    hang()
    with pytest.raises(UndecidedError, match="busy"):
        ask(pool)


def test_closing_ends_every_search_and_starts_no_more(pool, hang):
    future, pid = hang()
    pool.close()
    assert isinstance(future.exception(PATIENT / 2), UndecidedError)
    assert not psutil.pid_exists(pid)
    with pytest.raises(UndecidedError):
        ask(pool)
