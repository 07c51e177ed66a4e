"""The tokens of texts, with their places."""

from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.text.batches import Batch, Texts, text_batches
from seedlex.text.encoding import encode
from seedlex.text.terms import term_keys
from seedlex.text.threads import ordered_map
from seedlex.text.wordtable import spellings

__all__ = ["Token", "term_keys", "token_table", "tokenize"]


class Token(NamedTuple):
    text: str
    """Case-folded and composed."""
    start: int
    end: int


def _batch_tokens(batch: Batch) -> pl.DataFrame:
    encoded, table = encode(batch.texts)
    return pl.DataFrame(
        {
            "doc": np.repeat(np.arange(len(batch.texts)) + batch.first, np.diff(encoded.bounds)),
            "start": encoded.spans[:, 0].astype(np.int64),
            "end": encoded.spans[:, 1].astype(np.int64),
            "token": pl.Series(spellings(table), dtype=pl.String).gather(encoded.ids),
            "is_word": encoded.is_word[encoded.ids],
        }
    )


def token_table(texts: Texts) -> pl.DataFrame:
    """A row per token: `doc, start, end, token, is_word`."""
    return pl.concat(ordered_map(_batch_tokens, text_batches(texts)))


def tokenize(text: str) -> list[Token]:
    """Split a text as learning and matching do. `start` and `end` count its characters."""
    return [Token(*row) for row in token_table([text]).select("token", "start", "end").iter_rows()]
