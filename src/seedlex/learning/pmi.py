"""`--method pmi`: grow each category with the words that stand near its seeds more often than by chance."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from seedlex.errors import InputError
from seedlex.evidence.cooccurrence import pointwise_information, window_counts, window_offsets
from seedlex.evidence.phrases import number_terms
from seedlex.learning.method import Growth, Materials, word_pool
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Doubles, Int64s
from seedlex.runtime.progress import log
from seedlex.text.corpus import Corpus

SEEDS_SHOWN = 3
LEAST_PAIRS = 3
TOKENS_PER_PAIR = 200_000
"""PMI favours rare words, and a larger corpus has more of them, so the default `min_count` grows with it."""


def seed_ppmi(corpus: Corpus, seeds: list[str], words: Int64s, offsets: list[int], least: int) -> csr_array:
    """Seeds × words: PPMI, where P(word) is its share of the corpus. A pair seen under `least` times gets 0."""
    counts = corpus.vocabulary.counts
    ids, phrases = number_terms(corpus.vocabulary, seeds)
    near = window_counts(corpus, ids, np.arange(len(counts)), offsets=offsets, phrases=phrases)
    pairs = near[:, words].tocoo()
    values = pointwise_information(pairs.data, near.sum(axis=1)[pairs.row], counts[words[pairs.col]], counts.sum())
    kept = (values > 0) & (pairs.data >= least)
    return csr_array((values[kept], (pairs.row[kept], pairs.col[kept])), shape=pairs.shape)


def _evidence(epoch: int, seeds: list[str], ppmi: Doubles) -> str:
    best = [seed for seed in np.argsort(-ppmi, kind="stable")[:SEEDS_SHOWN] if ppmi[seed] > 0]
    return f"epoch {epoch}; PPMI with " + ", ".join(f"{seeds[seed]} {ppmi[seed]:.2f}" for seed in best)


def grow(
    materials: Materials,
    categories: list[Category],
    *,
    size: int | None,
    max_words: int,
    window: int = 20,
    threshold: float | None = None,
    epochs: int = 1,
    terms_per_epoch: int = 5,
    min_count: int | None = None,
) -> Growth:
    """Score single words by PPMI summed over the seeds, less the sum over the opposite pole and the rejected terms.

    A confidence is the score per seed, as a share of the category's best in the first epoch. Words below `threshold`
    (τ) are left out: by default 0.5, or 0 with a `size`. Each of the `epochs` but the last adds its best
    `terms_per_epoch` words to the seeds. The run stops early once no word reaches τ.
    """
    offsets, corpus = window_offsets(window), materials.corpus
    if min_count is None:
        min_count = max(LEAST_PAIRS, int(corpus.vocabulary.counts.sum()) // TOKENS_PER_PAIR)
    threshold = (0.0 if size else 0.5) if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold is a confidence from 0 to 1, not {threshold}.")
    if min(epochs, terms_per_epoch, min_count) < 1:
        raise InputError("epochs, terms_per_epoch and min_count must be 1 or more.")
    pool = word_pool(materials, categories, min_count)
    words = np.array(number_terms(corpus.vocabulary, pool.words[: pool.learnable.sum()])[0], np.int64)
    members = pool.seeds.copy()
    rows: list[tuple[str, str, float, str]] = []
    for epoch in range(1, epochs + 1):
        materials.progress("Epochs", epoch - 1, epochs)
        pushing = pool.opposite @ members | pool.rejected
        known = np.flatnonzero((members | pushing).any(axis=0))
        seeds = [pool.words[word] for word in known]
        ppmi = seed_ppmi(corpus, seeds, words, offsets, min_count)
        signs = members[:, known].astype(float) - pushing[:, known]
        scores = np.where((members | pushing)[:, : len(words)], 0, signs @ ppmi) / members.sum(axis=1, keepdims=True)
        if epoch == 1:
            best = scores.max(axis=1, initial=1e-12)
        before, by_word = len(rows), ppmi.T.tocsr()
        for number, (category, score) in enumerate(zip(categories, scores, strict=True)):
            confidence = np.minimum(score / best[number], 1)
            ranked = np.argsort(-score, kind="stable")[: np.sum((score > 0) & (confidence >= threshold))]
            chosen = ranked[: size if epoch == epochs else terms_per_epoch]
            members[number, chosen] = True
            for word, column in zip(chosen, by_word[chosen].toarray() * (signs[number] > 0), strict=True):
                rows.append((pool.words[word], category.name, confidence[word], _evidence(epoch, seeds, column)))
        if len(rows) == before:
            log.info(f"In epoch {epoch}, no new word is associated closely enough with the seeds.")
            break
    materials.progress("Epochs", epochs, epochs)
    schema = {"term": pl.String, "category": pl.String, "confidence": pl.Float64, "evidence": pl.String}
    settings = {"window": window, "threshold": threshold, "epochs": epoch, "terms_per_epoch": terms_per_epoch}
    table = pl.DataFrame(rows, schema, orient="row").sort("confidence", descending=True, maintain_order=True)
    return Growth(table, {"settings": {**settings, "min_count": min_count}})
