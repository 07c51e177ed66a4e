"""What reviews complain about, and how they see each aspect."""

from seedlex.opinions.aspects.mentions import aspect_mentions
from seedlex.opinions.aspects.page import AspectReport
from seedlex.opinions.aspects.report import aspects

__all__ = ["AspectReport", "aspect_mentions", "aspects"]
