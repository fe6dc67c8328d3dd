import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.reading.read import Source
from tests.reading.tables import read

REPETITIVE = pd.DataFrame({"a": [1.5, 2.5] * 100, "label": ["x" * 900, "y" * 900] * 100})


def test_paths_that_are_not_readable_files(tmp_path):
    with pytest.raises(DataError, match="is a folder"):
        Source.from_path(tmp_path)
    with pytest.raises(DataError, match=r"no file .*absent\.csv"):
        Source.from_path(tmp_path / "absent.csv")
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(DataError, match="limit of 200 MB"):
        Source.from_path(tmp_path / "large.csv")


@pytest.mark.parametrize(
    "write",
    [
        lambda stream: stream.write(gzip.compress(REPETITIVE.to_csv().encode())),
        REPETITIVE.to_parquet,
        lambda stream: REPETITIVE.to_excel(stream, engine="odf"),
    ],
    ids=["gzip", "parquet", "ods"],
)
def test_the_size_once_unpacked_counts(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    write(stream := io.BytesIO())
    with pytest.raises(DataError, match="once unpacked"):
        read(stream.getvalue())


def rezipped(write, change):
    write(small := io.BytesIO())
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(large := io.BytesIO(), "w") as new:
        for name, content in change({name: old.read(name).decode() for name in old.namelist()}).items():
            new.writestr(name, content)
    return large.getvalue()


def xlsx_sharing(text, n_cells):
    rows = '<row><c t="s"><v>0</v></c></row>' * n_cells
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    return rezipped(openpyxl.Workbook().save, lambda old: old | parts)


def xls_sharing(text, n_cells):
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for row in range(n_cells):
        sheet.write(row, 0, text)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def ods_sharing(text, n_cells):
    row = f'<table:table-row table:number-rows-repeated="{n_cells}">'
    return rezipped(
        lambda stream: pd.DataFrame([text]).to_excel(stream, engine="odf", header=False, index=False),
        lambda old: old | {"content.xml": old["content.xml"].replace("<table:table-row>", row)},
    )


@pytest.mark.parametrize("sharing", [xlsx_sharing, xls_sharing, ods_sharing])
@pytest.mark.parametrize(
    ("limit", "value", "n_cells"), [("MAX_BYTES", 2**20, 100), ("MAX_WORKBOOK_MEMORY", 60 * 2**20, 6_000)]
)
def test_a_text_that_many_cells_share_is_refused_before_this_process_opens_it(
    sharing, limit, value, n_cells, monkeypatch
):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.delattr("sllc_core.reading.formats.spreadsheet.CalamineWorkbook")
    with pytest.raises(DataError, match="Delete any long text that many cells repeat"):
        read(sharing("x" * 32_000, n_cells))


def test_a_text_that_many_merged_cells_share_counts_for_each(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    sheet = (book := openpyxl.Workbook()).active
    for row in [["a", "label", "remark"], *([at, at % 2, "x" * 32_000 * (not at)] for at in range(100))]:
        sheet.append(row)
    sheet.merge_cells("C2:C101")
    book.save(stream := io.BytesIO())
    with pytest.raises(DataError, match="once unpacked"):
        read(stream.getvalue())


def test_a_value_that_sparse_arff_rows_leave_unspelt_counts_for_each(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    header = f"@relation r\n@attribute a real\n@attribute k {{{'x' * 32_000},y}}\n@data\n"
    with pytest.raises(DataError, match="once unpacked"):
        read(header + "{0 1}\n" * 100)


@pytest.mark.parametrize("line", ["1,a\n", "1 1:2\n"])
def test_too_many_rows(line):
    with pytest.raises(DataError, match="2,000,001 rows, over the limit"):
        read(line * (limits.MAX_ROWS + 1))


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(DataError, match="40 rows × 3 columns"):
        read("1,2,a\n3,4,b\n" * 20)


def test_too_many_columns():
    with pytest.raises(DataError, match="20,001 columns"):
        read(("1," * limits.MAX_COLUMNS + "a\n") * 3)


def test_fifty_classes_are_allowed_and_no_more():
    def table(n_classes):
        return "".join(f"{row}.5,c{row % n_classes}\n" for row in range(204))

    assert len(read(table(50)).classes) == 50
    with pytest.raises(DataError, match="51 classes, over the limit of 50"):
        read(table(51))
