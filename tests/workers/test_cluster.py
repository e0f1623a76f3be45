"""Against a real Dask cluster, bound to loopback."""

import logging
import os
import signal
import socket
import sys
from functools import partial

import pytest

from malpy.explore.census.sampling import sample_census
from malpy.explore.simulation.simulate import simulate
from malpy.support import cluster
from malpy.support.errors import InputError, WorkError
from support import run

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


def local_cluster(workers):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "dashboard": False}
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=loopback,
        silence_logs=logging.CRITICAL,
    )


@pytest.fixture(scope="module")
def two_workers():
    with local_cluster(2) as started:
        yield started


def test_results_are_the_same_as_at_home_even_with_a_worker_killed_mid_run(two_workers):
    address, killed = two_workers.scheduler_address, []

    def kill_one(done, total):
        if not killed:
            killed.append(two_workers.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    assert sample_census("tiny", 10, scheduler=address) == sample_census("tiny", 10, jobs=1)
    job = partial(simulate, "tiny", bots="random", rounds=800, max_moves=3)
    assert job(scheduler=address, progress=kill_one) == job(jobs=1)
    assert two_workers.workers[0].pid != killed[0]


@pytest.mark.parametrize("joined_late", [False, True])
def test_workers_with_other_code_are_refused(two_workers, monkeypatch, joined_late):
    monkeypatch.setattr(cluster, "_our_code", lambda: "another digest")
    if joined_late:
        monkeypatch.setattr(cluster.Cluster, "_require_the_same_malpy", lambda _: None)
    with pytest.raises(InputError, match=r"worker tcp://127.* does not have the same malpy code"):
        simulate(rounds=1, scheduler=two_workers.scheduler_address)


def test_a_scheduler_without_workers_gives_unknown(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0)
    with local_cluster(0) as empty:
        result = run("simulate", "--scheduler", empty.scheduler_address)
    assert result.code == 3
    assert "has had no worker" in result.err


@pytest.mark.slow
def test_a_scheduler_lost_mid_run_gives_unknown():
    with local_cluster(1) as doomed, pytest.raises(WorkError, match=r"was lost|no worker"):
        simulate(rounds=10**6, scheduler=doomed.scheduler_address, progress=lambda *_: doomed.close())


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as ours:  # bound, so that it is nobody else's, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = run("simulate", "--scheduler", address)
    assert result.code == 2
    assert f"No Dask scheduler answered at {address}" in result.err


def test_without_dask_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"dask\[distributed\]"):
        simulate(scheduler="unused")
