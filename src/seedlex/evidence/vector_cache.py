"""Encoded terms, kept in memory and on disk, so that each is encoded once."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from seedlex.errors import warn
from seedlex.progress import Progress, silent

LAYOUT_VERSION = 1
TERMS_PER_QUERY, TERMS_PER_SAVE, WAIT_SECONDS = 900, 3000, 30


def cache_folder() -> Path:
    return Path(os.environ.get("SEEDLEX_CACHE") or user_cache_path("seedlex"))


def _checksum(text: str, vector: bytes) -> int:
    return zlib.crc32(vector, zlib.crc32(text.encode()))


class VectorCache:
    """Wraps `encode`. Vectors are rounded to 16 bits before use, so a fresh one equals a stored one.

    SQLite lets several runs share the file. Damaged rows and files are encoded again.
    """

    def __init__(
        self, encode: Callable[[Sequence[str]], NDArray[np.float32]], model: str, *, progress: Progress = silent
    ) -> None:
        self._encode, self._progress = encode, progress
        self.path = cache_folder() / f"vectors-{LAYOUT_VERSION}-{hashlib.sha256(model.encode()).hexdigest()[:16]}.db"
        self._known: dict[str, bytes] = {}
        self._uses_disk = True

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        self._on_disk(self._read, self._missing(texts))
        missing = self._missing(texts)
        for first in range(0, len(missing), TERMS_PER_SAVE):
            self._progress("Encoding terms", first, len(missing))
            batch = missing[first : first + TERMS_PER_SAVE]
            self._known.update(zip(batch, map(np.ndarray.tobytes, self._encode(batch).astype("<f2")), strict=True))
            self._on_disk(self._write, batch)
        self._progress("Encoding terms", len(missing), len(missing))
        rows = np.frombuffer(b"".join(self._known[text] for text in texts), "<f2")
        return rows.reshape(len(texts), -1).astype(np.float32)

    def _missing(self, texts: Sequence[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text not in self._known]

    def _read(self, database: sqlite3.Connection, texts: list[str]) -> None:
        for first in range(0, len(texts), TERMS_PER_QUERY):
            batch = texts[first : first + TERMS_PER_QUERY]
            query = f"SELECT text, vector, checksum FROM vectors WHERE text IN ({','.join('?' * len(batch))})"
            for text, vector, checksum in database.execute(query, batch):
                if isinstance(vector, bytes) and _checksum(str(text), vector) == checksum:
                    self._known[text] = vector

    def _write(self, database: sqlite3.Connection, texts: list[str]) -> None:
        rows = [(text, self._known[text], _checksum(text, self._known[text])) for text in texts]
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def _on_disk(self, action: Callable[[sqlite3.Connection, list[str]], None], texts: list[str]) -> None:
        if not texts or not self._uses_disk:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB, checksum)")
                action(database, texts)
        except (sqlite3.OperationalError, OSError) as error:
            self._uses_disk = False
            warn(f"Can't use the vector cache {self.path} ({error}). Set SEEDLEX_CACHE to a folder that has room.")
        except sqlite3.DatabaseError:
            warn(f"The vector cache {self.path} was damaged, and is being rebuilt.")
            with suppress(OSError):
                self.path.unlink()
