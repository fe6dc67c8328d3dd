"""The largest input that is accepted. Each check runs before the memory it guards is spent."""

from sllc_core.errors import DataError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 20_000
MAX_SPARSE_FEATURES = 2_000_000
MAX_CLASSES = 50
MAX_EMBEDDED_CELLS = 250_000_000
"""Rows × components: 2 GB."""
MAX_BASIS = 4_000
"""The points in kernel PCA's basis. Memory grows with their square."""
MAX_WORKBOOK_MEMORY = 1000 * 2**20
"""To open a workbook, besides ten times its unpacked size."""
LARGEST_VALUE = 1e150
"""Beyond this, squares overflow."""


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        raise DataError(too_many_bytes(" once unpacked" * unpacked))


def too_many_bytes(state: str = "") -> str:
    return f"The file is over the limit of {MAX_BYTES / 2**20:.0f} MB{state}. Keep fewer rows or columns."


def check_rows(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise DataError(
            f"The table has {n_rows:,} rows, over the limit of {MAX_ROWS:,}. Use a sample of them."
        )


def check_shape(n_rows: int, n_columns: int) -> None:
    """Refuse a dense table that is too large."""
    check_rows(n_rows)
    if n_rows * n_columns > MAX_CELLS:
        raise DataError(
            f"The table has {n_rows:,} rows × {n_columns:,} columns, over the limit of {MAX_CELLS:,} cells. "
            "Keep fewer rows or columns, or save sparse data in LIBSVM format."
        )
    if n_columns > MAX_COLUMNS:
        raise DataError(
            f"The table has {n_columns:,} columns, over the limit of {MAX_COLUMNS:,}. "
            "Keep fewer, or save wide data in LIBSVM format."
        )


def check_embedding(n_rows: int, n_components: int) -> None:
    if n_rows * n_components > MAX_EMBEDDED_CELLS:
        raise DataError(
            f"{n_rows:,} rows × {n_components:,} components is over the limit of {MAX_EMBEDDED_CELLS:,} "
            f"cells. Use at most {MAX_EMBEDDED_CELLS // n_rows:,} components, or fewer rows."
        )
