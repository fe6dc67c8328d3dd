"""Everything that decides a comparison's numbers, apart from the data."""

from dataclasses import dataclass, fields
from typing import Self

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SettingsError
from sllc_core.estimators.checks import check_count, check_positive
from sllc_core.estimators.embedding import Embedding
from sllc_core.run.settings import Settings

MAX_RUNS = 10_000


@dataclass(frozen=True)
class Protocol:
    """docs/compare.md explains the defaults. Each grid runs from simple models to flexible ones."""

    seed: int = 0
    """Run r splits and draws with the seed `seed + r`."""
    test_share: float = 0.3
    validation_share: float = 0.3
    """Of the training rows."""
    balanced: bool = False
    """Weigh the classes equally in the hinge losses, and tune and report by balanced accuracy."""

    scaling: str = "standard"
    kernel: str | None = "auto"
    sigma: float | None = None
    degree: int = 3
    n_components: int | None = None
    intercept: bool = True
    max_basis: int = 1000

    normalizations: tuple[str, ...] = ("unit", "box")
    n_neighbors: int = 3
    l1_penalties: tuple[float, ...] = (100.0, 10.0, 1.0, 0.1, 0.01, 0.001)
    sllc_costs: tuple[float, ...] = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1e3, 1e4)
    itml_slack_costs: tuple[float, ...] = (0.01, 1.0, 100.0)
    lmnn_steps: tuple[int, ...] = (2, 10, 200)
    """LMNN has no penalty, so it is held back by stopping early."""
    lmnn_rows: int = 10_000

    svm_scalings: tuple[str, ...] = ("standard", "range")
    linear_svm_costs: tuple[float, ...] = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
    rbf_svm_costs: tuple[float, ...] = (0.3, 3.0, 30.0, 300.0)
    rbf_svm_widths: tuple[float, ...] = (2.0, 1.0, 0.5, 0.25)
    """σ, as multiples of the mean distance between training rows."""
    rbf_svm_rows: int = 20_000
    rbf_svm_tuning_rows: int = 4_000

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**32:
            raise SettingsError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {self.seed!r}.")
        for name in ("test_share", "validation_share"):
            check_positive(name, getattr(self, name), at_most=0.99)
        for name in ("n_neighbors", "lmnn_rows", "rbf_svm_rows", "rbf_svm_tuning_rows"):
            check_count(name, getattr(self, name))
        if empty := [name for name, value in vars(self).items() if value == ()]:
            raise SettingsError(f"{empty[0]} is empty. Give at least one value to choose from.")

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        """The user's split, embedding and class weights. Validation chooses β, γ, λ and the normalisation."""
        shared = (field.name for field in fields(cls) if hasattr(settings, field.name))
        return cls(**{name: getattr(settings, name) for name in shared})

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.balanced else None

    def seed_of(self, run: int) -> int:
        return (self.seed + run) % 2**32

    def embedding(self, normalization: str, seed: int) -> Embedding:
        shared = {name: getattr(self, name) for name in Embedding().get_params() if hasattr(self, name)}
        return Embedding(**shared, normalization=normalization, random_state=seed)


PAPER = Protocol()


def runs_for(dataset: Dataset, runs: int) -> int:
    """Data that comes with its own split is run once, on that split."""
    if not 1 <= runs <= MAX_RUNS:
        raise SettingsError(f"The number of runs must be from 1 to {MAX_RUNS:,}, not {runs}.")
    return runs if dataset.n_train is None else 1
