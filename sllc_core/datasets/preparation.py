"""From a table to numbers: imputation and one-hot encoding, learned from training rows alone."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices, Matrix, Rows
from sllc_core.datasets import limits
from sllc_core.datasets.blocks import blocks
from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.names import by_value_key, sort_naturally, value_key
from sllc_core.errors import DataError
from sllc_core.messages import counted, named, quoted


def indexed_names(width: int, index_base: int) -> tuple[str, ...]:
    """Names for features that a file knows only by their index."""
    return tuple(f"feature {index}" for index in range(index_base, index_base + width))


@dataclass(frozen=True)
class NumberInput:
    name: str
    fill: float
    """The training median, which stands in for missing cells."""

    @property
    def output_names(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True)
class CategoryInput:
    name: str
    categories: tuple[str, ...]
    fill: int
    """The position of the commonest training category, which stands in for missing cells."""

    @classmethod
    def fit(cls, name: str, cells: pd.Series) -> "CategoryInput":
        counts = {str(value): count for value, count in cells.value_counts().items() if count}
        categories = tuple(sort_naturally(counts)) or ("",)
        return cls(name, categories, int(np.argmax([counts.get(value, 0) for value in categories])))

    @property
    def output_names(self) -> tuple[str, ...]:
        return tuple(f"{self.name} = {category}" for category in self.categories)

    def positions(self, cells: pd.Series) -> Indices:
        """Each cell's place among the categories, or −1 if it was not seen in training."""
        exact = {category: position for position, category in enumerate(self.categories)}
        loose = {key: exact[category] for key, category in by_value_key(self.categories).items()}
        values = pd.Categorical(cells)
        found = [exact.get(text, loose.get(value_key(text), -1)) for text in map(str, values.categories)]
        return np.array([*found, self.fill], dtype=np.intp)[values.codes]

    def write(self, cells: pd.Series, into: Matrix) -> None:
        positions = self.positions(cells)
        known = np.flatnonzero(positions >= 0)
        into[known, positions[known]] = 1.0


@dataclass(frozen=True)
class Preparation:
    """A fitted map from a dataset's features to rows of numbers. Sparse rows pass through unchanged."""

    inputs: tuple[NumberInput | CategoryInput, ...]
    sparse_width: int | None = None
    layout: Layout = field(default_factory=Layout)
    gappy: tuple[str, ...] = ()
    """Each of these columns gets one more at the end, which is 1 where its cell is missing."""

    @classmethod
    def fit(
        cls, features: pd.DataFrame | Rows, layout: Layout | None = None, recipe: str = "auto"
    ) -> "Preparation":
        """Learn from training rows. With the dataset's `layout`, files without a header can be matched."""
        layout = layout or Layout()
        if sparse.issparse(features):
            return cls((), int(features.shape[1]), layout)
        medians = features.median(numeric_only=True).fillna(0.0).to_dict()
        inputs = tuple(
            NumberInput(str(name), medians[name])
            if name in medians
            else CategoryInput.fit(str(name), features[name])
            for name in features.columns.tolist()
        )
        gappy = () if recipe == "paper" else tuple(map(str, features.columns[features.isna().any()]))
        return cls(inputs, None, layout, gappy)

    @property
    def input_names(self) -> tuple[str, ...]:
        """The source columns that are used, before encoding."""
        return tuple(column.name for column in self.inputs) or self.output_names

    @cached_property
    def output_names(self) -> tuple[str, ...]:
        if self.sparse_width is not None:
            return indexed_names(self.sparse_width, self.layout.index_base)
        filled = (name for column in self.inputs for name in column.output_names)
        return (*filled, *(f"{name} is missing" for name in self.gappy))

    @property
    def n_filled(self) -> int:
        """The number of outputs that hold values. Those that mark gaps follow them."""
        return len(self.output_names) - len(self.gappy)

    @cached_property
    def sources(self) -> Indices:
        """The position of the column that each output came from."""
        if self.sparse_width is not None:
            return np.arange(self.sparse_width)
        widths = [len(column.output_names) for column in self.inputs]
        marks = pd.Index(self.input_names).get_indexer(pd.Index(self.gappy))
        return np.r_[np.repeat(np.arange(len(widths)), widths), marks]

    def transform(self, features: pd.DataFrame | Rows) -> Rows:
        if self.sparse_width is not None:
            return sparse.csr_array(features, dtype=np.float64)
        self._check_size(len(features))
        rows = np.zeros((len(features), len(self.output_names)))
        numbers, start = dict[int, NumberInput](), 0
        for column in self.inputs:
            stop = start + len(column.output_names)
            if isinstance(column, CategoryInput):
                column.write(features[column.name], rows[:, start:stop])
            else:
                numbers[start] = column
            start = stop
        places, fills = np.array(list(numbers)), np.array([column.fill for column in numbers.values()])
        for part, values in blocks(features[[column.name for column in numbers.values()]]):
            rows[:, places[part]] = np.where(np.isnan(values), fills[part], values)
        if self.gappy:
            rows[:, self.n_filled :] = features[list(self.gappy)].isna()
        return rows

    def unseen(self, features: pd.DataFrame | Rows) -> list[str]:
        """A notice for each column that holds categories which no training row had."""
        notices = []
        for column in self.inputs:
            if not isinstance(column, CategoryInput):
                continue
            cells = features[column.name]
            if len(new := cells[column.positions(cells) < 0]):
                notices.append(
                    f"Column {quoted(column.name)} has categories not seen in training, in "
                    f"{counted(len(new), 'row')}: {named(new.unique())}. They match no known category."
                )
        return notices

    def _check_size(self, n_rows: int) -> None:
        if n_rows * len(self.output_names) > limits.MAX_CELLS:
            widest = max(self.inputs, key=lambda column: len(column.output_names))
            raise DataError(
                f"Encoding the categories would give {n_rows:,} rows × {len(self.output_names):,} columns, "
                f"over the limit of {limits.MAX_CELLS:,} cells. Use fewer rows, or leave out "
                f"{quoted(widest.name)}, which takes {counted(len(widest.output_names), 'column')}."
            )
