"""Coded texts, and the categories and the dimension that their codes speak of."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError, argument, first_few, warn
from seedlex.learning.seeds import Category
from seedlex.lexicon.poles import SENTIMENT, named_sign
from seedlex.tables import read_table
from seedlex.tables.headers import find_column
from seedlex.tables.labels import is_yes_or_no, label_cells, label_lists, label_names, memberships, ratings
from seedlex.text.batches import Texts, text_batches, text_series
from seedlex.text.corpus import Corpus

MOST_CATEGORIES = 500  # more names are no codes, but free text or ids
FEWEST_CODED = 2  # texts of a category that has no seeds


@dataclass(frozen=True)
class TrainingCodes:
    column: str
    texts: pl.Series
    members: pl.DataFrame
    """A column for each category that the codes speak of: whether the text belongs, or null if that is unknown."""
    ratings: dict[str, pl.Series]
    """By dimension, each text's place on it from 0 to 1. The first pole is at 1."""
    are_numbers: bool = False


def coded_table(source: Any) -> tuple[pl.Series, pl.Series]:
    """The texts and the codes of a table or file. The review page's has `train` where others have `labels`."""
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


def _named_categories(cells: pl.Series) -> list[Category]:
    """A category for each name in the cells. Positive and negative are the poles of `sentiment`."""
    if is_yes_or_no(cells):
        return [_plain(cells.name)]
    names = label_names(cells)
    if len(names) > MOST_CATEGORIES:
        raise LimitError(
            f"The column {cells.name!r} holds {len(names):,} names, and the limit is {MOST_CATEGORIES}. "
            f"Name the categories that you want with {argument('seeds')}."
        )
    coded = {members.name: members.sum() for members in memberships(cells, names)}
    if rare := [name for name in names if coded[name] < FEWEST_CODED]:
        warn("These categories have one coded text and no seeds, and were left out:", first_few(rare))
    names = [name for name in names if name not in rare]
    up, down = ([name for name in names if named_sign(name) == sign] for sign in (1, -1))
    poles = _poles(SENTIMENT, up[0], down[0]) if len(up) == len(down) == 1 else []
    return poles + [_plain(name) for name in names if name not in {pole.name for pole in poles}]


def _rated_poles(column: str, categories: list[Category]) -> list[Category]:
    """The poles that a column of numbers rates: the dimension of its name, the only one, or else a new one."""
    poles = [category for category in categories if category.opposite]
    named = [pole for pole in poles if (pole.dimension or "").lower() == column.lower()]
    found = named or (poles if len(poles) == 2 else _poles(column, f"high {column}", f"low {column}"))
    return sorted(found, key=lambda pole: -pole.sign)


def _is_rating(cells: pl.Series, categories: list[Category]) -> bool:
    names = {category.name.lower() for category in categories}
    if ratings(cells) is None or names & {name.lower() for name in label_names(cells)}:
        return False
    is_plain_question = len(names) <= 1 or cells.name.lower() in names
    return not (is_yes_or_no(cells) and is_plain_question)


def read_codes(texts: pl.Series, cells: pl.Series, categories: list[Category]) -> tuple[TrainingCodes, list[Category]]:
    """The codes in `cells`, and `categories` with those that only the codes name. These have no terms."""
    is_coded = label_lists(cells).is_not_null() & texts.is_not_null()
    texts, cells, column = texts.filter(is_coded), cells.filter(is_coded), cells.name
    if cells.is_empty():
        raise InputError(f"The column {column!r} holds no codes: every cell is blank.")
    values = ratings(cells)
    if values is not None and _is_rating(cells, categories):
        if values.n_unique() == 1:
            raise InputError(f"Every rating in the column {column!r} is {values[0]:g}, so there is nothing to learn.")
        up, down = _rated_poles(column, categories)
        members = pl.DataFrame({up.name: values > values.mean(), down.name: values < values.mean()})
        places = (values.rank() - 1) / (len(values) - 1)
        new = [pole for pole in (up, down) if pole not in categories]
        return TrainingCodes(column, texts, members, {str(up.dimension): places}, are_numbers=True), categories + new
    categories = categories or _named_categories(cells)
    members = memberships(cells, [category.name for category in categories])
    if not any(member.any() for member in members):
        wanted = ", ".join(first_few([category.name for category in categories])) or "any category twice"
        found = ", ".join(first_few(label_names(cells))) or "no names"
        raise InputError(f"No text in the column {column!r} is coded as {wanted}. It holds: {found}.")
    rated = {
        str(up.dimension): (members[up.name].cast(float) - members[up.opposite].cast(float) + 1) / 2
        for up in categories
        if up.opposite and up.sign > 0 and members[up.name].any() and members[up.opposite].any()
    }
    return TrainingCodes(column, texts, members, rated), categories
