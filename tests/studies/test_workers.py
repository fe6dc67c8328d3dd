import os
import socket
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from sllc_core.errors import DataError, SettingsError, SLLCError
from sllc_core.progress import Cancelled, silent
from sllc_core.studies import workers
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.workers import Workers, in_worker, run_tasks
from tests.studies import sample_work

TWO_PROCESSES = Workers(n_jobs=2)


@pytest.fixture(scope="module")
def expected(moons, quick, untimed):
    return untimed(list(compare(moons, quick, runs=2))[-1])


def test_processes_started_from_a_thread_give_the_same_results(moons, quick, untimed, expected):
    with ThreadPoolExecutor(1) as thread:
        stages = thread.submit(list, compare(moons, quick, runs=2, workers=Workers(2))).result()
    assert untimed(stages[-1]) == expected


@contextmanager
def local_cluster(n_workers, **scheduler):
    """Each worker is a process, which Dask restarts when it dies."""
    distributed = pytest.importorskip("distributed")
    loopback = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with distributed.LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=loopback | scheduler,
    ) as cluster:
        yield cluster, Workers(scheduler=cluster.scheduler_address)
        # Dask can hang if it is closed in the middle of a restart.
        nannies, deadline = cluster.workers.values(), time.monotonic() + 30
        while time.monotonic() < deadline and not all(
            each.is_alive() and each.worker_address in cluster.scheduler.workers for each in nannies
        ):
            time.sleep(0.05)


def worker_pids(cluster):
    return [nanny.pid for nanny in cluster.workers.values()]


def test_a_dask_cluster_gives_the_same_results_though_its_only_worker_dies(moons, quick, untimed, expected):
    with local_cluster(1) as (cluster, where):
        stages = compare(moons, quick, runs=2, workers=where)
        next(stage for stage in stages if stage.outcomes)
        psutil.Process(*worker_pids(cluster)).kill()
        *_, comparison = stages
    assert untimed(comparison) == expected


def test_two_dask_workers_share_the_tasks_and_both_may_die():
    def task(shared, _):
        time.sleep(0.1)
        return len(shared), os.getpid()

    with local_cluster(2) as (cluster, where):
        unseen, results = set(worker_pids(cluster)), []
        for _, (size, pid) in run_tasks([task] * 20, bytes(11_000_000), where, lambda: None):
            results.append(size)
            if pid in unseen:
                unseen.remove(pid)
                psutil.Process(pid).kill()
    assert (results, unseen) == ([11_000_000] * 20, set())


def test_a_task_that_kills_every_dask_worker_is_skipped():
    def kill(*_):
        time.sleep(0.3)  # Dask loses track of a worker that dies as it starts
        os._exit(1)

    tasks = [kill, *[lambda shared, _: shared] * 4]
    with local_cluster(1, allowed_failures=1) as (_, where):
        results = dict(run_tasks(tasks, "shared", where, lambda: None))
    assert results[0].reason.startswith("KilledWorker")
    assert (len(results), results[4]) == (5, "shared")


def test_a_cluster_whose_last_worker_never_returns_is_refused(monkeypatch):
    with local_cluster(1) as (cluster, where):
        results = run_tasks([lambda shared, _: shared] * 9, "shared", where, lambda: None)
        next(results)
        cluster.sync(cluster.workers[0].kill)
        monkeypatch.setattr(workers, "RESTART_SECONDS", 0.2)
        with pytest.raises(SettingsError, match="has no workers"):
            list(results)


def test_a_scheduler_that_goes_away_ends_the_study_in_one_line(monkeypatch):
    with local_cluster(1) as (cluster, where):
        monkeypatch.setattr(workers, "CONNECT_SECONDS", 1)
        results = run_tasks([lambda shared, _: shared] * 9, "shared", where, lambda: None)
        next(results)
        cluster.close()
        with pytest.raises(SettingsError, match="has gone"):
            list(results)


def test_an_absent_scheduler_is_refused(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        absent = Workers(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(SettingsError, match="No Dask scheduler answers"):
            list(run_tasks([print], None, absent, lambda: None))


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


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def running_workers():
    return {child.pid for child in psutil.Process().children() if "popen_loky" in " ".join(child.cmdline())}


@pytest.fixture
def nothing_left():
    threads, processes = set(threading.enumerate()), running_workers()
    yield
    wait_until(lambda: set(threading.enumerate()) <= threads)
    assert running_workers() <= processes


def test_work_started_from_a_thread_yields_each_result(nothing_left):
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(list, in_worker(partial(sample_work.count, 3), silent)).result() == [0, 1, 2]


def test_a_worker_has_low_priority_and_is_set_up_as_a_front_end(nothing_left):
    [(niceness, is_quiet)] = in_worker(sample_work.describe, silent)
    assert is_quiet
    assert niceness is None or niceness == min(os.nice(0) + 10, 19)


def test_the_last_report_is_repeated_until_a_cancel_ends_the_worker_and_its_child(nothing_left):
    reports, pids = [], []

    def progress(*report):
        reports.append(report)
        if pids and reports[-3:] == [(0.5, "Last")] * 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        for result in in_worker(sample_work.linger_with_a_child, progress):
            pids += result
    assert reports[:2] == [(0.0, "Starting")] * 2
    wait_until(lambda: all(map(has_ended, pids)))


def test_closing_the_results_ends_the_worker(nothing_left):
    results = in_worker(sample_work.linger, silent)
    pid = next(results)
    results.close()
    assert has_ended(pid)


@pytest.mark.parametrize("raised", [Cancelled, SLLCError])
def test_large_work_may_be_cancelled_or_lose_its_worker_while_starting(raised, nothing_left):
    others = running_workers()

    def progress(*_):
        for pid in running_workers() - others:
            if raised is Cancelled:
                raise Cancelled
            psutil.Process(pid).kill()

    with pytest.raises(raised):
        list(in_worker(partial(sample_work.count, bytes(20_000_000)), progress))


def test_what_the_work_raises_is_raised_with_its_traceback(nothing_left):
    with pytest.raises(DataError) as caught:
        list(in_worker(sample_work.refuse, silent))
    assert str(caught.value) == "Too few rows."
    assert "in refuse" in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("work", [sample_work.die, sample_work.die_while_sending])
def test_a_worker_that_dies_is_a_refusal(work, nothing_left):
    with pytest.raises(SLLCError, match="The work ended early"):
        for pid in in_worker(work, silent):
            wait_until(partial(has_ended, pid))  # nothing reads meanwhile, so the result is half sent


SERVER = """
import sys, threading
from sllc_core.studies.workers import in_worker
from tests.studies.sample_work import linger

def job():
    for pid in in_worker(linger, lambda *_: None):
        print(pid, flush=True)
        threading.Event().wait()

threading.Thread(target=job, daemon=True).start()
sys.stdin.read()
"""


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_worker_ends_with_its_server(is_killed, tmp_path):
    script = tmp_path / "server.py"
    script.write_text(SERVER)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen([sys.executable, script], env=environment, text=True, **pipes) as server:
        pid = int(server.stdout.readline())
        if is_killed:
            server.kill()
        _, errors = server.communicate(timeout=120)
    wait_until(partial(has_ended, pid))
    assert is_killed or (server.returncode, errors) == (0, "")
