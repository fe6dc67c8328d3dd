"""A small table, and ways of saving it."""

import csv
import io

import numpy as np
import pandas as pd

from sllc_core.reading.read import ReadOptions, Source, read_dataset, read_table


def clean_frame(n_rows=24, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "weight": rng.normal(0, 20, n_rows).round(2),
            "income": rng.normal(30_000, 9_000, n_rows).round(2),
            "visits": rng.integers(0, 4000, n_rows).astype(float),
            "town": rng.permutation(np.resize(["New York", "Besançon", "Köln"], n_rows)),
            "health": rng.permutation(np.resize(["ill", "very well", "fair"], n_rows)),
        }
    )


def as_rows(frame, number=lambda value: f"{value:.10g}"):
    body = [[c if isinstance(c, str) else number(c) for c in row] for row in frame.itertuples(index=False)]
    return [list(frame.columns), *body]


def as_csv(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def source(content, name="table.csv"):
    return Source(name, content.encode() if isinstance(content, str) else content)


def read(content, name="table.csv", test=None, **options):
    return read_dataset(source(content, name), ReadOptions(**options), test and source(test, "test.csv"))


def written(content):
    """A small text file's cells as they are written."""
    return pd.DataFrame({c.name: c.raw.cells.to_pylist() for c in read_table(source(content)).columns})


def assert_holds(dataset, frame, skipped=()):
    """The dataset has exactly the frame's values, whose last column is the label, around `skipped` rows."""
    assert dataset.features.astype(object).to_numpy().tolist() == frame.iloc[:, :-1].to_numpy().tolist()
    assert [dataset.classes[label] for label in dataset.labels] == frame.iloc[:, -1].tolist()
    assert sorted([*dataset.source_rows, *skipped]) == list(range(1, len(frame) + len(skipped) + 1))


def said(result):
    return " ".join(result.notices)
