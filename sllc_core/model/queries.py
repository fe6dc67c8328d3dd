"""Rows to predict, from a path, a DataFrame or an array, in the columns and types of a preparation."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from sllc_core.arrays import Rows, Vector
from sllc_core.datasets import limits
from sllc_core.datasets.preparation import CategoryInput, Preparation
from sllc_core.datasets.spelling import name_key
from sllc_core.errors import DataError
from sllc_core.messages import counted, named, quoted
from sllc_core.reading.categories import read_categories
from sllc_core.reading.numeric import read_numbers
from sllc_core.reading.read import read_features


def read_query(X: Any, preparation: Preparation) -> tuple[pd.DataFrame | Rows, list[str]]:
    """The features, and notices about them. Rows of a frame or an array are never left out."""
    if isinstance(X, str | PathLike):
        rows = read_features(X, preparation)
        return rows.features, list(rows.notices)
    names = preparation.input_names
    if isinstance(X, pd.DataFrame) and _has_names(X, names):
        X = _by_name(X, names)
    elif not sparse.issparse(X) and not isinstance(X, pd.DataFrame | np.ndarray):
        X = np.array(X, dtype=object)
    _check_shape(X.shape, names)
    if preparation.sparse_width is not None:
        return _sparse_rows(X), []
    frame = pd.DataFrame(X.toarray() if sparse.issparse(X) else X)
    notices: list[str] = []
    features = pd.DataFrame(
        {
            column.name: read_categories(_as_text(cells), column.categories).values
            if isinstance(column, CategoryInput)
            else _numbers(column.name, cells, preparation.layout.decimal, notices)
            for column, (_, cells) in zip(preparation.inputs, frame.items(), strict=True)
        }
    )
    return features, notices + preparation.unseen(features)


def _has_names(frame: pd.DataFrame, names: tuple[str, ...]) -> bool:
    """False when the frame's columns are only numbered, or when the model's are and the frame lacks them."""
    if set(names) <= set(map(str, frame.columns)):
        return True
    numbered = all(name == f"column {number}" for number, name in enumerate(names, 1))
    return not numbered and not pd.api.types.is_integer_dtype(frame.columns)


def _by_name(frame: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    """Exact names first, then those that differ only in case or spacing."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    needed = set(names)
    for position, name in enumerate(map(str, frame.columns)):
        exact.setdefault(name, []).append(position)
        if name not in needed:
            loose.setdefault(name_key(name), []).append(position)
    found = {name: exact.get(name) or loose.pop(name_key(name), []) for name in names}
    if missing := [name for name, positions in found.items() if not positions]:
        raise DataError(
            f"The frame is missing {counted(len(missing), 'column')} used in training: {named(missing)}. "
            f"Add or rename {'it' if len(missing) == 1 else 'them'}; the frame has {named(frame.columns)}."
        )
    if repeated := [name for name, positions in found.items() if len(positions) > 1]:
        raise DataError(f"The frame has more than one column for {named(repeated)}. Keep one of each.")
    return frame.iloc[:, [position for (position,) in found.values()]]


def _check_shape(shape: tuple[int, ...], names: tuple[str, ...]) -> None:
    if len(shape) != 2 or shape[1] != len(names):
        raise DataError(
            f"The model needs rows of {counted(len(names), 'value')} ({named(names)}), not an array of shape "
            f"{shape}. Give one row a case, with the columns in that order."
        )
    if not shape[0]:
        raise DataError("There are no rows to predict. Give at least one.")


def _sparse_rows(X: Any) -> Rows:
    try:
        rows = sparse.csr_array(X if sparse.issparse(X) else np.asarray(X, np.float64), dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError("This model was fitted on sparse data. Give it numbers only.") from None
    if not np.isfinite(rows.data).all():
        raise DataError("Sparse data cannot have missing or infinite values. Fill or remove them.")
    return rows


def _as_text(cells: pd.Series) -> pa.Array:
    return pa.array(cells.astype("str").fillna("").tolist(), pa.string())


def _numbers(name: str, cells: pd.Series, decimal: str, notices: list[str]) -> Vector:
    """Text is read as it would be in a file, and what is odd about it is added to `notices`."""
    cells = cells.infer_objects()
    if pd.api.types.is_any_real_numeric_dtype(cells) or pd.api.types.is_bool_dtype(cells):
        values = cells.to_numpy(dtype=np.float64, na_value=np.nan)
        if (np.abs(values) > limits.LARGEST_VALUE).any():
            raise DataError(f"Column {quoted(name)} holds a value that is infinite or too large. Remove it.")
        return values
    text = _as_text(cells)
    numbers = read_numbers(text, decimal)
    if len(numbers.strays) == len(text):
        raise DataError(
            f"Column {quoted(name)} must hold numbers, as in training, but it starts with "
            f"{quoted(cells.iloc[0])}. Check the columns and their order."
        )
    notices += numbers.notices(name, text)
    return numbers.values
