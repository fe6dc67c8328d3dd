"""The one way in for files, shared by the app, the command line and the library."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices
from sllc_core.datasets.cautions import gaps, is_imbalanced
from sllc_core.datasets.dataset import Dataset, Layout
from sllc_core.datasets.preparation import CategoryInput, Preparation
from sllc_core.datasets.rules import dataset_from_points, select_classes
from sllc_core.reading.building import make_dataset
from sllc_core.reading.categories import read_categories
from sllc_core.reading.matching import match_columns, match_sparse
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.source import Source
from sllc_core.reading.table import NO_OPTIONS, Table, read_table

__all__ = [
    "NewRows",
    "ReadOptions",
    "Source",
    "Table",
    "dataset_from_points",
    "is_imbalanced",
    "make_dataset",
    "read_dataset",
    "read_features",
    "read_table",
    "read_test_table",
    "select_classes",
]

_ONE_COLUMN = re.compile(rb"[^,\t]*(\d,\d+\s*)[-\d,\r\n]*")
"""A single column of numbers with decimal commas, which would otherwise pass for two columns."""


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows to predict, in the columns and types that a `Preparation` takes."""

    features: pd.DataFrame | sparse.csr_array
    source_rows: Indices
    notices: tuple[str, ...]
    table: Table
    labels: pd.Categorical | None = None
    """The file's own labels, if it has any. Compare them with a model's classes by `spelling.value_key`."""


def read_dataset(
    source: Source | str | PathLike[str],
    options: ReadOptions = NO_OPTIONS,
    test: Source | str | PathLike[str] | None = None,
) -> Dataset:
    """Read a labelled table, and optionally a separate file of test rows.

    >>> from sllc_core import read_dataset
    >>> dataset = read_dataset("data.csv")
    >>> dataset.label_name, len(dataset)
    ('species', 150)
    """
    table = read_table(_opened(source), options)
    return make_dataset(
        table, options, None if test is None else read_test_table(_opened(test), table, options)
    )


def read_test_table(source: Source, training: Table, options: ReadOptions = NO_OPTIONS) -> Table:
    """The test file's table. The overrides of the training file apply to it too."""
    like = Layout(training.column_names, decimal=training.guesses.decimal or ".")
    return read_table(source, replace(options, drop=(), types=()), like=like)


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
        if (
            layout.decimal == ","
            and len(layout.columns) <= 2
            and _ONE_COLUMN.fullmatch(source.content[:4096])
        ):
            options = replace(options, separator=options.separator or ";")
        table = read_table(source, options, like=layout)
        wanted = {c.name: c.categories if isinstance(c, CategoryInput) else None for c in preparation.inputs}
        matched = match_columns(table, wanted, layout, insist=options.decimal is not None)
    notices = (
        *table.notices,
        *matched.notices,
        *gaps(matched.features),
        *preparation.unseen(matched.features),
    )
    label = matched.label if options.label is None else table.column(options.label).raw
    labels = None if label is None else read_categories(label.cells, classes).values
    labels = labels.remove_unused_categories() if labels is not None and (labels.codes >= 0).any() else None
    return NewRows(matched.features, np.arange(1, len(table) + 1), notices, table, labels)


def _opened(source: Source | str | PathLike[str]) -> Source:
    return source if isinstance(source, Source) else Source.from_path(source)
