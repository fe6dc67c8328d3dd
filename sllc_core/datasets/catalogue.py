"""The built-in datasets."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from sllc_core.datasets import generators, limits
from sllc_core.datasets.dataset import Dataset, Layout
from sllc_core.datasets.names import in_order
from sllc_core.datasets.rules import dataset_from_points, screened
from sllc_core.errors import DataError, SettingsError
from sllc_core.messages import quoted
from sllc_core.progress import Progress, silent

FEWEST_SAMPLES = 10
BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    credit: str
    generated: bool = False
    downloaded: bool = False
    default_samples: int | None = None
    default_noise: float | None = None
    """From 0 to 1. Like `default_samples`, set for generated data only."""


def _generated(title: str, description: str, samples: int, noise: float) -> Entry:
    return Entry(
        title, description, "Generated", generated=True, default_samples=samples, default_noise=noise
    )


CATALOGUE: dict[str, Entry] = {
    "moons": _generated("Moons", "Two interlocking half circles that no straight line separates.", 500, 0.3),
    "rings": _generated("Rings", "The paper's two concentric rings, which need a kernel.", 1000, 0.1),
    "xor": _generated("XOR", "Four quadrants, with opposite ones in the same class.", 500, 0.2),
    "blobs": _generated("Blobs", "Two Gaussian clouds, for which a straight line is best.", 500, 0.3),
    "spirals": _generated(
        "Spirals", "Two arms wound round each other, which need a narrow kernel.", 500, 0.2
    ),
    "breast": Entry(
        "Breast (Wisconsin original, 9 features)",
        "The paper's 699 breast biopsies, benign or malignant, each scored on 9 traits of its cells.",
        "W. H. Wolberg, University of Wisconsin Hospitals; UCI, doi:10.24432/C5HP4Z",
    ),
    "ionosphere": Entry(
        "Ionosphere",
        "The paper's 351 radar returns, good or bad, with 34 features of which one is constant.",
        "Sigillito, Wing, Hutton and Baker, 1989; UCI, doi:10.24432/C5W01B",
    ),
    "pima": Entry(
        "Pima",
        "The paper's 768 diabetes tests of Pima women, with 8 clinical measurements.",
        "NIDDK; Smith, Everhart, Dickson, Knowler and Johannes, 1988",
    ),
    "breast-cancer": Entry(
        "Breast cancer (scikit-learn, 30 features)",
        "569 tumours with 30 features measured on images; not the paper's Breast set.",
        "W. H. Wolberg, W. N. Street and O. L. Mangasarian; scikit-learn's copy",
    ),
    "iris": Entry(
        "Iris",
        "150 flowers of three species, with 4 measurements.",
        "R. A. Fisher, 1936; scikit-learn's copy",
    ),
    "wine": Entry(
        "Wine",
        "178 wines of three cultivars, with 13 chemical measurements.",
        "M. Forina and others; scikit-learn's copy",
    ),
    "digits": Entry(
        "Digits",
        "1,797 handwritten digits in ten classes, as 8 × 8 pixels.",
        "E. Alpaydin and C. Kaynak; scikit-learn's copy",
    ),
    "splice": Entry(
        "Splice",
        "The paper's DNA splice junctions: 1,000 training and 2,175 test rows of 60 features.",
        "Towell, Noordewier and Shavlik; LIBSVM's version",
        downloaded=True,
    ),
    "svmguide1": Entry(
        "Svmguide1",
        "The paper's astroparticle events: 3,089 training and 4,000 test rows of 4 features.",
        "J. Conrad, Uppsala University; Hsu, Chang and Lin",
        downloaded=True,
    ),
    "cod-rna": Entry(
        "Cod-RNA",
        "The paper's non-coding RNA set: 59,535 training and 271,617 test rows of 8 features.",
        "Uzilov, Keegan and Mathews, BMC Bioinformatics 7:173, 2006",
        downloaded=True,
    ),
}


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
        return _generate(name, size, entry.default_noise if noise is None else noise, seed)
    if entry.downloaded:
        from sllc_core.datasets.downloads import load_downloaded

        return load_downloaded(name, progress)
    if (path := BUNDLED / f"{name}.csv").exists():
        return _from_frame(name, pd.read_csv(path))
    return _from_scikit_learn(name)


def _generate(name: str, n_samples: int | None, noise: float | None, seed: int) -> Dataset:
    if n_samples is None or not FEWEST_SAMPLES <= n_samples <= limits.MAX_ROWS:
        raise SettingsError(
            f"The size must be from {FEWEST_SAMPLES} to {limits.MAX_ROWS:,}, not {n_samples}."
        )
    if noise is None or not 0 <= noise <= 1:
        raise SettingsError(f"The noise must be from 0 to 1, not {noise}.")
    shape: generators.Shape = getattr(generators, name)
    labels = np.arange(n_samples) % 2
    points = shape(labels, noise, np.random.default_rng(seed))
    return dataset_from_points(points, labels, ("blue", "orange"), name=name)


def _from_scikit_learn(name: str) -> Dataset:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name.replace('-', '_')}")()
    frame = pd.DataFrame(bunch.data, columns=list(map(str, bunch.feature_names)))
    return _from_frame(name, frame.assign(**{"class": bunch.target_names[bunch.target]}))


def _from_frame(name: str, frame: pd.DataFrame) -> Dataset:
    """From a frame of numbers whose last column is the label."""
    *feature_names, label_name = frame.columns
    labels = frame[label_name].astype(str)
    classes = in_order(labels.unique())
    dataset = Dataset(
        name=name,
        features=frame[feature_names].astype(np.float64),
        feature_names=tuple(feature_names),
        label_name=label_name,
        classes=tuple(classes),
        labels=pd.Index(classes).get_indexer(labels),
        source_rows=np.arange(1, len(frame) + 1),
        layout=Layout(tuple(frame.columns), label_name),
    )
    return screened(dataset)
