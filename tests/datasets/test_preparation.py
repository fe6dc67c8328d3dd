import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError
from sllc_core.model.archive import DamageError
from sllc_core.model.contents import describe_preparation, read_preparation

FEATURES = pd.DataFrame(
    {"size": [1, 2, 9, np.nan, 100], "colour": pd.Categorical(["red", "blue", "red", None, "green"])}
)
FITTED = Preparation.fit(FEATURES[:4])
SAVED = json.loads(json.dumps(describe_preparation(FITTED)))


def test_fills_and_categories_come_from_training_rows_alone():
    rows = FITTED.transform(FEATURES)
    assert FITTED.output_names == (
        "size",
        "colour = blue",
        "colour = red",
        "size is missing",
        "colour is missing",
    )
    assert rows[:, :3].tolist() == [[1, 0, 1], [2, 1, 0], [9, 0, 1], [2, 0, 1], [100, 0, 0]]
    assert np.array_equal(rows[:, 3:], FEATURES.isna())
    assert FITTED.sources.tolist() == [0, 1, 1, 0, 1]
    assert rows.flags.c_contiguous
    assert FITTED.unseen(FEATURES[:4]) == []
    assert "“green”" in FITTED.unseen(FEATURES)[0]


def test_columns_that_are_empty_in_training_give_finite_rows():
    assert np.isfinite(Preparation.fit(FEATURES[3:4]).transform(FEATURES)).all()


def test_sparse_rows_stay_sparse():
    rows = sparse.eye_array(3, format="csr")
    assert isinstance(Preparation.fit(rows).transform(rows), sparse.csr_array)


def test_json_round_trip():
    assert read_preparation(SAVED) == FITTED


@pytest.mark.parametrize(
    "damage",
    [
        {"inputs": []},
        {"inputs": [{"name": "a", "fill": float("nan")}]},
        {"inputs": [{"name": "a", "categories": ["x"], "fill": 1}]},
        {"inputs": [{"name": "a", "categories": [1], "fill": 0}]},
        {"inputs": [], "sparse_width": 10**12},
        {"layout": {}},
    ],
)
def test_damaged_json_is_refused(damage):
    with pytest.raises(DamageError, match="description of the columns"):
        read_preparation(SAVED | damage)


def test_encoding_past_the_cell_limit_names_the_widest_column(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 12)
    with pytest.raises(DataError, match="leave out “colour”"):
        FITTED.transform(FEATURES)
