"""A later file means what the training file meant: its units, booleans, labels and row numbers."""

import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from odf import opendocument, table, text

from sllc_core import ReadOptions, Settings, fit_run, load_model, read_dataset, save_model, select_classes
from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError, SettingsError, SLLCWarning
from sllc_core.export.tables import prediction_table
from sllc_core.model.model import as_model
from sllc_core.model.prediction import predict_rows, predict_test_rows, read_rows
from sllc_core.reading.read import Source, read_features, read_query, read_table
from tests.model.samples import as_source, run_on
from tests.reading.tables import said, source

RNG = np.random.default_rng(0)
POINTS = RNG.integers(2, 99, 60)
IS_HIGH = POINTS > 50
BASE = pd.DataFrame({"x": POINTS, "z": RNG.normal(size=60).round(2), "label": np.where(IS_HIGH, "up", "low")})


def written(form, values=POINTS):
    return as_source(BASE.assign(x=[form.format(value) for value in values]))


def saved(write, **options):
    stream = io.BytesIO()
    write(stream, **options)
    return Source("table", stream.getvalue())


def as_xlsx(values, number_format="0%"):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    for row in [BASE.columns, *BASE.assign(x=values).to_numpy()]:
        sheet.append(list(row))
    for cell in sheet["A"]:
        cell.number_format = number_format
    return saved(book.save)


def as_ods(fractions):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="data")
    book.spreadsheet.addElement(sheet)
    for row in [BASE.columns, *BASE.assign(x=fractions).to_numpy()]:
        sheet.addElement(line := table.TableRow())
        for kind, value in zip(["percentage", "float", "string"], row, strict=True):
            stored = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": kind, "value": value}
            )
            line.addElement(cell := table.TableCell(**stored))
            cell.addElement(text.P(text=str(value)))
    return saved(book.write)


def prepared(training):
    dataset = read_dataset(training)
    return dataset, Preparation.fit(dataset.features, dataset.layout)


def later(preparation, rows):
    """The features and the notices of a file or a frame."""
    if isinstance(rows, Source):
        new = read_features(rows, preparation)
        return new.features, said(new)
    features, notices = read_query(rows, preparation)
    return features, " ".join(notices)


def assert_read_as_in_training(training, rows):
    """As rows to predict, and as a test file. Gives the notices."""
    dataset, preparation = prepared(training)
    expected = preparation.transform(dataset.features)
    features, notices = later(preparation, rows)
    np.testing.assert_allclose(preparation.transform(features), expected, rtol=1e-14)
    both = read_dataset(training, test=rows)
    np.testing.assert_allclose(preparation.transform(both.features[60:]), expected, rtol=1e-14)
    assert both.labels[60:].tolist() == dataset.labels.tolist()
    return notices


def reloaded(training, folder):
    save_model(run_on(training), folder / "model.sllc")
    return load_model(folder / "model.sllc")


def predicted(model, rows):
    return predict_rows(model, read_rows(model, rows, ReadOptions()))


def unrecorded(preparation):
    """As from a model file of format 1."""
    return replace(preparation, layout=replace(preparation.layout, measures=()))


MARKED = {
    "csv": written("{}%"),
    "xlsx": as_xlsx(POINTS / 100),
    "own format": as_xlsx(POINTS / 100, "0.0%;[Red]-0.0%"),
    "partly typed": as_xlsx([f"{value}%" if value % 5 == 0 else value / 100 for value in POINTS]),
    "ods": as_ods(POINTS / 100),
    "frame of text": BASE.assign(x=[f"{value} %" for value in POINTS]),
}
PLAIN = {
    "points": written("{}"),
    "fractions": BASE.assign(x=POINTS / 100),
    "sign as a suffix": as_xlsx(POINTS, '0"%"'),
}


@pytest.mark.parametrize("second", MARKED)
@pytest.mark.parametrize("first", MARKED)
def test_percentages_mean_the_same_however_they_are_saved(first, second):
    assert "percent" not in assert_read_as_in_training(MARKED[first], MARKED[second])


@pytest.mark.parametrize("plain", PLAIN)
@pytest.mark.parametrize("marked", ["csv", "xlsx"])
def test_percentages_that_one_file_does_not_mark_are_judged_by_size_and_named(marked, plain):
    assert "Judging by their size" in assert_read_as_in_training(PLAIN[plain], MARKED[marked])
    is_rescaled = (marked == "xlsx") != (plain == "fractions")
    assert ("is read as 35%" in assert_read_as_in_training(MARKED[marked], PLAIN[plain])) == is_rescaled


@pytest.mark.parametrize(("cell", "value"), [("0.5%", 0.005), ("900%", 9)])
def test_marked_percentages_are_converted_whatever_their_size(cell, value):
    features, notices = later(prepared(MARKED["xlsx"])[1], source(f"x,z\n{cell},1\n"))
    assert (features["x"].tolist(), notices) == ([value], "")


def test_plain_numbers_are_never_rescaled():
    features, notices = later(prepared(PLAIN["fractions"])[1], PLAIN["points"])
    assert (features["x"].tolist(), notices) == (POINTS.tolist(), "")


def test_a_saved_model_remembers_its_percentages(tmp_path):
    model = reloaded(MARKED["csv"], tmp_path)
    expected = predicted(model, MARKED["csv"]).scores[:, 0]
    np.testing.assert_allclose(predicted(model, MARKED["xlsx"]).scores[:, 0], expected)
    with pytest.warns(SLLCWarning, match="0.35 is read as 35%"):
        np.testing.assert_allclose(model.decision_function(PLAIN["fractions"]), expected)


@pytest.mark.parametrize(("way", "values"), [("csv", POINTS), ("xlsx", POINTS / 100)])
def test_a_model_that_recorded_no_unit_reads_as_it_did_and_names_the_doubt(way, values):
    features, notices = later(unrecorded(prepared(MARKED[way])[1]), MARKED[way])
    assert features["x"].tolist() == values.tolist()
    assert "does not record" in notices


@pytest.mark.parametrize(
    ("first", "second", "units"),
    [
        ("{} kg", written("{} lb"), "“lb”.*“kg”"),
        ("{} kg", written("{}", [f"{x} {'lb' if x % 3 else 'kg'}" for x in POINTS]), "“lb”.*“kg”"),
        ("{} kg", BASE.assign(x="3 lb"), "“lb”.*“kg”"),
        ("{} m", written("{} ms"), "“ms”.*“m”"),
        ("${}", written("{} €"), r"“€”.*“\$”"),
        ("{} EUR", written("GBP {}"), "“GBP”.*“EUR”"),
        ("{}%", written("{}‰"), "“‰”.*“%”"),
        ("{} kg", MARKED["xlsx"], "“%”.*“kg”"),
    ],
)
def test_another_unit_is_refused_by_name(first, second, units):
    with pytest.raises(DataError, match=units):
        later(prepared(written(first))[1], second)
    with pytest.raises(DataError, match=units):
        read_dataset(written(first), test=second)


@pytest.mark.parametrize(
    ("first", "second"),
    [("{} kg", "{}KG"), ("{}kg", "{}  kg "), ("{} lb", "{} lbs"), ("€{}", "{} EUR"), ("{} kg", "{}")],
)
def test_spellings_of_one_unit_and_plain_numbers_are_accepted(first, second):
    assert_read_as_in_training(written(first), written(second))


def test_a_column_may_spell_its_unit_in_several_ways():
    mixed = written("{}", [f"{value} {'kg' if value % 2 else 'KG'}" for value in POINTS])
    assert_read_as_in_training(mixed, written("{} Kg"))


def test_a_rare_cell_in_another_currency_counts_as_missing():
    features, notices = later(prepared(written("${}"))[1], written("{}", ["€5", *["$5"] * 59]))
    assert features["x"].isna().tolist() == [True] + [False] * 59
    assert "row 1 (“€5”)" in notices


@pytest.mark.parametrize(("form", "zero"), [(" ${} ", " $-   "), ("£ {}", "£ -"), (" {} € ", " -   € ")])
def test_the_accounting_formats_dash_is_zero(form, zero):
    amounts = POINTS * (POINTS % 3 > 0)
    book, text = as_xlsx(amounts, "General"), written("{}", [form.format(x) if x else zero for x in amounts])
    assert assert_read_as_in_training(book, text) == ""
    assert_read_as_in_training(text, book)


def in_words(false, true):
    return as_source(BASE.assign(x=np.where(POINTS % 2, true, false), label=np.where(IS_HIGH, true, false)))


FLAGS = BASE.assign(x=POINTS % 2 == 1, label=IS_HIGH)
BOOLEANS = {
    "True": in_words("False", "True"),
    "TRUE": in_words("FALSE", "TRUE"),
    "1": in_words("0", "1"),
    "1.0": in_words("0.0", "1.0"),
    "yes": in_words("no", "Yes"),
    "WAHR": in_words("FALSCH", "WAHR"),
    "VRAI": in_words("FAUX", "VRAI"),
    "xlsx": saved(FLAGS.to_excel, index=False),
    "parquet": saved(FLAGS.to_parquet),
    "frame": FLAGS,
    "frame of numbers": FLAGS.astype({"x": int, "label": int}),
}


@pytest.mark.parametrize("second", BOOLEANS)
@pytest.mark.parametrize("first", ["True", "1", "yes", "WAHR", "parquet"])
def test_booleans_mean_the_same_however_they_are_written(first, second):
    assert assert_read_as_in_training(BOOLEANS[first], BOOLEANS[second]) == ""


@pytest.mark.parametrize(("first", "second"), [("TRUE", "1"), ("1", "xlsx")])
def test_the_labels_of_a_file_to_predict_may_be_booleans_of_another_form(first, second):
    model = as_model(run_on(BOOLEANS[first]))
    assert predicted(model, BOOLEANS[second]).labels.codes.tolist() == IS_HIGH.tolist()


def test_a_mark_or_a_gap_is_true_or_false():
    training = as_source(BASE.assign(x=np.where(POINTS % 2, "yes", "")))
    assert_read_as_in_training(training, BASE.assign(x=FLAGS["x"]))


def test_other_codes_are_not_taken_for_booleans():
    codes = written("{}", 1 + POINTS % 2)
    with pytest.raises(DataError, match="must hold numbers"):
        later(prepared(codes)[1], BOOLEANS["yes"])
    assert "not seen in training, in 60 rows" in later(prepared(BOOLEANS["yes"])[1], codes)[1]


@pytest.mark.parametrize(
    ("spellings", "values"),
    [
        (("0", "1"), (0, 1)),
        (("-1", "+1"), (-1, 1)),
        (("2.0", "10.0"), (2, 10)),
        (("FALSE", "TRUE"), (False, True)),
        (("007", "12"), ("007", "12")),
        (("1", "many"), ("1", "many")),
        (("no", "yes"), ("no", "yes")),
    ],
)
def test_classes_keep_their_type_in_python_and_their_spelling_in_a_table(spellings, values, tmp_path):
    training = as_source(BASE.assign(label=np.array(spellings)[IS_HIGH.astype(int)]))
    model = reloaded(training, tmp_path)
    assert repr(tuple(np.unique(model.predict(BASE)).tolist())) == repr(values)
    answers = prediction_table(predicted(model, training))
    assert set(answers["prediction"]) == set(answers["label"]) == set(spellings)


@pytest.mark.parametrize("kind", ["str", "object", "category"])
def test_labels_that_are_stored_as_strings_stay_strings(kind):
    frame = BASE.assign(label=np.where(IS_HIGH, "1", "0")).astype({"label": kind})
    assert (
        read_dataset(frame).class_values == read_dataset(saved(frame.to_parquet)).class_values == ("0", "1")
    )


def test_choosing_classes_does_not_change_their_type():
    dataset = read_dataset(as_source(BASE.assign(label=["1", "2", "many"] * 20)))
    assert select_classes(dataset, ["1", "2"]).class_values == ("1", "2")


NAMED = BASE.assign(name=[f"p{row}" for row in range(1, 61)])[["name", *BASE]]
GAPPY = NAMED.drop(index=[0, 2]).reindex(range(60))
NUMBERS = [2, *range(4, 61)]
TEXT = GAPPY.to_csv(index=False, lineterminator="\n")
WITH_EMPTY_ROWS = {
    "empty cells": source(TEXT),
    "empty lines": source(TEXT.replace(",,,", "")),
    "spaces": source(TEXT.replace(",,,", " ")),
    "windows": source(TEXT.replace(",,,", "").replace("\n", "\r\n")),
    "whitespace": source(TEXT.replace(",", " ")),
    "cell of several lines": source(TEXT.replace(",,,", "").replace("p2,", '"p2\n\n",')),
    "xlsx": saved(GAPPY.to_excel, index=False, startrow=2),
    "ods": saved(GAPPY.to_excel, index=False, engine="odf"),
}


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("way", WITH_EMPTY_ROWS)
def test_an_empty_row_keeps_its_number(way, is_large, monkeypatch):
    monkeypatch.setattr("sllc_core.reading.text.LARGE", 0 if is_large else 2**22)
    rows = WITH_EMPTY_ROWS[way]
    assert read_dataset(rows, test=rows).source_rows.tolist() == NUMBERS * 2
    assert read_features(rows, prepared(BASE)[1]).source_rows.tolist() == NUMBERS


@pytest.mark.parametrize("has_test_file", [False, True])
def test_answers_stay_with_their_person_below_an_empty_row(has_test_file):
    rows = source(TEXT)
    run = fit_run(read_dataset(rows, test=rows if has_test_file else None), Settings("upload"))
    answers = prediction_table(predict_test_rows(run, read_table(rows), read_table(rows)))
    assert answers["name"].tolist() == [f"p{row}" for row in answers["row"]]


def test_an_empty_row_cannot_be_explained():
    with pytest.raises(SettingsError, match="Row 3 holds no data"):
        predicted(as_model(run_on(BASE)), source(TEXT)).position(3)


def test_notices_name_the_rows_of_the_file():
    dataset = read_dataset(source(TEXT + "p61,oops,1,up\np62,1,1,\n"))
    assert "row 61 (“oops”)" in said(dataset)
    assert "no label: row 62" in said(dataset)
