import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from sllc_core.errors import DataError
from sllc_core.reading.read import ReadOptions, read_dataset, read_table
from tests.reading.tables import assert_holds, clean_frame, read, said, source

FRAME = clean_frame()


def saved(write, **options):
    stream = io.BytesIO()
    write(stream, **options)
    return stream.getvalue()


def as_xls(frame):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([frame.columns, *frame.to_numpy()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return saved(book.save)


def as_arff(frame):
    head = "% note\n@RELATION my data\n@attribute weight integer\n@attribute income REAL\n"
    head += (
        "@attribute visits numeric\n@attribute town string\n@attribute health {ill,'very well',fair}\n@data\n"
    )
    return (head + frame.to_csv(index=False, header=False, quotechar="'", quoting=2)).encode()


WRITERS = {
    "xlsx": lambda frame: saved(frame.to_excel, index=False),
    "xlsx with margins": lambda frame: saved(frame.to_excel, startrow=3, startcol=2, index=False),
    "xlsx with an index": lambda frame: saved(frame.to_excel),
    "ods": lambda frame: saved(frame.to_excel, index=False, engine="odf"),
    "xls": as_xls,
    "parquet": lambda frame: saved(frame.astype({"weight": "float32", "town": "category"}).to_parquet),
    "parquet with an index": lambda frame: saved(frame.set_axis(np.arange(24) ** 2).to_parquet),
    "arff": as_arff,
    "arff.gz": lambda frame: gzip.compress(as_arff(frame)),
}


@pytest.mark.parametrize("way", WRITERS)
def test_every_format_is_known_by_its_content_and_gives_the_same_table(way):
    assert_holds(read(WRITERS[way](FRAME), "misnamed.csv"), FRAME)


@pytest.mark.parametrize("way", ["xlsx", "ods", "xls", "parquet", "arff"])
def test_a_truncated_file_is_named_as_such(way):
    content = WRITERS[way](FRAME)
    with pytest.raises(DataError, match="truncated"):
        read(content[: len(content) // 2])


def test_sheets_are_listed_guessed_and_chosen():
    stream = io.BytesIO()
    with pd.ExcelWriter(stream) as book:
        pd.DataFrame({"About": ["A survey"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="2023", index=False)
        FRAME[:12].to_excel(book, sheet_name="2024", index=False)
    table = read_table(source(stream.getvalue()))
    assert (table.grid.sheets, table.guesses.sheet) == (("Notes", "2023", "2024"), "2023")
    assert len(read(stream.getvalue(), sheet="2024")) == len(read(stream.getvalue(), sheet=3)) == 12
    with pytest.raises(DataError, match="no sheet “2025”"):
        read(stream.getvalue(), sheet="2025")


def test_stored_numbers_and_typed_decimal_commas_share_a_column():
    frame = pd.DataFrame({"a": [1.234, "2,5", "3,75", "4,5"], "label": [2, 4, 2, 4]})
    dataset = read(saved(frame.to_excel, index=False))
    assert (dataset.features["a"].tolist(), dataset.classes) == ([1.234, 2.5, 3.75, 4.5], ("2", "4"))


@pytest.mark.parametrize("first", ["A1", "EZ699999"])
def test_a_sheet_with_one_far_cell_is_refused_before_it_is_loaded(first):
    book = openpyxl.Workbook()
    book.active[first] = book.active["EZ700000"] = 1
    with pytest.raises(DataError, match="over the limit"):
        read(saved(book.save))


def test_an_ods_sheet_that_repeats_a_cell_past_the_limit_is_refused_as_such():
    small, large = zipfile.ZipFile(io.BytesIO(WRITERS["ods"](FRAME))), io.BytesIO()
    repeated = b'<table:table-row table:number-rows-repeated="999999">'
    with zipfile.ZipFile(large, "w") as archive:
        for name in small.namelist():
            archive.writestr(name, small.read(name).replace(b"<table:table-row>", repeated))
    with pytest.raises(DataError, match="over the limit"):
        read(large.getvalue())


def test_a_zip_archive_is_not_taken_for_a_workbook():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.csv", "1,2")
    with pytest.raises(DataError, match="zip archive"):
        read(stream.getvalue())


def test_parquet_types_that_are_not_features_are_left_out():
    extras = {"at": pd.Timestamp("2024-01-01", tz="UTC"), "tags": [["a"]] * 24, "blob": b"\xff", "no": None}
    assert_holds(read(saved(FRAME.assign(**extras).to_parquet)), FRAME)


def test_sparse_arff_fills_in_zeros_and_first_values():
    head = "@relation r\n@attribute a numeric\n@attribute b date 'yyyy'\n@attribute c {no,yes}\n@data\n"
    dataset = read(head + "{0 2.5, 2 yes}\n{}\n{0 ?}\n{0 1, 2 yes}\n")
    np.testing.assert_array_equal(dataset.features, [[2.5], [0], [np.nan], [1]])
    assert dataset.labels.tolist() == [1, 0, 0, 1]


def test_wide_sparse_arff_stays_sparse():
    head = "".join(f"@attribute w{at} numeric\n" for at in range(1500))
    dataset = read(f"@relation r\n{head}@attribute c {{no,yes}}\n@data\n{{7 2, 1500 yes}}\n{{0 3}}\n")
    assert dataset.features.shape == (2, 1500)
    assert (dataset.features[0, 7], dataset.features[1, 0], dataset.labels.tolist()) == (2, 3, [1, 0])


@pytest.mark.parametrize("zero_based", [False, True])
def test_sparse_libsvm_agrees_with_scikit_learn(zero_based):
    rows = sparse.random_array((200, 40), density=0.05, rng=0, format="csr")
    content = saved(
        lambda f: dump_svmlight_file(rows, np.arange(200) % 3, f, zero_based=zero_based, comment="x")
    )
    expected, labels = load_svmlight_file(io.BytesIO(content))
    dataset = read(content)
    assert isinstance(dataset.features, sparse.csr_array)
    np.testing.assert_array_equal(dataset.features.toarray(), expected.toarray())
    np.testing.assert_array_equal(dataset.labels, labels)


def test_dense_libsvm_is_the_same_table_as_csv():
    frame = FRAME.drop(columns="town").assign(health=np.resize(["-1", "+1"], 24))
    assert_holds(read("".join(f"{y} 1:{a} 3:{c} 2:{b}\n" for a, b, c, y in frame.to_numpy())), frame)


@pytest.mark.parametrize("kept", [range(12), range(5), [7, 2, 9, 4]])
def test_a_precomputed_kernel_is_refused_and_a_numbered_table_is_not(kept):
    def lines(matrix):
        pairs = (" ".join(f"{at}:{x:.3g}" for at, x in enumerate([row + 1, *matrix[row]])) for row in kept)
        return "".join(f"{at % 2} {line}\n" for at, line in enumerate(pairs))

    X = np.random.default_rng(0).normal(size=(12, 12))
    with pytest.raises(DataError, match="is a precomputed kernel"):
        read(lines(X @ X.T))
    assert len(read(lines(X)).feature_names) == 13


def test_libsvm_files_share_the_training_width_and_base():
    dataset = read("1 0:1\n-1 9:2\n1\n-1 qid:3 4:1 # note\n", test="1 1:5\n-1 2:1 12:7\n1\n")
    assert (dataset.features.shape, dataset.n_train) == ((7, 10), 4)
    assert dataset.features[4, 1] == 5
    assert dataset.features[[2, 6]].nnz == 0
    assert "range of 0 to 9: 12" in said(dataset)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2:", "Line 5 has “2:”"),
        ("1 2:x", "Line 5 has “2:x”"),
        ("1 2:1 2:3", "Line 5 gives one index twice"),
        ("1,2 2:1", "not one label"),
        ("1 99999999999:1", "over the limit"),
        ("1 2:1e999", "too large"),
        ("1 2:nan", "Row 4 has a missing value"),
    ],
)
def test_a_bad_libsvm_line_is_named(line, cause):
    with pytest.raises(DataError, match=cause):
        read(f"1 1:1\n\n0 30:1\n1 3:1\n{line}\n")


@pytest.mark.parametrize(
    ("name", "n_features", "n_missing", "classes"),
    [
        ("breast-cancer-wisconsin.data", 10, 16, {"2": 458, "4": 241}),
        ("sonar.csv", 60, 0, {"M": 111, "R": 97}),
        ("penguins.csv", 7, 19, {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}),
        ("credit-g.arff", 20, 0, {"bad": 300, "good": 700}),
        ("a1a", 119, None, {"0": 1210, "1": 395}),
    ],
)
def test_public_files_need_no_options(shared, name, n_features, n_missing, classes):
    dataset = read_dataset(shared / "inputs" / name)
    assert (len(dataset.feature_names), dataset.class_counts()) == (n_features, classes)
    if n_missing is None:
        assert sparse.issparse(dataset.features)
    else:
        assert dataset.features.isna().sum().sum() == n_missing


def test_the_wisconsin_sample_number_is_pointed_out_and_can_be_dropped(shared):
    path = shared / "inputs" / "breast-cancer-wisconsin.data"
    assert "“column 1” may be a row or sample number" in said(read_dataset(path))
    assert len(read_dataset(path, ReadOptions(drop=(1,))).feature_names) == 9
