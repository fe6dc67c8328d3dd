"""What one prediction really costs. Few landmarks do not make it cheap when a kernel comes first."""

from dataclasses import dataclass

from sllc_core.messages import counted
from sllc_core.model.model import Model, Scorer


@dataclass(frozen=True)
class Cost:
    """Counted in the multiplications of the matrix products, for one row in which no value is zero."""

    landmarks: int
    basis_rows: int
    kernel: int
    """For comparing the row with the basis, and projecting the result."""
    scoring: int
    """For the similarity to the landmarks, which are summed beforehand."""

    @property
    def total(self) -> int:
        return self.kernel + self.scoring

    def sentence(self) -> str:
        landmarks = counted(self.landmarks, "landmark")
        if not self.basis_rows:
            return (
                f"A prediction takes at most {self.total:,} multiplications, for {landmarks}. "
                "There is no kernel, so the model needs no other training row."
            )
        return (
            f"A prediction takes about {self.total:,} multiplications: {self.scoring:,} for {landmarks}, and "
            f"{self.kernel:,} for kernel PCA, which first compares the row with a basis of "
            f"{self.basis_rows:,} training rows. The model keeps those rows too."
        )


def prediction_cost(model: Model) -> Cost:
    scoring = sum(map(_scoring, model.scorers))
    if (kernel_map := model.steps.kernel_map) is None:
        return Cost(model.n_landmarks, 0, 0, scoring)
    # The size of a sparse basis is its number of stored values.
    kernel = kernel_map.basis.size + kernel_map.projection.size
    return Cost(model.n_landmarks, kernel_map.basis.shape[0], kernel, scoring)


def _scoring(scorer: Scorer) -> int:
    products = 2 if scorer.matrix.identity and not scorer.is_sparse else 1
    return products * scorer.matrix.left.size + len(scorer.weights)
