"""A codebook: a row for each category, with its definition and perhaps example terms and a dimension.

It becomes a `base` row for each category, whose evidence is the definition, and a seed for each example.
"""

from pathlib import Path

import polars as pl

from seedlex.errors import InputError, LimitError, first_few, warn
from seedlex.lexicon.columns import BASE_TERM, DEFINITION
from seedlex.lexicon.formats.source import Source
from seedlex.runtime.progress import log
from seedlex.tables import LINE, read_table
from seedlex.tables.cells import as_strings, name_keys, trimmed
from seedlex.tables.codes import MOST_CATEGORIES
from seedlex.tables.headers import HEADER_ROWS, find_column
from seedlex.tables.sheets import BINARY_TABLES, TERM_NAMES, parted
from seedlex.tables.streams import kind

LONGEST_DEFINITION = 5_000  # characters
LONGEST_EXAMPLE = 5  # words; a longer one is an example text

# Each column, and the headers that it may have, the likeliest first.
_HEADERS = {
    "category": (
        *("category", "category name", "label", "name", "code name", "code label", "topic", "theme"),
        *("subcategory", "subtheme", "subcode", "code"),
    ),
    "definition": ("definition", "description"),
    "includes": ("includes", "include", "inclusions", "inclusion criteria"),
    "excludes": ("excludes", "exclude", "exclusions", "exclusion criteria"),
    "examples": ("example terms", "example words", "terms", "keywords", "seeds", "words", "examples", "example"),
    "dimension": ("dimension",),
}
_RESIDUAL = (
    r"^(others?|misc\.?|miscellaneous|none( of (these|the above))?|sonstiges?|autres?|otr[oa]s?|outr[oa]s?|altro)$"
)


def _headers(names: list[str]) -> dict[str, str]:
    found = {column: [find_column(names, header) for header in headers] for column, headers in _HEADERS.items()}
    return {column: next(filter(None, own)) for column, own in found.items() if any(own)}


def is_codebook(names: list[str]) -> bool:
    """By a table's headers. Beside a column of single terms, a definition is the user's note on a term."""
    headers = _headers(names)
    of_terms = {find_column(names, name) for name in TERM_NAMES} - {None}
    if of_terms and (of_terms != {headers.get("examples")} or not find_column(names, "definition")):
        return False
    return {"category", "definition"} <= set(headers)


def cells(source: Source, table: pl.DataFrame) -> pl.DataFrame | None:
    """The file under a codebook's header, if it has one. `table` is the file as it is read for a dictionary."""
    if "term" in table.columns:
        return None
    if not is_codebook(table.columns):
        top = table.head(HEADER_ROWS).drop(LINE).rows()
        if not any(is_codebook([cell for cell in row if cell]) for row in top):
            return None
    content = None if kind(source.path) in BINARY_TABLES else source.content
    table = read_table(source.path, expect=_HEADERS["definition"], numbered=True, content=content)
    return table if is_codebook(table.columns) else None


def _check(entries: pl.DataFrame, name: Path | str) -> None:
    if entries.is_empty():
        raise InputError(f"{name} has no categories.")
    if entries.height > MOST_CATEGORIES:
        raise LimitError(f"{name} has {entries.height:,} categories, and the limit is {MOST_CATEGORIES}.")
    checks = {
        "the category has no name": entries["category"].is_null(),
        "the category has no definition": entries["definition"].is_null(),
        "the category stands twice": ~name_keys(entries["category"]).is_first_distinct(),
        f"the definition is over {LONGEST_DEFINITION:,} characters": (
            entries["definition"].str.len_chars() > LONGEST_DEFINITION
        ),
        "a dimension needs two categories, one for each pole": entries.select(
            pl.col("dimension").is_not_null() & (pl.len().over("dimension") != 2)
        ).to_series(),
    }
    problems = sorted((line, problem) for problem, failed in checks.items() for line in entries[LINE].filter(failed))
    if problems:
        lines = [f"line {line}: {problem}" for line, problem in problems]
        raise InputError("\n  ".join([f"{name} has rows to mend:", *first_few(lines)]))


def _entries(table: pl.DataFrame, name: Path | str) -> pl.DataFrame:
    """`category, definition, examples, dimension`. The criteria in further columns join the definition."""
    headers = _headers(table.columns)
    # In a hierarchy, the broader level repeats its names or leaves them blank.
    levels = filter(None, (find_column(table.columns, header) for header in _HEADERS["category"]))
    distinct = (level for level in levels if table[level].drop_nulls().n_unique() == table.height)
    headers["category"] = next(distinct, headers["category"])
    if unused := [column for column in table.columns if column not in (*headers.values(), LINE)]:
        log.info(f"{name} is read as a codebook, without its columns {', '.join(first_few(unused))}.")

    def text(column: str) -> pl.Series:
        own = table[headers[column]] if column in headers else pl.repeat(None, table.height, eager=True)
        own = as_strings(own)
        return (own.str.strip_chars().replace("", None) if column == "category" else trimmed(own)).alias(column)

    entries = pl.DataFrame([*map(text, _HEADERS), table[LINE]])
    parts = pl.col("definition"), "Includes: " + pl.col("includes"), "Excludes: " + pl.col("excludes")
    whole = pl.when(pl.col("definition").is_not_null()).then(pl.concat_str(parts, separator="\n", ignore_nulls=True))
    entries = entries.with_columns(definition=whole)
    is_residual = (
        name_keys(entries["category"]).str.contains(_RESIDUAL).fill_null(False) & entries["dimension"].is_null()
    )
    if is_residual.any():
        log.info(f"{entries['category'].filter(is_residual)[0]!r} needs no terms: it is the texts in no category.")
    entries = entries.filter(~is_residual)
    _check(entries, name)
    return entries


def rows(table: pl.DataFrame, name: Path | str = "The codebook") -> pl.DataFrame:
    """The rows of a lexicon."""
    entries = _entries(table if LINE in table.columns else table.with_row_index(LINE, 1), name)
    bases = entries.select(
        "category",
        "dimension",
        LINE,
        term=pl.lit(BASE_TERM),
        status=pl.lit("base"),
        evidence=DEFINITION + pl.col("definition"),
    )
    examples = entries.select("category", "dimension", LINE, term=parted(pl.col("examples")), status=pl.lit("seed"))
    examples = examples.explode("term").drop_nulls("term")
    is_text = examples["term"].str.count_matches(r"\S+") > LONGEST_EXAMPLE
    if lines := examples[LINE].filter(is_text).unique(maintain_order=True).to_list():
        warn(f"In {name}, these lines have whole texts as examples, which are no seeds: {', '.join(map(str, lines))}.")
    examples = examples.filter(~pl.col(LINE).is_in(lines))
    whole = pl.concat([bases, examples], how="diagonal").sort(LINE, maintain_order=True).drop(LINE)
    return whole if whole["dimension"].count() else whole.drop("dimension")
