"""The one way in for files, shared by the app, the command line and the library."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Dataset, Layout
from sllc_core.datasets.preparation import Preparation, indexed_names
from sllc_core.datasets.rules import (
    gap_notices,
    keep_rows,
    screen_dataset,
    without_constant_columns,
)
from sllc_core.errors import DataError, SettingsError
from sllc_core.messages import counted, listed, named, quoted
from sllc_core.reading.cells import RawColumn, require_complete
from sllc_core.reading.conversion import column_unit
from sllc_core.reading.formats.frame import ArrowTable, Frame, in_pandas
from sllc_core.reading.inheritance import read_test_table
from sllc_core.reading.label import choose_columns, marks_remark, read_label
from sllc_core.reading.matching import (
    NeededColumns,
    in_training_order,
    match_array,
    match_columns,
    match_sparse,
    needed_columns,
    sparse_rows,
    unused_columns,
)
from sllc_core.reading.options import NO_OPTIONS, WHITESPACE, ReadOptions
from sllc_core.reading.source import Source
from sllc_core.reading.table import Column, Table, read_table, with_absences
from sllc_core.reading.times import may_be_serial_dates
from sllc_core.reading.values import ABSENT, read_categories

_ONE_COLUMN = re.compile(rb"[^,\t]*(\d,\d+\s*)[-\d,\r\n]*")
"""A single column of numbers with decimal commas, which would otherwise pass for two columns."""

_LEFT_OUT = {"identifier": "an identifier", "date": "a date", "text": "free text", "empty": "empty"}


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows to predict, in the columns and types that a `Preparation` takes."""

    features: pd.DataFrame | sparse.csr_array
    source_rows: Indices
    notices: tuple[str, ...]
    labels: pd.Categorical | None = None
    """The file's own labels, if it has any. Compare them with a model's classes by `names.value_key`."""
    unused: Sequence[RawColumn] = ()
    """The columns that are neither features nor the label, such as a name."""


def read_dataset(
    source: Source | str | PathLike[str] | pd.DataFrame | ArrowTable,
    options: ReadOptions = NO_OPTIONS,
    test: Source | str | PathLike[str] | pd.DataFrame | ArrowTable | None = None,
) -> Dataset:
    """Read labelled rows, and optionally test rows, each from a file or a pandas, polars or Arrow table.

    >>> from sllc_core import read_dataset
    >>> dataset = read_dataset("data.csv")
    >>> dataset.label_name, len(dataset)
    ('species', 150)
    """
    training = _file_or_frame(source, "frame")
    if not isinstance(options, ReadOptions):
        raise SettingsError(
            f"The options must be ReadOptions, not {type(options).__name__}. Keep the label in the table, "
            "and name it as in ReadOptions(label='species')."
        )
    options = training.by_name(options) if isinstance(training, Frame) else options
    table = read_table(training, options)
    test_table = None if test is None else read_test_table(_file_or_frame(test, "test frame"), table, options)
    return make_dataset(table, options, test_table)


def read_features(
    source: Source | str | PathLike[str],
    preparation: Preparation,
    options: ReadOptions = NO_OPTIONS,
    classes: Sequence[str] = (),
) -> NewRows:
    """Read rows to predict. The label column may be absent, and the model decides each column's type."""
    source, layout = _opened(source), preparation.layout
    if preparation.sparse_width is not None:
        table = read_table(source, options, like=layout)
        matched = match_sparse(table, preparation.sparse_width, layout)
    else:
        layout = replace(layout, columns=layout.columns or preparation.input_names)
        table = _table_to_predict(source, options, layout, needed_columns(preparation))
        matched = match_columns(table, needed_columns(preparation), layout)
    notices = (
        *table.notices,
        *matched.notices,
        *gap_notices(matched.features),
        *preparation.unseen(matched.features),
    )
    label = matched.label if options.label is None else table.column(options.label).raw
    labels = (
        None if label is None else read_categories(label.cells, classes, exact=options.exact_values).values
    )
    labels = labels.remove_unused_categories() if labels is not None and (labels.codes >= 0).any() else None
    unused = unused_columns(table, preparation, label)
    return NewRows(matched.features, table.source_rows, notices, labels, unused)


def _table_to_predict(source: Source, options: ReadOptions, layout: Layout, wanted: NeededColumns) -> Table:
    """Read the table, keeping a lone column whole though it holds decimal commas or several words."""
    undivided = replace(options, separator=options.separator or ";")
    if layout.decimal == "," and len(layout.columns) <= 2 and _ONE_COLUMN.fullmatch(source.content[:4096]):
        options = undivided
    table = read_table(source, options, like=layout)
    if len(wanted) == 1 and table.guesses.separator == WHITESPACE:
        (known,) = wanted.values()
        if any(line.strip() in (known or ()) for line in table.grid.first_lines):
            return read_table(source, undivided, like=layout)
    return table


def read_query(X: Any, preparation: Preparation) -> tuple[pd.DataFrame | Rows, list[str]]:
    """Rows to predict from a path, a DataFrame or an array, and notices about them."""
    if isinstance(X, str | PathLike):
        rows = read_features(X, preparation)
        return rows.features, list(rows.notices)
    X = in_training_order(X, preparation.input_names, preparation.layout)
    if preparation.sparse_width is not None:
        return sparse_rows(X), []
    features, notices = match_array(X, needed_columns(preparation), preparation.layout)
    return features, notices + preparation.unseen(features)


def _opened(source: Source | str | PathLike[str]) -> Source:
    return source if isinstance(source, Source) else Source.from_path(source)


def _file_or_frame(source: object, name: str) -> Source | Frame:
    if isinstance(source, Source | str | PathLike):
        return _opened(source)
    if isinstance(frame := in_pandas(source), pd.DataFrame):
        return Frame(name, frame)
    raise DataError(
        f"A path or a pandas, polars or Arrow table is needed, not {type(source).__name__}. Put the features "
        "and the label in one table, as in pandas.DataFrame(X).assign(label=y)."
    )


def make_dataset(table: Table, options: ReadOptions, test_table: Table | None = None) -> Dataset:
    """Apply the label, drops and types of `options`. The test table has no say in any of them."""
    try:
        return _dataset(table, options, test_table)
    except DataError as error:
        if len(table.grid.sheets) < 2:
            raise
        sheet, sheets = quoted(table.guesses.sheet), named(table.grid.sheets)
        raise DataError(
            f"{error} {quoted(table.name)} is read from its sheet {sheet}, of {sheets}."
        ) from None


def _dataset(table: Table, options: ReadOptions, test_table: Table | None) -> Dataset:
    chosen = choose_columns(table, options)
    columns, label = chosen.others, chosen.label
    labels, spelling_notices = read_label(label, columns)
    numeric = {table.column(wanted).name for wanted, kind in options.types if kind == "number"}
    used = [c if c.name in numeric else with_absences(c) for c in columns if c.values is not None]
    base = table.grid.index_base
    if table.sparse_features is None:
        # Many columns are copied into one array, which pandas treats at once.
        features = pd.DataFrame({column.name: column.values for column in used}, copy=len(used) > 100)
        names, file_columns = tuple(features.columns.tolist()), table.column_names
    else:
        features = require_complete(table.sparse_features)
        names, file_columns = indexed_names(features.shape[1], base), ()
    left_out = _left_out(columns)
    if not features.shape[1] or (sparse.issparse(features) and not features.nnz):
        advice = "Set a column's type to use it." if left_out else "Check the format and the separator."
        if any(column.kind == "text" for column in columns):
            advice = "Free text cannot be learned from: turn it into numbers first, such as counts of words."
        cause = f"No column is left to learn from besides the label {quoted(label.name)}."
        raise DataError(" ".join([cause, *left_out, advice]))
    notices = [*chosen.notices, *spelling_notices, *left_out]
    notices += [text for column in used for text in column.notices]
    if ticked := [
        c.name for c in used if isinstance(c.values, pd.Categorical) and ABSENT in c.values.categories
    ]:
        notices.append(f"Read as present or absent, since each cell is one mark or a gap: {named(ticked)}.")
    notices += _possible_dates([column for column in used if column.name not in numeric])
    notices += _unlabelled(table.source_rows, labels.codes < 0, "with no label", label.raw)
    measures = tuple(column_unit(c.name, c.values, c.unit) for c in used if isinstance(c.values, np.ndarray))
    classes = tuple(labels.categories)
    dataset = Dataset(
        name=table.name,
        features=features,
        feature_names=names,
        label_name=label.name,
        classes=classes,
        labels=labels.codes.astype(np.intp),
        source_rows=table.source_rows,
        notices=(*table.notices, *notices),
        layout=Layout(
            file_columns, label.name, base, table.decimal.mark, measures, classes, label.raw.holds_strings
        ),
    )
    dataset = _without_lone_classes(dataset) if test_table is None else _with_test_rows(dataset, test_table)
    if (dataset.labels < 0).any():
        dataset = keep_rows(dataset, np.flatnonzero(dataset.labels >= 0))
    return screen_dataset(dataset)


def _without_lone_classes(dataset: Dataset) -> Dataset:
    """Remove the label of each class of one row, which cannot be both learned and tested."""
    is_kept = np.bincount(dataset.labels[dataset.labels >= 0], minlength=len(dataset.classes)) > 1
    if is_kept.all() or is_kept.sum() < 2:
        return dataset
    classes = np.array(dataset.classes, dtype=object)
    labels = np.r_[np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1][dataset.labels]
    why = f"whose class has no other row ({named(classes[~is_kept].tolist())})"
    notices = (*dataset.notices, *_unlabelled(dataset.source_rows, (labels < 0) & (dataset.labels >= 0), why))
    return replace(dataset, classes=tuple(classes[is_kept]), labels=labels, notices=notices)


def _left_out(columns: list[Column]) -> list[str]:
    by_kind = {kind: [column.name for column in columns if column.kind == kind] for kind in _LEFT_OUT}
    return [f"Left out as {_LEFT_OUT[kind]}: {named(names)}." for kind, names in by_kind.items() if names]


def _possible_dates(columns: list[Column]) -> list[str]:
    plain = {c.name: c.values for c in columns if isinstance(c.values, np.ndarray) and not c.unit}
    names = [name for name, values in plain.items() if may_be_serial_dates(values)]
    notice = f"Kept as numbers, though they may be dates saved as numbers: {named(names)}. Drop any that are."
    return [notice] * bool(names)


def _unlabelled(
    source_rows: Indices, is_out: NDArray[np.bool_], why: str, label: RawColumn | None = None
) -> list[str]:
    rows = source_rows[is_out]
    where = f"{'row' if len(rows) == 1 else 'rows'} {listed(rows[:6].tolist(), total=len(rows))}"
    marks = marks_remark(label.cells, is_out) if label else ""
    return [f"Left out {counted(len(rows), 'row')} {why}: {where}{marks}."] * bool(len(rows))


def _with_test_rows(training: Dataset, table: Table) -> Dataset:
    if isinstance(training.features, pd.DataFrame):
        limits.check_shape(len(training) + len(table), len(training.feature_names))
        kept = without_constant_columns(training).feature_names
        types = training.features.dtypes.to_dict()
        wanted = {name: list(types[name].categories) if types[name] == "category" else None for name in kept}
        test = match_columns(table, wanted, training.layout)
        shared_types = training.features.copy(deep=False)
        for name, cells in test.features.select_dtypes("category").items():
            shared_types[name] = shared_types[name].astype(cells.dtype)
        features = pd.concat([shared_types, test.features], ignore_index=True)
    else:
        limits.check_rows(len(training) + len(table))
        test = match_sparse(table, len(training.feature_names), training.layout)
        features = sparse.vstack([training.features, test.features], format="csr")
    if test.label is None:
        raise DataError(f"The test file has no label column {quoted(training.label_name)}. Add it.")
    labels = read_categories(test.label.cells, training.classes, exact=table.guesses.exact_values).values
    codes, n_classes = labels.codes.astype(np.intp), len(training.classes)
    strange = named(labels.categories[n_classes:])
    if not ((codes >= 0) & (codes < n_classes)).any():
        raise DataError(
            f"No row of the test file has one of the training classes, {named(training.classes)}: "
            f"its labels are {strange or 'empty'}. Use the same labels in both files."
        )
    rows = table.source_rows
    notices = [*table.notices, *test.notices, *_unlabelled(rows, codes < 0, "with no label", test.label)]
    notices += _unlabelled(rows, codes >= n_classes, f"whose class is not in the training file ({strange})")
    return replace(
        training,
        features=features,
        labels=np.r_[training.labels, np.where(codes < n_classes, codes, -1)],
        source_rows=np.r_[training.source_rows, rows],
        n_train=len(training),
        notices=(*training.notices, *(f"Test file: {notice}" for notice in notices)),
    )
