"""Error analysis: the terms behind a lexicon's false alarms, and the words of the texts that it misses."""

import polars as pl

from seedlex.evidence.frequencies import weighted_log_odds
from seedlex.language import is_content
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.reports.concordance import sentences
from seedlex.text.corpus import Corpus, Shard
from seedlex.text.terms import literal

FALSE_ALARM, MISS = "false alarm", "miss"
TERMS = 15  # for each category and kind
_FEWEST_MISSED = 2  # texts; a word of one missed text says nothing about the next
_LEAST_KEYNESS = 1.0  # standard errors, which the prior has shrunk
_SCHEMA = {
    "kind": pl.String,
    "category": pl.String,
    "term": pl.String,
    "texts": pl.Int64,
    "right_share": pl.Float64,
    "doc": pl.Int64,
    "before": pl.String,
    "match": pl.String,
    "after": pl.String,
}


def _with_examples(rows: pl.DataFrame, texts: pl.Series, kind: str) -> pl.DataFrame:
    quotes = pl.DataFrame(sentences(texts, rows), dict.fromkeys(["before", "match", "after"], pl.String), orient="row")
    return (
        rows.hstack(quotes)
        .with_columns(kind=pl.lit(kind))
        .select(pl.col(name).cast(to) for name, to in _SCHEMA.items())
    )


def false_alarms(texts: pl.Series, outcomes: pl.DataFrame, reasons: pl.DataFrame) -> pl.DataFrame:
    """For each term, the wrongly flagged `texts` that it speaks for, and the `right_share` of all that it helped flag.

    Args:
        outcomes: `doc, category, coded, flagged`, where either is true.
        reasons: `doc, category, term, start, end`, for the terms that speak for a text's being in a category.
    """
    wrong = ~pl.col("coded")
    rows = (
        reasons.unique(["doc", "category", "term"], keep="first")
        .join(outcomes.filter("flagged"), on=["doc", "category"])
        # The clearest example is a text that few other terms speak for.
        .sort(pl.len().over("doc", "category"), "doc")
        .group_by("category", "term")
        .agg(pl.col("doc", "start", "end").filter(wrong).first(), texts=wrong.sum(), right_share=pl.mean("coded"))
        .filter(pl.col("texts") > 0)
        .sort("texts", "right_share", "term", descending=[True, False, False])
        .group_by("category", maintain_order=True)
        .head(TERMS)
    )
    return _with_examples(rows, texts, FALSE_ALARM)


def words_by_text(texts: pl.Series, language: str) -> pl.DataFrame:
    """`doc, term` for each content word of each text."""
    corpus = Corpus.from_texts(texts, language=language)
    content = is_content(corpus.vocabulary, language)

    def pairs(shard: Shard) -> pl.DataFrame:
        ids, bounds = shard.tokens
        docs = shard.columns.to_series().to_numpy().repeat(bounds[1:] - bounds[:-1])
        return pl.DataFrame({"doc": docs, "id": ids}).filter(content[ids]).unique().with_columns(count=1)

    found = corpus.total_with_columns(pairs)
    return found.select("doc", term=pl.Series(corpus.vocabulary.spellings, dtype=pl.String).gather(found["id"]))


def misses(texts: pl.Series, outcomes: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """The words that set missed texts apart from the other unflagged ones.

    `texts` is the number of missed texts with the word, and `right_share` their share of all unflagged texts with it.
    """
    everywhere = words.group_by("term").agg(everywhere=pl.len().cast(pl.Int64))
    seen = words.join(outcomes, on="doc")
    is_missed = ~pl.col("flagged")
    counts = seen.group_by("category", "term").agg(
        doc=pl.col("doc").filter(is_missed).min(),
        texts=is_missed.sum().cast(pl.Int64),
        flagged=pl.col("flagged").sum().cast(pl.Int64),
    )
    unflagged = pl.col("everywhere") - pl.col("flagged")
    missed_words, unflagged_words = pl.sum("texts").over("category"), len(words) - pl.sum("flagged").over("category")
    rows = (
        counts.join(everywhere, on="term")
        .with_columns(
            keyness=weighted_log_odds(pl.col("texts"), missed_words, unflagged, unflagged_words),
            right_share=pl.col("texts") / unflagged,
        )
        .filter(pl.col("texts") >= _FEWEST_MISSED, pl.col("keyness").fill_nan(0) >= _LEAST_KEYNESS)
        .sort("keyness", "term", descending=[True, False])
        .group_by("category", maintain_order=True)
        .head(TERMS)
    )
    rows = rows.with_row_index("quote")
    found = Matcher(Lexicon.from_terms(literal(rows["term"].unique())), overlap="all", cues="none").match(
        texts.gather(rows["doc"])
    )
    places = found.select("term", "start", "end", quote=pl.col("doc").cast(pl.UInt32)).unique(
        ["quote", "term"], keep="first"
    )
    return _with_examples(rows.join(places, on=["quote", "term"], maintain_order="left"), texts, MISS)
