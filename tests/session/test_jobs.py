import time

import psutil
import pytest

from sllc_ui.session.jobs import job as jobs
from tests.session import job_samples


def started(work, *arguments, is_wanted=lambda: True):
    job = jobs.Job("test", is_wanted)
    job.start(work, *arguments)
    return job


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_jobs_queue_and_a_visitor_who_leaves_frees_the_place(monkeypatch):
    monkeypatch.setattr(jobs, "SLOTS", 1)
    present = [True]
    first, second = started(job_samples.linger, is_wanted=lambda: present[0]), started(job_samples.count, 3)
    wait_until(lambda: first.results)
    assert (first.status, second.status, second.ahead()) == ("running", "queued", 1)
    present[0] = False
    wait_until(lambda: not second.active)
    assert (first.status, second.status, second.results) == ("cancelled", "done", [0, 1, 2])
    assert not psutil.pid_exists(first.results[0])


@pytest.mark.parametrize(
    ("work", "words"), [(job_samples.refuse, "Too few rows."), (job_samples.die, "ended early")]
)
def test_a_failure_becomes_a_message(work, words):
    job = started(work)
    wait_until(lambda: not job.active)
    assert job.status == "failed"
    assert words in job.error
