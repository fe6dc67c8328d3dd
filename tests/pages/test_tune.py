from dataclasses import replace

import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.evaluation.scores import PooledScore
from sllc_core.progress import Cancelled
from sllc_core.run.settings import Settings
from sllc_core.studies.sweeps import Plan
from sllc_ui.session import sweeps, visitors


@pytest.fixture(autouse=True)
def one_visitor(started):
    started.are_held = True
    with visitors.serving(visitors.Visitor()):
        yield


def points(started):
    return started.work.args[-1]


def finish(started, stop_after=None):
    def work(progress):
        yield dict.fromkeys(points(started)[:stop_after], PooledScore(1, 1, 1))
        if stop_after:
            raise Cancelled

    started[-1]._run(work)


def request(dataset, **changes):
    return sweeps.Request(dataset.fingerprint, Plan(replace(Settings(beta=1e-3), **changes)))


def test_small_data_follows_the_sliders_and_repeats_no_point(started):
    moons = load_builtin("moons")
    first = sweeps.current(moons, request(moons))
    finish(started)
    assert sweeps.current(moons, request(moons, beta=1e-5, gamma=1.0)) is first  # the same βγ²
    moved = request(moons, beta=0.02)
    sweeps.current(moons, moved)
    assert points(started)
    assert not set(points(started)) & set(moved.plan.landscape.values())
    assert {point.method for point in points(started)} == {"SLLC"}
    finish(started)
    narrower = request(moons, beta=0.02, sigma=0.5)
    sweeps.current(moons, narrower)
    assert points(started) == narrower.plan.points


def test_a_new_sigma_and_beta_repeat_no_cell_of_their_landscape(started):
    moons = load_builtin("moons")
    first, second = (
        sweeps.Request(moons.fingerprint, Plan(each, sigmas=(0.2, 0.5)))
        for each in (Settings(beta=1e-3), Settings(beta=0.1, sigma=0.5))
    )
    sweeps.current(moons, first)
    finish(started)
    sweeps.current(moons, second)
    assert points(started)
    assert not set(points(started)) & set(second.plan.sigma_landscape.values())


def test_large_data_waits_to_be_asked_outlives_a_slider_and_resumes(started):
    large = load_builtin("moons", n_samples=5000)
    asked = request(large)
    assert sweeps.current(large, asked) is None
    sweeps.start(large, asked)
    assert sweeps.current(large, request(large, beta=1.0)).active
    finish(started, stop_after=10)
    assert sweeps.current(large, asked).status == "cancelled"
    sweeps.start(large, asked)
    assert points(started) == asked.plan.points[10:]
    other = load_builtin("xor", n_samples=5000)
    assert sweeps.current(other, request(other)) is None
    assert not started[-1].owners
