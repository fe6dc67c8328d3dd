"""From a table, and perhaps a second one of test rows, to a dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Dataset, Layout
from sllc_core.datasets.preparation import indexed_names
from sllc_core.datasets.rules import keep_rows, screened, without_constant_columns
from sllc_core.errors import DataError
from sllc_core.messages import counted, listed, named, quoted
from sllc_core.reading import indexed
from sllc_core.reading.categories import read_categories
from sllc_core.reading.columns import Column, typed_column
from sllc_core.reading.formats.grid import RawColumn
from sllc_core.reading.labels import guess_label, marks_in, read_label
from sllc_core.reading.matching import match_columns, match_sparse
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.table import Table

_LEFT_OUT = {"identifier": "an identifier", "date": "a date", "text": "free text", "empty": "empty"}


def make_dataset(
    table: Table, options: ReadOptions | None = None, test_table: Table | None = None
) -> Dataset:
    """Apply the label, drops and types of `options`. The test table has no say in any of them.

    Without `options`, those that the table was read with are used.
    """
    options = options or table.grid.guesses
    columns, label, notices = _choose_columns(table, options)
    labels, spelling_notices = read_label(label, columns)
    used = [column for column in columns if column.values is not None]
    base = 1 if table.grid.indexed is None else indexed.index_base(table.grid.indexed)
    if table.sparse_features is None:
        features = pd.DataFrame({column.name: column.values for column in used}, copy=False)
        names, file_columns = tuple(features.columns), table.column_names
    else:
        features = indexed.complete(table.sparse_features)
        names, file_columns = indexed_names(features.shape[1], base), ()
    left_out = _left_out(columns)
    if not features.shape[1] or (sparse.issparse(features) and not features.nnz):
        advice = "Set a column's type to use it." if left_out else "Check the format and the separator."
        cause = f"No column is left to learn from besides the label {quoted(label.name)}."
        raise DataError(" ".join([cause, *left_out, advice]))
    notices += [*spelling_notices, *left_out, *(text for column in used for text in column.notices)]
    dataset = Dataset(
        name=table.name,
        features=features,
        feature_names=names,
        label_name=label.name,
        classes=tuple(labels.categories),
        labels=labels.codes.astype(np.intp),
        source_rows=np.arange(1, len(table) + 1),
        notices=(*table.notices, *notices, *_unlabelled(labels.codes < 0, "with no label", label.raw)),
        layout=Layout(file_columns, label.name, base, table.guesses.decimal or "."),
    )
    if test_table is not None:
        dataset = _with_test_rows(dataset, test_table, insist=options.decimal is not None)
    if (dataset.labels < 0).any():
        dataset = keep_rows(dataset, np.flatnonzero(dataset.labels >= 0))
    return screened(dataset)


def _choose_columns(table: Table, options: ReadOptions) -> tuple[list[Column], Column, list[str]]:
    """The columns that may be features, the label, and a notice if the label is a doubtful guess."""
    if table.sparse_features is not None and (options.drop or options.types):
        raise DataError("The columns of sparse data cannot be dropped or given a type. Remove those options.")
    columns = {column.name: column for column in table.columns}
    for wanted, kind in options.types:
        if (column := table.column(wanted)).kind != kind:
            insist = options.decimal is not None
            columns[column.name] = typed_column(column.raw, kind, table.guesses.decimal or ".", insist=insist)
    dropped = {table.column(wanted).name for wanted in options.drop}
    kept = [column for name, column in columns.items() if name not in dropped]
    if len(columns) == 1 and table.sparse_features is None:
        raise DataError(
            f"{quoted(table.name)} has only one column, and a label and at least one feature are needed. "
            "Check that it is a table, and set its separator."
        )
    if not kept:
        raise DataError("Every column is dropped. Keep the label and at least one feature.")
    wanted_label = options.label if options.label is not None else table.grid.guesses.label
    label, notices = (
        guess_label(kept) if wanted_label is None else (columns[table.column(wanted_label).name], [])
    )
    if label.name in dropped:
        raise DataError(
            f"Column {quoted(label.name)} is the label, so it cannot be dropped. Choose another label."
        )
    return [column for column in kept if column is not label], label, notices


def _left_out(columns: list[Column]) -> list[str]:
    by_kind = {kind: [column.name for column in columns if column.kind == kind] for kind in _LEFT_OUT}
    return [f"Left out as {_LEFT_OUT[kind]}: {named(names)}." for kind, names in by_kind.items() if names]


def _unlabelled(is_out: NDArray[np.bool_], why: str, label: RawColumn | None = None) -> list[str]:
    rows = np.flatnonzero(is_out) + 1
    where = f"{'row' if len(rows) == 1 else 'rows'} {listed(rows[:6].tolist(), total=len(rows))}"
    marks = marks_in(label.cells, is_out) if label else ""
    return [f"Left out {counted(len(rows), 'row')} {why}: {where}{marks}."] * bool(len(rows))


def _with_test_rows(training: Dataset, table: Table, *, insist: bool) -> Dataset:
    if isinstance(training.features, pd.DataFrame):
        limits.check_shape(len(training) + len(table), len(training.feature_names))
        kept = without_constant_columns(training).feature_names
        wanted = {name: _categories(training.features[name]) for name in kept}
        test = match_columns(table, wanted, training.layout, insist=insist)
        shared_types = training.features.astype(test.features.dtypes.to_dict())
        features = pd.concat([shared_types, test.features], ignore_index=True)
    else:
        limits.check_rows(len(training) + len(table))
        test = match_sparse(table, len(training.feature_names), training.layout)
        features = sparse.vstack([training.features, test.features], format="csr")
    if test.label is None:
        raise DataError(f"The test file has no label column {quoted(training.label_name)}. Add it.")
    labels = read_categories(test.label.cells, training.classes).values
    codes, n_classes = labels.codes.astype(np.intp), len(training.classes)
    strange = named(labels.categories[n_classes:])
    if not ((codes >= 0) & (codes < n_classes)).any():
        raise DataError(
            f"No row of the test file has one of the training classes, {named(training.classes)}: "
            f"its labels are {strange or 'empty'}. Use the same labels in both files."
        )
    notices = [*table.notices, *test.notices, *_unlabelled(codes < 0, "with no label", test.label)]
    notices += _unlabelled(codes >= n_classes, f"whose class is not in the training file ({strange})")
    return replace(
        training,
        features=features,
        labels=np.r_[training.labels, np.where(codes < n_classes, codes, -1)],
        source_rows=np.r_[training.source_rows, np.arange(1, len(table) + 1)],
        n_train=len(training),
        notices=(*training.notices, *(f"Test file: {notice}" for notice in notices)),
    )


def _categories(cells: pd.Series) -> list[str] | None:
    return list(cells.cat.categories) if isinstance(cells.dtype, pd.CategoricalDtype) else None
