"""The record of a review: each verdict and code as a line in one file, with who gave it and when.

A line is written before its table is, and none is ever changed. So the record still has whatever a table has lost.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from seedlex.errors import OutputError

Row = dict[str, Any]
Key = tuple[str | None, ...]
Rows = Mapping[Key, Row | None]
"""By key, what a table's row is to be, or None if it is to go."""

_MARK, _PLACE = "#mark", "#place"


def record_path(lexicon_path: Path) -> Path:
    return lexicon_path.with_name(f"{lexicon_path.stem}.review.jsonl")


def changed_keys(before: Mapping[Key, str | None], after: Mapping[Key, str | None]) -> list[Key]:
    """Those whose mark differs."""
    return [key for key in {**before, **after} if before.get(key) != after.get(key)]


class Sheet(NamedTuple):
    """A table whose rows people mark."""

    name: str
    key: Sequence[str]
    """The columns that identify a row."""
    mark: pl.Expr
    """A row's verdict or code as text, or null."""
    cells: Sequence[str]
    """The columns that hold it."""

    def marks(self, table: pl.DataFrame) -> dict[Key, str]:
        marked = table.select(*self.key, self.mark.alias(_MARK)).drop_nulls(_MARK)
        return dict(zip(marked.select(self.key).iter_rows(), marked[_MARK], strict=True))

    def has_key(self, table: pl.DataFrame, keys: Sequence[Key]) -> pl.Series:
        wanted = pl.DataFrame(list(keys), dict.fromkeys(self.key, pl.String), orient="row").unique()
        found = table.select(self.key).join(
            wanted.with_columns(pl.lit(True).alias(_MARK)), self.key, "left", nulls_equal=True, maintain_order="left"
        )
        return found[_MARK].is_not_null()

    def rows(self, table: pl.DataFrame, keys: Sequence[Key]) -> Rows:
        found = table.filter(self.has_key(table, keys))
        return dict.fromkeys(keys) | dict(zip(found.select(self.key).rows(), found.to_dicts(), strict=True))

    def with_rows(self, table: pl.DataFrame, rows: Rows) -> pl.DataFrame:
        """A row that is there gets only its mark, and keeps its place and the user's notes."""
        table, is_named = table.with_row_index(_PLACE), self.has_key(table, list(rows))
        named = table.filter(is_named)
        present = list(zip(named.select(self.key).rows(), named.to_dicts(), strict=True))
        changed = [row | {name: new.get(name) for name in self.cells} for key, row in present if (new := rows[key])]
        known = {key for key, _ in present}
        changed += [row for key, row in rows.items() if row and key not in known]
        new_rows = pl.DataFrame(changed, infer_schema_length=None, strict=False)
        whole = pl.concat([table.filter(~is_named), new_rows], how="diagonal_relaxed")
        return whole.sort(_PLACE, nulls_last=True, maintain_order=True).drop(_PLACE)


class Record:
    def __init__(self, path: Path, sheet: Sheet) -> None:
        self.path, self._sheet = path, sheet
        self._read_bytes = 0

    def has_news(self) -> bool:
        """Whether it has grown since it was last read."""
        return self.path.exists() and self.path.stat().st_size != self._read_bytes

    def note(self, before: Mapping[Key, str | None], table: pl.DataFrame, who: str | None) -> Rows:
        """Write a line for each row whose mark is not what it was `before`, and return those rows."""
        marks = self._sheet.marks(table)
        keys = changed_keys(before, marks)
        rows, now = self._sheet.rows(table, keys), datetime.now().astimezone().isoformat(timespec="seconds")
        head = {"time": now, "who": who, "table": self._sheet.name}
        entries = [head | {"key": key, "was": before.get(key), "is": marks.get(key), "row": rows[key]} for key in keys]
        if entries:
            self._append("".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries))
        return rows

    def _append(self, lines: str) -> None:
        try:
            with self.path.open("a+b") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
                is_cut = file.read(1) not in (b"", b"\n")  # by a crash
                file.write(b"\n" * is_cut + lines.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OutputError(f"Cannot write {self.path}: {error.strerror}.") from error

    def _entries(self) -> Iterator[tuple[Key, str | None, str | None, Row | None]]:
        content = self.path.read_bytes() if self.path.exists() else b""
        self._read_bytes = len(content)
        for line in content.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # A crash may have cut a line short.
                entry = json.loads(line)
                if entry["table"] == self._sheet.name:
                    yield tuple(entry["key"]), entry["was"], entry["is"], entry["row"]

    def lacking(self, table: pl.DataFrame) -> dict[Key, tuple[str | None, Row | None]]:
        """The latest marks and rows where the table has no mark, or an older one. A new one is somebody's edit."""
        latest: dict[Key, tuple[str | None, Row | None]] = {}
        older: dict[Key, set[str | None]] = {}
        for key, before, mark, row in self._entries():
            latest[key] = mark, row
            older.setdefault(key, {None}).add(before)
        marks = self._sheet.marks(table)
        return {key: own for key, own in latest.items() if own[0] != marks.get(key) and marks.get(key) in older[key]}
