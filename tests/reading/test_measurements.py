"""Numbers that are not written as plain numbers: bounds, durations and dates."""

import io
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from sllc_core.errors import DataError
from sllc_core.reading.read import read_dataset
from tests.reading.tables import as_csv, read, said

SECONDS = [at * 4_567 for at in range(1, 31)]
LEVELS = [1 + at * 7 % 30 / 4 for at in range(30)]


def rows(cells, name="x"):
    return [[name, "tree"], *([cell, ("ash", "elm")[at % 2]] for at, cell in enumerate(cells))]


def beside_girth(cells, name):
    return as_csv([[f"{at * 7 % 11}.5" if at else "girth", *row] for at, row in enumerate(rows(cells, name))])


@pytest.mark.parametrize(
    ("bound", "value"), [("<0.6", 0.6), ("< 0.6", 0.6), ("≤0.6", 0.6), (">=1,200.5", 1200.5), ("65+", 65)]
)
@pytest.mark.parametrize("count", [2, 90])
def test_a_bound_among_numbers_is_its_value(bound, value, count):
    dataset = read(as_csv(rows([bound] * count + LEVELS)))
    assert dataset.features["x"].tolist() == [value] * count + LEVELS
    assert f"only a bound in {count} cells, which is read as the value: “{bound}” is" in said(dataset)
    assert "missing" not in said(dataset)


def test_bounds_with_a_unit_and_a_decimal_comma_in_a_test_file_too():
    cells = [f"{level} mg".replace(".", ",") for level in LEVELS]
    dataset = read(as_csv(rows([*cells, "<0,6 mg"]), ";"), test=as_csv(rows(["<0.5 mg", ">9 mg"])))
    assert dataset.features["x"].tolist() == [*LEVELS, 0.6, 0.5, 9]


def test_a_bound_in_the_first_row_is_a_name_only_beside_other_names():
    assert read(as_csv(rows(LEVELS, "<5"))).feature_names == ("<5",)
    assert len(read(as_csv(rows(["<0.6", *LEVELS, "<0.6", *LEVELS])[1:]))) == 62


@pytest.mark.parametrize("bands", [["<5", "5-10", ">10"], ["0", "1", "2+"], ["<=50", ">50"]])
def test_bands_stay_categories(bands):
    assert set(read(as_csv(rows(bands * 10))).features["x"].cat.categories) == set(bands)


@pytest.mark.parametrize(
    "write",
    [
        lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}",
        lambda s: f"{s // 60}:{s % 60:02}",
        lambda s: f"{s // 3600}h {s // 60 % 60}m {s % 60}s",
        lambda s: f"{s // 60} min {s % 60} sec",
        lambda s: str(timedelta(seconds=s)),
        lambda s: str(pd.Timedelta(seconds=s)),
        lambda s: pd.Timedelta(seconds=s).isoformat(),
    ],
)
def test_durations_in_text_are_seconds(write):
    dataset = read(as_csv(rows(map(write, SECONDS))), test=as_csv(rows(["1:00:30", "45m"])))
    assert dataset.features["x"].tolist() == [*SECONDS, 3630, 2700]
    assert f"durations, which are read as seconds: “{write(4567)}” is 4,567." in said(dataset)


def test_stored_durations_are_seconds_though_all_are_under_a_day():
    names, *body = rows(timedelta(seconds=each) for each in SECONDS[:12])
    frame, book = pd.DataFrame(body, columns=names), openpyxl.Workbook()
    for row in [names, *body]:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    for dataset in (read_dataset(frame), read(frame.to_parquet()), read(stream.getvalue())):
        assert dataset.features["x"].tolist() == SECONDS[:12]


def test_durations_at_the_end_are_not_taken_for_the_label():
    content = "girth,tree,wait\n" + "".join(
        f"{at}.5,{'ab'[at % 2]},{at % 3 * 20}:00:00\n" for at in range(24)
    )
    assert (read(content).label_name, read(content).feature_names) == ("tree", ("girth", "wait"))


def test_what_may_be_a_time_of_day_is_a_duration_only_on_request():
    content = beside_girth([str(timedelta(seconds=each)) for each in SECONDS[:12]], "x")
    assert "Left out as a date: “x”" in said(read(content))
    assert read(content, types=(("x", "number"),)).features["x"].tolist() == SECONDS[:12]


def test_durations_are_refused_where_training_had_plain_numbers():
    with pytest.raises(DataError, match=r"hours:minutes:seconds.*but was in “plain numbers”"):
        read(as_csv(rows(LEVELS)), test=as_csv(rows(["26:00:00", "1:30:00"])))


def test_a_stray_duration_among_later_minutes_is_missing():
    minutes = [f"{level} min" for level in LEVELS]
    dataset = read(as_csv(rows(minutes)), test=as_csv(rows([*minutes, "1h 30m"])))
    np.testing.assert_array_equal(dataset.features["x"], [*LEVELS, *LEVELS, np.nan])
    assert "seconds" not in said(dataset)


DAYS = np.arange(30) * 37 % 400
SERIALS = {
    "days": 45_000 + DAYS,
    "days and hours": 45_000 + DAYS * 1.01,
    "Unix seconds": 1_700_000_000 + DAYS * 86_400,
    "year, month and day": (pd.Timestamp("2024") + pd.to_timedelta(DAYS, "D")).strftime("%Y%m%d"),
}


@pytest.mark.parametrize("form", SERIALS)
def test_a_date_as_a_number_is_left_out_by_its_name_or_else_pointed_out(form):
    assert "Left out as a date: “start date”" in said(read(beside_girth(SERIALS[form], "start date")))
    content = beside_girth(SERIALS[form], "planted")
    assert "may be dates saved as numbers: “planted”" in said(read(content))
    assert "dates" not in said(read(content, types=(("planted", "number"),)))


@pytest.mark.parametrize(
    "cells", [20_000 + DAYS * 150, 20_000_000 + DAYS * 7, [f"${45_000 + d}" for d in DAYS]]
)
def test_other_large_numbers_are_not_called_dates(cells):
    assert "date" not in said(read(beside_girth(cells, "price")))
