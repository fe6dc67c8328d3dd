import gzip
import io

import pandas as pd
import pytest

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
