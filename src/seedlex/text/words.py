"""The tokens of texts, with their places."""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.runtime.threads import ordered_map
from seedlex.text.batches import Batch, Texts, text_batches
from seedlex.text.encoding import encode, word_flags
from seedlex.text.terms import term_keys
from seedlex.text.wordtable import spellings

__all__ = ["Token", "term_keys", "token_table", "tokenize"]


class Token(NamedTuple):
    text: str
    """Case-folded and composed."""
    start: int
    end: int


def _batch_tokens(batch: Batch, language: str | None) -> pl.DataFrame:
    encoded, table = encode(batch.texts, language=language)
    return pl.DataFrame(
        {
            "doc": np.repeat(np.arange(len(batch.texts)) + batch.first, np.diff(encoded.bounds)),
            "start": encoded.spans[:, 0].astype(np.int64),
            "end": encoded.spans[:, 1].astype(np.int64),
            "token": pl.Series(spellings(table), dtype=pl.String).gather(encoded.ids),
            "is_word": word_flags(encoded),
        }
    )


def token_table(texts: Texts, *, language: str | None = None) -> pl.DataFrame:
    """A row per token: `doc, start, end, token, is_word`."""
    return pl.concat(ordered_map(partial(_batch_tokens, language=language), text_batches(texts)))


def tokenize(text: str, *, language: str | None = None) -> list[Token]:
    """Split a text as learning and matching do. `start` and `end` count its characters.

    `language` matters only for the capital I of Turkish (`"tr"`) and Azerbaijani (`"az"`).
    """
    return [Token(*row) for row in token_table([text], language=language).select("token", "start", "end").iter_rows()]
