"""A labelled table, ready to be split and learned from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.blocks import blocks
from sllc_core.datasets.entries import UPLOAD
from sllc_core.datasets.names import Label, typed_labels
from sllc_core.evaluation.copies import first_copies
from sllc_core.messages import counted, named, quoted

FRACTION = "% as a fraction"
"""The unit of a workbook's percentages, where 35% is stored as 0.35. With the unit “%” it is 35."""
DURATION = "hours:minutes:seconds"
"""The unit of durations, which are held as seconds."""
BINARY = "0 or 1"
"""The unit of a column that may stand for false and true."""


class ColumnUnit(NamedTuple):
    """How a column of numbers was written in the training file."""

    name: str
    unit: str
    """As in “kg”, “$” and “%”; `FRACTION`, `DURATION` or `BINARY`; or empty for plain numbers."""
    size: float
    """The magnitude of its larger numbers, which tells 35 from 0.35 where no percent sign does."""


@dataclass(frozen=True)
class Layout:
    """How the training file was written, so that a later file can be read in its terms."""

    columns: tuple[str, ...] = ()
    """Every column in file order, with the label and those left out. Empty for sparse data."""
    label: str | None = None
    index_base: int = 1
    """The index of the first feature in a LIBSVM file."""
    decimal: str = "."
    """Settles numbers such as 1,234 in a later file that gives no hint of its own."""
    measures: tuple[ColumnUnit, ...] = ()
    """One for each column of numbers. Empty if they were not recorded."""
    classes: tuple[str, ...] = ()
    """The labels as they were spelled. Empty if they were not recorded."""
    text_labels: bool = False
    """Whether a frame or Parquet stored the labels as strings, so that “1” is no number."""

    def spelled(self, classes: Sequence[Label]) -> tuple[str, ...]:
        """The classes as the training file wrote them, such as “+1” for 1 and “TRUE” for True."""
        spellings = dict(zip(typed_labels(self.classes), self.classes, strict=True))
        return tuple(spellings.get(label, str(label)) for label in classes)


@dataclass(frozen=True)
class Provenance:
    """Where a dataset came from. Only generated sets have a size, noise and seed."""

    source: str = UPLOAD
    n_samples: int | None = None
    noise: float | None = None
    seed: int | None = None
    classes: tuple[str, ...] = ()
    """Those that were kept, when others were left out."""
    edits: str = ""
    """Those that were made to its points."""
    vacated: tuple[tuple[float, ...], ...] = ()
    """Where the edited rows were before."""
    whole: str = ""
    """The fingerprint of the dataset that it is an edit or a sample of."""
    first_added: int = 0
    """The lowest row number that this whole dataset leaves free."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features and labels, before any step that must be fitted on training rows alone."""

    name: str
    features: pd.DataFrame | sparse.csr_array
    """A frame of float64 and categorical columns, with NaN for missing cells; or sparse numbers."""
    feature_names: tuple[str, ...]
    label_name: str
    classes: tuple[str, ...]
    """In sorted order, by value when all are numbers. With two, the second is the label +1."""
    labels: Indices
    """Each row's position in `classes`."""
    source_rows: Indices
    """Each row's number below its file's header, from 1. It is no position: skipped rows keep theirs."""
    n_train: int | None = None
    """Set when the data has its own split, as a test file or edits give it: the test rows start here."""
    notices: tuple[str, ...] = ()
    """What was left out or deserves a warning, in plain text."""
    layout: Layout = Layout()
    """Pass it to `Preparation.fit`, so that a saved model can read new files."""
    provenance: Provenance = Provenance()

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        split = "" if self.n_train is None else f" ({len(self) - self.n_train:,} for testing)"
        notices = f"; {counted(len(self.notices), 'notice')}" if self.notices else ""
        return (
            f"<Dataset {quoted(self.name)}: {counted(len(self), 'row')}{split} × "
            f"{counted(len(self.feature_names), 'feature')}; label {quoted(self.label_name)} "
            f"with classes {named(self.classes)}{notices}>"
        )

    def take(self, rows: Indices) -> pd.DataFrame | Rows:
        """The features of some rows."""
        return self.features[rows] if sparse.issparse(self.features) else self.features.iloc[rows]

    @property
    def first_added(self) -> int:
        """The lowest number that an added row may have."""
        return self.provenance.first_added or int(self.source_rows.max()) + 1

    @property
    def derived(self) -> Provenance:
        """The provenance of an edit or a sample of this dataset."""
        whole = self.provenance.whole or self.fingerprint
        return replace(self.provenance, whole=whole, first_added=self.first_added)

    @property
    def has_test_file(self) -> bool:
        """Whether the test rows are a file's, which numbers them afresh."""
        is_renumbered = len(np.unique(self.source_rows)) < len(self) if self.provenance.whole else True
        return self.n_train is not None and is_renumbered

    @property
    def class_values(self) -> tuple[Label, ...]:
        """The classes as whole numbers or booleans, if that is what all the labels were; else as text."""
        written = self.layout.classes or self.classes
        values = dict(
            zip(written, written if self.layout.text_labels else typed_labels(written), strict=True)
        )
        return tuple(values.get(name, name) for name in self.classes)

    def quoted_class(self, position: int | np.integer) -> str:
        """Quote a class's name for a sentence, cut short but told apart from the others."""
        return quoted(self.classes[position], among=self.classes)

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    @cached_property
    def copies(self) -> Indices:
        """The position of each row's first copy. Only the user's own data is searched."""
        if self.provenance.source != UPLOAD:
            return np.arange(len(self))
        if sparse.issparse(self.features):
            return first_copies(self.features, self.labels)
        cells = np.hstack([values for _, values in blocks(self.features)])
        cells[cells == 0] = np.finfo(float).tiny  # here 0 is a value like any other
        cells[np.isnan(cells)] = np.inf
        return first_copies(cells, self.labels)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, for cache keys."""
        if sparse.issparse(self.features):
            cells = [self.features.data, self.features.indices, self.features.indptr]
        else:
            kinds = [list(kind.categories) for kind in self.features.dtypes if kind == "category"]
            cells = [np.frombuffer(repr(kinds).encode(), np.uint8)]
            cells += [values.T for _, values in blocks(self.features)]
        described = (self.name, self.feature_names, self.label_name, self.classes, self.n_train, self.notices)
        digest = hashlib.sha256(repr((described, self.layout, self.provenance.edits)).encode())
        for part in (*cells, self.labels, self.source_rows):
            digest.update(np.ascontiguousarray(part).data)
        return digest.hexdigest()
