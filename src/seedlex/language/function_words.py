"""Which words carry no content of their own, told without a tagger.

Modals and adverbs such as "might", "maybe" and "never" count as content: concepts such as likelihood need them.
"""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from seedlex.language.facts import Language
from seedlex.runtime.arrays import Flags

if TYPE_CHECKING:
    from seedlex.text.corpus import Vocabulary


def is_content(vocabulary: "Vocabulary", language: str) -> Flags:
    """For each token id, whether it is a content word: no function word, number or lone Latin letter."""
    function_words = Language(language).words("function")
    token = pl.Series(vocabulary.tokens, dtype=pl.String)
    empty = token.is_in(list(function_words)) | token.str.contains(r"^(\d|[a-z]$)")
    return np.asarray(vocabulary.is_word & (token.str.contains(r"\p{L}") & ~empty).to_numpy())
