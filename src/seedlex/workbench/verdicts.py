"""What a verdict does to a lexicon's table. Each function takes the table and gives a new one."""

from typing import Literal

import polars as pl

from seedlex.lexicon import COLUMNS, Lexicon

State = Literal["accepted", "rejected", "dropped", "open"]

ORIGIN = "verdict_from"
"""A column that the page adds: `list`, `sample` (the spot check), or `own` for a term that nothing proposed."""

_status, _origin = pl.col("status"), pl.col(ORIGIN)


def reviewable(lexicon: Lexicon) -> Lexicon:
    """With the origin column, and with categories spelled out, since a blank one changes meaning when rejected."""
    table = lexicon.table.with_columns(lexicon.resolved()["category"])
    if ORIGIN not in table:
        table = table.with_columns(pl.lit(None, pl.String).alias(ORIGIN))
    return Lexicon(table, run=lexicon.run)


def states() -> pl.Expr:
    """Each row as the page sees it: a `State`, `seed` or `pruned`."""
    # `fit` calls its terms seeds, so that they pull. They are proposals all the same, as their confidences show.
    fitted = ((_status == "seed") & (pl.col("confidence") < 1)).any()
    return (
        pl.when(_status.is_null() | (_status == "learned") | ((_status == "seed") & fitted))
        .then(pl.lit("open"))
        .when((_status == "pruned") & _origin.is_not_null())
        .then(pl.lit("dropped"))
        .otherwise(_status)
        .alias("state")
    )


def proposed() -> pl.Expr:
    """The rows that a learner or a dictionary put forward, judged or not. Precision is a share of these."""
    return ~states().is_in(["seed", "pruned"]) & _origin.ne_missing("own") & pl.col("category").is_not_null()


def judge(table: pl.DataFrame, chosen: pl.Series, state: State, *, sampled: bool = False) -> pl.DataFrame:
    """A dropped row is `pruned` with confidence 0: it matches nothing, shields nothing and pushes nothing."""
    untouched = {"accepted": ["seed"], "open": ["seed", "pruned"]}.get(state, [])
    changing = pl.lit(chosen) & ~states().is_in([state, *untouched])
    unjudged = pl.when(pl.col("evidence").is_not_null()).then(pl.lit("learned"))
    origin = None if state == "open" else "sample" if sampled else "list"
    cells = {
        "status": unjudged if state == "open" else pl.lit("pruned" if state == "dropped" else state),
        "confidence": pl.lit(0.0) if state == "dropped" else pl.when(states() != "dropped").then("confidence"),
        ORIGIN: pl.when(~proposed())
        .then(pl.lit("own"))
        .when((_origin == "sample") & (state != "open"))
        .then(_origin)
        .otherwise(pl.lit(origin, pl.String)),
    }
    return table.with_columns(pl.when(changing).then(new).otherwise(name).alias(name) for name, new in cells.items())


def append(table: pl.DataFrame, terms: pl.DataFrame, category: str, state: State) -> pl.DataFrame:
    """Add `terms` (term, count, evidence) to a category, with its dimension and its pole's sign."""
    dimension = table.filter(category=category)["dimension"].drop_nulls().first()
    shared = {"category": category, "dimension": dimension, "status": state, ORIGIN: "own"}
    rows = terms.with_columns(pl.lit(value, pl.String).alias(name) for name, value in shared.items())
    longer = pl.concat([table, rows.with_columns(confidence=1.0)], how="diagonal")
    signs = Lexicon(longer).resolved()["weight"].tail(len(rows))
    return longer.with_columns(pl.concat([table["weight"], signs]))


def annotated(table: pl.DataFrame) -> pl.Series:
    """The rows on which the user wrote something in a column of their own."""
    own = [pl.col(name).fill_null("") != "" for name in table.columns if name not in (*COLUMNS, ORIGIN)]
    return table.select(pl.any_horizontal(pl.repeat(False, pl.len()), *own)).to_series()
