"""The files that the page writes. Each is saved whole at every change, and other programs may save it too."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError, OutputError, SeedlexError, counted
from seedlex.lexicon import Lexicon
from seedlex.lexicon.changes import Changes
from seedlex.lexicon.columns import VERDICT_FROM, by_category
from seedlex.lexicon.formats import is_native
from seedlex.lexicon.proposals import PROPOSED, LexiconData
from seedlex.lexicon.regrowing import is_finished
from seedlex.lexicon.saving import keep_copy, write
from seedlex.lexicon.verdicts import VERDICTS
from seedlex.runtime.progress import log
from seedlex.tables import protect_inputs
from seedlex.tables.output import write_lock
from seedlex.workbench.editor import reviewable
from seedlex.workbench.record import Record, Rows, Sheet, record_path

_SETTLING_SECONDS = 0.05  # a spreadsheet may still be writing; a file that stays the same this long is whole
_LOST_NAMED = 200  # in a notice
_OPENING = 60  # characters of a text there

_status = pl.col("status")
VERDICT_SHEET = Sheet(
    "verdicts", ("term", "category"), pl.when(_status.is_in(VERDICTS)).then(_status), ("status", VERDICT_FROM)
)


class Conflict(SeedlexError):
    """A file is no longer what the page shows."""


class Document(ABC):
    """A table in a file. What another program saves there stands, and what that lacks of the record is `lost`."""

    table: pl.DataFrame

    def __init__(self, path: Path, record: Path, sheet: Sheet) -> None:
        self.path = path
        self.outside_changes = 0
        self.unsaved = ""
        """Why the table's latest changes are not in the file yet."""
        self._sheet, self._record = sheet, Record(record, sheet)
        self._waiting: Rows = {}  # those changes
        self._seen = self._content()
        self.table = self._read()
        self._lost = self._record.lacking(self.table)
        self._say_lost()

    @abstractmethod
    def _read(self) -> pl.DataFrame: ...

    @abstractmethod
    def _write(self) -> None: ...

    def _adopt(self, table: pl.DataFrame) -> pl.DataFrame:
        """The table to go on with, from what was read and the changes that wait."""
        return table

    def _content(self) -> bytes | None:
        # Bytes, since two saves can share a size and a time stamp.
        return self.path.read_bytes() if self.path.exists() else None

    def _changed_outside(self) -> bool:
        return self._content() not in (self._seen, None)  # A deleted file holds nothing to overwrite.

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Lock the file, and take in what others saved. Make changes within this."""
        with write_lock(self.path):
            if self._changed_outside():
                self._take_in()
            elif self._lost and self._record.has_news():  # Another review may have decided on what is lost.
                self._lost = self._record.lacking(self.table)
            yield

    def catch_up(self) -> None:
        """Take in what others saved, and try again to save what could not be."""
        if self.unsaved or self._changed_outside() or (self._lost and self._record.has_news()):
            with self.turn():
                if self.unsaved:
                    self._save()

    def change(self, table: pl.DataFrame, who: str | None) -> None:
        changed = self._record.note(self._sheet.marks(self.table), table, who)
        self.table, self._waiting = table, {**self._waiting, **changed}
        self._lost = {key: own for key, own in self._lost.items() if key not in changed}
        self._save()

    def lost(self) -> list[dict[str, Any]]:
        """For the page: a notice of what the file lacks, if anything."""
        named = [f"{str(key[0])[:_OPENING]} ({mark or 'cleared'})" for key, (mark, _) in self._lost.items()]
        notice = {"table": self._sheet.name, "file": self.path.name, "count": len(named), "named": named[:_LOST_NAMED]}
        return [notice] if named else []

    def restored(self) -> pl.DataFrame:
        return self._sheet.with_rows(self.table, {key: row for key, (_, row) in self._lost.items()})

    def forget_lost(self, who: str | None) -> None:
        """Record that the file is meant as it is."""
        marks = self._sheet.marks(self.table)
        self._record.note({**marks, **{key: mark for key, (mark, _) in self._lost.items()}}, self.table, who)
        self._lost = {}

    def close(self) -> None:
        try:
            self.catch_up()
        except (SeedlexError, OSError) as error:
            self.unsaved = str(error)
        if self.unsaved:
            log.warning(f"{self.unsaved} Your work is in {self._record.path}. The next review offers to put it back.")
            self.unsaved = ""

    def _say_lost(self) -> None:
        if self._lost:
            lost = counted(len(self._lost), self._sheet.name.removesuffix("s"))
            log.warning(f"{self.path} lacks {lost} that the review page recorded. The page offers to put that right.")

    def _save(self) -> None:
        try:
            self._write()
        except OutputError as error:  # Windows lets nobody replace a file that Excel has open.
            self.unsaved = str(error)
        else:
            self.unsaved, self._waiting, self._seen = "", {}, self._content()

    def _take_in(self) -> None:
        content = None
        while content != (content := self._content()):
            time.sleep(_SETTLING_SECONDS)
        try:
            saved = self._read()
        except InputError as error:
            raise Conflict(
                f"{self.path.name} was saved by another program and cannot be read. "
                f"Nothing can be saved until it is mended. {error}"
            ) from error
        # What never reached the file cannot have been taken out of it.
        self.table = self._adopt(self._sheet.with_rows(saved, self._waiting)) if self._waiting else saved
        self._seen, self.unsaved, self._lost = content, "", self._record.lacking(self.table)
        self.outside_changes += 1
        self._say_lost()
        if self._waiting:
            self._save()


def verdicts_path(source: Path, output: Path | None, encoding: str | None) -> Path:
    """Where verdicts go: `output`, the lexicon itself if it is a seedlex CSV in UTF-8, or else a CSV beside it."""
    if output is None:
        native = source.suffix.lower() == ".csv" and not encoding and is_native(source)
        return source if native else source.with_name(f"{source.stem}.reviewed.csv")
    if output.suffix.lower() != ".csv":
        raise InputError(f"Only a CSV holds verdicts. Name the output {output.with_suffix('.csv')}.")
    if output.exists() and not is_native(output):
        raise InputError(f"{output} is not a seedlex lexicon, and would be replaced. Give the output another name.")
    return output


class LexiconDocument(Document):
    lexicon: Lexicon

    def __init__(self, source: Path, *, output: Path | None = None, encoding: str | None = None) -> None:
        path = verdicts_path(source, output, encoding)
        protect_inputs(path)
        if path != source:
            how = "Going on from the verdicts in" if path.exists() else "Verdicts will be saved in"
            log.info(f"{how} {path}. {source} stays as it is.")
        self._source = source
        self._encoding = encoding
        super().__init__(path, record_path(path), VERDICT_SHEET)

    def change_lexicon(self, lexicon: Lexicon, who: str | None) -> None:
        before = LexiconData(self.lexicon.table, self.lexicon.run)
        has_grown = (lexicon.run or {}).get(PROPOSED) != (before.run or {}).get(PROPOSED)
        if has_grown and self.path.exists() and not is_finished(self.lexicon) and (doubt := Changes(before).doubt()):
            keep_copy(self.path, doubt)
        earlier, self.lexicon = self.lexicon, lexicon
        try:
            self.change(lexicon.table, who)
        except OutputError:  # The record cannot be written.
            self.lexicon = earlier
            raise

    def _read(self) -> pl.DataFrame:
        lexicon = Lexicon.load(self.path) if self.path.exists() else Lexicon.load(self._source, encoding=self._encoding)
        self.lexicon = Lexicon(reviewable(lexicon), run=lexicon.run)
        return self.lexicon.table

    def _write(self) -> None:
        write(LexiconData(self.lexicon.table, self.lexicon.run), self.path)

    def _adopt(self, table: pl.DataFrame) -> pl.DataFrame:
        self.lexicon = Lexicon(by_category(table), run=self.lexicon.run)
        return self.lexicon.table
