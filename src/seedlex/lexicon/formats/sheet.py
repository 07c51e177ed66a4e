"""Tell the layouts of tables apart: our own, NRC's long and wide ones, and the sheets that people make up."""

from unicodedata import normalize

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.columns import COLUMNS, is_numeric, numbers
from seedlex.lexicon.formats import long, native, wide
from seedlex.lexicon.formats.source import Source, literal
from seedlex.lexicon.poles import by_sign, named_sign
from seedlex.progress import log
from seedlex.tables import LINE, read_table
from seedlex.tables.headers import find_column
from seedlex.tables.sheets import BINARY_TABLES
from seedlex.tables.streams import kind
from seedlex.tables.terms import TERM_NAMES

_CATEGORY_NAMES = ("pole", "label", "class", "group", "topic", "aspect", "emotion", "sentiment", "polarity")
_WEIGHT_NAMES = ("score", "value", "valence", "polarity", "sentiment", "intensity", "emotion-intensity-score")
_HEADER_HINT = "Give it a header row such as term,category,weight."


def cells(source: Source) -> pl.DataFrame:
    expect = [*TERM_NAMES, *(name for name in COLUMNS if name != "term")]
    content = None if kind(source.path) in BINARY_TABLES else source.content
    table = read_table(source.path, expect=TERM_NAMES, numbered=True, headed=False, content=content)
    return table.rename({found: name for name in expect if (found := find_column(table.columns, name))})


def is_native(table: pl.DataFrame) -> bool:
    """Whether each row is an entry, so that saving it in our layout loses nothing."""
    if "term" not in table.columns or long.columns_of(table):
        return False
    marked = wide.category_columns(table)
    # Under our own header, a few ticks are the user's notes. Categories leave no row and no column unmarked.
    is_wide = len(marked) == table.width - 2 >= 2 and table.select(pl.coalesce(marked)).to_series().null_count() == 0
    return not is_wide


def read(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    if is_native(table):
        return _one_spelling(source, _with_category(native.restored(table, source.path)))
    name = next((name for name in TERM_NAMES if name in table.columns), None)
    rows = _unnamed(source, table) if name is None else _named(source, table.rename({name: "term"}), name)
    return _one_spelling(source, rows)


def _named(source: Source, table: pl.DataFrame, header: str) -> pl.DataFrame:
    """A table whose column of terms had another name than ours."""
    if header == "dicterm":
        return wide.read(source, table, [name for name in table.columns if name not in ("term", LINE)])
    if columns := long.columns_of(table):
        return long.read(source, table, *columns)
    weight = next((found for alias in _WEIGHT_NAMES if (found := _numeric(table, alias))), None)
    marked = wide.category_columns(table)
    if len(marked) > 1 or (marked and table.width == 3 and not weight):
        is_nrc = header.startswith("english") or find_column(marked, "arousal")
        return wide.read(source, table.with_columns(literal(pl.col("term"))) if is_nrc else table, marked)
    if header in ("terms", "words", "seeds", "keywords") and table.width > 2:
        table = table.with_columns(pl.col("term").str.extract_all(r"[^,;\s][^,;\n]*")).explode("term")
    return _with_category(table.rename({weight: "weight"}) if weight and "weight" not in table else table)


def _numeric(table: pl.DataFrame, alias: str) -> str | None:
    found = find_column(table.columns, alias)
    return found if found and is_numeric(table[found]) else None


def _one_spelling(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    """`Food` typed among rows of `food` is no new category."""
    for name in {"category", "dimension"} & set(rows.columns):
        usual: dict[str, str] = {}
        counts = rows.drop_nulls(name).group_by(name, maintain_order=True).agg(pl.len(), pl.first(LINE))
        renamed = {}
        for spelling, _, line in counts.sort("len", descending=True, maintain_order=True).iter_rows():
            chosen = usual.setdefault(normalize("NFKC", spelling).casefold().strip(), spelling)
            if chosen.strip() != spelling.strip():
                source.report(line, f"the {name} {spelling!r} is read as {chosen!r}")
                renamed[spelling] = chosen
        rows = rows.with_columns(pl.col(name).replace(renamed)) if renamed else rows
    return rows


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
    is_headed = wide.values(pl.Series(top[1:])).count() == 0 and len({*top, "", "term", LINE}) == len(top) + 3
    if is_headed and any(wide.values(column).count() for column in columns[1:]):
        named = table[1:].rename({column.name: name for column, name in zip(columns, ["term", *top[1:]], strict=True)})
        if len(wide.category_columns(named)) > 1 or long.columns_of(named):
            return _named(source, named, top[0].lower())
    elif is_numeric(second) and (len(columns) == 2 or columns[-1].str.starts_with("[").all()):
        return by_sign(table.select(LINE, term=literal(pl.lit(first)), weight=second))
    elif len(columns) == 3 and not is_numeric(second) and is_numeric(columns[2]):
        return long.read(source, table.rename({first.name: "term"}), second.name, columns[2].name)
    elif table.height > 1 and not any(map(is_numeric, columns)):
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
