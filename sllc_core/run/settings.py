"""The one description of a run, shared by the app, its links, the command line, caches and exports."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Self

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.errors import SettingsError
from sllc_core.estimators.ball import NORMALIZATIONS
from sllc_core.estimators.checks import check_choice
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.embedding import KERNELS, Embedding
from sllc_core.estimators.scaling import SCALINGS
from sllc_core.estimators.sllc import DEFAULT_BETA, DEFAULT_GAMMA, SLLC
from sllc_core.estimators.sparse_classifier import DEFAULT_L1_PENALTY
from sllc_core.solvers.learn_matrix import REGULARIZERS

UPLOAD = "upload"
"""The `dataset` of a run on the user's own file."""
DRAWN = "drawn"
"""The `dataset` of a run on points placed by hand."""


@dataclass(frozen=True)
class Span:
    """The values that a numeric setting accepts. With `automatic`, None asks for a rule's choice."""

    low: float
    high: float
    whole: bool = False
    automatic: bool = False

    def check(self, name: str, value: Any) -> None:
        if value is None and self.automatic:
            return
        if (
            not isinstance(value, Integral if self.whole else Real)
            or not self.low <= float(value) <= self.high
        ):
            kind, style = ("a whole number", ",.0f") if self.whole else ("a number", "g")
            raise SettingsError(
                f"{name} must be {kind} from {self.low:{style}} to {self.high:{style}}, not {value!r}."
            )


SPANS = {
    "n_samples": Span(10, 100_000, whole=True, automatic=True),
    "noise": Span(0, 1, automatic=True),
    "test_share": Span(0.01, 0.99),
    "seed": Span(0, 2**32 - 1, whole=True),
    "sigma": Span(1e-6, 1e9, automatic=True),
    "degree": Span(1, 10, whole=True),
    "n_components": Span(1, 2000, whole=True, automatic=True),
    "max_basis": Span(2, 4000, whole=True),
    "beta": Span(1e-18, 1e9),
    "gamma": Span(1e-6, 1e3),
    "reasonable_fraction": Span(1e-6, 1),
    "l1_penalty": Span(0, 1e9),
}
CHOICES = {
    "dataset": (*CATALOGUE, UPLOAD, DRAWN),
    "scaling": SCALINGS,
    "kernel": KERNELS,
    "normalization": NORMALIZATIONS,
    "regularizer": REGULARIZERS,
}


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run's numbers. The model's fields are `SLLCClassifier`'s parameters.

    >>> from sllc_core import Settings
    >>> Settings("iris", beta=0.01).gamma
    0.1
    """

    dataset: str = "moons"
    n_samples: int | None = None
    noise: float | None = None
    classes: tuple[str, ...] = ()
    """The classes to keep. Empty keeps all."""
    test_share: float = 0.3
    seed: int = 0
    """Seeds generated data, the split, the kernel's basis and the reasonable points."""

    beta: float = DEFAULT_BETA
    gamma: float = DEFAULT_GAMMA
    reasonable_fraction: float = 1.0
    regularizer: str = "frobenius"
    l1_penalty: float = DEFAULT_L1_PENALTY
    balanced: bool = False
    """Weight the hinge losses so that the classes count alike."""

    scaling: str = "standard"
    kernel: str = "auto"
    sigma: float | None = None
    degree: int = 3
    n_components: int | None = None
    normalization: str = "unit"
    intercept: bool = True
    max_basis: int = 1000

    def __post_init__(self) -> None:
        for name, span in SPANS.items():
            span.check(name, getattr(self, name))
        for name, choices in CHOICES.items():
            check_choice(name, getattr(self, name), choices)

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.balanced else None

    def with_dataset(self, dataset: str) -> Self:
        """These settings on other data, less the ones that only made sense for the present data."""
        return replace(
            self, dataset=dataset, n_samples=None, noise=None, classes=(), sigma=None, n_components=None
        )

    def explicit(self) -> Self:
        """These settings with a generated set's default size and noise written out."""
        return self._explicit or self

    @cached_property
    def _explicit(self) -> Self | None:
        entry = CATALOGUE.get(self.dataset)
        if entry is None or not entry.generated:
            return None
        noise = entry.default_noise if self.noise is None else self.noise
        return replace(self, n_samples=self.n_samples or entry.default_samples, noise=noise)

    def embedding(self) -> Embedding:
        return Embedding(**self._parameters(EMBEDDING_FIELDS), random_state=self.seed)

    def learner(self) -> SLLC:
        return SLLC(
            **self._parameters(LEARNER_FIELDS), class_weight=self.class_weight, random_state=self.seed
        )

    def classifier(self) -> SLLCClassifier:
        """The estimator that gives this run's SLLC numbers on the prepared training rows."""
        parameters = self._parameters((*EMBEDDING_FIELDS, *LEARNER_FIELDS, "l1_penalty"))
        return SLLCClassifier(**parameters, class_weight=self.class_weight, random_state=self.seed)

    def values(self, names: tuple[str, ...]) -> tuple[Any, ...]:
        """Some fields, as a cache key."""
        return tuple(getattr(self, name) for name in names)

    def _parameters(self, names: tuple[str, ...]) -> dict[str, Any]:
        return dict(zip(names, self.values(names), strict=True))


FIELDS = tuple(field.name for field in fields(Settings))
EMBEDDING_FIELDS = (
    "scaling",
    "kernel",
    "sigma",
    "degree",
    "n_components",
    "normalization",
    "intercept",
    "max_basis",
)
LEARNER_FIELDS = ("beta", "gamma", "reasonable_fraction", "regularizer")
