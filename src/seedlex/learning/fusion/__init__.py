"""The default method: several kinds of evidence vote, categories compete, and labels are soft."""

from seedlex.learning.fusion.growth import grow

__all__ = ["grow"]
