"""Write a lexicon over another: keep the person's work in that one, or refuse."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from seedlex.errors import InputError, OutputError, counted, first_few, warn, worded
from seedlex.lexicon.changes import Changes, with_signs_of_poles
from seedlex.lexicon.columns import LOG_ODDS, VERDICT_FROM, entry_keys
from seedlex.lexicon.edits import keep_edits, own_columns, persons_work
from seedlex.lexicon.formats import form_of_output, read_lexicon, write_lexicon
from seedlex.lexicon.proposals import BEFORE_VERDICTS, PROPOSED, LexiconData, migrated
from seedlex.lexicon.run_record import read_run, write_run
from seedlex.lexicon.verdicts import VERDICTS
from seedlex.runtime.progress import log
from seedlex.tables import read_table
from seedlex.tables.output import numbered_copy, refuse_work, write_lock

PROBLEMS_METHOD = "problems"  # It makes up its categories anew in each run, so no edit of the old ones carries over.
_NAMED_TERMS = 5  # enough to recognise the file by


class FileVersion(NamedTuple):
    """A state of a lexicon file. This program may write its own edits over a state that it has seen."""

    path: Path
    marks: tuple[int, ...]
    """They change whenever the file is written or replaced."""

    @classmethod
    def of(cls, path: Path) -> FileVersion:
        try:
            status = path.stat()
        except OSError:  # Its reader reports that.
            return cls(path, ())
        return cls(path.resolve(), (status.st_ino, status.st_size, status.st_mtime_ns))


_seen: dict[Path, tuple[FileVersion, object]] = {}


def note_seen(version: FileVersion, run: object) -> None:
    """Remember that this program loaded or wrote the file, and the run record that came with it."""
    _seen[version.path] = version, run


def was_seen(version: FileVersion, run: object) -> bool:
    """Whether the file is as this program last saw it, and `run` is no other than the record that it had then."""
    seen, seen_run = _seen.get(version.path, (None, None))
    return seen == version and (run is None or run is seen_run)


def settled(table: pl.DataFrame, run: dict[str, Any] | None) -> LexiconData:
    """A standard table, in today's format and with its edits meaning what they say."""
    return with_signs_of_poles(migrated(LexiconData(table, run)))


def existing(path: str | Path) -> LexiconData | None:
    """The lexicon that stands at an output path, if any. Call it before long work, so that a problem shows at once."""
    path = Path(path)
    form = form_of_output(path)
    if not path.is_file() or path.stat().st_size == 0:
        return None
    try:
        names = read_table(path, expect=["term", "status"]).columns if form == "table" else []
        if {"term", "status"} & set(names) and names[0] != "doc":  # Matches have a column `term` too.
            return settled(read_lexicon(path, None), read_run(path))
    except InputError as error:
        raise InputError(
            f"{path} exists and may hold verdicts, so mend it (as UTF-8) or give the output another name. {error}"
        ) from error
    refuse_work(path)
    return None


def save(
    lexicon: LexiconData, path: Path, form: str | None, *, overwrite: bool, loaded_from: FileVersion | None
) -> LexiconData:
    """As `Lexicon.save`. `loaded_from` is the state of the file that the lexicon was loaded from, if it was."""
    form = form or form_of_output(path)
    with write_lock(path):
        saved = lexicon
        if not overwrite:
            refuse_work(path, tables=form != "table")
            if form == "table" and (old := existing(path)) is not None:
                saved = _keeping_work(lexicon, old, path, loaded_from)
        write(saved, path, form)
        if saved.table is lexicon.table:
            note_seen(FileVersion.of(path), lexicon.run)
    return saved


def write(lexicon: LexiconData, path: Path, form: str = "table") -> None:
    """Replace the file and its run record. The caller holds the `write_lock`."""
    write_lexicon(lexicon.table, path, form)
    write_run(lexicon.run, path)


def _keeping_work(new: LexiconData, old: LexiconData, path: Path, loaded_from: FileVersion | None) -> LexiconData:
    is_edit = _is_edit_of(new, old, path, loaded_from)
    was_just_learned = loaded_from is None and bool((new.run or {}).keys() - {PROPOSED, BEFORE_VERDICTS})
    if new.run is None and Changes(new._replace(run=old.run)).has_record:  # A table that was edited in Python.
        new = settled(new.table, old.run)
    if is_edit:
        return new
    if was_just_learned and (new.run or {}).get("method") == PROBLEMS_METHOD:
        refuse_edited(old, path)
        return new
    changes = Changes(old)
    work = persons_work(old, changes)
    if was_just_learned:
        if work.height:
            log.info(f"Kept your verdicts, edits and notes on {counted(work.height, 'row')} of {path}.")
        if changes.deleted.height:
            log.info(
                f"What you deleted or moved ({counted(changes.deleted.height, 'row')}) stays away, but for given seeds."
            )
        if doubt := changes.doubt():
            keep_copy(path, doubt)
        return keep_edits(new, old)
    if lost := _lost_terms(new, old, work):
        remedy = worded(command="delete it first", python="save with overwrite=True")
        raise OutputError(
            f"{path} holds verdicts, edits or notes that this lexicon lacks, on: "
            f"{', '.join(first_few(lost, limit=_NAMED_TERMS))}. Give the output another name, or {remedy}."
        )
    return new


def refuse_edited(old: LexiconData | None, path: Path) -> None:
    """Before newly found problems take the place of a lexicon."""
    if old is None:
        return
    changes = Changes(old)
    if persons_work(old, changes).height or changes.renamed or changes.deleted.height or changes.doubt():
        reuse = worded(command=f"give --use-problems {path}", python="pass it as lexicon=")
        raise OutputError(
            f"{path} holds your edits, which newly found problems would replace. To go on with it, {reuse}. "
            "To find problems again, save them under another name."
        )


def keep_copy(path: Path, reason: str) -> None:
    """Before learning over a file whose edits cannot all be told."""
    copy = numbered_copy(path)
    warn(f"{reason}. They were learned again, and {path} as it was is kept as {copy}.")


def _is_edit_of(new: LexiconData, old: LexiconData, path: Path, loaded_from: FileVersion | None) -> bool:
    """Whether `new` was evidently made from the file as it is now, so that whatever differs is meant to."""
    version = FileVersion.of(path)
    if loaded_from is not None:
        return loaded_from == version
    if not was_seen(version, new.run):
        return False
    shared = entry_keys(new.table).is_in(entry_keys(old.table).implode()).sum()
    own = set(own_columns(old.table))
    own |= {VERDICT_FROM} & set(old.table.columns)
    has_work = own <= set(new.table.columns) if own else new.run or new.table["status"].is_in(VERDICTS).any()
    return bool(has_work and 2 * shared >= min(new.table.height, old.table.height))


def _lost_terms(new: LexiconData, old: LexiconData, work: pl.DataFrame) -> list[str]:
    """The terms of `old` whose verdicts, edits or notes are not in `new`."""
    if old.table["status"].fill_null("seed").eq("seed").all() and old.run is None:
        work = work.filter("#noted")  # A plain list, such as `convert` writes.
    names = {"term", "category", "status", "weight", LOG_ODDS, *own_columns(old.table)}
    cells = pl.DataFrame([column.cast(pl.String) for column in work if column.name in names])
    rows = pl.concat([new.table.cast(pl.String), cells.clear()], how="diagonal")
    lost = cells.join(rows, on=cells.columns, how="anti", nulls_equal=True, maintain_order="left")
    return lost["term"].unique(maintain_order=True).to_list()
