import os
import socket
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from sllc_core.errors import SettingsError
from sllc_core.progress import Cancelled
from sllc_core.studies.comparison import workers
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.comparison.workers import Workers, run_tasks

TWO_PROCESSES = Workers(n_jobs=2)


@pytest.fixture(scope="module")
def expected(moons, quick, untimed):
    return untimed(list(compare(moons, quick, runs=2))[-1])


def test_processes_started_from_a_thread_give_the_same_results(moons, quick, untimed, expected):
    with ThreadPoolExecutor(1) as thread:
        stages = thread.submit(list, compare(moons, quick, runs=2, workers=Workers(2))).result()
    assert untimed(stages[-1]) == expected


def test_a_dask_cluster_gives_the_same_results(moons, quick, untimed, expected):
    distributed = pytest.importorskip("distributed")
    loopback = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=loopback
    ) as cluster:
        *_, comparison = compare(moons, quick, runs=2, workers=Workers(scheduler=cluster.scheduler_address))
    assert untimed(comparison) == expected


def test_an_absent_scheduler_is_refused(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        absent = Workers(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(SettingsError, match="No Dask scheduler answers"):
            list(run_tasks([print], None, absent, lambda: None))


def test_fitted_similarities_come_back_from_a_worker(moons, quick):
    tasks = [lambda dataset, _: dict(fit_similarities(dataset, quick))]
    [(_, maps)] = run_tasks(tasks, moons, TWO_PROCESSES, lambda: None)
    assert len(maps) == 4
    for each in maps.values():
        assert (each.outcome.classifiers[0].predict(each.data.test) == each.outcome.predictions).all()


def test_a_worker_that_dies_costs_only_the_tasks_under_way():
    under_way = [lambda *_: time.sleep(600), lambda *_: os._exit(1)]
    tasks = [*under_way, lambda shared, _: shared]
    results = dict(run_tasks(tasks, "shared", TWO_PROCESSES, lambda: None))
    assert results[0].reason.startswith("TerminatedWorkerError")
    assert results[1].reason.startswith("TerminatedWorkerError")
    assert results[2] == "shared"


@pytest.mark.parametrize("where", [Workers(), TWO_PROCESSES])
def test_a_bug_in_a_task_is_raised_with_its_traceback(where):
    def faulty(*_):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        list(run_tasks([faulty], None, where, lambda: None))
    assert "in faulty" in "".join(traceback.format_exception(caught.value))


def test_cancelling_ends_the_worker_in_the_middle_of_a_task():
    finished = []

    def checkpoint():
        if finished:
            raise Cancelled

    tasks = [lambda *_: os.getpid(), lambda *_: time.sleep(600)]
    with pytest.raises(Cancelled):
        for _, result in run_tasks(tasks, None, TWO_PROCESSES, checkpoint):
            finished.append(result)
    assert finished[0] != os.getpid()
    assert not psutil.pid_exists(finished[0])


def test_cancelling_in_process_stops_between_two_fits(moons, quick):
    shares, stages = [], []

    def progress(share, message):
        shares.append(share)
        if len(shares) == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        for stage in compare(moons, quick, runs=5, progress=progress):
            stages.append(stage)
    assert not stages[-1].outcomes
