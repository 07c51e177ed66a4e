"""Check seeds without a gold list: leave each out, and see whether the others bring it back."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from seedlex.evidence.phrases import term_counts
from seedlex.evidence.vectors import Vectors
from seedlex.learning.definition_seeds import seeded
from seedlex.learning.fusion import rank_terms
from seedlex.learning.fusion.space import TermSpace, corpus_space
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Learner
from seedlex.learning.seed_terms import corpus_categories
from seedlex.learning.seeds import Category, Seeds, SeedSource
from seedlex.runtime.arrays import Floats
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import one_blas_thread
from seedlex.text.batches import Texts
from seedlex.text.corpus import Corpus

MOST_FOLDS = 10  # with more seeds, several are left out at a time
RECOVERED_SHARE = 0.03  # of the corpus's words; a seed that ranks within them has come back
PLAUSIBLE_SHARE = 0.1  # within these it has barely come back
LEAST_RANK = 20  # smaller differences of rank mean nothing
CLEAR_RATIO = 3  # of a seed's own rank to a rival's, from which it is misplaced
COLUMNS = {
    "category": pl.String,
    "seed": pl.String,
    "count": pl.Int64,
    "rank": pl.Int64,
    "finding": pl.String,
    "reason": pl.String,
}


def _left_out(category: Category, fold: int) -> list[str]:
    return category.terms[fold::MOST_FOLDS] if len(category.terms) > 1 else []


def _finding(space: TermSpace, categories: list[Category], column: int, ranks: Floats) -> tuple[str, str]:
    """From a left-out seed's rank in each category."""
    own, recovered = ranks[column], max(RECOVERED_SHARE * space.voters, LEAST_RANK)
    others = np.delete(np.arange(len(categories)), column)
    if len(others) and ranks[rival := others[ranks[others].argmin()]] <= recovered:
        reason = f"ranks {ranks[rival]:,} in {categories[rival].name}"
        if own > recovered and own > CLEAR_RATIO * ranks[rival]:
            return "misplaced", reason
        if own > ranks[rival] + LEAST_RANK:
            return "ambiguous", reason
    if own <= recovered:
        return "ok", ""
    if own <= PLAUSIBLE_SHARE * space.voters:
        return "ambiguous", "the other seeds barely bring it back; it may have another sense"
    return "stray", "the other seeds do not bring it back"


def check_seeds(
    texts: Texts | Corpus,
    seeds: SeedSource,
    *,
    vectors: str | Path | Vectors | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """A row for each seed: `category, seed, count, rank, finding, reason`.

    `rank` is the seed's place among the corpus's words when its category is learned without it. `finding` is `ok`,
    `ambiguous`, `misplaced` (it suits another category), `stray` (it suits none), `absent` or `alone`.
    """
    seeds, learner = Seeds.load(seeds), Learner(texts, vectors=vectors, language=language, progress=progress)
    seeds = seeded(seeds, learner.materials, DEFAULT_MAX_WORDS) if seeds.is_codebook else seeds
    categories = corpus_categories(seeds, learner.corpus, learner.materials.language.code)
    terms = [term for category in categories for term in category.terms]
    spellings = {term: category.written.get(term, term) for category in categories for term in category.terms}
    folds = min(MOST_FOLDS, max(len(category.terms) for category in categories))
    found: dict[tuple[int, str], tuple[int | None, str, str]] = {}
    with one_blas_thread:
        space = corpus_space(learner.materials, 1, spellings)
        for fold in range(folds):
            progress("Leaving seeds out", fold, folds)
            out = [_left_out(category, fold) for category in categories]
            rest = [
                replace(category, terms=[term for term in category.terms if term not in gone])
                for category, gone in zip(categories, out, strict=True)
            ]
            scores = rank_terms(space, rest).scores
            for column, gone in enumerate(out):
                for term in gone:
                    ranks = 1 + (scores[: space.voters] > scores[space.index[term]]).sum(axis=0)
                    found[column, term] = int(ranks[column]), *_finding(space, categories, column, ranks)
        progress("Leaving seeds out", folds, folds)
    counts, rows = dict(zip(terms, term_counts(learner.corpus, terms).tolist(), strict=True)), []
    for column, category in enumerate(categories):
        for term in category.terms:
            rank, finding, reason = found.get((column, term), (None, "alone", "no other seed can bring it back"))
            if not counts[term] and finding != "misplaced":
                finding, reason = "absent", "the corpus never uses it"
            rows.append((category.name, term, counts[term], rank, finding, reason))
    return pl.DataFrame(rows, COLUMNS, orient="row")
