"""Which state of a lexicon file this program has seen, so that it may write its own edits back."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class FileVersion(NamedTuple):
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
