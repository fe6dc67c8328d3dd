"""Generated tables for the export tests, and the runs on them."""

import numpy as np
import pandas as pd

from sllc_core import ReadOptions, Settings, fit_run, read_dataset
from sllc_core.reading.read import Source

HOSTILE_CLASSES = ("=1+1", '<img src=x onerror="window.hacked=1">', "**b** ![i](http://x.invalid/i) '''\\")
HOSTILE_COLUMNS = ("@SUM(A1)", "</script><b>é", '"""{x} %{y}')


def mixed_frame(n_rows=90, seed=0, classes=("ash", "elm", "oak"), columns=("height", "girth", "soil")):
    """Two numbers, one with gaps, and a category."""
    rng = np.random.default_rng(seed)
    labels = np.arange(n_rows) % len(classes)
    height = np.round(10 + 3 * labels + rng.normal(size=n_rows), 2)
    girth = np.round(rng.normal(size=n_rows) - labels % 2, 2)
    girth[5::17] = np.nan
    soil = np.array(["clay", "loam", "sand"])[(labels + (rng.random(n_rows) < 0.5)) % 3]
    features = dict(zip(columns, (height, girth, soil), strict=True))
    return pd.DataFrame(features | {"label": np.array(classes)[labels]})


def as_source(frame, name="trees.csv", **options):
    return Source(name, frame.to_csv(index=False, **options).encode())


def sparse_source(n_rows=90, width=120, n_classes=2, seed=0, words=None):
    rng = np.random.default_rng(seed)
    lines = []
    for row in range(n_rows):
        label = row % n_classes
        indices = np.unique(
            [1 + (label if row % 5 else 3), *rng.integers(5, words or width, 3), *[width] * (row == 0)]
        )
        lines.append(" ".join([str(2 * label - 1), *(f"{at}:{rng.uniform(0.5, 2):.2f}" for at in indices)]))
    return Source("words.libsvm", "\n".join(lines).encode())


def run_on(source, options=None, **settings):
    return fit_run(read_dataset(source, options or ReadOptions()), Settings(dataset="upload", **settings))


def hostile_source():
    return as_source(mixed_frame(classes=HOSTILE_CLASSES, columns=HOSTILE_COLUMNS), "<b>'''x\\.csv")
