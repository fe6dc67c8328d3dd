import pytest
from numpy.linalg import LinAlgError

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import DataError
from sllc_core.run.settings import Settings
from sllc_core.studies import learned
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.sweeps import Point, sweep


def tuning_reasons(dataset):
    return [
        each.reason for part in sweep(dataset, Settings(), [Point("Cosine", 1.0)]) for each in part.values()
    ]


def comparison_reasons(dataset):
    return [each.problem for each in list(compare(dataset, methods=["cosine"], runs=1))[-1].outcomes]


def map_reasons(dataset):
    _, failure = next(fit_similarities(dataset))
    return [failure.reason]


@pytest.fixture(params=[tuning_reasons, comparison_reasons, map_reasons])
def reasons_after(request, monkeypatch):
    """Why a study skipped its points, when choosing landmarks raises the given error."""

    def run(error):
        def failing(*_):
            raise error

        monkeypatch.setattr(learned, "select_landmarks", failing)
        return request.param(load_builtin("moons", n_samples=40))

    return run


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (DataError("Add rows."), "Add rows."),
        (LinAlgError("Singular matrix\nand more"), "LinAlgError: Singular matrix"),
        (MemoryError("Too large."), "MemoryError: Too large."),
    ],
)
def test_an_expected_failure_costs_one_point(reasons_after, error, reason):
    assert reasons_after(error) == [reason]


@pytest.mark.parametrize("bug", [TypeError, ValueError, IndexError])
def test_a_bug_ends_the_study(reasons_after, bug):
    with pytest.raises(bug, match="our mistake"):
        reasons_after(bug("our mistake"))
