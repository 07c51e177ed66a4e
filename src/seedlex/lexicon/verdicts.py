"""What each status means: which rows match, which a person decided, and how a verdict is given and taken back."""

from typing import Literal

import polars as pl

from seedlex.lexicon.columns import DEFAULT_CATEGORY, LOG_ODDS, VERDICT_FROM, is_number_column

Verdict = Literal["accepted", "rejected", "dropped"]

VERDICTS = ("accepted", "rejected", "dropped")
PULLING = ("seed", "accepted")  # what a learner grows from
NEVER_MATCHING = ("rejected", "dropped", "suggested", "excluded", "hint", "base")

_status = pl.col("status")


def matches(threshold: float | None = None) -> pl.Expr:
    """Which rows of a resolved table match. A person's Accept outranks the learner's confidence."""
    reaches = _status != "pruned" if threshold is None else pl.col("confidence") >= threshold
    return (_status == "accepted") | (reaches & ~_status.is_in(NEVER_MATCHING))


def shields() -> pl.Expr:
    """Which rows hide the entries inside them, at any threshold: a person's rejections and a learner's exclusions."""
    return _status.is_in(["rejected", "excluded"]).fill_null(False)


def weighs_without_matching() -> pl.Expr:
    """The hints that count in their dimension's score."""
    return (_status == "hint") & pl.col("dimension").is_not_null() & (pl.col("weight") != 0)


def is_term() -> pl.Expr:
    """Every row but a category's starting odds."""
    return _status.ne_missing("base")


def is_proposal() -> pl.Expr:
    """The rows that a learner put forward and that nobody has judged."""
    return _status.is_in(["learned", "pruned", "suggested", "excluded", "hint"]).fill_null(False)


def is_chosen() -> pl.Expr:
    """The terms that a person typed or accepted. A learner counts the uses of the seeds that it was given."""
    is_typed_seed = (_status == "seed") & pl.col("count").is_null() & pl.col("evidence").is_null()
    return ((_status == "accepted") | is_typed_seed).fill_null(True)


def with_outranked_dropped(rows: pl.DataFrame) -> pl.DataFrame:
    """For a resolved table with `#key`. A person's row outranks a learner's of that term, and any match a hint."""
    # The poles of a dimension are one scale, on which a term has one place.
    scale = "#key", "dimension", pl.when(pl.col("dimension").is_null()).then("category")
    is_learned = is_proposal() & pl.col("evidence").is_not_null()
    is_outranked = ((_status == "hint") & matches().any().over(scale)) | (is_learned & is_chosen().any().over(scale))
    return rows.with_columns(status=pl.when(is_outranked).then(pl.lit("dropped")).otherwise(_status))


def with_rejected_ids_dropped(rows: pl.DataFrame, keys: pl.Series, ids: pl.Series) -> pl.DataFrame:
    """To reject Paris in Texas says nothing against Paris in France."""
    entries = rows.select("status", "category", key=keys, id=ids)
    is_rejected = (_status == "rejected") & (pl.col("id") != "")
    has_other = (~is_rejected.any().over("key", "category", "id") & (pl.col("id") != "")).alias("has_other")
    is_dropped = entries.with_columns(has_other).select(is_rejected & pl.col("has_other").any().over("key", "category"))
    return rows.with_columns(status=pl.when(is_dropped.to_series()).then(pl.lit("dropped")).otherwise(_status))


def stated_category() -> pl.Expr:
    """A blank category is the default one, but a rejected row without one holds for all."""
    return pl.col("category").fill_null(pl.when(_status.ne_missing("rejected")).then(pl.lit(DEFAULT_CATEGORY)))


def is_fitted(table: pl.DataFrame) -> pl.Expr:
    """`fit` calls its terms seeds, so that they pull. A count and evidence show that no person chose them.

    `learn` gives its seeds both too, and log odds as well.
    """
    was_counted = pl.col("count").is_not_null() & pl.col("evidence").is_not_null()
    if is_number_column(table, LOG_ODDS):
        was_counted &= pl.col(LOG_ODDS).is_null()
    return _status.eq_missing("seed") & was_counted


def cleared(table: pl.DataFrame, chosen: pl.Series, before: pl.Series) -> pl.DataFrame:
    """Take back the verdicts of the chosen rows. `before` holds the statuses that they had, where those are known."""
    return table.with_columns(
        status=pl.when(chosen).then(pl.coalesce(before, _likely_status(table))).otherwise(_status)
    )


def _likely_status(table: pl.DataFrame) -> pl.Expr:
    """A row with evidence was learned, unless a person put it there."""
    was_learned = pl.col("evidence").is_not_null()
    if VERDICT_FROM in table.columns:
        was_learned &= pl.col(VERDICT_FROM).ne_missing("own")
    return pl.when(was_learned).then(pl.lit("learned"))


def earlier_list() -> pl.Expr:
    """For a verdict on a list of proposals that has since been learned again, the number of that list."""
    return pl.col(VERDICT_FROM).str.extract(r"^(?:list|sample) (\d{1,6})$").cast(pl.Int64)


def list_number(table: pl.DataFrame) -> int:
    """The number of the present list of proposals, from 1."""
    return int(table.select(earlier_list().max().fill_null(0)).item()) + 1


def close_list(table: pl.DataFrame) -> pl.DataFrame:
    """Number the verdicts on the present list, so that none passes for a random sample of the next."""
    if VERDICT_FROM not in table.columns:
        return table
    origin = pl.col(VERDICT_FROM)
    numbered = pl.when(origin.is_in(["list", "sample"])).then(origin + f" {list_number(table)}")
    return table.with_columns(numbered.otherwise(origin).alias(VERDICT_FROM))
