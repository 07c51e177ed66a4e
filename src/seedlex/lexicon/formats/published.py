"""Published sheets, known by their headers."""

import re
from collections.abc import Callable
from functools import partial

import polars as pl

from seedlex.errors import warn
from seedlex.lexicon.columns import is_numeric, numbers
from seedlex.lexicon.formats import inquirer, norms, ratings, wide
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.poles import by_sign
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.tables.headers import find_column, plain
from seedlex.tables.sheets import TERM_NAMES
from seedlex.text.terms import literal

Reader = Callable[[Source, pl.DataFrame], pl.DataFrame]

HEADER_NAMES = ("Valence Mean", "ValMn", "Unicode codepoint")
"""Names that show a header in which the terms have none of the usual names, such as `Description` or `Emoji`."""
_FINANCIAL_LISTS = (
    *("negative", "positive", "uncertainty", "litigious", "constraining", "strong modal", "moderate modal"),
    *("weak modal", "superfluous", "interesting", "complexity"),
)
_MODAL_CODES = {1.0: "Strong_Modal", 2.0: "Moderate_Modal", 3.0: "Weak_Modal"}  # before 2020, in one column
_YEARS = (2000, 2100)
_HURTLEX_COLUMNS = ("pos", "category", "stereotype", "lemma", "level")
_EMOJI_COLUMNS = ("emoji", "occurrences", "negative", "positive")
_GRIEVANCE_RATINGS = ("mean_rating", "orig_eng_rating")


def with_whole_header(content: bytes) -> bytes:
    """Several of labMT's languages lack a name for their second column, the rank."""
    lacking = re.match(rb"Word\t(?=Havg\t[^\n]*\n[^\t]*\t\d+\t\d\.)", content)
    return b"Word\tRank\t" + content[lacking.end() :] if lacking else content


def reader_of(table: pl.DataFrame) -> Reader | None:
    if all(find_column(table.columns, name) for name in _EMOJI_COLUMNS):
        return _emoji_ranking
    if _is_hurtlex(table):
        return _hurtlex
    header = next((found for name in (*TERM_NAMES, "description") if (found := find_column(table.columns, name))), None)
    if header is None or header == "dicterm":
        return None
    if inquirer.fits(table, header):
        return partial(inquirer.read_sheet, header=header)
    if _is_master_dictionary(table):
        return partial(_master_dictionary, header=header)
    if norms.fits_emfd(table):
        return partial(norms.read_emfd, header=header)
    if norms.fits(table):
        return partial(norms.read, header=header)
    return _grievance if _is_grievance(table) else None


def _is_master_dictionary(table: pl.DataFrame) -> bool:
    """Loughran and McDonald's cells hold the year in which a word was added to a list or, with a minus, removed."""
    lists = [numbers(column) for column in table if plain(column.name) in _FINANCIAL_LISTS and is_numeric(column)]
    has_years = any(cells.abs().is_between(*_YEARS).any() for cells in lists)
    return has_years or (
        len(lists) > 3 and find_column(table.columns, "litigious") is not None and table.width > 2 * len(lists)
    )


def _master_dictionary(source: Source, table: pl.DataFrame, header: str) -> pl.DataFrame:
    rows = table.rename({header: "term"}).drop_nulls("term")
    parts, removed = [], 0
    for name in rows.columns:
        if plain(name) not in (*_FINANCIAL_LISTS, "modal"):
            continue
        cells = ratings.rated(source, rows.select(LINE, "term", name), name)
        removed += int((cells["weight"] < 0).sum())
        modal = pl.col("weight").replace_strict(_MODAL_CODES, default=None, return_dtype=pl.String)
        members = cells.filter(pl.col("weight") > 0).select(
            LINE, "term", category=modal if plain(name) == "modal" else pl.lit(name)
        )
        parts.append(members.sort("category", maintain_order=True))
    if removed:
        log.info(f"{source.path}: {removed:,} entries are left out, as a negative year marks them as removed.")
    return pl.concat(parts).drop_nulls().with_columns(literal(pl.col("term")))


def _emoji_ranking(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    """The Emoji Sentiment Ranking counts an emoji's occurrences in tweets of each sentiment."""
    emoji, total, negative, positive = (table[str(find_column(table.columns, name))] for name in _EMOJI_COLUMNS)
    score = (numbers(positive) - numbers(negative)) / numbers(total)
    rows = table.select(LINE, term=literal(emoji), score=score.round(ratings.DECIMALS).cast(pl.String).fill_null(""))
    return by_sign(ratings.rated(source, rows, "score"))


def _is_hurtlex(table: pl.DataFrame) -> bool:
    if {"lemma", "category"} <= set(table.columns):
        return find_column(table.columns, "stereotype") is not None
    # Version 1.0 has no header, and no ids.
    columns = table.drop(LINE).get_columns()
    if len(columns) not in (4, 5) or not table.height or not columns[0].name.startswith("column "):
        return False
    return columns[0].is_in(["n", "a", "v", "av", "r"]).all() and columns[2].is_in(["yes", "no"]).all()


def _hurtlex(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    if "lemma" not in table.columns:
        table = table.rename(dict(zip(table.drop(LINE).columns, _HURTLEX_COLUMNS, strict=False)))
    rows = table.drop_nulls("lemma").with_columns(term=literal(pl.col("lemma"))).drop("lemma", "id", strict=False)
    # A lemma comes once for each part of speech and level. The conservative level, the surer one, sorts first.
    best = rows.sort("level", maintain_order=True) if "level" in rows.columns else rows
    return best.unique(["term", "category"], keep="first").sort(LINE)


def _is_grievance(table: pl.DataFrame) -> bool:
    has_ratings = any(name in table.columns for name in _GRIEVANCE_RATINGS)
    return has_ratings and {"word", "category"} <= set(table.columns) and "deadline" in table["category"]


def _grievance(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    rating = next(name for name in _GRIEVANCE_RATINGS if name in table.columns)
    warn(f"{source.path} lists Snowball stems, such as 'achiev'. They match as written, so stem the texts first.")
    log.info(f"{source.path}: {wide.weights_note()}")
    return table.select(LINE, "category", term="word", weight=rating).drop_nulls("term")
