"""What a match adds to the count of its category."""

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument
from seedlex.runtime.arrays import Doubles
from seedlex.text.words import token_table

COUNTS = ("matches", "words", "weights", "weighted-words")


def amounts(entries: pl.DataFrame, count: str) -> Doubles:
    """The amount for each entry."""
    if count not in COUNTS:
        raise InputError(f"{argument('count', count)} is not one of {', '.join(COUNTS)}.")
    if count == "matches":
        return np.ones(len(entries))
    if count == "weights":
        return entries["weight"].to_numpy(writable=True)
    words = _words_in(entries["term"])
    return (words if count == "words" else words * entries["weight"]).to_numpy(writable=True)


def _words_in(terms: pl.Series) -> pl.Series:
    """A wildcard stays within its word, so an entry's matches all have as many words. An emoticon counts as one."""
    tokens = token_table(terms.str.replace_all(r"\\?\*", "x"))
    words = tokens.group_by("doc").agg(pl.col("is_word").sum()).sort("doc")
    return pl.ones(len(terms), eager=True).scatter(words["doc"], words["is_word"].clip(1).cast(pl.Float64))
