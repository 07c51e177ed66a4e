"""Learn what words such as "high" and "cold" say of each aspect, from the company that they keep there."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from seedlex.lexicon.poles import SENTIMENT
from seedlex.opinions.aspects.columns import rating_values
from seedlex.opinions.aspects.opinion_learning import pole
from seedlex.opinions.aspects.reader import AspectReader, AttributedBatch
from seedlex.opinions.aspects.words import ASPECT, EXCESS, GRADED, HINT, PLAIN
from seedlex.text.batches import Batch

CLOSE = 3  # the cost of the way from a word to a mention that it surely describes
LEAST_USES = 3
PRIOR_ODDS = 3.5  # log odds that a word has its usual sign, for each unit of its usual weight
PRAISE_ODDS = 0.5  # that each "small and cosy" adds
FAULT_ODDS = 0.8  # that each "small and dirty", "small but clean" or "too small" takes away
# Reviews' tone alone may clear a word, and never makes it a fault: angry guests often speak of "hot water".
TONE_ODDS = (-1.0, 3.0)
MILDNESS = 0.5  # such words make milder complaints, whose reviews lean half as far
HEAVIEST = 0.8  # a plain opinion has 1

_value, _tone = pl.col("value"), pl.col("tone")


def _uses(reader: AspectReader, attributed: AttributedBatch) -> pl.DataFrame:
    """The opinions and absences of a batch, with their mentions. One that surely describes its own has an `aspect`."""
    (spots, hits, found), weights = attributed, reader.words.weights
    is_sure = (found.owner >= 0) & (found.cost <= CLOSE) & ~hits["negated"] & ~hits["unreal"]
    said = {"doc": hits["doc"], "row": hits["row"], "mention": found.owner, "side": found.side, "value": found.value}
    said["aspect"] = np.where(is_sure, np.append(spots.aspect, -1)[found.owner], -1)
    absent = np.flatnonzero((found.lack != 0) & ~spots.mentions["wished"])
    absences = pl.DataFrame({"doc": spots.mentions["doc"][absent], "mention": absent, "aspect": spots.aspect[absent]})
    uses = pl.concat([pl.DataFrame(said), absences.with_columns(row=weights.absence)], how="diagonal_relaxed")
    return uses.with_columns(kind=weights.kind[uses["row"]]).filter(pl.col("kind") != HINT)


def _with_context(uses: pl.DataFrame, ratings: pl.Series) -> pl.DataFrame:
    """The sign of the plain opinions `beside` each use, which a "but" turns round, and the `tone` of its review."""
    plain = pl.when(pl.col("kind") == PLAIN).then(_value).otherwise(0)
    both, side = plain.sum().over("mention"), plain.sum().over("mention", "side")
    beside = (side - plain - (both - side)).round(6).sign()
    tone = (plain.sum().over("doc") - plain) / (plain.abs().sum().over("doc") - plain.abs() + 1)
    return uses.with_columns(beside=beside, tone=tone, rating=ratings.gather(uses["doc"])).filter(pl.col("aspect") >= 0)


def _tone_odds(uses: pl.DataFrame) -> pl.Expr:
    """The log odds of praise that a review's tone gives a use, judging by the tones around plain opinions."""
    plain = uses.filter(kind=PLAIN).select(
        praise=_tone.filter(_value > 0).mean(), blame=_tone.filter(_value < 0).mean(), variance=_tone.var()
    )
    praise, blame, variance = plain.row(0)
    if praise is None or blame is None or not variance or praise <= blame:
        return pl.lit(0.0)
    gap = MILDNESS * (praise - blame)
    odds: pl.Expr = (_tone - praise + gap / 2) * gap / variance
    return odds


def learn_pairs(reader: AspectReader, sample: Sequence[Batch], rating: str | None) -> pl.DataFrame:
    """Lexicon rows such as "high price", for the graded words that describe an aspect often enough."""
    uses = pl.concat(
        _with_context(_uses(reader, reader.read(each.texts)), rating_values(each, rating)) for each in sample
    )
    stars = (pl.col("rating") - pl.col("rating").mean()) / pl.col("rating").std()
    uses = uses.with_columns(tone=_tone + stars.fill_nan(None).fill_null(0) / 2)
    words, weights = reader.words, reader.words.weights
    row_of = {key: row for key, row in zip(words.entries["key"], weights.graded, strict=True) if row >= 0}
    graded = words.entries["key"].str.split(" ").list.last().replace_strict(row_of, default=None)
    is_excess = pl.col("kind") == EXCESS
    pairs = (
        uses.with_columns(graded=graded.gather(uses["row"]), odds=_tone_odds(uses))
        .filter(pl.col("kind").is_in([GRADED, EXCESS]), pl.col("graded").is_not_null())
        .group_by("aspect", "graded")
        .agg(
            count=pl.len(),
            tone=pl.sum("odds").clip(*TONE_ODDS),
            praised=(pl.col("beside") > 0).sum().cast(pl.Int64),
            faulted=((pl.col("beside") < 0) | is_excess).sum().cast(pl.Int64),
        )
        .filter(pl.col("count") >= LEAST_USES)
        .sort("aspect", "count", "graded", descending=[False, True, False])
    )
    usual = weights.by_aspect[pairs["graded"].to_numpy(), pairs["aspect"].to_numpy()]
    company = PRAISE_ODDS * pl.col("praised") - FAULT_ODDS * pl.col("faulted")
    odds = PRIOR_ODDS * pl.Series(usual) + _tone + company
    weight = (HEAVIEST * (odds / 2).tanh()).round(2)
    name = reader.names.gather(pairs["aspect"])
    return pairs.select(
        term=words.graded["key"].gather(pairs["graded"]) + " " + name,
        category=pole(weight),
        dimension=pl.lit(SENTIMENT),
        weight=weight,
        status=pl.lit("learned"),
        count="count",
        evidence=pl.format("used as praise {} times and as a fault {} times", "praised", "faulted"),
        **{ASPECT: name},
    )
