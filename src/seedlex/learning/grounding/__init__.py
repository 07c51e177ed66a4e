"""The default method, in four steps: rank terms, score passages, select terms, calibrate."""

from seedlex.learning.grounding.growth import grow

__all__ = ["grow"]
