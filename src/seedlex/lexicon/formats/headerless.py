"""Sheets without a column that is named for terms. Only those that can be read in one way are."""

import polars as pl

from seedlex.lexicon.columns import is_numeric
from seedlex.lexicon.formats import ratings, unclear, wide
from seedlex.lexicon.formats.source import SEEDS, Source
from seedlex.lexicon.poles import named_sign
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.tables.headers import plain

FORMS = {
    "columns": "each column is a category, with its terms below its name",
    "rows": "each row is a category and then its terms",
}
_PART_OF_SPEECH = r"(?i)^([nvars]|nn|vb|jj|rb|noun|verb|adj|adv|adjective|adverb)$"
_FIELD_NAMES = {"id", "pos", "category", "label", "note", "notes", "comment", "definition", "translation", "example"}
_MOST_WORDS = 4  # in the typical cell of a column of terms


def has_ticks_under_header(table: pl.DataFrame) -> bool:
    """Whether the first row names the columns of a wide or long layout, whatever it calls the terms."""
    if unclear.has_header(table) or table.width < 4 or table.height < 2:
        return False
    first, *top = (cell or "" for cell in table.drop(LINE).row(0))
    if wide.values(pl.Series(top)).count() or len({first, *top, "", "term", LINE}) < len(top) + 3:
        return False
    named = unclear.with_header(table)
    named = named.rename({named.columns[0]: "term"})
    others = named.drop("term", LINE)
    is_wide = bool(wide.tick_columns(others)) and all(wide.is_ticked(cells) for cells in others if cells.count())
    return not is_numeric(named["term"]) and (is_wide or bool(wide.long_columns(named)))


def read(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    columns = table.drop(LINE).get_columns()
    if len(columns) < 2:
        return table.select(LINE, term=columns[0] if columns else pl.lit(None, pl.String))
    first, second = columns[:2]
    if unclear.has_header(table) or is_numeric(first):
        raise unclear.question(source, table)
    if not any(map(is_numeric, columns)):
        return _of_words(source, table, columns)
    starts_with_entry = is_numeric(columns[-1][:1]) or is_numeric(second[:1])
    if starts_with_entry and is_numeric(second) and (len(columns) == 2 or columns[-1].str.starts_with("[").all()):
        return ratings.valence_list(source, table.select(LINE, term=first, weight=second))
    if starts_with_entry and len(columns) == 3:
        rows = table.rename({first.name: "term"})
        if wide.long_columns(rows) or _are_categories(second, first):
            return wide.read_long(source, rows, second.name, columns[2].name)
    raise unclear.question(source, table)


def _of_words(source: Source, table: pl.DataFrame, columns: list[pl.Series]) -> pl.DataFrame:
    """Terms beside their categories, or each category's name above its terms."""
    if table.height == 1:
        raise unclear.question(source, table, {"commas": "every cell is a term", "rows": FORMS["rows"]})
    if len(columns) == 2:
        for terms, names in (columns, columns[::-1]):
            # A first cell that does not come again may be a header.
            if _are_poles(names.unique()) or (_are_categories(names, terms) and names.is_duplicated()[0]):
                return table.select(LINE, term=terms, category=names)
    if not _are_lists(source, columns):
        raise unclear.question(source, table, FORMS)
    rows = by_columns(unclear.with_header(table))
    listed = ", ".join(rows["category"].unique(maintain_order=True))
    log.info(f"{source.path}: each column is read as a category ({listed}).")
    return rows


def _are_poles(names: pl.Series) -> bool:
    return all(named_sign(name) is not None for name in names)


def _are_categories(names: pl.Series, terms: pl.Series) -> bool:
    """Whether a column's words are poles, or mostly repeat and are neither ticks nor parts of speech."""
    if names.null_count() or is_numeric(names) or wide.is_ticked(names) or names.str.contains(_PART_OF_SPEECH).all():
        return False
    repeats = 2 * names.is_duplicated().sum() > len(names) and names.n_unique() < terms.n_unique()
    return repeats or _are_poles(names.unique())


def _are_lists(source: Source, columns: list[pl.Series]) -> bool:
    names = pl.Series([column[0] for column in columns], dtype=pl.String)
    if names.null_count() or any(plain(name) in _FIELD_NAMES for name in names):
        return False
    if _are_poles(names):
        return True
    lists = [column.drop_nulls() for column in columns]
    has_repeats = any(cells.is_duplicated().any() for cells in lists)
    has_sentences = any((cells.str.count_matches(r"\S+") > _MOST_WORDS).sum() * 2 > len(cells) for cells in lists)
    if len(columns[0]) < 3 or has_repeats or has_sentences:
        return False
    lengths = [len(cells) for cells in lists]
    height = len(columns[0])
    # Lists in rows, each a category and then its terms, fill two columns and leave no gap in any row.
    may_be_rows = len(columns) > 2 and lengths[1] == height and lengths == sorted(lengths, reverse=True)
    if source.options.form == SEEDS:
        return not may_be_rows or height > len(columns)
    # Columns of one length may as well be rows that belong together, such as words with their translations.
    have_no_gaps = all(column[: column.count()].null_count() == 0 for column in columns)
    return have_no_gaps and len(set(lengths)) > 1 and not may_be_rows


def by_rows(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    if table.drop(LINE).width < 2:
        raise unclear.question(source, table)
    names, *columns = table.drop(LINE)
    lists = [table.select(LINE, term=column, category=names) for column in columns]
    return pl.concat(lists).drop_nulls("term").sort(LINE, maintain_order=True)


def by_columns(table: pl.DataFrame) -> pl.DataFrame:
    lists = [table.select(LINE, term=column, category=pl.lit(column.name)) for column in table.drop(LINE)]
    return pl.concat(lists).drop_nulls("term")
