"""A lexicon's standard columns: their types, and the checks on their cells."""

import re
from pathlib import Path

import polars as pl

from seedlex.errors import MOST_NAMED, InputError, first_few
from seedlex.lexicon import conditions
from seedlex.tables import LINE
from seedlex.tables.cells import is_marker, name_keys, stripped
from seedlex.tables.headers import find_column
from seedlex.text.terms import term_keys

COLUMNS: dict[str, type[pl.DataType]] = {
    "term": pl.String,
    "category": pl.String,
    "dimension": pl.String,
    "weight": pl.Float64,
    "confidence": pl.Float64,
    "status": pl.String,
    "count": pl.Int64,
    "evidence": pl.String,
}
LOG_ODDS = "log_odds"  # optional: what a term adds in `classify`
LANGUAGE = "language"  # optional: the ISO 639-1 code of the texts that the lexicon was learned from
PROPOSED_AS = "proposed_as"  # version 0.2 had it; see `proposals.migrated`
VERDICT_FROM = "verdict_from"  # optional: where on the review page a verdict was given
STATUSES = ("seed", "learned", "accepted", "rejected", "dropped", "pruned", "suggested", "excluded", "hint", "base")
BASE_TERM = "(any text)"  # the term of a row with the status `base`
DEFINITION = "definition: "  # opens the evidence of such a row, if its category has one
DEFAULT_CATEGORY = "terms"
MAX_TERM_CHARACTERS = 1_000
_ROW_NUMBERS = ("column 1", "Unnamed: 0")  # a first column without a name, as we and pandas read it


def standardise(rows: pl.DataFrame, path: Path | None = None) -> pl.DataFrame:
    """The standard columns, typed and checked, then the others as strings. Errors cite the LINE column, if any."""
    rows = _with_standard_names(rows)
    rows = rows.with_columns(column.fill_nan(None) for column in rows if column.dtype.is_float())
    if nested := [name for name, dtype in rows.schema.items() if dtype.is_nested()]:
        raise InputError(f"The column {nested[0]!r} holds lists. A lexicon has one value in each cell.")
    if "term" not in rows.columns:
        others = ", ".join(repr(name) for name in rows.columns if name != LINE) or "none"
        raise InputError(f"{path or 'A lexicon'} needs a column 'term'. Its columns are {others}.")
    rows = rows.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in COLUMNS.items() if name not in rows)
    rows = _without_markers(rows)
    own = [name for name in rows.columns if name not in COLUMNS and name != LINE]
    table = rows.select(
        *(_words(name) for name in ("term", "category", "dimension")),
        *(numbers(rows[name]) for name in ("weight", "confidence")),
        _words("status").str.to_lowercase(),
        numbers(rows["count"]),
        _words("evidence"),
        *(_own_cells(rows[name]) for name in own),
    )

    def unread(name: str, values: pl.Series) -> pl.Series:
        cells = rows[name]
        given = cells if cells.dtype.is_numeric() else rows.select(_words(name)).to_series()
        return given.is_not_null() & ~values.is_finite().fill_null(False)

    weight, confidence, count = table["weight"], table["confidence"], table["count"]
    checks = [
        ("term", table["term"].is_null(), "is missing"),
        ("term", table["term"].str.len_chars() > MAX_TERM_CHARACTERS, f"is over {MAX_TERM_CHARACTERS:,} characters"),
        ("weight", unread("weight", weight), "is not a number"),
        ("confidence", unread("confidence", confidence) | ~confidence.is_between(0, 1), "is not a number from 0 to 1"),
        ("status", ~table["status"].is_in(STATUSES), f"is not one of {', '.join(STATUSES)}"),
        ("count", unread("count", count) | (count % 1 != 0) | ~count.is_between(0, 2**53), "is not a whole number"),
    ]
    if LOG_ODDS in own:
        is_text = unread(LOG_ODDS, numbers(rows[LOG_ODDS]))
        if table["status"].is_in(["hint", "base"]).any() or rows[LOG_ODDS].dtype.is_numeric():
            checks.append((LOG_ODDS, is_text, "is not a number"))
        table = table if is_text.any() else _with_log_odds(table, rows[LOG_ODDS])
    _refuse(rows, [*checks, *conditions.checks(table)], path)
    _check_statuses(table, path)
    # Version 0.1 had no status `dropped`, and wrote `pruned` with a confidence of 0 for it.
    was_dropped = (pl.col("status") == "pruned") & (pl.col("confidence") == 0)
    status = pl.when(was_dropped).then(pl.lit("dropped")).otherwise("status").alias("status")
    return table.with_columns(status, count.cast(pl.Int64), *([rows[LINE]] if LINE in rows else []))


def _own_cells(cells: pl.Series) -> pl.Series:
    """In pandas, a blank among whole ids makes floats of them."""
    return stripped(cells) if cells.dtype.is_float() and cells.name.lower() == conditions.ID else cells.cast(pl.String)


def _with_standard_names(rows: pl.DataFrame) -> pl.DataFrame:
    """Whatever their case. The row numbers that pandas and R add go."""
    names = [*COLUMNS, PROPOSED_AS, VERDICT_FROM]
    if (log_odds := find_column(rows.columns, LOG_ODDS)) and numbers(rows[log_odds]).count():
        names += [LOG_ODDS, LANGUAGE]  # otherwise columns that are named like these are a user's
    rows = rows.rename(conditions.renamings(rows.columns))
    rows = rows.rename({found: name for name in names if (found := find_column(rows.columns, name))})
    first = next((name for name in rows.columns if name != LINE), "")
    is_index = first in _ROW_NUMBERS and rows[first].cast(pl.String).str.contains(r"^\d+$").all()
    return rows.drop(first) if is_index else rows


def _without_markers(rows: pl.DataFrame) -> pl.DataFrame:
    """A marker such as R's NA where a number or a status belongs shows that the file writes all its blanks so."""
    texts = [column for column in rows if column.dtype == pl.String and column.name != "term"]
    typed = [column for column in texts if column.name in ("weight", "confidence", "status", "count", LOG_ODDS)]
    markers = {cell for column in typed for cell in column.filter(is_marker(column)).unique()}
    return rows.with_columns(column.replace(list(markers), None) for column in texts) if markers else rows


def _check_statuses(table: pl.DataFrame, path: Path | None) -> None:
    """Only the status tells a learned lexicon's hints from its terms."""
    has_log_odds = is_number_column(table, LOG_ODDS)
    if table["status"].count() or not (path or has_log_odds):
        return
    has_hints = has_log_odds and (table[LOG_ODDS].filter(table["evidence"].is_not_null()) < 0).any()
    if has_hints or BASE_TERM in table["term"]:
        raise InputError(
            f"{path or 'The lexicon'} was learned and has lost its column 'status', so its hints and rejected terms "
            "would match. Put the column back, or keep only the rows whose status was seed, learned or accepted."
        )


def _with_log_odds(table: pl.DataFrame, cells: pl.Series) -> pl.DataFrame:
    """Log odds as numbers. An empty column goes, unless it is a user's, which is text."""
    if (values := numbers(cells)).count():
        return table.with_columns(values)
    return table if cells.dtype == pl.String else table.drop(LOG_ODDS)


def is_number_column(table: pl.DataFrame, name: str) -> bool:
    """False for a user's column of text that happens to be named `log_odds`."""
    return table.schema.get(name) == pl.Float64


def set_aside(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Rename a user's column, to free its name for a standard one. An empty one goes."""
    if table[name].count() == 0:
        return table.drop(name)
    free = f"own {name}"
    while free in table.columns:
        free = f"own {free}"
    return table.rename({name: free})


def language_of(table: pl.DataFrame) -> str | None:
    """The ISO 639-1 code in the column `language`, if most rows have it and none has another value."""
    if LANGUAGE not in table.columns:
        return None
    codes = table[LANGUAGE].drop_nulls()
    is_shared = name_keys(codes.unique()).n_unique() == 1 and 2 * len(codes) >= table.height
    return next((code for code in codes.unique() if re.fullmatch("[a-z]{2}", code)), None) if is_shared else None


def with_language(table: pl.DataFrame, code: str) -> pl.DataFrame:
    if LANGUAGE in table.columns and not language_of(table) and (table[LANGUAGE] != code).any():
        table = set_aside(table, LANGUAGE)
    return table.with_columns(pl.lit(code).alias(LANGUAGE))


def entry_keys(table: pl.DataFrame) -> pl.Series:
    return pl.Series("key", term_keys(table["term"]), pl.String)


def _words(name: str) -> pl.Expr:
    cells = pl.col(name).cast(pl.String).str.strip_chars()
    return pl.when(cells != "").then(cells).alias(name)


def numbers(cells: pl.Series) -> pl.Series:
    """Numbers as spreadsheets write them in any language; null where a cell is none."""
    if cells.dtype.is_numeric() or cells.count() == 0:
        return cells.cast(pl.Float64).fill_nan(None)
    text = cells.cast(pl.String).str.strip_chars().str.replace("−", "-", literal=True)
    if cells.name == "count":
        grouped = text.str.contains(r"^\d{1,3}([,.'\s]\d{3})+$").fill_null(False)
        text = text.str.replace_all(r"\D", "").zip_with(grouped, text)
    return text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def is_numeric(cells: pl.Series) -> bool:
    """Whether most cells are meant as numbers, so that a slip is reported and does not change a table's layout."""
    return 2 * cells.str.contains(r"^[^\p{L}]*\d([eE][+-]?\d)?[^\p{L}]*$").sum() > cells.count()


def by_category(rows: pl.DataFrame, column: str = "category") -> pl.DataFrame:
    """Bring each category's rows together, and keep their order otherwise."""
    first = pl.col("#place").min().over(column)
    return rows.with_row_index("#place").sort(first, "#place").drop("#place")


def _refuse(rows: pl.DataFrame, checks: list[tuple[str, pl.Series, str]], path: Path | None) -> None:
    problems, total = [], 0
    for name, failed, complaint in checks:
        total += int(failed.sum())
        for index in failed.arg_true().head(MOST_NAMED):
            value = "" if rows[name][index] is None else f" {str(rows[name][index])[:60]!r}"
            number = rows[LINE][index] if LINE in rows else index + 1
            problems.append((number, f"{'line' if LINE in rows else 'row'} {number}: the {name}{value} {complaint}"))
    if problems:
        lines = first_few([text for _, text in sorted(problems)], total=total)
        raise InputError("\n  ".join([f"{path or 'The lexicon'} has cells to mend:", *lines]))
