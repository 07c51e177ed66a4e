"""Entries that stand in a lexicon more than once."""

from collections.abc import Callable

import polars as pl

from seedlex.lexicon.poles import resolve
from seedlex.tables import LINE

_VALUES = ("weight", "confidence", "rejected")


def conflicts(table: pl.DataFrame) -> pl.DataFrame:
    """The rows that disagree with an earlier row of the same term: `row`, `earlier`, `problem` and `repeats`.

    `repeats` tells a second entry in one category from an entry in the opposite pole.
    """
    rows = (
        resolve(table)
        .with_columns(rejected=pl.col("status") == "rejected")
        .select(*_VALUES, "term", "category", "dimension")
    )
    rows = rows.with_row_index("row")
    # Most large lists cannot hold a conflict, and then need no tokeniser.
    if rows["dimension"].count() == 0 and rows.n_unique(["category", *_VALUES]) == rows["category"].n_unique():
        return pl.DataFrame(
            schema={"row": pl.UInt32, "earlier": pl.UInt32, "problem": pl.String, "repeats": pl.Boolean}
        )
    from seedlex.text.terms import term_keys

    rows = rows.with_columns(key=pl.Series(term_keys(rows["term"]), dtype=pl.String))
    rows = rows.filter(pl.col("key").is_duplicated())
    entry, scale, weight = ["key", "category"], ["key", "dimension"], pl.col("weight")
    differs = {name: pl.col(name) != pl.col(name).first().over(entry) for name in _VALUES}
    repeated = rows.with_columns(
        earlier=pl.col("row").first().over(entry),
        problem=pl.when(differs["rejected"])
        .then(pl.lit("has another verdict"))
        .when(differs["weight"])
        .then(pl.lit("has another weight"))
        .when(differs["confidence"])
        .then(pl.lit("has another confidence")),
        repeats=True,
    )
    opposed = rows.filter(pl.col("dimension").is_not_null() & ~pl.col("rejected")).unique(
        entry, keep="first", maintain_order=True
    )
    opposed = opposed.with_columns(
        earlier=pl.col("row").first().over(scale),
        problem=pl.when(weight * weight.first().over(scale) < 0).then(pl.lit("is in the opposite pole")),
        repeats=False,
    )
    return (
        pl.concat([repeated, opposed]).drop_nulls("problem").select("row", "earlier", "problem", "repeats").sort("row")
    )


def settle(table: pl.DataFrame, report: Callable[[int, str], None], *, keep_rows: bool) -> pl.DataFrame:
    """Report a file's conflicts and, unless `keep_rows`, keep only the first row of each term and category."""
    if not keep_rows:
        folded = pl.struct(pl.col("term").str.to_lowercase(), pl.exclude("term", LINE))
        table = table.filter(folded.is_first_distinct())
    found = conflicts(table)
    for row, earlier, problem, repeats in found.iter_rows():
        outcome = "both count" if not repeats else "the rejection counts" if "verdict" in problem else "that one counts"
        report(table[LINE][row], f"{table['term'][row]!r} {problem} on line {table[LINE][earlier]}; {outcome}")
    losers = found.filter("repeats", ~pl.col("problem").str.contains("verdict"))["row"]
    return table if keep_rows else table.filter(~pl.int_range(pl.len()).is_in(losers.to_list()))
