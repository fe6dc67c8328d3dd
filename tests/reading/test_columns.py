import numpy as np
import pandas as pd
import pytest

from sllc_core.datasets.rules import is_imbalanced
from sllc_core.errors import DataError, SettingsError
from sllc_core.reading.label import choose_columns
from sllc_core.reading.read import ReadOptions, make_dataset, read_table
from sllc_core.reading.values import parse_number
from tests.reading.tables import clean_frame, read, said, source

FRAME = clean_frame(40)


def with_column(name, values, at=0):
    frame = FRAME.copy()
    frame.insert(at, name, values)
    return frame.to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,234", {".": 1234, ",": 1.234}),
        ("0,234", {",": 0.234}),
        ("1.234,5", {",": 1234.5}),
        ("12,34,567", {".": 1234567}),
        ("−1.5E3", {".": -1500}),
        ("($ 2.50)", {".": -2.5}),
        ("2.5-", {".": -2.5}),
        ("１２", {".": 12, ",": 12}),
        *[(text, {}) for text in ["1,2,3", "1.2.2024", "10²", "1-2", "$", "<5", "1_000", "5$000", "--5"]],
    ],
)
def test_numbers_as_people_write_them(text, expected):
    assert parse_number(text) == expected


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("PatientId", np.arange(40) * 7, "identifier"),
        ("code", [f"P-{at}" for at in range(40)], "identifier"),
        ("seen", pd.date_range("2024-01-01", periods=40).strftime("%d.%m.%Y"), "date"),
        ("seen", pd.date_range("2024-01-01", periods=40).strftime("%b %d, %Y %H:%M"), "date"),
        ("remark", [f"came back after {at} days" for at in range(40)], "text"),
        ("blank", "", "empty"),
        ("salary", np.arange(40) * 977 + 20_000, "number"),
        ("dose", np.arange(1, 41), "number"),
        ("body mass index", np.arange(40)[::-1], "number"),
        ("lipid", np.arange(40) * 3, "number"),
        ("seats", np.resize(["2", "4", "more"], 40), "category"),
        ("pain", np.resize(["none", "mild", "severe"], 40), "category"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_kinds_of_column(name, values, kind):
    content = with_column(name, values)
    column, dataset = read_table(source(content)).column(name), read(content)
    assert column.kind == kind
    assert column.n_missing == 0
    assert (name in dataset.feature_names) == (kind in ("number", "category"))
    assert name in dataset.feature_names or f"“{name}”" in said(dataset)


def test_a_constant_column_is_left_out_with_a_notice():
    dataset = read(with_column("site", "north"))
    assert "site" not in dataset.feature_names
    assert "constant: “site”" in said(dataset)


def test_stray_text_is_named_by_row_and_marks_for_missing_are_not():
    values = ["1.5", "?", "oops", " NA", "inf", "n/a", "", *map(str, range(33))]
    dataset = read(with_column("dose", values))
    assert dataset.features["dose"].isna().tolist() == [False] + [True] * 6 + [False] * 33
    assert "2 other cells will count as missing: row 3 (“oops”) and row 5 (“inf”)" in said(dataset)


def test_a_value_in_another_unit_is_not_misread():
    dataset = read(with_column("mass", ["500 g", *(f"{at} kg" for at in range(39))]))
    assert np.isnan(dataset.features["mass"][0])
    assert dataset.features["mass"][3] == 2


def test_rows_with_no_label_are_left_out_and_the_others_keep_their_numbers():
    dataset = read("a,label\n1.5,x\n2.5,\n3.5,y\n4.5,?\n5.5,x\n")
    assert dataset.source_rows.tolist() == [1, 3, 5]
    assert "2 rows with no label: rows 2 and 4" in said(dataset)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "2", "2.0", "", "2"], ("2", "10")),
        (["+1", "-1", "+1", "1"], ("-1", "+1")),
        (["+", "-", "+", "-"], ("+", "-")),
        (["None", "Mild", "none ", "None"], ("Mild", "None")),
    ],
)
def test_classes_keep_their_spelling(labels, classes):
    assert read("a,label\n" + "".join(f"{at}.5,{x}\n" for at, x in enumerate(labels))).classes == classes


@pytest.mark.parametrize(
    ("order", "label"),
    [(["health", "weight", "income"], "health"), (["weight", "health", "income"], "health")],
)
def test_the_label_is_found_when_it_is_not_last(order, label):
    dataset = read(FRAME[order].to_csv(index=False))
    assert dataset.label_name == label
    assert f"label is taken to be “{label}”" in said(dataset)


def test_a_refused_label_still_leaves_a_table_to_correct():
    table = read_table(source(FRAME.rename(columns={"income": "target"}).to_csv(index=False)))
    assert choose_columns(table, ReadOptions()).label.name == "target"
    assert (len(table), len(table.columns)) == (40, 5)
    with pytest.raises(DataError, match=r"“target” is continuous.*possible: “town” and “health”"):
        make_dataset(table, ReadOptions())
    for label in ("town", " Town", 4, "4"):
        assert make_dataset(table, ReadOptions(label=label)).label_name == "town"


def test_columns_can_be_dropped_and_retyped():
    content = with_column("ward", np.resize([7, 8, 10], 40))
    dataset = read(content, drop=("income", 2), types=(("ward", "category"),))
    assert dataset.feature_names == ("ward", "visits", "town")
    assert list(dataset.features["ward"].cat.categories) == ["7", "8", "10"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": "nope"}, "no column “nope”"),
        ({"label": 0}, "no column “0”"),
        ({"drop": ("nope",)}, "no column “nope”"),
        ({"label": "town", "drop": ("town",)}, "cannot be dropped"),
        ({"drop": (1, 2, 3, 4)}, "No column is left"),
        ({"skip_rows": 999}, "no rows are left"),
        ({"skip_rows": -1}, "0 or more"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "ascii"}, "not ascii text"),
        ({"separator": "ab"}, "one ASCII character"),
        ({"format": "parquet"}, "not Parquet"),
        ({"format": "xlsx"}, "not a spreadsheet"),
        ({"format": "arff"}, "no @data"),
        ({"format": "libsvm"}, "Line 1"),
        ({"types": (("town", "colour"),)}, "column type"),
    ],
)
def test_options_that_cannot_be_used_are_refused(options, cause):
    with pytest.raises((DataError, SettingsError), match=cause):
        read(FRAME.to_csv(index=False), **options)


@pytest.mark.parametrize("leak", [FRAME.health.str[0], FRAME.health.str.len() + np.linspace(0, 0.9, 40)])
def test_a_column_that_gives_the_label_away_is_named(leak):
    assert "“leak” gives the label away" in said(read(with_column("leak", leak)))
    assert not read(FRAME.to_csv(index=False)).notices


def test_imbalance_is_named_and_does_not_make_every_column_a_leak():
    dataset = read(clean_frame(400).assign(health=["ill"] * 4 + ["well"] * 396).to_csv(index=False))
    assert is_imbalanced(dataset)
    assert len(dataset.notices) == 1
    assert "“well” has 396 rows and “ill” 4" in said(dataset)
