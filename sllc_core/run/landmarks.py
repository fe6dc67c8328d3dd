"""A method's landmarks, as the user knows them: by source row, class and original values."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices
from sllc_core.datasets.dataset import Dataset
from sllc_core.run.fit import Outcome, Run

Cell = str | float | None


@dataclass(frozen=True)
class Landmark:
    source_row: int
    label: str
    speaks_for: str
    """The class whose score it adds to."""
    alpha: float
    values: dict[str, Cell]
    """By feature name. None is a missing cell; sparse rows leave their zeros out."""


def describe_landmarks(run: Run, outcome: Outcome) -> list[Landmark]:
    """List the landmarks by falling |α|."""
    terms = [
        (float(classifier.alpha_[position]), problem, position)
        for problem, classifier in enumerate(outcome.classifiers)
        for position in classifier.landmark_indices_
    ]
    terms.sort(key=lambda term: -abs(term[0]))
    dataset = run.dataset
    rows = run.data.split.train[[position for _, _, position in terms]]
    return [
        Landmark(
            int(dataset.source_rows[row]),
            dataset.classes[dataset.labels[row]],
            dataset.classes[run.positive_class(problem)],
            alpha,
            values,
        )
        for (alpha, problem, _), row, values in zip(terms, rows, _original_values(dataset, rows), strict=True)
    ]


def _original_values(dataset: Dataset, rows: Indices) -> list[dict[str, Cell]]:
    names, features = dataset.feature_names, dataset.take(rows)
    if sparse.issparse(features):
        return [
            {
                names[column]: float(value)
                for column, value in zip(features.indices[part], features.data[part], strict=True)
            }
            for part in map(slice, features.indptr[:-1], features.indptr[1:])
        ]
    return [
        {
            name: None if isinstance(cell, float) and np.isnan(cell) else cell
            for name, cell in zip(names, cells, strict=True)
        }
        for cells in features.to_numpy(dtype=object).tolist()
    ]
