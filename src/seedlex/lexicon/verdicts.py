"""What each status means: which rows match, which a person decided, and how a verdict is given and taken back."""

from typing import Literal

import polars as pl

from seedlex.lexicon.columns import LOG_ODDS, PROPOSED_AS, VERDICT_FROM, is_number_column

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


def proposed_status(table: pl.DataFrame) -> pl.Expr:
    """The status that a row had before any verdict, where the table records it."""
    if PROPOSED_AS not in table.columns:
        return pl.lit(None, pl.String)
    return pl.col(PROPOSED_AS).str.extract(r"^(seed|learned|pruned|suggested|excluded|hint|base)(?:[|;]|$)")


def is_fitted(table: pl.DataFrame) -> pl.Expr:
    """`fit` calls its terms seeds, so that they pull. A count and evidence show that no person chose them.

    `learn` gives its seeds both too, and log odds as well.
    """
    was_counted = pl.col("count").is_not_null() & pl.col("evidence").is_not_null()
    if is_number_column(table, LOG_ODDS):
        was_counted &= pl.col(LOG_ODDS).is_null()
    return _status.eq_missing("seed") & was_counted & (proposed_status(table).fill_null("seed") == "seed")


def judge(table: pl.DataFrame, chosen: pl.Expr, verdict: Verdict | None) -> pl.DataFrame:
    """Give the chosen rows a verdict, or take theirs back. Of a row's standard cells, only the status changes."""
    has_verdict = _status.is_in(VERDICTS).fill_null(False)
    if verdict is None:
        unjudged = pl.coalesce(proposed_status(table), _likely_status(table))
        return table.with_columns(status=pl.when(chosen & has_verdict).then(unjudged).otherwise(_status))
    # Note the present status where it could not be told afterwards.
    is_lost = proposed_status(table).is_null() & _status.ne_missing(_likely_status(table))
    before = pl.when(chosen & ~has_verdict & is_lost).then(_status)
    if table.select(before.is_not_null().any()).item():
        table = table.with_columns(pl.coalesce(before, *{PROPOSED_AS} & set(table.columns)).alias(PROPOSED_AS))
    return table.with_columns(status=pl.when(chosen).then(pl.lit(verdict)).otherwise(_status))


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
