"""Tables in memory are read as the same table in a file would be."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError, SettingsError
from sllc_core.reading.read import ReadOptions, read_dataset, read_query
from tests.reading.tables import assert_holds, clean_frame, read, said, source

FRAME = clean_frame()
FORMS = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "polars with categories": lambda frame: pl.from_pandas(frame).cast({"town": pl.Categorical}),
    "arrow": pa.table,
    "arrow in pieces": lambda frame: pa.Table.from_batches(pa.table(frame).to_batches(5)),
    "arrow with an index": lambda frame: pa.table(frame.set_axis(np.arange(len(frame)) ** 2)),
    "nullable": lambda frame: frame.convert_dtypes(),
    "backed by arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: frame.astype(object),
    "text": lambda frame: frame.astype("str"),
    "narrow": lambda frame: frame.astype({"weight": "float32", "visits": "uint16", "health": "category"}),
    "big-endian": lambda frame: frame.astype({"weight": ">f8"}),
    "nullable and narrow": lambda frame: frame.astype({"weight": "Float32"}),
    "sparse": lambda frame: frame.astype({"visits": pd.SparseDtype(float, 0)}),
    "decimals": lambda frame: frame.assign(income=frame["income"].astype("str").map(Decimal)),
    "unnamed index": lambda frame: frame.set_axis(np.arange(len(frame)) % 3),
    "identifying index": lambda frame: frame.set_axis(pd.Index(frame["visits"], name="customer")),
    "index that is kept": lambda frame: frame.set_index("town", drop=False),
    "levels of names": lambda frame: frame.set_axis(pd.MultiIndex.from_product([frame, [""]]), axis=1),
}


def assert_predicted_as_trained(frame, dataset):
    features, _ = read_query(frame, Preparation.fit(dataset.features, dataset.layout))
    pd.testing.assert_frame_equal(features, dataset.features)


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_frame_gives_the_same_table(form):
    frame = FORMS[form](FRAME)
    assert_holds(dataset := read_dataset(frame), FRAME)
    assert dataset.feature_names == ("weight", "income", "visits", "town")
    assert_predicted_as_trained(frame, dataset)


@pytest.mark.parametrize("form", ["pandas", "polars", "nullable", "backed by arrow", "objects"])
def test_gaps_booleans_and_notices_are_those_of_the_file(form):
    frame = FRAME.assign(id=range(24), member=pd.array([True, False] * 12), one=1, health=FRAME["weight"] > 0)
    frame = frame.astype({"health": "boolean"}).rename(columns={"health": "label"})
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)
    ours, expected = read_dataset(FORMS[form](frame)), read(frame.to_csv(index=False))
    pd.testing.assert_frame_equal(ours.features, expected.features)
    assert (ours.classes, ours.notices) == (("False", "True"), expected.notices)
    assert ours.labels.tolist() == expected.labels.tolist()


@pytest.mark.parametrize("form", [lambda frame: frame, pl.from_pandas])
def test_types_that_are_not_features_are_left_out(form):
    days = pd.date_range("2024-01-01", periods=24, tz="UTC")
    extras = {"at": days, "day": days.date, "tags": [["a"], []] * 12, "no": None}
    dataset = read_dataset(form(FRAME.assign(**extras, blob=[b"\xff", b"a"] * 12)))
    assert_holds(dataset, FRAME)
    assert "Left out as a date: “at” and “day”." in dataset.notices


def test_a_categorical_keeps_its_values_even_if_they_are_numbers_or_intervals():
    frame = pd.DataFrame({"zone": pd.Categorical([1, 2, 30, None] * 6, [30, 2, 1, 7])})
    frame["case"] = pd.Categorical(["Aa", "aa", "NA"] * 8)
    dataset = read_dataset(frame.assign(band=pd.cut(FRAME["weight"], [-99, 0, 99])))
    assert [set(cells.cat.categories) for _, cells in dataset.features.items()] == [
        {"1", "2", "30"},
        {"Aa", "aa", "NA"},
    ]
    assert dataset.classes == ("(-99, 0]", "(0, 99]")


def test_a_mixed_column_keeps_its_stored_numbers():
    frame = pd.DataFrame(
        {"a": [1.234, "2,5", "3,75", 4, None, "?", "high"], "label": [1, "1", 2, 2, 1, 2, 2]}
    )
    dataset = read_dataset(frame)
    np.testing.assert_array_equal(dataset.features["a"], [1.234, 2.5, 3.75, 4, np.nan, np.nan, np.nan])
    assert dataset.classes == ("1", "2") and "row 7 (“high”)" in said(dataset)


def test_whole_numbers_that_name_columns_are_names():
    frame = FRAME.iloc[:, ::-1].set_axis(range(5), axis=1)
    dataset = read_dataset(frame, ReadOptions(label=0, drop=(2,)))
    assert (dataset.classes[0], dataset.feature_names) == ("fair", ("1", "3", "4"))
    assert_predicted_as_trained(frame, dataset)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["x", "x", "", "town", "health"], ("x", "x (2)", "column 3", "town")),
        (pd.MultiIndex.from_arrays([[*"aabbc"], [1, 2, 1, 2, ""]]), ("a 1", "a 2", "b 1", "b 2")),
    ],
)
def test_names_become_distinct_text(names, expected):
    frame = FRAME.set_axis(names, axis=1)
    dataset = read_dataset(frame)
    assert dataset.feature_names == expected
    assert_predicted_as_trained(frame, dataset)


def test_a_named_index_may_hold_a_feature_or_the_label():
    frame = FRAME.rename(columns={"health": "class"}).set_index(["class", "town", np.arange(24)])
    assert_holds(dataset := read_dataset(frame), FRAME[["town", "weight", "income", "visits", "health"]])
    assert_predicted_as_trained(frame, dataset)
    assert "Left out as an identifier: “income”." in read_dataset(FRAME.set_index("income")).notices


def test_frames_and_files_serve_as_each_others_test_rows():
    train, test = FRAME[:16], FRAME[16:]
    files = [source(part.to_csv(index=False)) for part in (train, test)]
    expected = read_dataset(files[0], test=files[1])
    numbered = test.set_axis(range(5), axis=1)
    for first, second in [(train, files[1]), (files[0], pa.table(test.iloc[:, ::-1])), (train, numbered)]:
        dataset = read_dataset(first, test=second)
        pd.testing.assert_frame_equal(dataset.features, expected.features)
        assert (dataset.n_train, dataset.labels.tolist()) == (16, expected.labels.tolist())
    with pytest.raises(DataError, match="“test frame” is missing 1 column used in training: “town”"):
        read_dataset(train, test=test.drop(columns="town"))


def test_the_dataset_does_not_change_with_the_frame():
    frame = FRAME.copy()
    dataset = read_dataset(frame)
    pd.testing.assert_frame_equal(frame, FRAME)
    frame.iloc[0, 0] = 1e6
    assert_holds(dataset, FRAME)


@pytest.mark.parametrize(
    ("thing", "cause"),
    [
        (pd.DataFrame(), "no rows"),
        (FRAME[:0], "no rows"),
        (pl.DataFrame(), "no rows"),
        (FRAME[["health"]], "only one column"),
        (FRAME.to_numpy(), "not ndarray"),
        (FRAME["health"], "not Series"),
        (pl.Series([1, 2]), "not Series"),
        (pl.LazyFrame({"a": [1]}), "not LazyFrame"),
        (None, "not NoneType"),
    ],
)
def test_what_is_no_table_is_refused_by_cause(thing, cause):
    with pytest.raises(DataError, match=cause):
        read_dataset(thing)


def test_labels_in_place_of_the_options_are_refused():
    with pytest.raises(SettingsError, match="ReadOptions, not Series"):
        read_dataset(FRAME.iloc[:, :4], FRAME["health"])


def test_a_dataset_describes_itself_in_one_line():
    assert repr(read_dataset(FRAME, test=FRAME[:6])) == (
        "<Dataset “frame”: 30 rows (6 for testing) × 4 features; label “health” "
        "with classes “fair”, “ill” and “very well”>"
    )
