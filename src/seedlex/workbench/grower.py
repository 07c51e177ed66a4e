"""Learn again from the verdicts and the codes, with the corpus and the vectors kept in memory."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from seedlex.errors import SeedlexError
from seedlex.learning.rerun import has_column, recorded_codes, recorded_options, recorded_vectors
from seedlex.lexicon import Lexicon
from seedlex.lexicon.regrowing import is_finished
from seedlex.runtime.progress import without_notes
from seedlex.tables.code_table import TRAIN, as_label_cells, by_model, training_rows
from seedlex.tables.codes import CodeKind, read_codes
from seedlex.text.batches import Texts, text_batches
from seedlex.workbench.coding import Coding
from seedlex.workbench.session import Answer, Session

if TYPE_CHECKING:
    from seedlex.learning.learner import Learner


class TrainingLabels(NamedTuple):
    """The page's codes, and those in the corpus that the lexicon was learned with."""

    labels: pl.DataFrame | None
    """For `Learner.learn`. None leaves the learner to its corpus's own codes, if that has any."""
    caution: str = ""


def corpus_codes(texts: Texts, run: dict[str, Any] | None, count: int) -> pl.Series | None:
    """The column that the lexicon was learned from, if the corpus has it and can be read a second time."""
    column = recorded_codes(run).get("column")
    if not column or not has_column(texts, column):
        return None
    cells = pl.concat((batch.columns for batch in text_batches(texts, keep=[column])), how="vertical_relaxed")
    return cells[column] if cells.height == count else None


def training_labels(
    page: pl.DataFrame, texts: pl.Series, earlier: pl.Series | None, categories: list[str], run: dict[str, Any]
) -> TrainingLabels:
    """`page` holds rows of the table of codes, and `earlier` a cell for each of `texts`."""
    column, caution = recorded_codes(run).get("column", TRAIN), ""
    if earlier is None and column != TRAIN:
        caution = f"The lexicon was learned from codes in the column {column!r}, which Grow does not have here."
    if page.is_empty():
        return TrainingLabels(None, caution)
    codes = None if earlier is None else read_codes(earlier, categories)
    if codes and codes.kind is CodeKind.RATINGS:
        return TrainingLabels(None, f"Grow learned from the ratings in {column!r}, and cannot add your codes to those.")
    if run.get("method", "fusion") not in ("fusion", "fit"):
        return TrainingLabels(
            None, f"The method {run['method']} cannot learn from codes, so Grow used the verdicts alone."
        )
    if codes:
        people = page.filter(~by_model())
        page = pl.concat(
            [page, as_label_cells(texts, codes, categories).join(people, on="text", how="anti")], how="diagonal"
        )
        page = training_rows(page)
    if not read_codes(page[TRAIN], categories).has_contrast():
        return TrainingLabels(
            None,
            caution
            or "The growing categories need coded texts both in and outside them, so Grow used the verdicts alone.",
        )
    return TrainingLabels(page, caution)


class Grower:
    def __init__(
        self, session: Session, coding: Coding, *, codes: pl.Series | None = None, vectors: str | None = None
    ) -> None:
        """`codes` is the corpus's column that the lexicon was learned from."""
        self.latest: tuple[Lexicon, list[str]] | None = None
        """What was last grown and the categories that were asked for, for the page to merge in its turn."""
        self._session = session
        self._coding = coding
        self._codes = codes
        self._vectors = vectors
        self._learner: Learner | None = None
        self._lock = threading.Lock()
        self._stopping = False

    def _carry_on(self, step: str, done: int, total: int | None) -> None:
        if self._stopping:
            raise SeedlexError("The review has ended.")

    def stop(self) -> None:
        """End a run at its next step and wait for that, since native code must not outlive the interpreter."""
        self._stopping = True
        with self._lock:
            self._learner = None

    def _new_learner(self, lexicon: Lexicon) -> Learner:
        from seedlex.learning.learner import Learner

        corpus = self._session.index.texts.to_frame("text")
        return Learner(
            corpus if self._codes is None else corpus.with_columns(self._codes),
            labels=None if self._codes is None else self._codes.name,
            vectors=self._vectors or recorded_vectors(lexicon.run or {}, self._session.document.path.parent),
            language=self._session.index.given_language or lexicon.language,
            progress=self._carry_on,
        )

    def _learn(self, category: str | None = None) -> tuple[Lexicon, str]:
        """Learn as the run record says, or else with the defaults. The second value tells of codes left unused."""
        with self._lock:
            self._carry_on("Starting", 0, None)
            taught = self._coding.taught()
            lexicon = self._session.seeds(category, has_codes=taught.height > 0 or self._codes is not None)
            run = lexicon.run or {}
            self._learner = self._learner or self._new_learner(lexicon)
            labels, caution = training_labels(taught, self._session.index.texts, self._codes, lexicon.categories, run)
            grown = self._learner.learn(lexicon, labels=labels, **recorded_options(run))
            if self._codes is not None:  # So that the next review finds the corpus's codes again.
                recorded_codes(grown.run)["column"] = self._codes.name
            return grown, caution

    def grow(self, category: str | None) -> Answer:
        """Grow one category, or all. The others always take part, since a term goes to the one that it fits best."""
        grown, caution = self._learn(category)
        self.latest = grown, [category] if category else grown.categories
        return {"terms": len(grown), "caution": caution}

    def warm_up(self) -> None:
        """Do the slow first run in the background. A plain dictionary waits for Grow, which may fetch a model."""

        def rehearse() -> None:
            with without_notes(), suppress(SeedlexError):  # Grow meets the same problem, and shows it in the page.
                self._learn()

        if not is_finished(self._session.lexicon):
            threading.Thread(target=rehearse, daemon=True).start()
