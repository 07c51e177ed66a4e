"""Encoded terms, kept in memory and on disk, so that each is encoded once."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from seedlex.errors import warn
from seedlex.runtime.arrays import Floats
from seedlex.runtime.cache_folder import PRIVATE_FILE, cache_folder
from seedlex.runtime.progress import Progress, silent

LAYOUT_VERSION = 3  # raise it too when the last digits of vectors change, so that no result depends on the cache
TERMS_PER_QUERY = 900  # old releases of SQLite take 999 parameters
TERMS_PER_SAVE = 3000  # a few seconds of encoding, which is all that an interruption loses
WAIT_SECONDS = 30  # for another run that is writing


def _checksum(text: str, vector: bytes) -> int:
    return zlib.crc32(vector, zlib.crc32(text.encode()))


class VectorCache:
    """Wraps `encode`. Vectors are rounded to 16 bits before use, so a fresh one equals a stored one.

    SQLite lets several runs share the file. Damaged rows and files are encoded again.
    """

    def __init__(self, encode: Callable[[Sequence[str]], Floats], model: str, *, progress: Progress = silent) -> None:
        self._encode, self._progress = encode, progress
        self._name = f"vectors-{LAYOUT_VERSION}-{hashlib.sha256(model.encode()).hexdigest()[:16]}.db"
        self._known: dict[str, bytes] = {}
        self._uses_disk = True

    @cached_property
    def path(self) -> Path:
        folder = cache_folder()
        for file in folder.glob("vectors-*.db"):  # Those of the first release could be read by all.
            with suppress(OSError):
                file.chmod(PRIVATE_FILE)
        return folder / self._name

    def __call__(self, texts: Sequence[str]) -> Floats:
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
            self.path.touch(PRIVATE_FILE)  # SQLite gives its journal the same mode
            with closing(sqlite3.connect(self.path, timeout=WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB, checksum)")
                action(database, texts)
        except (sqlite3.OperationalError, OSError) as error:
            self._uses_disk = False
            warn(f"Can't use the vector cache ({error}). Set SEEDLEX_CACHE to a folder that has room.")
        except sqlite3.DatabaseError:
            warn(f"The vector cache {self.path} was damaged, and is being rebuilt.")
            with suppress(OSError):
                self.path.unlink()
