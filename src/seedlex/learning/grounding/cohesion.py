"""Whether the seeds of a dimension agree on one contrast."""

import numpy as np

from seedlex.learning.fusion.ranking import SetExpansion
from seedlex.runtime.arrays import Flags, Floats

HALVINGS = 20
LEAST_COHESION = 0.15  # below it, the poles differ in topic as much as in stance


def _halves(vectors: Floats, random: np.random.Generator) -> Floats:
    """Halvings × 2 × width: the means of two random halves. A single seed stands in both."""
    if len(vectors) == 1:
        return np.tile(vectors, (HALVINGS, 2, 1))
    in_first = random.permuted(np.tile(np.arange(len(vectors)) % 2 == 0, (HALVINGS, 1)), axis=1)
    shares = np.stack([in_first, ~in_first], axis=1).astype(np.float32)
    return np.asarray(shares / shares.sum(axis=2, keepdims=True) @ vectors)


def _cohesion(expansion: SetExpansion, up: int, down: int) -> float:
    """Split-half reliability: how the axes of two halves of the seeds correlate over the content words."""
    seeds = expansion.seed_vectors[up], expansion.seed_vectors[down]
    upper, lower = (_halves(vectors, np.random.default_rng(len(vectors))) for vectors in seeds)
    first, second = (upper - lower).swapaxes(0, 1)
    spread_first, spread_second = first @ expansion.space.covariance, second @ expansion.space.covariance
    variances = (spread_first * first).sum(axis=1) * (spread_second * second).sum(axis=1)
    return float(np.mean((spread_first * second).sum(axis=1) / np.sqrt(variances + 1e-12)))


def lacks_contrast(expansion: SetExpansion) -> Flags:
    """By category: it is a pole of a dimension whose seeds do not agree."""
    pairs = enumerate(expansion.opposite)
    return np.array([up != down and _cohesion(expansion, up, down) < LEAST_COHESION for up, down in pairs])
