"""Tell the layouts of tables apart: our own, NRC's long and wide ones, and the sheets that people make up."""

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.columns import COLUMNS, numbers
from seedlex.lexicon.formats import native, wide
from seedlex.lexicon.formats.source import Source, literal
from seedlex.lexicon.poles import by_sign, named_sign
from seedlex.progress import log
from seedlex.tables import LINE, read_table
from seedlex.tables.headers import find_column
from seedlex.tables.terms import TERM_NAMES

_CATEGORY_NAMES = ("pole", "label", "class", "group", "topic", "aspect", "emotion", "sentiment", "polarity")
_WEIGHT_NAMES = ("score", "value", "valence", "polarity", "sentiment", "intensity", "emotion-intensity-score")
_HEADER_HINT = "Give it a header row such as term,category,weight."


def cells(source: Source) -> pl.DataFrame:
    expect = [*TERM_NAMES, *(name for name in COLUMNS if name != "term")]
    table = read_table(source.path, expect=TERM_NAMES, encoding=source.encoding, numbered=True, headed=False)
    return table.rename({found: name for name in expect if (found := find_column(table.columns, name))})


def is_native(table: pl.DataFrame) -> bool:
    """Whether each row is an entry, so that saving it in our layout loses nothing."""
    return "term" in table.columns and not _is_wide(table, at_least=2) and not _is_long(table)


def read(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    if is_native(table):
        return _with_category(native.restored(table, source.path))
    name = next((name for name in TERM_NAMES if name in table.columns), None)
    if name is None:
        return _unnamed(source, table)
    table = table.rename({name: "term"})
    if name == "dicterm":
        return wide.read(source, table)
    if _is_long(table):
        return _long(table)
    weight = next((found for alias in _WEIGHT_NAMES if (found := _numeric(table, alias))), None)
    if _is_wide(table, at_least=2 if weight else 1):
        is_nrc = name.startswith("english") or find_column(table.columns, "arousal")
        return wide.read(source, table.with_columns(literal(pl.col("term"))) if is_nrc else table)
    if name in ("terms", "words", "seeds", "keywords") and table.width > 2:
        table = table.with_columns(pl.col("term").str.extract_all(r"[^,;\s][^,;\n]*")).explode("term")
    return _with_category(table.rename({weight: "weight"}) if weight and "weight" not in table else table)


def _is_numeric(column: pl.Series) -> bool:
    """Most cells, so that a typing slip is reported and does not change the layout."""
    return 2 * numbers(column).count() > column.count()


def _numeric(table: pl.DataFrame, alias: str) -> str | None:
    found = find_column(table.columns, alias)
    return found if found and _is_numeric(table[found]) else None


def _is_wide(table: pl.DataFrame, at_least: int) -> bool:
    """Whether all the other columns are ticks, or else (under a foreign header) ratings."""
    others = [name for name in table.columns if name not in ("term", LINE)]
    if len(others) < at_least or set(others) & set(COLUMNS):
        return False
    if find_column(others, "valence") and find_column(others, "arousal"):
        return all(_is_numeric(table[name]) for name in others)
    ticks = [int(wide.values(table[name]).is_in([0.0, 1.0]).sum()) for name in others]
    return sum(ticks) > 0 and all(
        10 * tick >= 9 * table[name].count() for tick, name in zip(ticks, others, strict=True)
    )


def _is_long(table: pl.DataFrame) -> bool:
    """Whether every term is listed with every category and a 0 or a 1, as in the NRC emotion lexicon."""
    if table.width != 4 or table.columns[0] != "term" or table.columns[2] in ("weight", "confidence"):
        return False
    terms, categories, flags = table.get_columns()[:3]
    if flags.null_count() or not numbers(flags).is_in([0.0, 1.0]).fill_null(False).all() or _is_numeric(categories):
        return False
    return categories.n_unique() > 1 and table.height > (terms.n_unique() - 1) * categories.n_unique()


def _long(table: pl.DataFrame) -> pl.DataFrame:
    terms, categories, weights = table.get_columns()[:3]
    rows = table.select(LINE, term=literal(pl.lit(terms)), category=categories, weight=weights)
    if numbers(weights).null_count():
        return rows  # The check of the standard columns will name the line.
    return wide.members(rows.with_columns(weight=numbers(weights)), pl.col("category"))


def _with_category(table: pl.DataFrame) -> pl.DataFrame:
    """Without a category column, take one such as `label`, or else the signs of the weights."""
    if "category" in table.columns:
        return table
    for alias in _CATEGORY_NAMES:
        if (found := find_column(table.columns, alias)) and not _numeric(table, alias):
            return table.with_columns(category=pl.col(found))
    if "weight" in table.columns and "dimension" not in table.columns and (numbers(table["weight"]) < 0).any():
        return by_sign(table)
    return table


def _unnamed(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    """A table without a column that is named for terms."""
    columns = table.drop(LINE).get_columns()
    if len(columns) < 2:
        return table.select(LINE, term=columns[0] if columns else pl.lit(None, pl.String))
    first, second = columns[:2]
    top = [column[0] or "" for column in columns]
    if any(not column.name.startswith("column ") for column in columns) or find_column(top, "category"):
        names = top if first.name.startswith("column ") else [column.name for column in columns]
        raise InputError(f"{source.path} needs a column 'term'. Its columns are {', '.join(map(repr, names[:30]))}.")
    is_headed = bool(wide.values(pl.Series(top[1:])).is_null().all()) and all(top[1:]) and len(set(top)) == len(top)
    if _is_numeric(second) and not is_headed and (len(columns) == 2 or columns[-1].str.starts_with("[").all()):
        return by_sign(table.select(LINE, term=literal(pl.lit(first)), weight=second))
    if len(columns) == 3 and not _is_numeric(second) and _is_numeric(columns[2]) and not is_headed:
        return _long(table)
    if is_headed and "term" not in top:
        named = table[1:].rename(dict(zip((column.name for column in columns), ["term", *top[1:]], strict=True)))
        if _is_wide(named, at_least=2):
            return wide.read(source, named)
    if not any(map(_is_numeric, columns)):
        return _word_columns(source, table, columns)
    raise InputError(f"The columns of {source.path} are not evident. {_HEADER_HINT}")


def _word_columns(source: Source, table: pl.DataFrame, columns: list[pl.Series]) -> pl.DataFrame:
    """Terms beside their categories, or each category's name above its terms."""
    repeats = [column.drop_nulls().is_duplicated() for column in columns]
    if len(columns) == 2:
        for terms, categories in (0, 1), (1, 0):
            names, repeated = columns[categories], repeats[categories]
            is_polar = names.n_unique() <= 3 and all(named_sign(name) is not None for name in names.unique())
            if is_polar or (2 * repeated.sum() > len(repeated) and names.n_unique() < columns[terms].n_unique()):
                if not is_polar and not repeated[0]:
                    raise source.error(table[LINE][0], f"is this row a header or an entry? {_HEADER_HINT}")
                return table.select(LINE, term=columns[terms], category=names)
    names_of_all = [column[0] for column in columns]
    is_polar = all(named_sign(name) is not None for name in names_of_all)
    if not all(names_of_all) or not (is_polar or (table.height > 2 and not any(column.any() for column in repeats))):
        raise InputError(f"The columns of {source.path} are not evident. {_HEADER_HINT}")
    log.info(f"{source.path}: each column is read as a category ({', '.join(names_of_all)}).")
    lists = [table.select(LINE, term=column, category=pl.lit(column[0]))[1:] for column in columns]
    return pl.concat(lists).drop_nulls("term")
