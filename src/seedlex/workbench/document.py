"""The files that the page writes. Each is saved whole at every change, and merged with what other programs save."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from seedlex.errors import InputError, OutputError, SeedlexError, first_few
from seedlex.lexicon import Lexicon
from seedlex.lexicon.changes import Changes
from seedlex.lexicon.columns import VERDICT_FROM, by_category
from seedlex.lexicon.formats import is_native
from seedlex.lexicon.proposals import PROPOSED, LexiconData
from seedlex.lexicon.regrowing import is_finished
from seedlex.lexicon.saving import keep_copy, write
from seedlex.runtime.progress import log
from seedlex.tables import protect_inputs
from seedlex.tables.output import write_lock
from seedlex.workbench.editor import reviewable

Row = dict[str, Any]
Key = tuple[Any, ...]
_REPEAT = "#repeat"  # tells apart rows that have the same key

_SETTLING_SECONDS = 0.05  # a spreadsheet may still be writing; a file that stays the same this long is whole
_NAMED_CLASHES = 4  # as many as fit in a notice


class Change(NamedTuple):
    """One row before and after a step, or None where it was not there."""

    before: Row | None
    after: Row | None


Step = dict[Key, Change]


class Merged(NamedTuple):
    table: pl.DataFrame
    restored: int
    """The rows whose changes were made again."""
    overruled: list[Key]
    """The rows in which both changed a cell. The saved table's value stands."""


class Journal:
    """The changes that the page made to a table, kept so that a save from a spreadsheet does not take them back.

    A spreadsheet saves the table as it was when it was opened, with its own edits. The journal finds that moment from
    the changes that the saved table lacks, and makes them again: a three-way merge. `key` names the columns that
    identify a row, and `marks` those by which a step is recognised.
    """

    def __init__(self, key: Sequence[str], marks: Sequence[str]) -> None:
        self._key = list(key)
        self._marks = list(marks)
        self._steps: list[Step] = []

    def note(self, before: pl.DataFrame, after: pl.DataFrame) -> None:
        both = pl.concat([self._numbered(before), self._numbered(after)], how="diagonal_relaxed")
        hashes = both.hash_rows()
        old, new = hashes[: before.height], hashes[before.height :]
        gone = self._by_key(both[: before.height].filter(~old.is_in(new.implode())))
        come = self._by_key(both[before.height :].filter(~new.is_in(old.implode())))
        if gone or come:
            self._steps.append({key: Change(gone.get(key), come.get(key)) for key in gone | come})

    def merge(self, saved: pl.DataFrame) -> Merged:
        """`saved` with the changes that were made after its author opened the file."""
        rows = self._by_key(self._numbered(saved))
        restored, overruled = 0, []
        for key, change in _net(self._steps[self._opened_at(rows) :]).items():
            row, has_clash = self._merged_row(change, rows.get(key))
            restored += row != rows.get(key)
            if has_clash:
                overruled.append(key)
            if row is None:
                rows.pop(key, None)
            else:
                rows[key] = row
        if not restored:
            return Merged(saved, 0, overruled)
        table = pl.DataFrame(list(rows.values()), infer_schema_length=None, strict=False).drop(_REPEAT, strict=False)
        return Merged(pl.concat([saved.clear(), table], how="diagonal_relaxed"), restored, overruled)

    def _numbered(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(pl.int_range(pl.len()).over(self._key).alias(_REPEAT))

    def _by_key(self, table: pl.DataFrame) -> dict[Key, Row]:
        return dict(zip(table.select(*self._key, _REPEAT).iter_rows(), table.iter_rows(named=True), strict=True))

    def _marked(self, row: Row | None) -> Key | None:
        return None if row is None else tuple(row.get(name) for name in self._marks)

    def _opened_at(self, rows: dict[Key, Row]) -> int:
        """The number of steps after which the table was most like `rows`. In doubt it is the earlier moment."""
        best, most, likeness = len(self._steps), 0, 0
        for place in reversed(range(len(self._steps))):
            for key, (before, after) in self._steps[place].items():
                theirs = self._marked(rows.get(key))
                likeness += (theirs == self._marked(before)) - (theirs == self._marked(after))
            if likeness >= most:
                best, most = place, likeness
        return best

    def _merged_row(self, change: Change, theirs: Row | None) -> tuple[Row | None, bool]:
        """The row with the changes of both sides, and whether they clash. An edit outranks the other's deletion."""
        base, ours = change
        if theirs is None:
            return (ours if self._marked(ours) != self._marked(base) else None), False
        if ours is None:
            is_untouched = base is not None and all(base.get(name) == value for name, value in theirs.items())
            return (None if is_untouched else theirs), False
        base = base or {}
        changed = [name for name in ours if ours[name] != base.get(name)]
        mine = {name: ours[name] for name in changed if theirs.get(name) == base.get(name)}
        return theirs | mine, any(name not in mine and theirs.get(name) != ours[name] for name in changed)


def _net(steps: list[Step]) -> Step:
    """Several steps as one."""
    net: Step = {}
    for step in steps:
        for key, change in step.items():
            net[key] = Change(net.get(key, change).before, change.after)
    return net


class Conflict(SeedlexError):
    """A file is no longer what the page shows."""


class Document(ABC):
    """A table in a file that other programs may open and save meanwhile."""

    table: pl.DataFrame

    def __init__(self, path: Path, journal: Journal) -> None:
        self.path = path
        self.outside_changes = 0
        self.notice = ""
        """What became of the last change from outside."""
        self.unsaved = ""
        """Why the table's latest changes are not in the file yet."""
        self._journal = journal
        self._seen = self._content()
        self.table = self._read()

    @abstractmethod
    def _read(self) -> pl.DataFrame: ...

    @abstractmethod
    def _write(self, path: Path) -> None: ...

    def _adopt(self, merged: pl.DataFrame) -> pl.DataFrame:
        """The table to go on with, from what was read and the page's changes."""
        return merged

    def _content(self) -> bytes | None:
        # Bytes, since two saves can share a size and a time stamp.
        return self.path.read_bytes() if self.path.exists() else None

    def _changed_outside(self) -> bool:
        return self._content() not in (self._seen, None)  # A deleted file holds nothing to overwrite.

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Lock the file, and take in what others saved. Call `change` within this."""
        with write_lock(self.path):
            if self._changed_outside():
                self._take_in()
            yield

    def catch_up(self) -> None:
        """Take in what others saved, and try again to save what could not be."""
        if self.unsaved or self._changed_outside():
            with self.turn():
                if self.unsaved:
                    self._save()

    def change(self, table: pl.DataFrame) -> None:
        self._journal.note(self.table, table)
        self.table = table
        self._save()

    def close(self) -> None:
        """Save what is still unsaved: in the file if possible, or else beside it."""
        try:
            self.catch_up()
        except (SeedlexError, OSError) as error:
            self.unsaved = str(error)
        if self.unsaved:
            spare = self.path.with_name(f"{self.path.stem}.unsaved-{time.strftime('%Y%m%d-%H%M%S')}.csv")
            self._write(spare)
            log.warning(f"{self.unsaved} Your work on the page is in {spare}.")
            self.unsaved = ""

    def _save(self) -> None:
        try:
            self._write(self.path)
        except OutputError as error:  # Windows lets nobody replace a file that Excel has open.
            self.unsaved = str(error)
        else:
            self.unsaved, self._seen = "", self._content()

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
        merged = self._journal.merge(saved)
        self.table, self._seen, self.unsaved = self._adopt(merged.table), content, ""
        self.outside_changes += 1
        self.notice = f"{self.path.name} was changed by another program, and has been reloaded."
        if merged.restored:
            self.notice += f" It lacked your changes on {merged.restored:,} rows, which have been put back."
            self._save()
        if clashes := [repr(key[0])[:40] for key in merged.overruled]:
            self.notice += (
                f" Both changed {', '.join(first_few(clashes, limit=_NAMED_CLASHES))}: the file's cells stand."
            )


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
        super().__init__(path, Journal(key=["term", "category"], marks=["status", VERDICT_FROM]))

    def change_lexicon(self, lexicon: Lexicon) -> None:
        before = LexiconData(self.lexicon.table, self.lexicon.run)
        has_grown = (lexicon.run or {}).get(PROPOSED) != (before.run or {}).get(PROPOSED)
        if has_grown and self.path.exists() and not is_finished(self.lexicon) and (doubt := Changes(before).doubt()):
            keep_copy(self.path, doubt)
        self.lexicon = lexicon
        self.change(lexicon.table)

    def _read(self) -> pl.DataFrame:
        lexicon = Lexicon.load(self.path) if self.path.exists() else Lexicon.load(self._source, encoding=self._encoding)
        self.lexicon = Lexicon(reviewable(lexicon), run=lexicon.run)
        return self.lexicon.table

    def _write(self, path: Path) -> None:
        write(LexiconData(self.lexicon.table, self.lexicon.run), path)

    def _adopt(self, merged: pl.DataFrame) -> pl.DataFrame:
        if merged is not self.lexicon.table:
            self.lexicon = Lexicon(by_category(merged), run=self.lexicon.run)
        return self.lexicon.table
