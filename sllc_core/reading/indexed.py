"""Features that a file knows by index, as in LIBSVM format."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.datasets.preparation import indexed_names
from sllc_core.errors import DataError
from sllc_core.messages import listed
from sllc_core.reading.formats.grid import DENSE_SHARE, RawColumn


def index_base(indexed: sparse.csr_array) -> int:
    return 0 if (indexed.indices == 0).any() else 1


def is_dense(indexed: sparse.csr_array) -> bool:
    """Whether enough is filled in for the features to be treated as an ordinary table."""
    n_rows, width = indexed.shape[0], indexed.shape[1] - index_base(indexed)
    fits = n_rows * width <= limits.MAX_CELLS and width <= limits.MAX_COLUMNS
    return fits and indexed.count_nonzero() > DENSE_SHARE * n_rows * width


def window(indexed: sparse.csr_array, base: int, width: int) -> tuple[sparse.csr_array, list[str]]:
    """The `width` features from index `base` on, and a notice of any values outside them."""
    rows = sparse.csr_array(indexed[:, base : base + width])
    rows.resize(indexed.shape[0], width)
    rows.eliminate_zeros()
    outside = np.unique(indexed.indices[(indexed.indices < base) | (indexed.indices >= base + width)])
    notice = (
        f"Ignored indices outside the training file's range of {base} to {base + width - 1:,}: "
        f"{listed(outside[:6].tolist(), total=len(outside))}."
        + (" Check that both files count their features from the same index." if 0 in outside[:1] else "")
    )
    return rows, [notice] * bool(len(outside))


def complete(rows: sparse.csr_array) -> sparse.csr_array:
    """The same rows, if none has a missing value: sparse data is never imputed."""
    if len(missing := np.flatnonzero(np.isnan(rows.data))):
        row = np.searchsorted(rows.indptr, missing[0], side="right")
        raise DataError(f"Row {row:,} has a missing value, which sparse data cannot have. Fill or remove it.")
    return rows


def as_columns(rows: sparse.csr_array, base: int) -> list[RawColumn]:
    limits.check_shape(*rows.shape)
    cells = rows.toarray(order="F")
    return [
        RawColumn(name, at + 1, pa.array(cells[:, at]), declared="number")
        for at, name in enumerate(indexed_names(rows.shape[1], base))
    ]
