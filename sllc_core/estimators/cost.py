"""What one prediction costs, in multiplications. Scaling and normalising a row are left out."""

from sllc_core.estimators.embedding import EmbeddingSteps


def embedding_cost(steps: EmbeddingSteps) -> int:
    """A row is compared with every basis point, and those kernel values are projected."""
    kernel_map = steps.kernel_map
    return int(kernel_map.basis.size + kernel_map.projection.size) if kernel_map else 0


def comparing_cost(n_points: int, n_coordinates: int) -> int:
    """A product with each landmark, support vector or neighbour, times its weight."""
    return n_points * (n_coordinates + 1)


def prediction_cost(steps: EmbeddingSteps, n_landmarks: int) -> int:
    n_coordinates = len(steps.ball.factor) + (steps.ball.constant is not None)
    return embedding_cost(steps) + comparing_cost(n_landmarks, n_coordinates)
