"""Entries that stand in a lexicon more than once."""

from collections.abc import Callable

import polars as pl

from seedlex.lexicon import conditions, verdicts
from seedlex.lexicon.poles import resolve
from seedlex.tables import LINE
from seedlex.text.terms import term_keys

_VALUES = ("weight", "confidence", "rejected")
VERDICT = "verdict"
WEIGHT = "weight"
CONFIDENCE = "confidence"
POLE = "pole"
PROBLEMS = {
    VERDICT: "has another verdict",
    WEIGHT: "has another weight",
    CONFIDENCE: "has another confidence",
    POLE: "is in the opposite pole",
}
_OUTCOMES = {
    VERDICT: "the rejection counts",
    WEIGHT: "that one counts",
    CONFIDENCE: "that one counts",
    POLE: "both count",
}


def conflicts(table: pl.DataFrame) -> pl.DataFrame:
    """The rows that disagree with an earlier row of the same term: `row`, `earlier`, and a `kind` from `PROBLEMS`."""
    rows = (
        resolve(table)
        .with_columns(rejected=verdicts.shields(), matches=verdicts.matches(), identity=conditions.identities(table))
        .with_row_index("row")
        .filter(pl.col("status") != "hint")  # it gives way to any other row
        .select("row", *_VALUES, "matches", "term", "category", "dimension", "identity")
    )
    # Most large lists cannot hold a conflict, and then need no tokeniser.
    if rows["dimension"].count() == 0 and rows.n_unique(["category", *_VALUES]) == rows["category"].n_unique():
        return pl.DataFrame(schema={"row": pl.UInt32, "earlier": pl.UInt32, "kind": pl.String})
    rows = rows.with_columns(key=pl.Series(term_keys(rows["term"]), dtype=pl.String))
    rows = rows.filter(pl.col("key").is_duplicated())
    entry, scale, weight = ["key", "identity", "category"], ["key", "identity", "dimension"], pl.col("weight")
    differs = {name: pl.col(name) != pl.col(name).first().over(entry) for name in _VALUES}
    repeated = rows.with_columns(
        earlier=pl.col("row").first().over(entry),
        kind=pl.when(differs["rejected"])
        .then(pl.lit(VERDICT))
        .when(differs["weight"])
        .then(pl.lit(WEIGHT))
        .when(differs["confidence"])
        .then(pl.lit(CONFIDENCE)),
    )
    opposed = rows.filter(pl.col("dimension").is_not_null() & pl.col("matches")).unique(
        entry, keep="first", maintain_order=True
    )
    opposed = opposed.with_columns(
        earlier=pl.col("row").first().over(scale),
        kind=pl.when(weight * weight.first().over(scale) < 0).then(pl.lit(POLE)),
    )
    return pl.concat([repeated, opposed]).drop_nulls("kind").select("row", "earlier", "kind").sort("row")


def settle(table: pl.DataFrame, report: Callable[[int, str], None], *, keep_rows: bool) -> pl.DataFrame:
    """Report a file's conflicts and, unless `keep_rows`, keep only the first row of each term and category."""
    if not keep_rows:
        own = conditions.signatures(table).alias("#condition")
        folded = pl.struct(pl.col("term").str.to_lowercase(), own, pl.exclude("term", LINE))
        table = table.filter(folded.is_first_distinct())
    found = conflicts(table)
    for row, earlier, kind in found.iter_rows():
        problem = f"{table['term'][row]!r} {PROBLEMS[kind]} on line {table[LINE][earlier]}"
        report(table[LINE][row], f"{problem}; {_OUTCOMES[kind]}")
    losers = found.filter(pl.col("kind").is_in([WEIGHT, CONFIDENCE]))["row"]
    return table if keep_rows else table.filter(~pl.int_range(pl.len()).is_in(losers.to_list()))
