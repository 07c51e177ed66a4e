"""Coded texts, and the categories and the dimension that their codes speak of."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError, first_few, warn
from seedlex.learning.seeds import Category
from seedlex.lexicon.poles import SENTIMENT, named_sign
from seedlex.lexicon.python_objects import as_frame
from seedlex.runtime.progress import log
from seedlex.tables import read_table
from seedlex.tables.cells import name_key
from seedlex.tables.code_table import CODE_COLUMNS, CODER, PROMPT, TRAIN, by_model, no_codes, training_rows
from seedlex.tables.codes import CodeKind, Codes, read_codes
from seedlex.tables.headers import find_column
from seedlex.tables.labels import label_cells
from seedlex.text.batches import Texts, text_batches, text_series
from seedlex.text.corpus import Corpus

FEWEST_CODED = 2  # texts of a category that has no seeds
CODED_SO = "coded so in"  # in the evidence of a lexicon that was learned from codes

CodedTexts = tuple[pl.Series, pl.Series]
"""Texts, and a label cell for each."""


@dataclass(frozen=True)
class TrainingCodes:
    column: str
    texts: pl.Series
    members: pl.DataFrame
    """A column for each category that the codes speak of: whether the text belongs, or null if that is unknown."""
    ratings: dict[str, pl.Series]
    """By dimension, each text's place on it from 0 to 1. The first pole is at 1."""
    are_numbers: bool = False


def table_with_coders(source: Any) -> pl.DataFrame | None:
    """A file or table as `read_code_table` gives it, if it says who gave each code."""
    names = [*CODE_COLUMNS, CODER, PROMPT]
    table = read_table(Path(source), expect=names) if isinstance(source, os.PathLike) else source
    if not {"text", TRAIN, CODER} <= set(getattr(table, "columns", ())):
        return None
    return pl.concat([no_codes(), as_frame(table).cast(pl.String)], how="diagonal")


def model_labelled(source: Any) -> dict[str, int]:
    """By model, the number of its codes in a table or file that are learned from."""
    table = table_with_coders(source)
    return {} if table is None else dict(Counter(training_rows(table).filter(by_model())[CODER]))


def coded_table(source: Any) -> CodedTexts:
    """The texts and the codes of a table or file. The review page's has `train` where others have `labels`."""
    if (table := table_with_coders(source)) is not None:
        rows = training_rows(table)
        return rows["text"], rows[TRAIN]
    names = read_table(Path(source)).columns if isinstance(source, os.PathLike) else list(source.columns)
    column = next(filter(None, (find_column(names, name) for name in ("train", "labels", "label"))), None)
    if column is None and len(names) == 2 and names[0] == "text":
        column = names[1]
    if column is None:
        raise InputError(f"A table of coded texts needs a column 'labels'. Its columns are: {', '.join(names)}.")
    batches = list(text_batches(source, keep=[column]))
    texts = pl.concat(pl.Series(batch.texts) for batch in batches)
    return texts, pl.concat((batch.columns for batch in batches), how="vertical_relaxed")[column]


def beside_texts(texts: Texts | Corpus, labels: Iterable[object]) -> pl.DataFrame:
    """A table of texts and their codes, which are given in the same order."""
    if isinstance(texts, Corpus):
        raise InputError("With a Corpus, name its column of codes.")
    own, name = text_series(texts), getattr(labels, "name", None)
    cells = label_cells(labels).alias(name if isinstance(name, str) and name not in ("", "text") else "labels")
    if len(cells) != len(own):
        raise InputError(f"There are {len(own):,} texts and {len(cells):,} labels. Give None for an uncoded text.")
    return pl.DataFrame([own, cells])


def _plain(name: str) -> Category:
    return Category(name, None, 1, None, [], [])


def _poles(dimension: str, up: str, down: str) -> list[Category]:
    return [Category(up, dimension, 1, down, [], []), Category(down, dimension, -1, up, [], [])]


def _named_categories(members: pl.DataFrame) -> list[Category]:
    """A category for each name in the cells. Positive and negative are the poles of `sentiment`."""
    if rare := [each.name for each in members if each.sum() < FEWEST_CODED]:
        warn("These categories have one coded text and no seeds, and were left out:", first_few(rare))
    names = [name for name in members.columns if name not in rare]
    up, down = ([name for name in names if named_sign(name) == sign] for sign in (1, -1))
    poles = _poles(SENTIMENT, up[0], down[0]) if len(up) == len(down) == 1 else []
    return poles + [_plain(name) for name in names if name not in {pole.name for pole in poles}]


def _rated_poles(column: str, categories: list[Category]) -> list[Category]:
    """The poles that a column of numbers rates: the dimension of its name, the only one, or else a new one."""
    poles = [category for category in categories if category.opposite]
    named = [pole for pole in poles if name_key(pole.dimension or "") == name_key(column)]
    found = named or (poles if len(poles) == 2 else _poles(column, f"high {column}", f"low {column}"))
    return sorted(found, key=lambda pole: -pole.sign)


def _is_rating(codes: Codes, categories: list[Category]) -> bool:
    """Yes and no, where they name no category of the seeds, are the two ends of their dimension."""
    if codes.kind is CodeKind.YES_OR_NO and codes.members.columns[0] not in [each.name for each in categories]:
        return any(each.opposite for each in categories)
    return codes.kind is CodeKind.RATINGS


def training_codes(
    texts: pl.Series, cells: pl.Series, categories: list[Category]
) -> tuple[TrainingCodes, list[Category]]:
    """The codes in `cells`, and `categories` with those that only the codes name. These have no terms."""
    names, has_text = [category.name for category in categories], texts.is_not_null()
    codes = read_codes(cells.filter(has_text), names)
    if codes.other_names and not any(each.any() for each in codes.members):
        wanted, found = (", ".join(first_few(each)) for each in (names, codes.other_names))
        raise InputError(f"No text in the column {codes.column!r} is coded as {wanted}. It holds: {found}.")
    codes.check_contrast()
    log.info(codes.summary())
    texts = texts.filter(has_text).filter(codes.is_coded)
    if codes.ratings is not None and _is_rating(codes, categories):
        values = codes.ratings.drop_nulls()
        up, down = _rated_poles(codes.column, categories)
        members = pl.DataFrame({up.name: values > values.mean(), down.name: values < values.mean()})
        places = {str(up.dimension): (values.rank() - 1) / (len(values) - 1)}
        new = [pole for pole in (up, down) if pole not in categories]
        return TrainingCodes(codes.column, texts, members, places, are_numbers=True), categories + new
    categories = categories + _named_categories(
        pl.DataFrame([each for each in codes.members if each.name not in names])
    )
    if not categories:
        raise InputError(f"No two texts in the column {codes.column!r} are coded alike, so there is nothing to learn.")
    members = codes.members_of([category.name for category in categories]).filter(codes.is_coded)
    rated = {
        str(up.dimension): (members[up.name].cast(float) - members[up.opposite].cast(float) + 1) / 2
        for up in categories
        if up.opposite and up.sign > 0 and members[up.name].any() and members[up.opposite].any()
    }
    return TrainingCodes(codes.column, texts, members, rated), categories
