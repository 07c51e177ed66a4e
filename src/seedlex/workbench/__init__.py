"""The review page: a local server over one lexicon file and a corpus in memory."""

from seedlex.workbench.server import ReviewServer, review

__all__ = ["ReviewServer", "review"]
