"""The `Lexicon` type and the dictionary files that it reads and writes."""

from seedlex.lexicon.columns import COLUMNS, DEFAULT_CATEGORY, STATUSES
from seedlex.lexicon.lexicon import Lexicon, as_lexicon

__all__ = ["COLUMNS", "DEFAULT_CATEGORY", "STATUSES", "Lexicon", "as_lexicon"]
