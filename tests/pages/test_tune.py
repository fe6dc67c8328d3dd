from dataclasses import replace

import pytest
import streamlit as st

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.evaluation.scores import PooledScore
from sllc_core.run.settings import Settings
from sllc_core.studies.sweeps import Plan
from sllc_ui import streamlit_private
from sllc_ui.session import sweeps
from sllc_ui.session.jobs import Job


class Jobs:
    """Records what is asked for, in place of running it."""

    def start(self, job, work):
        self.job, self.points = job, work.args[-1]

    def finish(self, count=None, status="done"):
        for point in self.points[:count]:
            self.job.receive("result", {point: PooledScore(1, 1, 1)})
        self.job.receive(status)


@pytest.fixture
def jobs(monkeypatch):
    jobs = Jobs()
    monkeypatch.setattr(Job, "start", lambda job, work: jobs.start(job, work))
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(streamlit_private, "connection_check", lambda: lambda: True)
    return jobs


def request(dataset, **changes):
    return sweeps.Request(dataset.fingerprint, Plan(replace(Settings(beta=1e-3), **changes)))


def test_small_data_follows_the_sliders_and_repeats_no_point(jobs):
    moons = load_builtin("moons")
    first = sweeps.current_job(moons, request(moons))
    jobs.finish()
    assert sweeps.current_job(moons, request(moons, beta=1e-5, gamma=1.0)) is first  # the same βγ²
    moved = request(moons, beta=0.02)
    sweeps.current_job(moons, moved)
    assert jobs.points
    assert not set(jobs.points) & set(moved.plan.landscape.values())
    assert {point.method for point in jobs.points} == {"SLLC"}
    jobs.finish()
    sweeps.current_job(moons, request(moons, beta=0.02, sigma=0.5))
    assert jobs.points == moved.plan.points


def test_large_data_waits_to_be_asked_outlives_a_slider_and_resumes(jobs):
    large = load_builtin("moons", n_samples=5000)
    asked = request(large)
    assert sweeps.current_job(large, asked) is None
    sweeps.start(large, asked)
    assert sweeps.current_job(large, request(large, beta=1.0)).active
    jobs.finish(10, "cancelled")
    assert sweeps.current_job(large, asked).status == "cancelled"
    sweeps.start(large, asked)
    assert jobs.points == asked.plan.points[10:]
    other = load_builtin("xor", n_samples=5000)
    assert sweeps.current_job(other, request(other)) is None
    assert not jobs.job.active
