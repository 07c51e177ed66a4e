"""The run record's copy of what a learner wrote, from which `changes` tells what a person did afterwards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from seedlex.lexicon.columns import LOG_ODDS, PROPOSED_AS, is_number_column

PROPOSED = "proposed"  # in a run record: the lines of a CSV table
BEFORE_VERDICTS = "before_verdicts"  # in a run record: by `_verdict_keys`, the status that a verdict replaced
DELETED = "deleted"  # in that table, the status of a row that a person took out
NUMBERS = ("weight", "confidence", LOG_ODDS)
_SCHEMA = dict.fromkeys(("term", "category", "status"), pl.String) | dict.fromkeys(NUMBERS, pl.Float64)
_PACKED = (
    r"(?s)^(?<status>[a-z]*)(?<further>;[^|]*)?"
    r"(?:\|(?<weight>[^|]*)\|(?<confidence>[^|]*)\|(?<log_odds>[^|]*)\|(?:(?<category>[^|]*)\|(?<term>.*)|own))?$"
)


class LexiconData(NamedTuple):
    """What a `Lexicon` holds and its files store: a standard table, and a run record."""

    table: pl.DataFrame
    run: dict[str, Any] | None


def number(table: pl.DataFrame, name: str) -> pl.Expr:
    """One of NUMBERS. It is null if the table lacks the column, or has a user's column of that name."""
    return pl.col(name) if is_number_column(table, name) else pl.lit(None, pl.Float64).alias(name)


def as_proposed(lexicon: LexiconData, further: Sequence[str] = ()) -> LexiconData:
    """Record a table as a learner's own work. `further` names the columns of its own that it filled."""
    table = lexicon.table
    filled = [name for name in further if name in table.columns]
    rows = table.select("term", "category", "status", *(number(table, name) for name in NUMBERS), *filled)
    return LexiconData(table, with_proposed(lexicon.run, rows))


def with_proposed(run: dict[str, Any] | None, rows: pl.DataFrame) -> dict[str, Any]:
    return {**(run or {}), PROPOSED: rows.write_csv().removesuffix("\n").split("\n")}


def proposed(run: dict[str, Any] | None) -> pl.DataFrame:
    """`term, category, status`, NUMBERS and any further columns. A missing or damaged record has no rows."""
    try:
        text = "\n".join((run or {})[PROPOSED])
        rows = pl.read_csv(text.encode(), infer_schema=False)
        return rows.cast(pl.Schema(_SCHEMA)).drop_nulls("term")
    except (KeyError, TypeError, ValueError, pl.exceptions.PolarsError):
        return pl.DataFrame(schema=_SCHEMA)


def _verdict_keys(table: pl.DataFrame) -> pl.Series:
    return (table["category"].fill_null("") + ": " + table["term"]).alias("key")


def statuses_before(lexicon: LexiconData) -> pl.Series:
    """The status that each row had before any verdict, where the run record knows it."""
    rows = proposed(lexicon.run).filter(pl.col("status") != DELETED)
    noted = (lexicon.run or {}).get(BEFORE_VERDICTS)
    known = dict(zip(_verdict_keys(rows), rows["status"], strict=True)) | (noted if isinstance(noted, dict) else {})
    return _verdict_keys(lexicon.table).replace_strict(known, default=None, return_dtype=pl.String)


def with_statuses_before(run: dict[str, Any] | None, rows: pl.DataFrame) -> dict[str, Any] | None:
    """Note the statuses of rows that are about to get a verdict."""
    noted = dict(zip(_verdict_keys(rows), rows["status"], strict=True))
    return {**(run or {}), BEFORE_VERDICTS: {**(run or {}).get(BEFORE_VERDICTS, {}), **noted}} if noted else run


def migrated(lexicon: LexiconData) -> LexiconData:
    """Move the column `proposed_as` of version 0.2 into the run record.

    A cell reads `status|weight|confidence|log odds|category|term`, or is only a status. Further cells follow the
    status, as in `learned;group=leaks|…`, and `own` stands for what a person gave.
    """
    table, run = lexicon
    if PROPOSED_AS not in table.columns:
        return lexicon
    cells = table[PROPOSED_AS].str.extract_groups(_PACKED).struct.unnest().select(pl.all().replace("", None))
    if cells.select(pl.coalesce("status", "term")).to_series().count() < table[PROPOSED_AS].count():
        return lexicon  # a user's column of that name
    further = cells["further"].str.extract_all("[^;=]+=").explode().drop_nulls().unique(maintain_order=True)
    rows = cells.drop_nulls("term").select(
        "term",
        "category",
        "status",
        *(pl.col(name).replace("own", "inf").cast(pl.Float64, strict=False) for name in NUMBERS),
        *(pl.col("further").str.extract(f";{pl.escape_regex(name)}([^;]*)").alias(name[:-1]) for name in further),
    )
    only_status = table.with_columns(cells["status"]).filter(cells["term"].is_null() & cells["status"].is_not_null())
    run = with_statuses_before(run, only_status)
    return LexiconData(table.drop(PROPOSED_AS), with_proposed(run, rows) if rows.height else run)
