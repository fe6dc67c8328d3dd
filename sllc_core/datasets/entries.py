"""The names of the datasets. Listing them needs no NumPy, so `sllc --help` does not wait for it."""

from dataclasses import dataclass

UPLOAD = "upload"
"""Stands for the user's own file or table."""
DRAWN = "drawn"
"""Stands for points that were given one by one."""


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    credit: str
    downloaded: bool = False
    default_samples: int = 0
    default_noise: float = 0.0
    """From 0 to 1. Like `default_samples`, set for generated data only."""

    @property
    def generated(self) -> bool:
        return self.default_samples > 0


def _generated(title: str, description: str, samples: int, noise: float) -> Entry:
    return Entry(title, description, "Generated", default_samples=samples, default_noise=noise)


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
