"""A small tagger that judges spans in their sentences: it drops ambiguous terms and finds unlisted ones."""

from seedlex.learning.context.matcher import ContextMatcher
from seedlex.learning.context.model import ContextModel
from seedlex.learning.context.training import fit_context

__all__ = ["ContextMatcher", "ContextModel", "fit_context"]
