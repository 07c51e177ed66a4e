"""Frequency lists of a corpus's words and phrases."""

from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from seedlex.errors import InputError
from seedlex.evidence.function_words import is_content
from seedlex.evidence.phrases import spaced_out
from seedlex.progress import Progress, silent
from seedlex.text.batches import Texts
from seedlex.text.corpus import UNKNOWN, Corpus, Tokens

LONGEST_PHRASE = 8


def _count_longer(tokens: Tokens, *, usable: NDArray[np.bool_], shorter: pl.DataFrame) -> pl.DataFrame:
    """Count the runs of usable tokens that are one longer than those in `shorter` and begin with one of them."""
    length = shorter.width + 1
    ids = spaced_out(tokens, length, UNKNOWN)
    starts = np.flatnonzero(usable[ids])
    for step in range(1, length):
        starts = starts[usable[ids[starts + step]]]
    runs = pl.DataFrame({f"w{step}": ids[starts + step] for step in range(length)})
    if length > 2:
        runs = runs.join(shorter, on=shorter.columns, how="semi")
    return runs.group_by(runs.columns).agg(count=pl.len().cast(pl.Int64))


def phrase_counts(corpus: Corpus, *, max_words: int, min_count: int, progress: Progress = silent) -> list[pl.DataFrame]:
    """For each length from 1, the runs of words used `min_count` times or more: token ids `w0, w1, …` and `count`."""
    vocabulary = corpus.vocabulary
    usable = vocabulary.is_word & (vocabulary.counts >= min_count)
    usable[UNKNOWN] = False
    levels = [pl.DataFrame({"w0": np.flatnonzero(usable).astype(np.int32), "count": vocabulary.counts[usable]})]
    while len(levels) < max_words:
        progress("Counting phrases", len(levels) - 1, max_words - 1)
        counts = corpus.total(partial(_count_longer, usable=usable, shorter=levels[-1].drop("count")))
        levels.append(counts.filter(pl.col("count") >= min_count))
    progress("Counting phrases", max_words - 1, max_words - 1)
    return levels


def frequencies(
    texts: Texts | Corpus,
    *,
    min_words: int = 1,
    max_words: int | None = None,
    min_count: int = 1,
    content_only: bool = False,
    size: int | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """List a corpus's words and phrases, commonest first: `term, words, count, per_million`.

    Terms have `min_words` to `max_words` words (by default just `min_words`). A phrase crosses no punctuation and
    must occur at least twice. `content_only` leaves out terms that begin or end with a function word or a number.
    """
    max_words = min_words if max_words is None else max_words
    if not 1 <= min_words <= max_words <= LONGEST_PHRASE:
        raise InputError(
            f"Terms of {min_words} to {max_words} words can't be listed. Choose lengths from 1 to {LONGEST_PHRASE}, "
            "such as --min-words 2 --max-words 3."
        )
    corpus = Corpus.from_texts(texts, progress=progress)
    vocabulary = corpus.vocabulary
    levels = [
        *phrase_counts(corpus, max_words=1, min_count=min_count),
        *phrase_counts(corpus, max_words=max_words, min_count=max(min_count, 2), progress=progress)[1:],
    ]
    tokens = pl.lit(pl.Series(vocabulary.tokens, dtype=pl.String))
    may_end = pl.lit(pl.Series(is_content(vocabulary) if content_only else vocabulary.is_word))
    lists = [
        level.filter(may_end.gather("w0"), may_end.gather(f"w{length - 1}")).select(
            term=pl.concat_str([tokens.gather(f"w{step}") for step in range(length)], separator=" "),
            words=pl.lit(length, pl.Int64),
            count="count",
        )
        for length, level in enumerate(levels[min_words - 1 :], min_words)
    ]
    millions = max(int(vocabulary.counts[vocabulary.is_word].sum()), 1) / 1e6
    ranked = pl.concat(lists).sort("count", "term", descending=[True, False]).slice(0, size)
    return ranked.with_columns(per_million=(pl.col("count") / millions).round(2))
