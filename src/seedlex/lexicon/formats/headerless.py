"""Sheets without a column that is named for terms. Only those that can be read in one way are."""

import polars as pl

from seedlex.lexicon.columns import is_numeric
from seedlex.lexicon.formats import ratings, unclear, wide
from seedlex.lexicon.formats.source import SEEDS, Source
from seedlex.lexicon.poles import named_sign
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.tables.headers import plain

_PARTS_OF_SPEECH = {
    "n",
    "v",
    "a",
    "r",
    "s",
    "nn",
    "vb",
    "jj",
    "rb",
    "noun",
    "verb",
    "adj",
    "adv",
    "adjective",
    "adverb",
}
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
    return not is_numeric(named["term"]) and (len(wide.category_columns(named)) > 1 or bool(wide.long_columns(named)))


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
    if starts_with_entry and len(columns) == 3 and _are_categories(second, first, columns[2]):
        return wide.read_long(source, table.rename({first.name: "term"}), second.name, columns[2].name)
    raise unclear.question(source, table)


def _are_categories(names: pl.Series, terms: pl.Series, values: pl.Series) -> bool:
    if is_numeric(names) or names.str.to_lowercase().is_in(_PARTS_OF_SPEECH).all():
        return False
    return names.n_unique() <= terms.n_unique() or wide.is_ticked(values)


def _of_words(source: Source, table: pl.DataFrame, columns: list[pl.Series]) -> pl.DataFrame:
    """Terms beside their categories, or each category's name above its terms."""
    if table.height == 1:
        raise unclear.question(source, table, {"commas": "every cell is a term"})
    if len(columns) == 2:
        for terms, names in (columns, columns[::-1]):
            if _are_poles(names.unique()) or _repeats_as_category(names, terms):
                return table.select(LINE, term=terms, category=names)
    if not _are_lists(source, columns):
        raise unclear.question(source, table, {"columns": "each column is a category, with its terms below its name"})
    rows = by_columns(unclear.with_header(table))
    listed = ", ".join(rows["category"].unique(maintain_order=True))
    log.info(f"{source.path}: each column is read as a category ({listed}).")
    return rows


def _are_poles(names: pl.Series) -> bool:
    return all(named_sign(name) is not None for name in names)


def _repeats_as_category(names: pl.Series, terms: pl.Series) -> bool:
    """A first cell that does not come again may be a header."""
    repeated = names.drop_nulls().is_duplicated()
    is_named = not names.str.to_lowercase().is_in(_PARTS_OF_SPEECH).all() and names.null_count() == 0
    return is_named and repeated[0] and 2 * repeated.sum() > len(repeated) and names.n_unique() < terms.n_unique()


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
    # Columns of one length may as well be rows that belong together, such as words with their translations.
    end_unevenly = len({len(cells) for cells in lists}) > 1
    have_no_gaps = all(column[: column.count()].null_count() == 0 for column in columns)
    return source.options.form == SEEDS or (end_unevenly and have_no_gaps)


def by_columns(table: pl.DataFrame) -> pl.DataFrame:
    lists = [table.select(LINE, term=column, category=pl.lit(column.name)) for column in table.drop(LINE)]
    return pl.concat(lists).drop_nulls("term")
