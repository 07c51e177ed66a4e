"""The review page's table of codes. It is also a corpus, which `learn` and `evaluate` read."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.codes import Codes
from seedlex.tables.sheets import read_table

TRAIN = "train"  # the label cells of texts that were chosen to learn from
TEST = "test"  # the label cells of the random sample
CODE_COLUMNS = ("doc", "text", TRAIN, TEST)
CODER = "coder"  # optional: who gave the row's code
PROMPT = "prompt"  # optional: a fingerprint of the instructions that a model was given
UNCODED = "uncoded"  # optional: why the row has no code
SETTLED = "settled"  # as a coder: the code that people agreed on, which outranks their own
_SUFFIX = ".codes.csv"
_NONE = "[]"  # a blank cell would be a text that nobody coded


def codes_path(lexicon_path: Path) -> Path:
    return lexicon_path.with_name(f"{lexicon_path.stem}{_SUFFIX}")


def draft_path(codes: Path) -> Path:
    """Where the terms that a model drafted stand beside its codes."""
    return codes.with_name(f"{codes.stem.removesuffix('.codes')}.draft.csv")


def is_codes_path(path: Path) -> bool:
    return path.name.endswith(_SUFFIX)


def no_codes() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys([*CODE_COLUMNS, CODER, PROMPT], pl.String))


def read_code_table(path: Path) -> pl.DataFrame:
    """The standard columns and then the user's, as strings."""
    table = read_table(path, expect=[*CODE_COLUMNS, CODER, PROMPT])
    if "text" not in table.columns or not {TRAIN, TEST} & set(table.columns):
        raise InputError(f"{path} is no table of codes. It needs the columns text, {TRAIN} and {TEST}.")
    return pl.concat([no_codes(), table], how="diagonal")


def by_model() -> pl.Expr:
    """A row is a person's once they put their own name in it, or none."""
    asked = pl.col(PROMPT).str.extract(r"^\w+ to (.+)$").fill_null(pl.col(CODER))
    return pl.col(PROMPT).is_not_null() & (asked == pl.col(CODER)).fill_null(False)


def prompt_cell(fingerprint: str, model: str) -> str:
    return f"{fingerprint} to {model}"


def is_outranked() -> pl.Expr:
    """The rows that are not learned from: a model's where a person coded the text, and any beside a settled code."""
    has_code = pl.col(TRAIN).is_not_null() | pl.col(TEST).is_not_null()
    is_settled = has_code & pl.col(CODER).eq_missing(SETTLED)
    return (by_model() & (has_code & ~by_model()).any().over("text")) | (~is_settled & is_settled.any().over("text"))


def training_rows(table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(~is_outranked()).drop_nulls(["text", TRAIN])


def as_label_cells(texts: pl.Series, codes: Codes, categories: list[str]) -> pl.DataFrame:
    """`text` and `train`: the coded texts of a corpus, written as this table holds them."""
    members = codes.members_of(categories)
    is_coded = members.select(pl.any_horizontal(pl.all().is_not_null())).to_series() & texts.is_not_null()
    rows = members.filter(is_coded).iter_rows(named=True)
    cells = [label_cell([name for name, belongs in row.items() if belongs]) for row in rows]
    return pl.DataFrame({"text": texts.filter(is_coded), TRAIN: pl.Series(cells, dtype=pl.String)})


def label_cell(labels: Sequence[str]) -> str:
    if odd := [label for label in labels if ";" in label or "|" in label]:
        raise InputError(f"A code cannot hold ; or |, which part the codes in a cell. Rename the category {odd[0]!r}.")
    return ";".join(labels) or _NONE
