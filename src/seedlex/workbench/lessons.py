"""The codes that Grow learns from: the page's, and those in the corpus that the lexicon was learned with."""

from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from seedlex.errors import InputError
from seedlex.learning.rerun import recorded_codes
from seedlex.tables.codes import TRAIN, label_cell
from seedlex.tables.labels import is_yes_or_no, memberships, ratings
from seedlex.text.batches import TextFile, Texts, text_batches


class TrainingLabels(NamedTuple):
    labels: pl.DataFrame | None
    """For `Learner.learn`. None leaves the learner to its corpus's own codes, if that has any."""
    caution: str = ""


def corpus_codes(texts: Texts, run: dict[str, Any] | None, count: int) -> pl.Series | None:
    """The column that the lexicon was learned from, if the corpus has it and can be read a second time."""
    column = recorded_codes(run).get("column")
    source = texts.path if isinstance(texts, TextFile) else texts
    if not column or (isinstance(source, str | Path) and str(source) == "-"):
        return None
    try:
        cells = pl.concat((batch.columns for batch in text_batches(texts, keep=[column])), how="vertical_relaxed")
    except InputError:
        return None
    return cells[column] if cells.height == count else None


def training_labels(
    page: pl.DataFrame, texts: pl.Series, earlier: pl.Series | None, categories: list[str], run: dict[str, Any]
) -> TrainingLabels:
    """`page` holds `text` and its label cell, and `earlier` a cell for each of `texts`."""
    column, caution = recorded_codes(run).get("column", TRAIN), ""
    if earlier is None and column != TRAIN:
        caution = f"The lexicon was learned from codes in the column {column!r}, which Grow does not have here."
    if page.is_empty():
        return TrainingLabels(None, caution)
    if earlier is not None and ratings(earlier) is not None and not is_yes_or_no(earlier):
        return TrainingLabels(None, f"Grow learned from the ratings in {column!r}, and cannot add your codes to those.")
    if run.get("method", "fusion") not in ("fusion", "fit"):
        return TrainingLabels(
            None, f"The method {run['method']} cannot learn from codes, so Grow used the verdicts alone."
        )
    if earlier is not None:
        page = pl.concat([page, _as_cells(texts, earlier, categories).join(page, on="text", how="anti")])
    if not any(members.any() for members in memberships(page[TRAIN], categories)):
        return TrainingLabels(
            None, caution or "No text is coded as a growing category, so Grow used the verdicts alone."
        )
    return TrainingLabels(page, caution)


def _as_cells(texts: pl.Series, codes: pl.Series, categories: list[str]) -> pl.DataFrame:
    """The coded texts of a corpus, written as the page writes its own."""
    members = memberships(codes, categories)
    is_coded = members.select(pl.any_horizontal(pl.all().is_not_null())).to_series() & texts.is_not_null()
    rows = members.filter(is_coded).iter_rows(named=True)
    cells = [label_cell([name for name, belongs in row.items() if belongs]) for row in rows]
    return pl.DataFrame({"text": texts.filter(is_coded), TRAIN: pl.Series(cells, dtype=pl.String)})
