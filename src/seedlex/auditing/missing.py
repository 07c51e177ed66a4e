"""Frequent words that no entry covers, that are like a category's own, and whose texts are about it."""

import polars as pl

from seedlex.auditing.applied_lexicon import SENTENCES, AppliedLexicon, Finding, quoted
from seedlex.errors import InputError, ResourceError, counted, warn
from seedlex.lexicon import Lexicon
from seedlex.reports.concordance import find_uses
from seedlex.reports.inputs import quietly
from seedlex.runtime.threads import one_blas_thread
from seedlex.text.wildcards import EntryIndex
from seedlex.text.words import term_keys

LEAST_MERIT = 4.5  # standard deviations of likeness, for a word whose texts have an even chance of belonging
_LOG_ODDS_WEIGHT = 0.5  # standard deviations; a word that is mostly used in another sense must be far more alike
_SEEDS = 100  # of a category: its commonest matches
_CANDIDATES = 300  # of a category
_KEPT = 25  # of a category
_EXAMPLES = 2  # sentences for a word
_TITLE = "Words that may be missing"
_SCHEMA = {"category": pl.String, "word": pl.String, "count": pl.Int64, "confidence": pl.Float64}


def _seeds(applied: AppliedLexicon) -> Lexicon:
    """The words that each category really matches, and the lexicon's rejections."""
    forms = (
        applied.uses.forms.join(applied.rows, on="row", maintain_order="left")
        .group_by("category", maintain_order=True)
        .head(_SEEDS)
        .sort("row", maintain_order=True)
        .select("category", "dimension", "weight", term="form", status=pl.lit("seed"))
    )
    rejected = applied.searcher.lexicon.table.filter(status="rejected").select(forms.columns)
    return Lexicon(pl.concat([forms, rejected]))


def _candidates(applied: AppliedLexicon, vectors: str | None) -> pl.DataFrame:
    """The learner's words, each with its `likeness` to its category. Of several categories, the most like has it."""
    from seedlex.learning.fusion import rank_terms
    from seedlex.learning.fusion.space import corpus_space
    from seedlex.learning.learner import Learner
    from seedlex.learning.seed_terms import corpus_categories
    from seedlex.learning.seeds import Seeds

    seeds, language = Seeds.load(_seeds(applied)), applied.searcher.expected_language
    learner = Learner(applied.texts, vectors=vectors, language=language, progress=applied.progress)
    words = learner.learn(seeds, size=_CANDIDATES, max_words=1).table.filter(status="learned")
    categories, space = corpus_categories(seeds, learner.corpus, language), learner.materials.keep(corpus_space, 1)
    with one_blas_thread:
        scores = rank_terms(space, categories).scores
    names = pl.Series([category.name for category in categories])
    likest = pl.DataFrame({"key": space.terms, "category": names.gather(scores.argmax(1)), "likeness": scores.max(1)})
    keys = pl.Series("key", term_keys(words["term"], language=language), pl.String)
    return words.with_columns(keys).join(likest, on=["key", "category"], maintain_order="left")


def missing(applied: AppliedLexicon, *, vectors: str | None = None) -> Finding:
    nothing = pl.DataFrame(schema={**_SCHEMA, "examples": SENTENCES})
    if applied.uses.forms.is_empty():
        return Finding("missing", _TITLE, "Nothing matches, so there is nothing to go by.", nothing)
    try:
        with quietly():
            words = _candidates(applied, vectors)
    except (InputError, ResourceError) as error:
        if vectors:
            raise
        warn("The check for missing words was left out:", [str(error)])
        return Finding("missing", _TITLE, f"Not checked: {error}", nothing)
    # A hint is no match, so its word is still missing from the counts. Any other row was somebody's decision.
    listed = EntryIndex(applied.searcher.lexicon.table.filter(pl.col("status").ne_missing("hint"))["term"])
    covered = pl.concat([words["key"].gather(listed.fitting(words["term"])["text"]), applied.uses.forms["form"]])
    log_odds = (pl.col("confidence") / (1 - pl.col("confidence"))).log()
    table = (
        words.filter(
            ~pl.col("key").is_in(covered.implode()), pl.col("likeness") + _LOG_ODDS_WEIGHT * log_odds >= LEAST_MERIT
        )
        .sort("count", descending=True, maintain_order=True)
        .group_by("category", maintain_order=True)
        .head(_KEPT)
        .rename({"term": "word"})
        .select(*_SCHEMA)
    )
    if table.is_empty():
        return Finding("missing", _TITLE, "None is clear enough to name.", nothing)
    places = (
        find_uses(applied.texts, table["word"].to_list()).places.group_by("term", maintain_order=True).head(_EXAMPLES)
    )
    table = table.with_columns(quoted(applied.texts, places, table["word"].alias("term")))
    summary = f"Uncovered, like a category's own, and used in its texts: {counted(len(table), 'word')}."
    advice = f"Read their sentences, and add those that belong in {applied.commands.review()}, or as rows of the file."
    return Finding("missing", _TITLE, summary, table, advice)
