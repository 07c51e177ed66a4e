"""Active learning by uncertainty sampling: the texts to code next are those whose chance is nearest to even."""

import numpy as np

from seedlex.runtime.arrays import Doubles, Int64s

EVEN_CHANCE = 0.5  # aiming higher or lower, or favouring long or varied texts, taught no more in simulations


def least_sure(chances: Doubles, count: int, turn: int = 0) -> Int64s:
    """The rows of `chances` (texts × categories) to code next. The categories take turns, starting at `turn`.

    Taking turns gives a rare category as many questions as a common one.
    """
    doubt = -np.abs(chances - EVEN_CHANCE)
    chosen = []
    for step in range(min(count, len(chances))):
        chosen.append(int(doubt[:, (turn + step) % doubt.shape[1]].argmax()))
        doubt[chosen[-1]] = -np.inf
    return np.array(chosen, np.int64)
