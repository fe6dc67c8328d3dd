"""Two-class point clouds in the plane. Every generator takes each row's class, a noise from 0 to 1 and a
random generator, and gives the points."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector

Shape: TypeAlias = Callable[[Indices, float, np.random.Generator], Matrix]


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
