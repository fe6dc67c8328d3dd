"""The built-in datasets."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Dataset, Provenance
from sllc_core.datasets.downloads import load_downloaded
from sllc_core.datasets.entries import CATALOGUE
from sllc_core.datasets.names import sort_naturally
from sllc_core.datasets.rules import dataset_from_points, labelled_frame, screen_dataset
from sllc_core.errors import DataError, SettingsError
from sllc_core.messages import quoted
from sllc_core.progress import Progress, silent

FEWEST_SAMPLES = 10
BUNDLED = Path(__file__).parent / "bundled"


def load_builtin(
    name: str,
    *,
    n_samples: int | None = None,
    noise: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Dataset:
    """A built-in set. `n_samples`, `noise` and `seed` shape generated sets, and others ignore them.

    >>> from sllc_core import load_builtin
    >>> load_builtin("iris").class_counts()
    {'setosa': 50, 'versicolor': 50, 'virginica': 50}
    """
    if name not in CATALOGUE:
        raise DataError(f"There is no built-in set {quoted(name)}. Choose one of {', '.join(CATALOGUE)}.")
    entry = CATALOGUE[name]
    if entry.generated:
        size = entry.default_samples if n_samples is None else n_samples
        noise = entry.default_noise if noise is None else noise
        return replace(_generate(name, size, noise, seed), provenance=Provenance(name, size, noise, seed))
    if entry.downloaded:
        return replace(load_downloaded(name, progress), provenance=Provenance(name))
    return replace(_stored(name), provenance=Provenance(name))


def _generate(name: str, n_samples: int, noise: float, seed: int) -> Dataset:
    if not FEWEST_SAMPLES <= n_samples <= limits.MAX_ROWS:
        raise SettingsError(
            f"The size must be from {FEWEST_SAMPLES} to {limits.MAX_ROWS:,}, not {n_samples}."
        )
    if not 0 <= noise <= 1:
        raise SettingsError(f"The noise must be from 0 to 1, not {noise}.")
    labels = np.arange(n_samples) % 2
    points = _GENERATORS[name](labels, noise, np.random.default_rng(seed))
    return dataset_from_points(points, labels, ("blue", "orange"), name=name)


def _stored(name: str) -> Dataset:
    """Load a bundled set, or else scikit-learn's: numbers, with the label last."""
    if (path := BUNDLED / f"{name}.csv").exists():
        frame = pd.read_csv(path)
    else:
        from sklearn import datasets

        bunch = getattr(datasets, f"load_{name.replace('-', '_')}")()
        frame = pd.DataFrame(bunch.data, columns=list(map(str, bunch.feature_names)))
        frame["class"] = bunch.target_names[bunch.target]
    *feature_names, label_name = frame.columns
    labels = frame[label_name].astype(str)
    classes = sort_naturally(labels.unique())
    features, codes = frame[feature_names].astype(np.float64), pd.Index(classes).get_indexer(labels)
    return screen_dataset(labelled_frame(name, features, label_name, classes, codes))


def moons(labels: Indices, noise: float, rng: np.random.Generator) -> Matrix:
    arcs = _polar(np.ones(len(labels)), rng.uniform(0, np.pi, len(labels))) - [0.5, 0.25]
    return rng.normal(arcs * (1 - 2 * labels)[:, None], 0.7 * noise)


def rings(labels: Indices, noise: float, rng: np.random.Generator) -> Matrix:
    return rng.normal(_polar(1 - 0.5 * labels, rng.uniform(0, 2 * np.pi, len(labels))), 0.4 * noise)


def xor(labels: Indices, noise: float, rng: np.random.Generator) -> Matrix:
    across = rng.choice([-1, 1], len(labels))
    quadrants = np.column_stack([across, across * (1 - 2 * labels)])
    return rng.normal(quadrants * rng.uniform(0.1, 1, quadrants.shape), 0.5 * noise)


def blobs(labels: Indices, noise: float, rng: np.random.Generator) -> Matrix:
    return rng.normal(np.outer(2 * labels - 1, [0.8, 0.6]), 0.15 + 1.35 * noise)


def spirals(labels: Indices, noise: float, rng: np.random.Generator) -> Matrix:
    radii = np.sqrt(rng.uniform(0.01, 1, len(labels)))
    return rng.normal(_polar(radii, 3 * np.pi * radii + np.pi * labels), 0.2 * noise)


def _polar(radii: Vector, angles: Vector) -> Matrix:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


_GENERATORS = {"moons": moons, "rings": rings, "xor": xor, "blobs": blobs, "spirals": spirals}
"""Each takes every row's class, a noise from 0 to 1 and a random generator, and gives points in the plane."""
