"""Error analysis: the terms whose rejection would raise a lexicon's F1, and the words of the texts that it misses."""

from collections.abc import Iterator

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
_DOUBT = 8  # flags of usual precision that each term is granted, so that a few unlucky texts do not condemn it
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


def _worth_rejecting(uses: pl.DataFrame, outcomes: pl.DataFrame) -> Iterator[dict[str, object]]:
    """Backward elimination for one category: the term whose rejection raises F1 most, then the next.

    Losing some flags raises F1 if under F1 / 2 of them were right.
    """
    right, flagged, coded = outcomes.select(
        right=(pl.col("coded") & pl.col("flagged")).sum(), flagged=pl.sum("flagged"), coded=pl.sum("coded")
    ).row(0)
    uses = uses.join(outcomes.filter("flagged").select("doc", "coded"), on="doc").with_row_index("use")
    # A rejected phrase also hides the terms inside it.
    places = uses.select("doc", "term", opens="start", closes="end")
    inside = (pl.col("start") >= pl.col("opens")) & (pl.col("end") <= pl.col("closes"))
    hidden = uses.drop("term").join(places, on="doc").filter(inside).unique(["term", "use"]).sort("use", "term")
    is_wrong = ~pl.col("coded")
    for _ in range(TERMS):
        precision = right / max(flagged, 1)
        losses = hidden.group_by("term", "doc", maintain_order=True).agg(
            pl.sum("strength"), pl.first("lead", "coded", "opens", "closes")
        )
        terms = (
            losses.filter(pl.col("strength") > pl.col("lead"))
            .group_by("term")
            .agg(pl.col("doc", "opens", "closes").filter(is_wrong).first(), lost=pl.len(), right=pl.sum("coded"))
            .filter((pl.col("right") + _DOUBT * precision) / (pl.col("lost") + _DOUBT) < right / (flagged + coded))
            .with_columns(half_f1=(right - pl.col("right")) / (flagged + coded - pl.col("lost")))
            .sort("half_f1", "term", descending=[True, False])
        )
        if terms.is_empty():
            return
        best = terms.row(0, named=True)
        yield best | {"texts": best["lost"] - best["right"], "right_share": best["right"] / best["lost"]}
        right, flagged = right - best["right"], flagged - best["lost"]
        is_gone = pl.col("term") == best["term"]
        loss = pl.col("strength").filter(is_gone).sum().over("doc")
        hidden = hidden.with_columns(pl.col("lead") - loss).filter(~is_gone.any().over("use"), pl.col("lead") >= 0)


def false_alarms(texts: pl.Series, outcomes: pl.DataFrame, reasons: pl.DataFrame) -> pl.DataFrame:
    """The terms to reject, each with the wrong `texts` that then lose their flag, and the `right_share` of all that do.

    Args:
        outcomes: `doc, category, coded, flagged`, where either is true.
        reasons: as `Predictor.reasons` gives them.
    """
    found = [
        row | {"category": category, "start": row["opens"], "end": row["closes"]}
        for (category,), own in outcomes.group_by("category", maintain_order=True)
        for row in _worth_rejecting(reasons.filter(category=category), own)
    ]
    schema = {name: _SCHEMA[name] for name in ("category", "term", "texts", "right_share", "doc")}
    return _with_examples(pl.DataFrame(found, schema | {"start": pl.Int64, "end": pl.Int64}), texts, FALSE_ALARM)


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
