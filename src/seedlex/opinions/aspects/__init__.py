"""What reviews complain about, and how they see each aspect."""

from seedlex.opinions.aspects.analysis import aspect_mentions, aspects
from seedlex.opinions.aspects.report import AspectReport

__all__ = ["AspectReport", "aspect_mentions", "aspects"]
