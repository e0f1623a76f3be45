import math
import os
import subprocess
import sys
import time

import psutil
import pytest

from malpy.support.workers import OUTPUT_KEPT, Worker, WorkerLostError

SLEEPER = (
    "__import__('subprocess').Popen([__import__('sys').executable, '-c', 'import time; time.sleep(99)']).pid"
)


def wait_until_ended(*pids):
    deadline = time.monotonic() + 60
    for pid in pids:
        try:
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.02)
        except psutil.NoSuchProcess:
            pass


def test_jobs_are_done_in_order_and_an_error_costs_only_its_own():
    with Worker() as worker:
        wrong, unsendable, reads, right = (
            worker.submit(math.isqrt, -1),
            worker.submit(eval, "lambda: 0"),
            worker.submit(input),
            worker.submit(math.isqrt, 49),
        )
        assert right.result() == 7
        with pytest.raises(ValueError, match="nonnegative"):
            wrong.result()
        with pytest.raises(Exception, match="pickle"):
            unsendable.result()
        with pytest.raises(EOFError):
            reads.result()


def test_what_was_yielded_survives_a_stop_which_also_ends_what_the_job_started():
    with Worker() as worker:
        job = worker.submit(eval, f"(__import__('time').sleep(99) if n else {SLEEPER} for n in (0, 1))")
        while not list(job.yielded()):
            assert not job.wait(0.02)
    assert job.is_lost
    wait_until_ended(*job.yielded())
    with pytest.raises(WorkerLostError):
        worker.submit(int).result()


@pytest.mark.parametrize("leave", [os._exit, sys.exit])
def test_a_death_is_noticed_with_its_exit_code(leave):
    with Worker() as worker:
        job = worker.submit(leave, 7)
        assert job.wait()
        assert (job.is_lost, worker.is_alive, worker.exit_code) == (True, False, 7)


def test_the_end_of_the_output_is_kept_whatever_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp437")
    with Worker(capture=True) as worker:
        worker.submit(print, "." * 10 * OUTPUT_KEPT, "żółć").result()
    assert worker.output.endswith(". żółć\n")
    assert len(worker.output) <= OUTPUT_KEPT


def test_a_busy_worker_and_its_children_end_with_a_killed_parent():
    script = (
        "import os, time; from malpy.support.workers import Worker; worker = Worker();"
        f"print(worker.submit(os.getpid).result(), worker.submit(eval, {SLEEPER!r}).result(), flush=True);"
        "worker.submit(time.sleep, 99).wait()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        pids = [int(word) for word in parent.stdout.readline().split()]
        parent.kill()
    assert len(pids) == 2
    wait_until_ended(*pids)
