"""Tell the layouts of tables apart: our own, published ones, and the sheets that people make up."""

from importlib import import_module

import polars as pl

from seedlex.errors import warn
from seedlex.lexicon import conditions
from seedlex.lexicon.columns import COLUMNS, is_numeric
from seedlex.lexicon.formats import chosen, headerless, liwc, native, published, ratings, unclear, unused, wide
from seedlex.lexicon.formats.source import SEEDS, Source
from seedlex.lexicon.formats.spelling import censored_as_literal, has_censored, without_respellings
from seedlex.lexicon.formats.totals import without_totals
from seedlex.lexicon.poles import by_sign, with_sentiment
from seedlex.runtime.progress import log
from seedlex.tables import LINE, read_table
from seedlex.tables.cells import name_key
from seedlex.tables.headers import check_names, find_column, plain
from seedlex.tables.sheets import BINARY_TABLES, TERM_NAMES, parted
from seedlex.tables.streams import kind
from seedlex.tables.workbooks import WORKBOOKS, sheet_cells
from seedlex.text.terms import literal

_ABOUT_THE_FILE = ("documentation", "readme", "read me", "notes", "about", "info", "license", "licence")

_CATEGORY_NAMES = ("pole", "label", "class", "group", "topic", "aspect", "emotion", "sentiment", "polarity")
_WEIGHT_NAMES = (
    *("score", "value", "valence", "polarity", "sentiment", "intensity", "emotion-intensity-score"),
    *("rating", "mean rating", "sentiment score", "polarity score"),
)
_TWO_SIDED_NAMES = ("valence", "polarity", "sentiment", "sentiment score", "polarity score", "rating", "mean rating")
_LIST_NAMES = ("terms", "words", "seeds", "keywords")  # a cell under these may hold several


def lists_on_tabs(source: Source) -> pl.DataFrame | None:
    """A workbook with a list on each tab, named for its category, as Loughran and McDonald's word lists come.

    The result is a table headed `word` and `category`, or None for any other workbook.
    """
    lists = []
    for name, cells in sheet_cells(source.path).items():
        filled = [column for column in cells if column.count()]
        if plain(name) in _ABOUT_THE_FILE or not filled:
            continue
        header = plain(filled[0].drop_nulls()[0])
        if len(filled) > 1 or header == "term":
            return None
        rows = filled[0].to_frame("word").with_columns(pl.int_range(1, pl.len() + 1).alias(LINE), category=pl.lit(name))
        rows = rows.filter(pl.col("word").str.contains(r"\S"))
        lists.append(rows[1:] if header in TERM_NAMES else rows)
    if len(lists) < 2:
        return None
    table = pl.concat(lists)
    names = ", ".join(table["category"].unique(maintain_order=True))
    log.info(f"{source.path}: each sheet is read as a category ({names}).")
    return table


def cells(source: Source, form: str = "table") -> pl.DataFrame:
    """The file as a table of strings, with the column LINE and with standard names in our spelling."""
    if form.startswith("json"):
        table: pl.DataFrame = import_module(f"{__package__}.json_shapes").cells(source)
    elif form == "pattern":
        table = import_module(f"{__package__}.pattern").cells(source)
    else:
        table = without_totals(source, _table_cells(source, form))
    if not find_column(table.columns, "status"):  # In our own layout, further columns are only carried along.
        check_names(table.columns, source.path)
    if form in headerless.FORMS:
        return table
    expect, table = dict.fromkeys([*TERM_NAMES, *COLUMNS]), table.rename(conditions.renamings(table.columns))
    return table.rename({found: name for name in expect if (found := find_column(table.columns, name))})


def _table_cells(source: Source, form: str) -> pl.DataFrame:
    options = source.options
    if kind(source.path) in WORKBOOKS and not options.are_about_columns:
        lists = lists_on_tabs(source)
        if lists is not None:
            return lists
    content = None if kind(source.path) in BINARY_TABLES else published.with_whole_header(source.content)
    named = [str(column) for column in options.columns if not chosen.is_number(column)]
    expect = {"columns": [], "rows": ["category"]}.get(form, named or [*TERM_NAMES, *published.HEADER_NAMES])
    return read_table(source.path, expect=expect, numbered=True, headed=form == "columns", content=content)


def is_native(table: pl.DataFrame) -> bool:
    """Whether each row is an entry, so that saving it in our layout loses nothing."""
    if "term" not in table.columns or wide.long_columns(table):
        return False
    if not _lacks_standard_columns(table):
        return True
    # Beside a category, or in one column, ticks are the user's notes.
    is_wide = "category" not in table.columns and len(wide.tick_columns(table)) > 1
    return not is_wide and not published.reader_of(table)


def _lacks_standard_columns(table: pl.DataFrame) -> bool:
    return set(COLUMNS).isdisjoint(set(table.columns) - {"term", "category"})


def read(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    if source.options.form == "columns" and table.width > 1:
        return headerless.by_columns(table)
    if source.options.form == "rows":
        return headerless.by_rows(source, table)
    if source.options.are_about_columns and table.width > 1:
        return _one_spelling(source, _as_chosen(source, table))
    if is_native(table):
        return _one_spelling(source, _own(source, native.restored(table, source.path)))
    if reader := published.reader_of(table):
        return reader(source, table)
    if header := term_header(table):
        return _one_spelling(source, _named(source, table, header))
    if headerless.has_ticks_under_header(table):
        table = unclear.with_header(table)
        return _one_spelling(source, _named(source, table, table.columns[0]))
    return _one_spelling(source, headerless.read(source, table))


def term_header(table: pl.DataFrame) -> str | None:
    return next((name for name in TERM_NAMES if name in table.columns), None)


def _as_chosen(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    options = source.options
    table = chosen.without_unknown_header(source, table)
    header = term_header(table) if options.term_column is None else chosen.find(source, table, options.term_column)
    if header != "term" and "term" in table.columns:
        table = table.rename({"term": "Term"})  # It is then a column like any other, and still found by its name.
    categories = list(dict.fromkeys(chosen.find(source, table, column) for column in options.category_columns))
    weights = list(dict.fromkeys(chosen.find(source, table, column) for column in options.weight_columns))
    if header is None and table.width == 3 and options.midpoint is not None and not options.columns:
        return headerless.read(source, table)
    if header is None or len({header, *categories, *weights}) <= len(categories) + len(weights):
        raise unclear.question(source, table)
    if not categories and not weights and options.midpoint is None:
        return _named(source, table, header)
    table = _with_censored(chosen.as_standard(table, header, "term"))
    if not categories and len(weights) < 2:
        categories = [name for name in _category_columns(table)[:1] if name not in weights]
    if not weights and len(categories) < 2 and not any(wide.is_ticked(table[name]) for name in categories):
        weights = [name for name in [_weight_column(table)] if name and name not in categories]
    if not weights and options.midpoint is not None and len(ratings.rating_columns(table)) == 1:
        weights = ratings.rating_columns(table)
    rows = chosen.read(source, table.drop_nulls("term"), categories, weights)
    if not weights:
        unused.report(source, ratings.rating_columns(rows), header)
    return rows


def _own(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    """A table in our layout keeps all its columns. One that has no weights yet may have them under another name."""
    is_bare = _lacks_standard_columns(table)
    weight = _weight_column(table) if is_bare else None
    if weight and (_category_columns(table) or ratings.is_signed(table[weight])):
        log.info(f"{source.path}: the weights are its {weight!r}.")
        table = table.with_columns(weight=pl.col(weight))
    elif "category" not in table.columns:
        unused.report(source, _passed_over(table), "term")
    elif is_bare:  # Beside `category`, the user's further words and ticks are notes.
        unused.report(source, ratings.rating_columns(table), "term")
    return _with_category(table)


def _named(source: Source, cells: pl.DataFrame, header: str) -> pl.DataFrame:
    """A table that is not ours, in which `header` names the column of terms."""
    table = chosen.as_standard(cells, header, "term")
    if header == "dicterm":
        categories = [name for name in table.columns if name not in ("term", LINE)]
        entries = wide.read(source, liwc.without_contexts(source, table), categories)
        return without_respellings(entries, liwc.spellings)
    if columns := wide.long_columns(table):
        return wide.read_long(source, table, *columns)
    weight, named, ticked = _weight_column(table), _category_columns(table), wide.tick_columns(table)
    is_lone_category = len(ticked) == 1 and not weight and not named and plain(ticked[0]) not in _CATEGORY_NAMES
    is_wide = len(ticked) > 1 or is_lone_category
    has_numbers = bool(weight or ratings.rating_columns(table))
    may_ask = source.options.form != SEEDS and not source.options.are_about_columns
    if may_ask and has_numbers and (is_wide or not (weight or named)):
        raise unclear.question(source, cells)
    if is_wide:
        is_nrc = header.startswith("english")
        unused.report(source, [name for name in unused.further_columns(table) if name not in ticked + named], header)
        return wide.read(source, table.with_columns(literal(pl.col("term"))) if is_nrc else table, ticked, named)
    if header in _LIST_NAMES and table.width > 2:
        if any(name.startswith("column ") for name in table.columns[table.columns.index("term") :]):
            raise unclear.question(source, cells, {"rows": headerless.FORMS["rows"]})
        table = table.with_columns(parted(pl.col("term"))).explode("term")
    table = _with_censored(table)
    # Published weights often come with further measures, which deserve no warning.
    unused.report(source, _passed_over(table, weight), header, say=log.info if weight else warn)
    return _weighted(source, table, header, weight) if weight else _with_category(table)


def _passed_over(table: pl.DataFrame, weight: str | None = None) -> list[str]:
    """The further columns that may be meant as categories or weights. Beside categories, other words are notes."""
    named = _category_columns(table)
    if named:
        names = [*named[1:], *wide.tick_columns(table), *ratings.rating_columns(table)]
    else:
        names = unused.further_columns(table)
    return [name for name in names if name != weight]


def _weighted(source: Source, table: pl.DataFrame, header: str, column: str) -> pl.DataFrame:
    rows = _with_category(table.rename({column: "weight"}))
    if "dimension" in with_sentiment(rows).columns or source.options.form == SEEDS:
        return rows
    if "category" in rows.columns:
        log.info(f"{source.path}: {wide.weights_note()}")
        return rows
    settings: dict[str, object] = {"term_column": header, "weight_column": column}
    if plain(column) in _TWO_SIDED_NAMES:
        raise ratings.scale_question(source, rows["weight"], settings, settings)
    recipe = source.recipe(**settings, midpoint=unclear.NEUTRAL)
    log.info(f"{source.path}: a text's score is the mean {column!r} of its matches. If some are negative: {recipe}")
    return rows.with_columns(dimension=pl.lit(column))


def _with_censored(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(censored_as_literal(pl.col("term"))) if has_censored(table["term"]) else table


def _weight_column(table: pl.DataFrame) -> str | None:
    if "weight" in table.columns:
        return "weight"
    found = (find_column(table.columns, alias) for alias in _WEIGHT_NAMES)
    return next((name for name in found if name and is_numeric(table[name])), None)


def _category_columns(table: pl.DataFrame) -> list[str]:
    """The columns whose header says that their cells name categories, the likeliest first."""
    if "category" in table.columns and not table["category"].count():
        return []
    found = [name for alias in _CATEGORY_NAMES if (name := find_column(table.columns, alias)) and table[name].count()]
    names = [name for name in found if not is_numeric(table[name]) and not wide.is_ticked(table[name])]
    return ["category", *names] if "category" in table.columns else names


def _with_category(table: pl.DataFrame) -> pl.DataFrame:
    """Without a category column, take one such as `label`, or else the signs of the weights."""
    if "category" in table.columns:
        return table
    if names := _category_columns(table):
        return table.with_columns(category=pl.col(names[0]))
    if "weight" in table.columns and "dimension" not in table.columns and ratings.is_signed(table["weight"]):
        return by_sign(table)
    return table


def _one_spelling(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    """`Food` typed among rows of `food` is no new category."""
    for name in {"category", "dimension"} & set(rows.columns):
        usual: dict[str, str] = {}
        counts = rows.drop_nulls(name).group_by(name, maintain_order=True).agg(pl.len(), pl.first(LINE))
        renamed = {}
        for spelling, _, line in counts.sort("len", descending=True, maintain_order=True).iter_rows():
            chosen = usual.setdefault(name_key(spelling), spelling)
            if chosen.strip() != spelling.strip():
                source.report(line, f"the {name} {spelling!r} is read as {chosen!r}")
                renamed[spelling] = chosen
        rows = rows.with_columns(pl.col(name).replace(renamed)) if renamed else rows
    return rows
