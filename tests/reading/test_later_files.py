"""Test files and files to predict, which are read in the training file's terms."""

import json

import numpy as np
import pytest

from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError
from sllc_core.model.contents import describe_preparation, read_preparation
from sllc_core.reading.read import read_features
from tests.reading.tables import clean_frame, read, said, source

FRAME = clean_frame().assign(id=range(24), seats=np.resize(["2", "4", "more"], 24))
FRAME = FRAME[["id", "weight", "health", "income", "seats", "town"]]
TRAINING = FRAME.to_csv(index=False)


def fitted(content, **options):
    dataset = read(content, **options)
    preparation = Preparation.fit(dataset.features, dataset.layout)
    saved = json.loads(json.dumps(describe_preparation(preparation)))
    return read_preparation(saved), preparation.transform(dataset.features)


NEW_FILES = {
    "same": lambda rows: rows.to_csv(index=False),
    "no label": lambda rows: rows.drop(columns="health").to_csv(index=False),
    "empty label": lambda rows: rows.assign(health="").to_csv(index=False),
    "reordered": lambda rows: rows.iloc[:, ::-1].assign(extra="x").to_csv(sep=";", decimal=","),
    "renamed": lambda rows: rows.rename(columns=lambda name: f" {name.upper()}").to_csv(index=False),
    "respelled": lambda rows: rows.assign(town=rows.town.str.upper()).replace("2", "2.0").to_csv(index=False),
    "headerless": lambda rows: rows.to_csv(index=False, header=False),
    "headerless, no label": lambda rows: rows.drop(columns="health").to_csv(index=False, header=False),
    "headerless, features": lambda rows: rows.drop(columns=["id", "health"]).to_csv(
        index=False, header=False
    ),
}


@pytest.mark.parametrize("n_rows", [1, 2, 24])
@pytest.mark.parametrize("way", NEW_FILES)
def test_new_rows_are_encoded_as_in_training(way, n_rows):
    preparation, expected = fitted(TRAINING, label="health")
    new = read_features(source(NEW_FILES[way](FRAME[:n_rows])), preparation)
    np.testing.assert_array_equal(preparation.transform(new.features), expected[:n_rows])
    assert new.source_rows.tolist() == list(range(1, n_rows + 1))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            FRAME.drop(columns=["income", "town"]).to_csv(),
            "missing 2 columns used in training: “income” and “town”",
        ),
        ("1,2\n3,4\n", "has 2 columns and no names"),
        (FRAME.assign(income="high").to_csv(), "“income” must hold numbers"),
    ],
    ids=["names", "count", "type"],
)
def test_columns_that_do_not_match_are_named(content, cause):
    with pytest.raises(DataError, match=cause):
        read_features(source(content), fitted(TRAINING, label="health")[0])


def test_unseen_categories_and_gaps_are_named_and_their_rows_kept():
    content = "weight,income,seats,town\n1,,2,Oslo\n?,?,?,?\n"
    new = read_features(source(content), fitted(TRAINING, label="health")[0])
    assert len(new.features) == 2
    assert "not seen in training, in 1 row: “Oslo”" in said(new)
    assert "Filled 5 missing cells" in said(new)


def test_a_row_of_empty_cells_is_not_dropped_in_silence():
    preparation, _ = fitted("a,b,label\n1.5,2,x\n2.5,1,y\n")
    assert "Skipped 1 row" in said(read_features(source("a,b\n1,2\n,\n3,4\n"), preparation))


@pytest.mark.parametrize("content", ["a\n1.5\n7\n", "1.5\n7\n", "a\n1,5\n7\n", "1,5\n7,0\n"])
def test_a_model_of_one_feature_reads_a_file_of_one_column(content):
    preparation, _ = fitted("a;label\n1,5;x\n2,5;y\n")
    assert read_features(source(content), preparation).features["a"].tolist() == [1.5, 7]


@pytest.mark.parametrize(
    "content",
    [
        "tree\nred oak\nwhite oak\n",
        "red oak\r\nwhite oak\r\n",
        '"red oak"\n"white oak"\n',
        'tree label\n"red oak" x\n"white oak" y\n',
        "red oak,x\nwhite oak,y\n",
    ],
)
def test_a_lone_column_of_phrases_is_not_split_into_words(content):
    preparation, _ = fitted("tree,label\n" + "red oak,x\nwhite oak,y\n" * 3)
    assert read_features(source(content), preparation).features["tree"].tolist() == ["red oak", "white oak"]


def test_the_training_file_settles_an_ambiguous_decimal_mark():
    preparation, _ = fitted("a\tb\tlabel\n1,5\t1\tx\n2,5\t2\ty\n")
    assert read_features(source("a\tb\n1,234\t1\n"), preparation).features["a"].tolist() == [1.234]


@pytest.mark.parametrize("content", ["0 1:5\n", "1:5\n"])
def test_libsvm_rows_get_the_training_width_and_base(content):
    preparation, _ = fitted("1 0:1\n0 9:1\n")
    rows = preparation.transform(read_features(source(content), preparation).features)
    assert rows.toarray().tolist() == [[0, 5] + [0] * 8]


def test_a_libsvm_file_of_labels_alone_is_zero_rows():
    preparation, _ = fitted("1 0:1\n0 9:1\n")
    assert read_features(source("1\n0\n"), preparation).features.shape == (2, 10)


def test_libsvm_rows_fit_a_model_of_a_dense_table():
    preparation, _ = fitted("1 1:1 2:7 3:2\n0 1:2 2:7 3:1\n")
    assert preparation.transform(read_features(source("1 3:4\n"), preparation).features).tolist() == [[0, 4]]


def test_the_test_file_has_no_say_in_types_or_columns():
    training = "a,same,town,label\n1.5,7,Lyon,x\n2.5,7,Oslo,y\n3.5,7,Lyon,x\n"
    dataset = read(training, test="label;town;a;same\nY.;oslo;0,5;8\nx;12;oops;9\nz;Lyon;1;1\n;Lyon;1;1\n")
    assert (dataset.feature_names, dataset.classes, dataset.n_train) == (("a", "town"), ("x", "y"), 3)
    assert dataset.features["town"].tolist() == ["Lyon", "Oslo", "Lyon", "Oslo", "12"]
    assert dataset.labels.tolist() == [0, 1, 0, 1, 0]
    assert dataset.source_rows.tolist() == [1, 2, 3, 1, 2]
    assert "class is not in the training file (“z”)" in said(dataset)


@pytest.mark.parametrize(
    ("test", "cause"),
    [("a,b\n1,2\n", "no label column “label”"), ("a,b,label\n1,2,z\n", "its labels are “z”")],
)
def test_a_test_file_needs_the_training_labels(test, cause):
    with pytest.raises(DataError, match=cause):
        read("a,b,label\n1.5,2,x\n2.5,1,y\n", test=test)
