"""What a column of codes says about each text: some categories, none of them, a rating, or nothing.

The review page keeps its codes in a table that is also a corpus, which `learn` and `evaluate` read.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.sheets import read_table

YES = ("1", "true", "yes", "y", "x")
NO = ("0", "false", "no", "n")
_BRACKETED = r"^\[(.*)\]$"  # a list as pandas and JSON write it into one cell
_MISSING = ("", "na", "n/a", "nan", "null", "<na>")  # as R, pandas and databases write an empty cell

TRAIN = "train"  # the label cells of texts that were chosen to learn from
TEST = "test"  # the label cells of the random sample
CODE_COLUMNS = ("doc", "text", TRAIN, TEST)
_SUFFIX = ".codes.csv"
_NONE = "[]"  # a blank cell would be a text that nobody coded


def _plain(cells: pl.Series) -> pl.Series:
    """The cells as trimmed text, null where blank."""
    if cells.dtype.is_float():
        cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    text = cells.cast(pl.String).str.strip_chars()
    return text.set(text.str.to_lowercase().is_in(_MISSING).fill_null(False), None)


def label_cells(values: Iterable[Any]) -> pl.Series:
    """Codes as a Python program holds them: names, lists of names or numbers, with None or NaN for no code."""
    if isinstance(values, pl.Series):
        return values
    cells: list[str | None] = []
    for value in values.to_pylist() if hasattr(values, "to_pylist") else values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            cells.append(";".join(map(str, value)) or "[]")
        else:
            cells.append(None if value is None else str(value).removesuffix(".0"))
    return pl.Series(cells, dtype=pl.String)


def label_lists(cells: pl.Series) -> pl.Series:
    """Each cell as a list of names. It is null for a text that nobody coded, and empty for one coded as nothing."""
    if cells.dtype.is_nested():
        text = cells.cast(pl.List(pl.String)).list.join(";")
    else:
        text = _plain(cells)
        listed = text.str.extract(_BRACKETED).str.replace_all(r"""['"]\s*,?\s*['"]|,\s*""", ";")
        text = listed.str.strip_chars("'\" ").fill_null(text)
    lists = text.str.replace_all("|", ";", literal=True).str.split(";")
    name = pl.element().str.strip_chars()
    return lists.list.eval(name.filter(name != "")).alias(cells.name)


def label_names(cells: pl.Series) -> list[str]:
    """The names in a column, commonest first. Of spellings that differ only in case, the commonest stands."""
    names = label_lists(cells).alias("name").explode().drop_nulls()
    counted = names.value_counts().sort("count", "name", descending=[True, False])["name"]
    return counted.filter(counted.str.to_lowercase().is_first_distinct()).to_list()


def ratings(cells: pl.Series) -> pl.Series | None:
    """The column as numbers, null where blank; or None if some cell is no number."""
    if cells.dtype.is_nested():
        return None
    text = _plain(cells)
    values = text.str.replace(",", ".", literal=True).str.replace("−", "-").cast(pl.Float64, strict=False)
    return values if 0 < values.count() == text.count() and values.is_finite().all() else None


def is_yes_or_no(cells: pl.Series) -> bool:
    """Whether a column answers one question, as `toxic` does with 1 and 0."""
    if cells.dtype.is_nested():
        return False
    answers = _plain(cells).drop_nulls().str.to_lowercase()
    return len(answers) > 0 and bool(answers.is_in(YES + NO).all())


def memberships(cells: pl.Series, categories: Sequence[str]) -> pl.DataFrame:
    """A column for each category: whether the text was coded as it, or null if nobody coded the text.

    Case does not matter. A column of yes and no speaks of the category that it is named after, or of the only one.
    """
    folded = [category.lower() for category in categories]
    if is_yes_or_no(cells) and not set(folded) & {*YES, *NO}:
        answers = _plain(cells).str.to_lowercase().is_in(YES)
        unknown = pl.Series([None] * len(cells), dtype=pl.Boolean)
        columns = [answers if len(folded) == 1 or name == cells.name.lower() else unknown for name in folded]
    else:
        lists = label_lists(cells).list.eval(pl.element().str.to_lowercase())
        columns = [lists.list.contains(name) for name in folded]
    return pl.DataFrame(dict(zip(categories, columns, strict=True)))


def codes_path(lexicon_path: Path) -> Path:
    return lexicon_path.with_name(f"{lexicon_path.stem}{_SUFFIX}")


def is_codes_path(path: Path) -> bool:
    return path.name.endswith(_SUFFIX)


def no_codes() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys(CODE_COLUMNS, pl.String))


def read_codes(path: Path) -> pl.DataFrame:
    """The standard columns and then the user's, as strings."""
    table = read_table(path, expect=CODE_COLUMNS)
    if "text" not in table.columns or not {TRAIN, TEST} & set(table.columns):
        raise InputError(f"{path} is no table of codes. It needs the columns text, {TRAIN} and {TEST}.")
    return pl.concat([no_codes(), table], how="diagonal")


def label_cell(labels: Sequence[str]) -> str:
    if odd := [label for label in labels if ";" in label or "|" in label]:
        raise InputError(f"A code cannot hold ; or |, which part the codes in a cell. Rename the category {odd[0]!r}.")
    return ";".join(labels) or _NONE
