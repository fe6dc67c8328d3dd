"""A default model file is searched for every training row, in each form that the model gives a row."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from sllc_core import SLLCClassifier, SLLCWarning, load_model, read_dataset, save_model
from sllc_core.arrays import dense, unit_rows
from sllc_core.export.report import report_html
from sllc_core.model.file import model_bytes, read_model
from tests.model.samples import as_source, mixed_frame, run_on, sparse_source

TABLE = as_source(mixed_frame())


def rows_found(content, features):
    """How many rows have a multiple among the file's vectors: as prepared, scaled or embedded."""
    model, stored = read_model(io.BytesIO(content), "m"), dict(np.load(io.BytesIO(content)))
    del stored["model.json"]
    for name in [name.removesuffix(".indptr") for name in stored if name.endswith(".indptr")]:
        parts = tuple(stored.pop(f"{name}.{part}") for part in ("data", "indices", "indptr"))
        stored[name] = sparse.csr_array(parts, (len(parts[2]) - 1, features.shape[1])).toarray()
    prepared, found = model.prepared(features), np.zeros(features.shape[0], dtype=bool)
    for rows in map(dense, (prepared, model.steps.scaling(prepared), model.steps(prepared))):
        for array in stored.values():
            for vectors in (np.atleast_2d(array), np.atleast_2d(array).T):
                if vectors.shape[1] == rows.shape[1]:
                    signed = np.vstack([vectors, -vectors]).astype(float)
                    found |= cdist(unit_rows(rows), unit_rows(signed)).min(axis=1) < 1e-5
    return found.sum()


def training_rows(run):
    return run.dataset.take(run.data.split.train)


def with_tiny_classes():
    frame = mixed_frame()
    frame.loc[:4, ["height", "label"]] = [[30, "yew"], [31, "yew"], [-9, "fir"], [-8, "fir"], [-7, "fir"]]
    return as_source(frame)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        (TABLE, {}),
        (TABLE, {"kernel": "none"}),
        (TABLE, {"reasonable_fraction": 0.01}),
        (TABLE, {"n_prototypes": 6}),
        (TABLE, {"n_prototypes": 63}),
        (sparse_source(), {}),
        (sparse_source(width=3000), {}),
        (sparse_source(width=3000, words=60), {"kernel": "gaussian"}),
        (with_tiny_classes(), {}),
        (with_tiny_classes(), {"n_prototypes": 10}),
        (as_source(mixed_frame().loc[np.arange(30).repeat(4)]), {}),
    ],
)
def test_a_default_file_holds_no_training_row(source, settings):
    run = run_on(source, **settings)
    assert rows_found(model_bytes(run), training_rows(run)) == 0
    assert not run.fitted.rows_held


@pytest.mark.parametrize("kernel", ["auto", "gaussian"])
def test_words_of_a_single_document_leave_no_trace(kernel, tmp_path):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    shared, own = rng.poisson(1 + y[:, None], (40, 20)), np.eye(40).repeat(30, axis=1)
    rows = np.r_[0:40, 0]  # a copy makes no word common
    files = []
    for words in (own, own[:, ::-1] * 3):
        X = sparse.csr_array(np.c_[shared, words][rows])
        save_model(SLLCClassifier(kernel=kernel).fit(X, y[rows]), tmp_path / "m.sllc")
        files.append(dict(np.load(tmp_path / "m.sllc")))
    assert files[0]["sums"].any()
    assert all(np.array_equal(array, files[1][name]) for name, array in files[0].items())


def test_the_same_search_finds_them_in_format_1():
    path = Path(__file__).with_name("fixtures") / "table.sllc"
    held = load_model(path).steps.kernel_map.basis.shape[0]
    assert rows_found(path.read_bytes(), read_dataset(TABLE).features) >= held > 0


def test_the_papers_recipe_says_that_it_keeps_them(tmp_path):
    run = run_on(TABLE, recipe="paper")
    with pytest.warns(SLLCWarning, match="holds 63 training rows"):
        save_model(run, tmp_path / "m.sllc")
    assert rows_found((tmp_path / "m.sllc").read_bytes(), training_rows(run)) == 63


def test_a_lone_landmark_under_the_identity_penalty_is_declared():
    run = run_on(as_source(mixed_frame(classes=("no", "yes"))), regularizer="identity", l1_penalty=18.5)
    assert len(run.sllc.landmarks) in (1, 2)
    assert "one or two training rows" in run.fitted.rows_held


@pytest.mark.parametrize("with_rows", [False, True])
def test_a_report_holds_cells_only_when_asked(with_rows):
    frame = mixed_frame().assign(height=lambda rows: rows["height"].round() + 7000.25)
    frame["soil"] = frame["soil"].where(frame.index % 30 > 2, "marl " + frame.index.astype(str))
    page = report_html(run_on(as_source(frame)), with_rows=with_rows)
    packed = b"".join(base64.b64decode(each) for each in re.findall(r'"([A-Za-z0-9+/]{64,}={0,2})"', page))
    numbers = [np.float32(height).tobytes() in packed or str(height) in page for height in frame["height"]]
    assert numbers == [with_rows] * 90
    assert ("marl" in page, "loam" in page, "sllc-stage-parts" in page) == (with_rows,) * 3
    assert "height" in page


def test_a_class_that_was_left_out_is_not_named():
    frame = mixed_frame()
    frame.loc[0, "label"] = "ask Ann"
    described = np.load(io.BytesIO(model_bytes(run_on(as_source(frame), classes=("ash", "oak")))))
    assert [name in described["model.json"] for name in (b"ask Ann", b"elm", b"oak")] == [False, False, True]


@pytest.mark.parametrize(
    "cells",
    [
        [f"Person {row // 2}" for row in range(90)],
        ["fine" if row % 4 else f"rang about bill {row}" for row in range(90)],
    ],
)
def test_names_and_remarks_that_are_read_as_categories_are_declared(cells, tmp_path):
    with pytest.warns(SLLCWarning, match="values of “note” that only one or two rows have"):
        save_model(run_on(as_source(mixed_frame().assign(note=cells))), tmp_path / "m.sllc")


def test_a_few_rare_categories_are_not_taken_for_names():
    frame = mixed_frame()
    frame.loc[:3, "soil"] = ["marl", "peat", "silt", "chalk"]
    assert not run_on(as_source(frame)).fitted.rows_held
