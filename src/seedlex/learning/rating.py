"""Place given terms on the seeds' dimensions."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from seedlex.errors import InputError, first_few, warn
from seedlex.evidence.vectors import Vectors, load_vectors
from seedlex.evidence.wordnet import common_words
from seedlex.language import ENGLISH, UNDETERMINED, identify_language, language_code
from seedlex.learning.fusion import Ranking, rank_terms
from seedlex.learning.fusion.space import TermSpace, corpus_space, word_relations
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Learner
from seedlex.learning.seed_terms import as_written, folded_categories
from seedlex.learning.seeds import Seeds, SeedSource
from seedlex.lexicon import Lexicon
from seedlex.runtime.arrays import Floats
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import one_blas_thread
from seedlex.text.batches import Texts, text_series
from seedlex.text.corpus import Corpus
from seedlex.text.terms import term_keys

ORDINARY_WORDS = 10_000
MOST_TERMS = 200_000


def _given_terms(terms: Iterable[str]) -> pl.Series:
    """A list or a column stays as it is, blanks and all. Tables, dicts and pairs are read as a lexicon's terms."""
    if isinstance(terms, str):
        terms = [terms]
    elif isinstance(terms, Mapping) or hasattr(type(terms), "columns") or _are_pairs(terms):
        terms = Lexicon.from_terms(terms).table["term"]
    return text_series(terms).alias("term")


def _are_pairs(terms: object) -> bool:
    return isinstance(terms, list | tuple) and any(isinstance(term, list | tuple) for term in terms)


def _likely_language(terms: pl.Series, seeds: Seeds) -> str:
    code = seeds.source.language or identify_language([*seeds.lexicon.keys, *term_keys(terms)])
    return ENGLISH if code == UNDETERMINED else code


def _general_space(
    spellings: dict[str, str], seeds: Seeds, vectors: str | Path | Vectors | None, language: str, progress: Progress
) -> TermSpace:
    """Without a corpus, ordinary words vote and set the scale."""
    loaded = load_vectors(vectors, None, english=language == ENGLISH, progress=progress)
    ordinary = list(loaded.words[:ORDINARY_WORDS]) or common_words(ORDINARY_WORDS)
    categories = folded_categories(seeds.categories, ordinary, language)
    voters = list(dict.fromkeys(ordinary + [term for category in categories for term in category.terms]))
    terms = list(dict.fromkeys([*voters, *spellings]))
    written = {key: term for category in categories for key, term in category.written.items()}
    wordnet = word_relations(terms) if language == ENGLISH else None
    return TermSpace(terms, len(voters), loaded, wordnet=wordnet, spellings=spellings | written)


def _ratings(ranking: Ranking) -> dict[str, Floats]:
    expansion = ranking.expansion
    # How far a term lies below a pole's ordinary words says little, so low scores are flattened.
    strength = np.logaddexp(0, ranking.scores)
    lean = strength - strength[:, expansion.opposite]
    values = np.where(expansion.is_polar, lean / (lean[: expansion.space.voters].std(axis=0) + 1e-9), ranking.scores)
    ratings = {}
    for category, column in zip(expansion.categories, values.T, strict=True):
        if not category.opposite:
            ratings[category.name] = column
        elif category.sign > 0:
            ratings[str(category.dimension)] = column
    return ratings


def rate(
    terms: Iterable[str],
    seeds: SeedSource,
    *,
    corpus: Texts | Corpus | None = None,
    vectors: str | Path | Vectors | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """A row for each term, in order: `term`, then a column for each dimension or plain category.

    Ratings are in standard deviations of ordinary words, and do not depend on the other terms in the list. On a
    dimension, 0 is neutral and the first pole is positive. With a `corpus`, ratings follow its use of the terms.
    """
    given, seeds = _given_terms(terms), Seeds.load(seeds)
    if seeds.is_codebook:
        raise InputError("Terms are rated against seeds. Learn from the codebook first, and give that lexicon.")
    if not 0 < len(given) <= MOST_TERMS:
        raise InputError(f"There are {len(given):,} terms to rate. Give 1 to {MOST_TERMS:,}.")
    learner = None if corpus is None else Learner(corpus, vectors=vectors, language=language, progress=progress)
    if learner:
        code = learner.materials.language.code
    else:
        code = language_code(language) if language else _likely_language(given.fill_null(""), seeds)
    keys = term_keys(given.fill_null(""), language=code)
    spellings = {key: key for key in keys if key} | as_written(keys, given.fill_null("").to_list())
    with one_blas_thread:
        if learner:
            space = corpus_space(learner.materials, DEFAULT_MAX_WORDS, spellings)
        else:
            space = _general_space(spellings, seeds, vectors, code, progress)
        ratings = _ratings(rank_terms(space, folded_categories(seeds.categories, space.terms[: space.voters], code)))
    if "term" in ratings:
        raise InputError("A category named 'term' would share its column with the terms. Rename it.")
    rows = [space.index.get(key, 0) for key in keys]
    rated = space.joint[rows, space.columns["encoder"]].any(axis=1) & np.array(list(map(bool, keys)))
    if unrated := given.filter(~rated).fill_null("").to_list():
        warn(f"{len(unrated):,} terms have no vector, and so no rating:", first_few(list(map(repr, unrated))))
    columns = {name: np.where(rated, values[rows].astype(float).round(3), np.nan) for name, values in ratings.items()}
    return pl.DataFrame({"term": given, **columns}, nan_to_null=True)
