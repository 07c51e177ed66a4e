"""The optional columns that say when an entry counts, and what makes two rows of one term different entries."""

from collections.abc import Sequence

import polars as pl

from seedlex.errors import first_few, warn
from seedlex.tables.cells import answers, stripped, trimmed
from seedlex.tables.headers import plain

MATCH_CASE = "match_case"
ONLY_NEAR = "only_near"
NOT_NEAR = "not_near"
WITHIN = "within"
CONDITIONS = (MATCH_CASE, ONLY_NEAR, NOT_NEAR, WITHIN)
ID = "id"
SENTENCE = "sentence"
TEXT = "text"
MOST_WORDS = 1_000  # in `within`

_OPERATOR = r"\S (AND|OR|NOT|NEAR) \S"
_OTHER_SYNTAX = r'\D,\s*[\w*]|\d, |(^|[|;])\s*[("“\[][\w*]'  # commas, or an entry in quotes or brackets
_PROXIMITY = r'(?i) (near|w|pre|onear)/\d+ |"~\d+$'


def renamings(columns: Sequence[str]) -> dict[str, str]:
    """The standard name of each column of conditions. Without a context, a column `within` is a user's."""
    standard = {name.replace("_", ""): name for name in CONDITIONS}
    found = {standard[key]: name for name in columns if (key := plain(name).replace(" ", "")) in standard}
    found |= {name: name for name in CONDITIONS if name in columns}
    if ONLY_NEAR not in found and NOT_NEAR not in found:
        found.pop(WITHIN, None)
    return {name: standard_name for standard_name, name in found.items()}


def _cells(table: pl.DataFrame, name: str) -> pl.Series:
    cells = table[name] if name in table.columns else pl.repeat(None, table.height, dtype=pl.String, eager=True)
    return stripped(cells).alias(name)


def _near(table: pl.DataFrame, name: str) -> pl.Series:
    """Null unless the cell has an entry."""
    cells = trimmed(_cells(table, name)).str.replace_all(r"\s*\n\s*", " | ")
    return cells.set(~cells.str.contains(r"[^|;\s]").fill_null(False), None)


def stated(table: pl.DataFrame) -> pl.DataFrame:
    """The four columns as settled values, or no column if no row has a condition.

    `match_case` is a Boolean. `within` is a whole number, `sentence` or `text`, and null where nothing need be near.
    """
    if not any(name in table.columns and table[name].count() for name in (MATCH_CASE, ONLY_NEAR, NOT_NEAR)):
        return pl.DataFrame()
    within = stripped(trimmed(_cells(table, WITHIN)).str.to_lowercase().str.replace(r"([.,]0+| words?)$", ""))
    rows = pl.DataFrame([_near(table, ONLY_NEAR), _near(table, NOT_NEAR), within.fill_null(SENTENCE)])
    has_context = pl.any_horizontal(pl.col(ONLY_NEAR, NOT_NEAR).is_not_null())
    is_cased = answers(_cells(table, MATCH_CASE)).fill_null(False).alias(MATCH_CASE)
    return rows.select(is_cased, ONLY_NEAR, NOT_NEAR, pl.when(has_context).then(WITHIN))


def groups(cell: str | None) -> list[list[str]]:
    """The entries in a cell. `;` parts its groups, and `|` the entries of a group."""
    parted = [[entry.strip() for entry in group.split("|") if entry.strip()] for group in (cell or "").split(";")]
    return [group for group in parted if group]


def signatures(table: pl.DataFrame) -> pl.Series:
    """For each row, a text that is equal where conditions are, and empty without any."""
    rows = stated(table)
    if rows.is_empty():
        return pl.repeat("", table.height, eager=True).alias("condition")
    parts = pl.when(MATCH_CASE).then(table["term"]), ONLY_NEAR, NOT_NEAR, WITHIN
    joined = rows.select(part if isinstance(part, pl.Expr) else pl.col(part) for part in parts).fill_null("")
    return joined.select(condition=pl.concat_str(pl.all(), separator="\t").str.strip_chars_end("\t")).to_series()


def identities(table: pl.DataFrame) -> pl.Series:
    """Rows of one term and category are different entries where this differs: by their conditions, or their ids."""
    return (signatures(table) + "\n" + ids(table)).alias("identity")


def ids(table: pl.DataFrame) -> pl.Series:
    return _cells(table, next((name for name in table.columns if name.lower() == ID), ID)).fill_null("").alias(ID)


def described(table: pl.DataFrame) -> pl.Series:
    """Each row's conditions in words, or null."""
    rows = stated(table)
    if rows.is_empty():
        return pl.repeat(None, table.height, dtype=pl.String, eager=True)
    within = pl.col(WITHIN)
    scope = pl.when(within.is_in([SENTENCE, TEXT])).then("in the same " + within)
    parts = [
        pl.when(MATCH_CASE).then(pl.lit("only with these capitals")),
        "only near " + pl.col(ONLY_NEAR).str.replace_all(r"\s*;\s*", " and near "),
        "not near " + pl.col(NOT_NEAR),
        scope.otherwise("within " + within + " words"),
    ]
    return rows.select(pl.concat_str(parts, separator=", ", ignore_nulls=True).replace("", None)).to_series()


def _is_query(cells: pl.Series) -> pl.Series:
    """An entry all in capitals, as WordStat writes them, may hold an AND that is a word."""
    return (cells.str.contains(_OPERATOR) & cells.str.contains(r"\p{Ll}")) | cells.str.contains(_PROXIMITY)


def checks(table: pl.DataFrame) -> list[tuple[str, pl.Series, str]]:
    """For each way in which a cell can be wrong: its column, the rows, and the complaint."""
    rows = stated(table)
    if rows.is_empty():
        return []
    case, within = _cells(table, MATCH_CASE), rows[WITHIN]
    is_words = within.cast(pl.Int64, strict=False).is_between(1, MOST_WORDS).fill_null(False)
    has_inner_piece = table["term"].str.contains(r"\*[\p{L}\p{N}\p{M}]+\*")
    found = [
        (MATCH_CASE, trimmed(case).is_not_null() & answers(case).is_null(), "is neither yes nor no"),
        (WITHIN, ~within.is_in([SENTENCE, TEXT]) & ~is_words, f"is not sentence, text or 1 to {MOST_WORDS:,} words"),
        ("term", rows[MATCH_CASE] & has_inner_piece, f"has two wildcards in a word, and {MATCH_CASE} takes one"),
    ]
    for name in (ONLY_NEAR, NOT_NEAR):
        is_list = _is_query(rows[name]) | rows[name].str.contains(_OTHER_SYNTAX)
        found.append(
            (name, is_list, "is no list of entries. Part them with | alone, and groups that are all needed with ;")
        )
    return [check for check in found if check[0] in table.columns]


def warn_of_queries(terms: pl.Series) -> None:
    if queries := terms.filter(_is_query(terms)).to_list():
        warn(
            "These entries look like queries, and match only these very words. Give each alternative a row, and put "
            f"what must be near, or not, in the columns {ONLY_NEAR}, {NOT_NEAR} and {WITHIN}:",
            first_few(queries),
        )
