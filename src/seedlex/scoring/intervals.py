"""The confidence level, and the one interval for a proportion: the Wilson score interval."""

import numpy as np
from numpy.typing import ArrayLike

from seedlex.runtime.arrays import Doubles

CONFIDENCE_LEVEL = 0.95
NORMAL_QUANTILE = 1.959963984540054  # z: the standard deviations either side that hold that level


def wilson_interval(share: ArrayLike, trials: ArrayLike) -> tuple[Doubles, Doubles]:
    """(p + z²/2n ± z √(p(1 - p)/n + z²/4n²)) / (1 + z²/n), for a share p of n independent trials.

    For any other kind of sample, `trials` is its effective size, which may be a fraction or infinite.
    """
    p, n, z = np.asarray(share, float), np.asarray(trials, float), NORMAL_QUANTILE
    centre = p + z**2 / (2 * n)
    margin = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    scale = 1 + z**2 / n
    # Rounding must not push a share of 0 or 1 out of its own interval.
    return np.clip((centre - margin) / scale, 0, p), np.clip((centre + margin) / scale, p, 1)


def effective_size(sample: int, population: int) -> float:
    """Of a sample that was drawn without replacement: the finite population correction."""
    return np.inf if sample == population else sample * (population - 1) / (population - sample)
