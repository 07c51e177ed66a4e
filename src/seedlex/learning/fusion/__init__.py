"""Set expansion: how like the seeds each term is. Several kinds of evidence vote, and categories compete."""

from seedlex.learning.fusion.ranking import Ranking, rank_terms

__all__ = ["Ranking", "rank_terms"]
