"""A table that holds a model's answers beside people's rows. What it holds is not asked for again."""

import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

import polars as pl

from seedlex.runtime.progress import log
from seedlex.tables import write_table
from seedlex.tables.code_table import CODER, PROMPT, by_model, prompt_cell
from seedlex.tables.output import numbered_copy, write_lock

SAVE_SECONDS = 1  # so much is lost if the process is killed


class AnswerFile:
    """`read` gives the file's table, or an empty one, and `key` names the column that holds what was asked.

    Without a path, the answers stay in memory.
    """

    def __init__(
        self, path: Path | None, read: Callable[[Path | None], pl.DataFrame], key: str, coder: str, prompt: str
    ) -> None:
        self._path, self._read, self._key = path, read, key
        prompt = prompt_cell(prompt, coder)
        self._marks = {CODER: coder, PROMPT: prompt}
        self._is_own = by_model() & pl.col(CODER).eq_missing(coder) & pl.col(PROMPT).eq_missing(prompt)
        self._new: list[dict[str, str | None]] = []
        self._saved_at = 0.0
        self.table = self._loaded()

    def _loaded(self) -> pl.DataFrame:
        table = self._read(self._path if self._path and self._path.exists() else None)
        return pl.concat(
            [table, pl.DataFrame(schema=dict.fromkeys([CODER, PROMPT, "date"], pl.String))], how="diagonal"
        )

    @property
    def own(self) -> pl.DataFrame:
        """The rows of this coder and prompt."""
        return self.table.filter(self._is_own)

    def add(self, *rows: dict[str, str | None]) -> None:
        self._new += [row | self._marks | {"date": date.today().isoformat()} for row in rows]
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._new:
            new = pl.DataFrame(self._new, infer_schema_length=None).cast(pl.String)
            self.change(lambda table: self._with_answers(table, new))
            self._new.clear()
        self._saved_at = time.monotonic()

    def _with_answers(self, table: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
        is_outdated = by_model() & ~self._is_own
        if self._path and table.select(is_outdated.any()).item():
            copy = numbered_copy(self._path)
            log.info(f"The model or the codebook has changed. {self._path} with the earlier answers is kept as {copy}.")
        is_replaced = self._is_own & pl.col(self._key).is_in(new[self._key].implode()).fill_null(False)
        return pl.concat([table.filter(~is_outdated, ~is_replaced), new], how="diagonal")

    def change(self, changed: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        """The file is read again first, as the review page or a spreadsheet may have saved it meanwhile."""
        if self._path is None:
            self.table = changed(self.table)
            return
        with write_lock(self._path):
            before = self._loaded()
            self.table = changed(before)
            if not self.table.equals(before):
                write_table(self.table, self._path, for_editing=True)
