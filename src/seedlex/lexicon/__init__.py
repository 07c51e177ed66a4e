"""The `Lexicon` type and the dictionary files that it reads and writes."""

from seedlex.lexicon.lexicon import Lexicon, as_lexicon

__all__ = ["Lexicon", "as_lexicon"]
