"""How much each declared signal counts in a weighted sum."""

import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from seedlex.runtime.arrays import Floats

Signals = dict[str, Floats]
"""Arrays by name, which broadcast to one shape."""

CONSTANT = "constant"


def read_tables(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


class Coefficients:
    """A factor for some of the `declared` signals, and perhaps a constant. Any other name is an error."""

    def __init__(self, factors: Mapping[str, float], declared: Collection[str]) -> None:
        if unknown := [name for name in factors if name != CONSTANT and name not in declared]:
            raise ValueError(f"These coefficients belong to no signal: {', '.join(unknown)}.")
        self.factors = {name: factor for name, factor in factors.items() if name != CONSTANT}
        self.constant = factors.get(CONSTANT, 0.0)

    def weigh(self, signals: Signals, *, absent: Collection[str] = ()) -> Floats:
        """The weighted sum. Only the `absent` signals may be missing, as WordNet's are outside English."""
        parts = (signals[name] * np.float32(factor) for name, factor in self.factors.items() if name not in absent)
        return np.asarray(sum(parts, np.float32(self.constant)), np.float32)
