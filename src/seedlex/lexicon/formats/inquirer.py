"""The General Inquirer: a row for each sense of a word, such as `ABOUT#2`, with the sense's tags."""

import polars as pl

from seedlex.lexicon.formats import unused
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.poles import SENTIMENT
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.tables.cells import name_key, name_keys, trimmed
from seedlex.tables.headers import find_column, plain
from seedlex.text.terms import literal

# The tag POS means a position, and Pstv and Ngtv are earlier, shorter lists.
_POSITIVE = r"^((?i:positiv)|Pos)$"
_NEGATIVE = r"^((?i:negativ)|Neg)$"
_SENSE = r"#\d+$"
_LEAST_SHARE = 0.5  # of a word's uses; below it, the category would be wrong more often than right
_SOURCES = ("H4Lvd", "H4", "Lvd")
_SYNTAX_MARKERS = ("SUPV", "Noun", "Modif", "LY", "PREP", "DET", "ART", "VERB", "MOD", "CONJ", "PRON", "Handels")
_SCHEMA = pl.Schema({LINE: pl.Int64(), "entry": pl.String(), "tags": pl.List(pl.String), "defined": pl.String()})


def fits(table: pl.DataFrame, header: str) -> bool:
    """Whether a sheet is the Inquirer's, or some columns cut from it."""
    is_named = header == "entry" or table[header].str.contains(_SENSE).any()
    return is_named and "category" not in table.columns and bool(_categories(table, header))


def _categories(table: pl.DataFrame, header: str) -> list[str]:
    """A category's cells repeat its name. A row that repeats the whole header does not count."""
    rows = table.filter(name_keys(table[header]) != name_key(header))
    return [cells.name for cells in rows.drop(LINE, header) if name_key(cells.name) in name_keys(cells)]


def read_sheet(source: Source, table: pl.DataFrame, header: str) -> pl.DataFrame:
    """The spreadsheets and inqtabs.txt, with a column for each category."""
    names = _categories(table, header)
    others = unused.further_columns(table.drop(header, *names))
    unused.report(source, [name for name in others if plain(name) not in ("othtags", "othrtags", "defined")], header)
    # The augmented spreadsheet also has a row of counts, which are no tags.
    tags = pl.concat_list(pl.when(trimmed(table[name]).str.contains(r"\p{L}")).then(pl.lit(name)) for name in names)
    defined = find_column(table.columns, "defined")
    senses = table.select(
        LINE, entry=header, tags=tags.list.drop_nulls(), defined=pl.col(defined) if defined else pl.lit(None, pl.String)
    )
    return _by_word(source, senses.drop_nulls("entry"), names)


def read(source: Source) -> pl.DataFrame:
    """inqdict.txt: a sense, its source and its tags on each line, then `|` and its definition."""
    senses = []
    for number, line in source.lines():
        head, _, defined = line.partition("|")
        fields = head.split()
        if len(fields) > 1 and fields[1] in _SOURCES:
            senses.append((number, fields[0], [tag for tag in fields[2:] if tag not in _SYNTAX_MARKERS], defined))
        elif senses:
            source.report(number, f"{line!r} is no entry and is left out")
    names = list(dict.fromkeys(tag for _, _, tags, _ in senses for tag in tags))
    return _by_word(source, pl.DataFrame(senses, _SCHEMA, orient="row"), names)


def _by_word(source: Source, senses: pl.DataFrame, categories: list[str]) -> pl.DataFrame:
    """A word's confidence in a category is the share of its uses that have a sense of that category."""
    stated = pl.col("defined").str.extract(r"^[|\s]*(\d{1,3})%").cast(pl.Float64)
    senses = senses.with_columns(term=pl.col("entry").str.strip_chars().str.replace(_SENSE, "").str.to_lowercase())
    uses = pl.when(stated.sum().over("term") > 0).then(stated.fill_null(0)).otherwise(1.0)
    senses = senses.with_columns(uses=uses).with_columns(share=pl.col("uses") / pl.col("uses").sum().over("term"))
    rows = (
        senses.select(LINE, "term", "share", category="tags")
        .explode("category")
        .drop_nulls("category")
        .group_by("term", "category", maintain_order=True)
        .agg(pl.first(LINE), confidence=pl.sum("share").round(2).clip(0.01, 1))
        .sort(pl.col("category").cast(pl.Enum(categories)), maintain_order=True)
    )
    is_rare = pl.col("confidence") < _LEAST_SHARE
    if rare := len(rows.filter(is_rare)):
        log.info(f"{source.path}: {rare:,} entries hold only for a word's rarer senses, and are pruned.")
    category = pl.col("category")
    sign = pl.when(category.str.contains(_POSITIVE)).then(1.0).when(category.str.contains(_NEGATIVE)).then(-1.0)
    return rows.with_columns(
        literal(pl.col("term")),
        dimension=pl.when(sign.is_not_null()).then(pl.lit(SENTIMENT)),
        weight=sign,
        status=pl.when(is_rare).then(pl.lit("pruned")).otherwise(pl.lit("seed")),
    )
