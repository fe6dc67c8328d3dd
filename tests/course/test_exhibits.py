"""Every lesson copes with whatever the reader does to the controls."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from sllc_core.course.contents import LESSONS, SLIDES
from sllc_core.course.slide import Viewed
from sllc_core.course.words import rounded
from sllc_core.datasets.rules import dataset_from_points
from sllc_core.errors import DataError
from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.pictures import Picture
from sllc_core.reading.read import read_dataset
from sllc_core.run.fit import fit_run
from sllc_core.run.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.errors.SLLCWarning", "error::RuntimeWarning")
EXHIBITS = {name: each.exhibit for name, each in SLIDES.items()} | {
    f"{name} why": each.evidence for name, each in LESSONS.items() if each.evidence
}
SMALL = Settings(n_samples=40)


def words(exhibit):
    text = f"{exhibit.reading} {exhibit.note}"
    assert exhibit.reading or exhibit.charts
    assert not {"nan", "nan%", "inf"} & set(text.replace("*", " ").split())
    for item in exhibit.charts:
        if isinstance(item, Figure | Picture):
            json.loads(item.json, parse_constant=pytest.fail)  # a browser cannot parse NaN or Infinity
    return text


@pytest.mark.parametrize("name", EXHIBITS)
def test_every_figure_is_valid_plotly(fitted, name):
    exhibit = EXHIBITS[name](Viewed(fitted(SMALL).run))
    assert words(exhibit)
    assert all(item.to_plotly().data for item in exhibit.charts if isinstance(item, Figure))


@pytest.mark.parametrize(
    "change",
    [
        {"n_samples": 10, "test_share": 0.8, "n_components": 1, "intercept": False},
        {"beta": 1e-8, "gamma": 0.01, "reasonable_fraction": 0.002, "noise": 0.0},
        {"beta": 100.0, "gamma": 1.0, "regularizer": "l21", "l1_penalty": 1000.0},
        {"dataset": "iris", "kernel": "none", "regularizer": "identity", "balanced": True},
        {"n_prototypes": 3},
    ],
    ids=["tiny", "hard", "nothing left", "three classes", "prototypes"],
)
def test_the_ends_of_the_controls(fitted, change):
    problem = Viewed(fitted(replace(SMALL, **change)).run)
    for name, exhibit in EXHIBITS.items():
        if name.startswith("svm") and len(problem.train) == 2:
            with pytest.raises(DataError, match="none can be held out"):
                exhibit(problem)
        else:
            assert words(exhibit(problem))


def test_classes_that_cancel_out():
    points, labels = np.ones((20, 2)), np.arange(20) % 2
    problem = Viewed(
        fit_run(dataset_from_points(points, labels, ("a", "b"), name="same"), Settings(recipe="paper"))
    )
    assert not problem.learner.mean_.any()
    said = {name: words(exhibit(problem)) for name, exhibit in EXHIBITS.items()}
    assert "No number of rows would help" in said["bound"]


def test_wide_sparse_rows_work_or_are_refused_by_the_lessons_that_need_a_full_matrix(tmp_path):
    rows = sparse.random(60, 5000, density=0.02, random_state=0, format="csr")
    dump_svmlight_file(rows, np.arange(60) % 2, str(tmp_path / "wide.svm"))
    problem = Viewed(fit_run(read_dataset(tmp_path / "wide.svm"), Settings()))
    assert sparse.issparse(problem.train.rows)
    for name, exhibit in EXHIBITS.items():
        if name.split()[0] in ("mahalanobis", "results", "overfitting"):
            with pytest.raises(DataError, match="full matrix"):
                exhibit(problem)
        else:
            assert words(exhibit(problem))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (0.12345, "0.123"),
        (10_763, "10,800"),
        (0.9997, "0.9997"),
        (1e-5, "10⁻⁵"),
        (-2.07e11, "−2.07 × 10¹¹"),
    ],
)
def test_numbers_are_written_for_a_reader(value, text):
    assert rounded(value) == text
