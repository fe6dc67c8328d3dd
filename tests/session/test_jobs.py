"""The runner and the studies on it. The tests step each job by hand, and set the clocks."""

import operator
import threading
from functools import partial
from queue import Queue
from types import SimpleNamespace

import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import OUT_OF_MEMORY, DataError
from sllc_core.progress import WAITING, checkpoint
from sllc_core.run.settings import Settings
from sllc_core.studies.sweeps import Point, sweep
from sllc_ui.session import jobs, visitors
from sllc_ui.session.jobs import Job, Priority
from sllc_ui.session.studies import History
from sllc_ui.session.visitors import Visitor, serving

HUNG = 120
"""Seconds after which a test that would otherwise hang fails."""
HISTORY = History("test", kept=2, merge=operator.add)
STEPPED = []
here = threading.local()


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only when a test says so, and there is room for one heavy job."""
    clock, pause = SimpleNamespace(now=0.0), threading.Event().wait

    def sleep(seconds):
        here.stepped.is_waiting.set()
        pause(0.001)

    clock.monotonic, clock.thread_time, clock.sleep = lambda: clock.now, lambda: here.used, sleep
    for module in (jobs, visitors):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(jobs, "MOST_RUNNING", 1)
    run = Job._run

    def run_unused(job, work):
        here.used, here.stepped = 0.0, next((each for each in STEPPED if each.job is job), None)
        run(job, work)

    monkeypatch.setattr(Job, "_run", run_unused)
    yield clock
    jobs.cancel_all()
    while STEPPED:
        STEPPED.pop().steps.put(None)


class Stepped:
    """Work that takes one step each time that it is told to."""

    def __init__(self):
        self.job, self.steps, self.taken, self.is_waiting = None, Queue(), Queue(), threading.Event()
        STEPPED.append(self)

    def __call__(self, progress):
        self.progress = progress
        while step := self.steps.get(timeout=HUNG):
            if result := step():
                yield result
            self.taken.put(None)

    def start(self, priority=Priority.FIT, key=None, *, is_owned=True):
        self.job = Job(priority, operator.add, {Visitor()} if is_owned else set())
        assert jobs.submit(key or self, self, self.job) is self.job
        return self

    def takes(self, step):
        self.steps.put(step)
        return self.goes_on()

    def goes_on(self):
        self.taken.get(timeout=HUNG)
        return self

    def waits_at(self, step):
        self.is_waiting.clear()
        self.steps.put(step)
        assert self.is_waiting.wait(HUNG)
        return self

    def ends_at(self, step=None):
        self.steps.put(step)
        return ended(self.job)


def ended(job):
    job.ended.result(HUNG)
    return job.status


def heavy():
    here.used += 2 * jobs.HEAVY_SECONDS
    checkpoint()


def test_heavy_jobs_take_turns_and_each_is_told_its_place():
    first = Stepped().start().takes(heavy)
    second, third = (Stepped().start().waits_at(heavy) for _ in range(2))
    assert [each.job.progress[1] for each in (first, second, third)] == [
        "Starting",
        "Waiting for 1 other job to finish",
        "Waiting for 2 other jobs to finish",
    ]
    assert first.ends_at() == "done"
    assert second.goes_on().job.progress[1] == "Starting"
    assert third.taken.empty()
    assert second.ends_at() == third.goes_on().ends_at() == "done"


def test_a_fit_goes_before_slower_kinds_of_work_even_if_they_have_begun():
    baselines = Stepped().start(Priority.BASELINES).takes(heavy)
    stage = Stepped().start(Priority.STAGE).takes(heavy)
    fit = Stepped().start().takes(heavy)
    for each in (baselines, stage):
        each.waits_at(checkpoint)
    fit.ends_at()
    stage.goes_on()
    assert baselines.taken.empty()
    stage.ends_at()
    assert baselines.goes_on().ends_at() == "done"


def test_a_quick_job_never_waits():
    Stepped().start().takes(heavy)
    quick = Stepped().start(Priority.BASELINES).takes(checkpoint)
    assert quick.ends_at() == "done"
    assert not quick.is_waiting.is_set()


def test_a_study_waits_for_studies_alone_and_holds_up_no_fit():
    fit = Stepped().start().takes(heavy)
    first, second = Stepped().start(Priority.STUDY).takes(checkpoint), Stepped().start(Priority.STUDY)
    assert second.is_waiting.wait(HUNG)
    assert second.job.progress[1] == "Waiting for 1 other job to finish"
    fit.takes(heavy)
    first.ends_at()
    assert second.takes(checkpoint).ends_at() == "done"


def test_a_job_that_needs_anothers_result_gives_up_its_turn():
    first = Stepped().start().takes(heavy)
    second = Stepped().start().waits_at(heavy)
    first.takes(partial(checkpoint, WAITING))
    assert second.goes_on().ends_at() == "done"


def test_results_are_merged_and_a_solvers_share_fills_the_rest_of_the_bar():
    work = Stepped().start().takes(lambda: [1]).takes(lambda: [2])
    work.takes(lambda: work.progress(0.5, "Solving")).takes(partial(checkpoint, 0.5))
    assert (work.job.status, work.job.result, work.job.progress) == ("running", [1, 2], (0.75, "Solving"))


def test_a_job_goes_on_while_it_is_awaited_and_lingers_and_then_stops(clock):
    work = Stepped().start(is_owned=False)
    with work.job.awaited(linger=2):
        clock.now += 1000
        work.takes(checkpoint)
    clock.now += 1
    work.takes(checkpoint)
    clock.now += 2
    assert work.ends_at(checkpoint) == "cancelled"


def test_an_unwanted_job_leaves_the_line(clock):
    Stepped().start().takes(heavy)
    second, third = (Stepped().start().waits_at(heavy) for _ in range(2))
    clock.now += 60
    second.job.owners.clear()
    assert ended(second.job) == "cancelled"
    assert third.job.progress[1] == "Waiting for 1 other job to finish"


def test_the_same_work_is_joined_until_its_result_is_no_longer_wanted(clock):
    work = Stepped().start(key="fit", is_owned=False)
    assert jobs.submit("fit", pytest.fail, Job()) is work.job
    work.ends_at()
    assert jobs.submit("fit", pytest.fail, Job()) is work.job
    clock.now += 60
    assert Stepped().start(key="fit").ends_at() == "done"


def test_nobody_joins_a_job_that_has_begun_to_stop(clock):
    work, is_stopping, may_end = Stepped().start(key="fit", is_owned=False), Queue(), threading.Event()

    def stop_slowly():
        try:
            checkpoint()
        finally:
            is_stopping.put(None)
            may_end.wait(HUNG)

    work.takes(checkpoint)
    clock.now += 60
    work.steps.put(stop_slowly)
    is_stopping.get(timeout=HUNG)
    joined = jobs.submit("fit", lambda progress: "anew", Job())
    may_end.set()
    assert (ended(work.job), ended(joined), joined.result) == ("cancelled", "done", "anew")


def test_the_end_of_the_server_stops_owned_jobs_too():
    running, waiting = Stepped().start().takes(heavy), Stepped().start().waits_at(heavy)
    jobs.cancel_all()
    assert ended(waiting.job) == running.ends_at(checkpoint) == "cancelled"


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (DataError("Too few rows."), "Too few rows."),
        (MemoryError(), OUT_OF_MEMORY),
        (KeyError("a cell"), "The work stopped on an unexpected KeyError; the server's log has details."),
    ],
)
def test_a_failure_is_a_message_which_keeps_the_results_and_frees_the_turn(caplog, error, message):
    def fail():
        raise error

    work = Stepped().start().takes(heavy).takes(lambda: [1])
    behind = Stepped().start().waits_at(heavy)
    assert (work.ends_at(fail), work.job.error, work.job.result) == ("failed", message, [1])
    assert ("Traceback" in caplog.text) == isinstance(error, KeyError)
    behind.goes_on()


def test_a_bug_in_a_studys_own_process_fails_it_and_leaves_the_traceback_in_the_log(caplog):
    points = [Point("Cosine", 1.0), Point("a method that was never written", 1.0)]
    with serving(Visitor()):
        HISTORY.start("sweep", partial(sweep, load_builtin("moons", n_samples=40), Settings(), points))
        study = HISTORY.latest()
    assert (ended(study.job), list(study.result)) == ("failed", points[:1])
    assert "unexpected KeyError" in study.job.error
    assert "in baseline" in caplog.text


@pytest.fixture
def study(monkeypatch):
    """Starts a visitor's study in this process. Gives it, and the work that its job is doing."""
    monkeypatch.setattr("sllc_core.studies.workers.in_worker", lambda work, progress: work(progress))
    monkeypatch.setattr(jobs, "MOST_RUNNING", 8)

    def start(visitor, request="moons", known=None, *, shared=True):
        work = Stepped()
        with serving(visitor):
            HISTORY.start_automatically(request, work, known, shared=shared)
            latest = HISTORY.latest()
        work.job = latest.job
        return latest, next(each for each in STEPPED if each.job is latest.job)

    return start


def cancel(visitor):
    with serving(visitor):
        HISTORY.latest().cancel()


def test_one_visitors_cancel_leaves_a_shared_study_to_the_other(study, clock):
    first, second = Visitor(), Visitor()
    (mine, work), (theirs, same) = study(first, known=[0]), study(second)
    assert same is work
    clock.now += 60
    work.takes(lambda: [1])
    cancel(first)
    work.takes(checkpoint).takes(lambda: [2])
    assert (mine.status, mine.result) == ("cancelled", [0, 1])
    assert (theirs.status, theirs.result) == ("running", [0, 1, 2])
    cancel(second)
    assert work.ends_at(checkpoint) == "cancelled"
    assert study(Visitor())[1] is not work


def test_a_finished_study_serves_later_visitors_and_keeps_no_trace_of_them(study):
    work, later = study(Visitor())[1], Visitor()
    work.takes(lambda: [1]).ends_at()
    found = study(later)[0]
    assert (found.status, found.result) == ("done", [1])
    assert later not in work.job.owners


@pytest.mark.parametrize(("first", "second"), [(False, False), (False, True), (True, False)])
def test_a_study_of_own_data_is_shared_with_nobody(study, first, second):
    assert study(Visitor(), shared=first)[1] is not study(Visitor(), shared=second)[1]


def test_a_new_study_stops_the_last_and_keeps_its_results(study, clock):
    visitor = Visitor()
    earlier, work = study(visitor)
    work.takes(lambda: [1])
    clock.now += 60
    later = study(visitor, "rings")[0]
    assert work.ends_at(checkpoint) == "cancelled"
    with serving(visitor):
        assert (HISTORY.with_results(), HISTORY.latest()) == ([earlier], later)


def test_a_study_outlasts_a_short_disconnection_but_not_an_owner_who_has_left(study, clock):
    owner = Visitor()
    work = study(owner)[1]
    clock.now += 1000
    owner.leave()
    clock.now += 5
    work.takes(checkpoint)
    clock.now += 10
    assert work.ends_at(checkpoint) == "cancelled"
