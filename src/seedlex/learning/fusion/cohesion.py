"""Whether a category's seeds agree on what it is."""

import numpy as np

from seedlex.learning.fusion.signals import SetExpansion
from seedlex.runtime.arrays import Floats

HALVINGS = 20


def _halves(vectors: Floats, random: np.random.Generator) -> Floats:
    """Halvings × 2 × width: the means of two random halves. A single seed stands in both."""
    if len(vectors) == 1:
        return np.tile(vectors, (HALVINGS, 2, 1))
    in_first = random.permuted(np.tile(np.arange(len(vectors)) % 2 == 0, (HALVINGS, 1)), axis=1)
    shares = np.stack([in_first, ~in_first], axis=1).astype(np.float32)
    return np.asarray(shares / shares.sum(axis=2, keepdims=True) @ vectors)


def cohesion(expansion: SetExpansion) -> Floats:
    """By category: the correlation, over the voters, of their likeness to one half of the seeds and to the other.

    For a pole, a half's likeness is less that to a half of the opposite pole.
    """
    halves = [_halves(vectors, np.random.default_rng(len(vectors))) for vectors in expansion.seed_vectors]
    correlations = []
    for column, opposite in enumerate(expansion.opposite):
        first, second = (halves[column] - halves[opposite] if opposite != column else halves[column]).swapaxes(0, 1)
        spread_first, spread_second = first @ expansion.space.covariance, second @ expansion.space.covariance
        variances = (spread_first * first).sum(axis=1) * (spread_second * second).sum(axis=1)
        correlations.append(np.mean((spread_first * second).sum(axis=1) / np.sqrt(variances + 1e-12)))
    return np.array(correlations, np.float32)
