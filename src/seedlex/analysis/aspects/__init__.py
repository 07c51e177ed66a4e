"""How reviews see each aspect, judged from the opinion words in its clause."""

from seedlex.analysis.aspects.mentions import aspect_mention_batches, aspect_mentions
from seedlex.analysis.aspects.report import AspectReport, aspects

__all__ = ["AspectReport", "aspect_mention_batches", "aspect_mentions", "aspects"]
