"""`--method polar`: the bootstrapping of polar opposites by Huangfu and Surdeanu (2018)."""

from seedlex.learning.polar.growing import grow

__all__ = ["grow"]
