"""Read word2vec (text or binary), GloVe and fastText `.vec` files, gzipped or not."""

import gzip
import hashlib
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seedlex.errors import InputError
from seedlex.text.words import term_keys

MOST_WORDS, MOST_DIMENSIONS, LONGEST_LINE = 500_000, 8192, 2**18
FASTTEXT_MODEL = (793712314).to_bytes(4, "little")

Rows = Iterator[tuple[bytes, NDArray[np.float32]]]


def _binary_rows(file: BufferedIOBase, words: int, width: int) -> Rows:
    for number in range(words):
        word = b"".join(islice(iter(lambda: file.read(1), b" "), LONGEST_LINE))
        vector = file.read(4 * width)
        if len(vector) < 4 * width:
            raise ValueError(f"it ends after {number:,} of its {words:,} words")
        yield word.strip(), np.frombuffer(vector, "<f4")


def _text_rows(lines: Iterator[bytes], width: int) -> Rows:
    for line in filter(bytes.strip, lines):
        # Some GloVe words hold a space.
        word, *numbers = line.rsplit(maxsplit=width)
        if len(numbers) != width:
            raise ValueError(f"the line of {word[:40].decode(errors='replace')!r} does not have {width} numbers")
        yield word, np.array(numbers, np.float32)


def _rows(file: BufferedIOBase, binary: bool) -> Rows:
    lines = iter(lambda: file.readline(LONGEST_LINE), b"")
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    if first.startswith(FASTTEXT_MODEL):
        raise ValueError("it is a whole fastText model. Use the .vec file that comes with it")
    fields = first.split()
    has_header = len(fields) == 2 and all(map(bytes.isdigit, fields))
    width = int(fields[1]) if has_header else len(fields) - 1
    if not 2 <= width <= MOST_DIMENSIONS:
        raise ValueError(f"its first line is neither a header nor a word with 2 to {MOST_DIMENSIONS} numbers")
    if binary and has_header:
        return _binary_rows(file, int(fields[0]), width)
    return _text_rows(lines if has_header else chain([first], lines), width)


def read_vectors(path: Path) -> tuple[list[str], NDArray[np.float32], str]:
    """The first `MOST_WORDS` words as term keys, their vectors, and a hash of both."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            rows = list(islice(_rows(file, ".bin" in path.suffixes), MOST_WORDS))
        if not rows:
            raise ValueError("it holds no words")
        table = np.stack([vector for _, vector in rows])
        if not np.isfinite(table).all():
            raise ValueError("it holds values that are not finite")
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"Can't read word vectors from {path}: {str(error)[:200]}. "
            "Expected word2vec (text, or binary named .bin), GloVe or fastText .vec."
        ) from None
    # word2vec cuts long words in the middle of a character, and joins phrases with underscores.
    keys = term_keys([word.decode(errors="replace").replace("_", " ") for word, _ in rows])
    digest = hashlib.sha256("\n".join(keys).encode())
    digest.update(table.data)
    return keys, table, digest.hexdigest()
