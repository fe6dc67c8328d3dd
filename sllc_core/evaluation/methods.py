"""The methods that can be compared, and the classifiers that each is scored under."""

from collections.abc import Iterable
from dataclasses import dataclass

from sllc_core.errors import SettingsError

SIMILARITIES = ("cosine", "sllc", "lmnn", "itml")
SVMS = ("linear-svm", "rbf-svm")
METHODS = SIMILARITIES + SVMS
ON_PROTOTYPES = {"cosine-prototypes": "cosine", "sllc-prototypes": "sllc"}
"""Our extension, run only when asked for: the similarity that each method puts on learned prototypes."""
TITLES = dict(zip(METHODS, ("Cosine", "SLLC", "LMNN", "ITML", "Linear SVM", "RBF SVM"), strict=True))
TITLES |= {name: f"{TITLES[similarity]} on prototypes" for name, similarity in ON_PROTOTYPES.items()}
TUNED_METHODS = tuple(TITLES)
UNTUNED = {"logistic": "logistic regression", "boosting": "gradient boosting"}
"""scikit-learn's models with their defaults. A run's verdict has them, and a comparison when asked."""
TITLES |= {method: f"{name.capitalize()} (untuned)" for method, name in UNTUNED.items()}
ALL_METHODS = tuple(TITLES)
SIMILARITY_TITLES = tuple(TITLES[name] for name in SIMILARITIES)
IN_EVERY_RUN = (TITLES["sllc"], TITLES["cosine"])
FULL_MATRIX = (TITLES["lmnn"], TITLES["itml"])
"""The methods that learn a full matrix. They are slow, and need dense rows of few columns."""
CLASSIFIER_TITLES = {"linear": "sparse linear", "knn": "k-NN"}


@dataclass(frozen=True)
class Entrant:
    """A method under one classifier: `linear` or `knn` for a similarity, or else `svm` or `untuned`."""

    method: str
    classifier: str

    @property
    def title(self) -> str:
        kind = f", {CLASSIFIER_TITLES[self.classifier]}" if self.method in SIMILARITIES else ""
        return TITLES[self.method] + kind


REFERENCE = Entrant("sllc", "linear")
"""The entrant from which every paired difference is taken."""


def entrants(methods: Iterable[str]) -> list[Entrant]:
    """List the methods' entrants in a table's order: linear, k-NN, the SVMs, prototypes, the untuned."""
    chosen = list(methods)
    paired = [Entrant(name, kind) for kind in CLASSIFIER_TITLES for name in chosen if name in SIMILARITIES]
    kinds = dict.fromkeys(SVMS, "svm") | dict.fromkeys(UNTUNED, "untuned")
    return paired + [Entrant(name, kinds.get(name, "linear")) for name in chosen if name not in SIMILARITIES]


def chosen_from(names: Iterable[str], known: tuple[str, ...], noun: str) -> tuple[str, ...]:
    """The names once each and in their usual order, whatever their case."""
    wanted = [name.lower().replace("_", "-") for name in names]
    if unknown := [name for name in wanted if name not in known]:
        raise SettingsError(f"There is no {noun} {unknown[0]!r}. Choose from {', '.join(known)}.")
    if not wanted:
        raise SettingsError(f"Choose at least one {noun} from {', '.join(known)}.")
    return tuple(name for name in known if name in wanted)
