"""Tables that could be read wrongly without anyone noticing."""

import io

import numpy as np
import pandas as pd
import pytest

from sllc_core.errors import DataError
from sllc_core.reading.read import read_table
from tests.reading.tables import as_csv, as_rows, assert_holds, clean_frame, read, said, source, written

FRAME = clean_frame()


def with_labels(*labels):
    return FRAME.assign(health=np.resize(labels, len(FRAME)))


@pytest.mark.parametrize("labels", [("NA", "EU"), ("NA", "EU", "AS"), ("null", "alt"), ("missing", "here")])
def test_a_word_that_looks_like_a_missing_mark_can_be_a_class(labels):
    frame = with_labels(*labels)
    dataset = read(frame.to_csv(index=False))
    assert_holds(dataset, frame)
    assert f"“{labels[0]}” is a value" in said(dataset)


@pytest.mark.parametrize("labels", [("NA", "yes", "no"), ("NA", *["EU", "AS"] * 6), ("null", "a", "b")])
def test_otherwise_the_notice_names_the_mark(labels):
    dataset = read(with_labels(*labels).to_csv(index=False))
    assert set(dataset.classes) == set(labels[1:])
    assert f"(“{labels[0]}” counts as missing)" in said(dataset)


def test_a_refusal_of_one_class_names_the_mark():
    with pytest.raises(DataError, match="“N/A” counts as missing"):
        read(with_labels("N/A", "ok").to_csv(index=False))


def test_a_test_file_reads_marks_as_the_training_file_did():
    frame = with_labels("NA", "EU").assign(town=np.resize(["NA", "AS", "AF"], len(FRAME)))
    dataset = read(frame.to_csv(index=False), test=frame[:1].to_csv(index=False))
    assert (dataset.classes[dataset.labels[-1]], dataset.features["town"].iloc[-1]) == ("NA", "NA")


@pytest.mark.parametrize(
    ("frame", "rival"),
    [
        (FRAME[["health", "weight", "town"]], "health"),
        (FRAME[["weight", "health"]].assign(rooms=np.resize([1, 2, 3], len(FRAME))), "health"),
        (FRAME.rename(columns={"town": "y"}), "y"),
        (FRAME.rename(columns={"town": "class", "health": "survived"}), "survived"),
    ],
)
def test_a_rival_for_the_label_is_named(frame, rival):
    assert f"Choose another if that is wrong (possible: “{rival}”)" in said(read(frame.to_csv(index=False)))


def test_one_remark_on_every_row_is_not_the_label():
    assert_holds(read(FRAME.assign(Remarks="checked").to_csv(index=False)), FRAME)


def test_a_saved_index_is_left_out_beside_a_margin():
    book = io.BytesIO()
    FRAME.to_excel(book, startrow=2, startcol=1)
    assert_holds(read(book.getvalue()), FRAME)


def test_a_saved_index_that_starts_again_is_left_out():
    joined = pd.concat([clean_frame(seed=seed) for seed in range(3)])
    assert_holds(read(joined.to_csv()), joined)


def test_a_measurement_with_the_name_of_an_identifier_is_kept_if_it_repeats():
    frame = FRAME.rename(columns={"visits": "NO"}).assign(NO=np.resize(np.arange(18) * 7 % 31, len(FRAME)))
    assert_holds(read(frame.to_csv(index=False)), frame)


def test_a_column_of_one_word_and_blanks_says_how_to_keep_it():
    dataset = read(FRAME.assign(town=np.resize(["Köln", ""], len(FRAME))).to_csv(index=False))
    assert "If the missing cells of “town” mean “no”" in said(dataset)


@pytest.mark.parametrize(
    "names",
    [
        [2022, 2021, 2020, 2019, "health"],
        [400.5, 410.5, 420.5, 430.5, "health"],
        ["400nm", "410nm", "420nm", "430nm", "health"],
        ["2020-01", "2020-02", "2020-03", "2020-04", "health"],
        [1, 2, 3, 4, 5],
    ],
)
def test_a_header_of_numbers_gets_a_notice(names):
    frame = FRAME.assign(town=FRAME["weight"][::-1].to_numpy()).set_axis(names, axis=1)
    dataset = read(frame.to_csv(index=False))
    assert_holds(dataset, frame)
    assert "taken as the header" in said(dataset)


def test_numbered_columns_above_small_whole_numbers():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (30, 4)))
    assert len(read(frame.to_csv(index=False))) == len(read(frame.to_csv(index=False, header=False))) == 30


@pytest.mark.parametrize("first", ["1,2,3,4,0", "1,2,3,4,5", "5.1,3.5,1.4,0.2,rare"])
def test_an_orderly_first_row_of_a_later_file_is_data(first):
    training = "a,b,c,d,label\n" + "".join(
        f"{i},{i % 3},{i % 4},1.{i},{k}\n" for i, k in enumerate([0, 5, "rare"] * 3)
    )
    dataset = read(training, test=first + "\n" + "6.5,2.5,4.5,1.5,0\n" * 8)
    assert len(dataset) - dataset.n_train == 9


def test_arff_may_declare_na_as_a_class():
    header = "@relation r\n@attribute a numeric\n@attribute k {NA,low,high}\n@data\n"
    dataset = read(header + "1,NA\n5,low\n2,high\n7,?\n")
    assert dataset.class_counts() == {"high": 1, "low": 1, "NA": 1}


def test_an_escaped_mark_at_the_end_of_a_cell():
    assert written('a,b\n"nail, 5\\"",1\nx,2\n')["a"].tolist() == ['nail, 5"', "x"]


@pytest.mark.parametrize("columns", [list(FRAME), ["health", "weight", "income", "visits", "town"]])
@pytest.mark.parametrize(
    "footer", ["\nTotal,1,2,3,\nSource: lab, 2024\n", "Total,24\n", "Source:,lab,,,\n", "Median,1,2,3,\n"]
)
def test_footers_with_numbers(columns, footer):
    dataset = read(FRAME[columns].to_csv(index=False) + footer, label="health")
    assert_holds(dataset, FRAME)
    assert "below the table" in said(dataset)


@pytest.mark.parametrize("quoting", [0, 1, 2])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("escaped", [True, False])
@pytest.mark.parametrize("town", ['say "hi, you" now', '"Big" one', '"x"', 'a\\b "c"', '{"a":"\\"b\\""}'])
def test_quotation_marks_doubled_or_escaped(town, escaped, separator, quoting):
    frame = FRAME.assign(town=np.resize([town, "plain"], len(FRAME)))
    dialect = {"doublequote": False, "escapechar": "\\"} if escaped else {}
    content = as_csv(as_rows(frame, float), separator, quoting=quoting, **dialect)
    assert_holds(read(content), frame)


def test_mysql_marks_a_missing_cell_beside_its_escapes():
    table = read_table(source('a,b\n"5\\" nail",1\n\\N,2\n"pin",3\n'))
    assert (table.column("a").raw.cells[0].as_py(), table.column("a").n_missing) == ('5" nail', 1)


def test_quoted_cells_lose_their_marks_beside_a_bare_one():
    content = '"a"\t"b"\n"1.5"\t"pin"\n"2.5"\t"5 inch\n"3.5"\t"pin"\n'
    assert written(content).to_dict("list") == {
        "a": ["1.5", "2.5", "3.5"],
        "b": ["pin", '"5 inch', "pin"],
    }


def test_a_path_that_ends_in_a_backslash_is_no_escape():
    content = 'folder,size\n"C:\\a\\",1\n"\\\\host\\",2\n'
    assert written(content)["folder"].tolist() == ["C:\\a\\", "\\\\host\\"]


@pytest.mark.parametrize("header", ["", "a\tb kind\n", "a b kind\n", "a\tb\tkind\n"])
@pytest.mark.parametrize("row", ["{a}\t{b} {kind}\n", "{a}\t{b:.0f}  {kind}\n", "{kind} {a}\t{b}\n"])
def test_tabs_and_spaces_may_both_separate(header, row):
    rows = [row.format(a=at**2 / 4, b=1.5 * at, kind=["ash", "elm"][at % 2]) for at in range(12)]
    cells = written(header + "".join(rows))
    assert cells.to_numpy().tolist() == [line.split() for line in rows]


@pytest.mark.parametrize("header", ["", "a\tits kind\n"])
@pytest.mark.parametrize(
    "cells",
    [
        ["red oak", "white oak"] * 6,
        ["1 star", "2 stars", "3 stars"] * 4,
        [f"{at}.5 mm" for at in range(11)] + ["1.2 cm"],
        [f"{room} {at}" for at in range(6) for room in ("Lab", "Room")],
    ],
)
@pytest.mark.parametrize("end", ["\n", "\t\n"])
def test_a_space_between_tabs_may_lie_within_a_cell(header, cells, end):
    content = header + "".join(f"{at**2 / 4}\t{cell}\n" for at, cell in enumerate(cells))
    assert written(content.replace("\n", end)).iloc[:, 1].tolist() == cells
