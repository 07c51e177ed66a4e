"""The review page's table of codes. It is also a corpus, which `learn` and `evaluate` read."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.sheets import read_table

TRAIN = "train"  # the label cells of texts that were chosen to learn from
TEST = "test"  # the label cells of the random sample
CODE_COLUMNS = ("doc", "text", TRAIN, TEST)
_SUFFIX = ".codes.csv"
_NONE = "[]"  # a blank cell would be a text that nobody coded


def codes_path(lexicon_path: Path) -> Path:
    return lexicon_path.with_name(f"{lexicon_path.stem}{_SUFFIX}")


def is_codes_path(path: Path) -> bool:
    return path.name.endswith(_SUFFIX)


def no_codes() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys(CODE_COLUMNS, pl.String))


def read_code_table(path: Path) -> pl.DataFrame:
    """The standard columns and then the user's, as strings."""
    table = read_table(path, expect=CODE_COLUMNS)
    if "text" not in table.columns or not {TRAIN, TEST} & set(table.columns):
        raise InputError(f"{path} is no table of codes. It needs the columns text, {TRAIN} and {TEST}.")
    return pl.concat([no_codes(), table], how="diagonal")


def label_cell(labels: Sequence[str]) -> str:
    if odd := [label for label in labels if ";" in label or "|" in label]:
        raise InputError(f"A code cannot hold ; or |, which part the codes in a cell. Rename the category {odd[0]!r}.")
    return ";".join(labels) or _NONE
