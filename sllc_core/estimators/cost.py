"""What one prediction costs, in multiplications. Scaling and normalising a row are left out."""

from collections.abc import Sequence

from sllc_core.arrays import Vector
from sllc_core.estimators.embedding import EmbeddingSteps
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.similarity import FactoredMatrix


def embedding_cost(steps: EmbeddingSteps) -> int:
    """Count the multiplications that compare a row with the basis and project those kernel values."""
    kernel_map = steps.kernel_map
    return int(kernel_map.basis.size + kernel_map.projection.size) if kernel_map else 0


def comparing_cost(n_points: int, n_coordinates: int) -> int:
    """Count the multiplications of a weighted product with each support vector or stored row."""
    return n_points * (n_coordinates + 1)


def scoring_cost(weights: Vector, matrix: FactoredMatrix | None) -> int:
    """Count the multiplications of one score. The landmarks are already summed into `weights`."""
    if matrix is None:
        return len(weights)
    products = 2 if matrix.identity and len(weights) == matrix.size else 1
    return products * matrix.left.size + len(weights)


def prediction_cost(steps: EmbeddingSteps, classifiers: Sequence[SparseSimilarityClassifier]) -> int:
    scoring = (
        scoring_cost(each.weights_, getattr(each.similarity_, "matrix_", None)) for each in classifiers
    )
    return embedding_cost(steps) + sum(scoring)
