import operator
import threading
import time
from functools import partial

import psutil
import pytest

from sllc_ui.session import jobs, waiting_line
from tests.session import job_samples


def started(work, *arguments, is_wanted=lambda: True):
    job = jobs.Job("test", is_wanted, merge=operator.add)
    job.start(partial(work, *arguments))
    return job


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_jobs_queue_and_a_visitor_who_leaves_frees_the_place(monkeypatch):
    monkeypatch.setattr(waiting_line, "MOST_RUNNING", 1)
    present = [True]
    first, second = started(job_samples.linger, is_wanted=lambda: present[0]), started(job_samples.count, 3)
    wait_until(lambda: first.result)
    assert (first.status, second.status, second.ahead()) == ("running", "queued", 1)
    present[0] = False
    wait_until(lambda: not second.active)
    assert (first.status, second.status, second.result) == ("cancelled", "done", [0, 1, 2])
    assert not psutil.pid_exists(first.result[0])


@pytest.mark.parametrize(
    ("work", "words"), [(job_samples.refuse, "Too few rows."), (job_samples.die, "ended early")]
)
def test_a_failure_becomes_a_message(work, words):
    job = started(work)
    wait_until(lambda: not job.active)
    assert job.status == "failed"
    assert words in job.error


@pytest.mark.parametrize("end", ["cancelled", "done", "failed"])
def test_nothing_changes_a_job_that_has_ended(end):
    job = jobs.Job("test", lambda: True, result="early")
    job.receive(end)
    for event in (("running",), ("result", "late"), ("progress", (1, "late")), ("failed", "late"), ("done",)):
        job.receive(*event)
    job.cancel()
    assert (job.status, job.result, job.progress, job.error) == (end, "early", (0, "Starting"), "")


def test_a_cancel_waits_for_the_result_that_is_being_stored():
    """Or the job's result would change after the page had drawn it for the last time."""
    seen = []

    def cancel():
        job.cancel()
        seen.append(job.result)

    def merge_during_a_cancel(earlier, result):
        visitor.start()
        visitor.join(0.2)  # ends sooner only if the cancel gets past the lock
        return earlier + result

    visitor = threading.Thread(target=cancel)
    job = jobs.Job("test", lambda: True, [1], merge_during_a_cancel)
    job.receive("result", [2])
    visitor.join()
    assert (job.status, seen) == ("cancelled", [[1, 2]])
