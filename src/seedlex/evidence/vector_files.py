"""Read word2vec (text or binary), GloVe and fastText `.vec` files, gzipped or not."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import partial
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path

import numpy as np

from seedlex.errors import InputError
from seedlex.runtime.arrays import Floats
from seedlex.tables.streams import first_bytes
from seedlex.text.words import term_keys

MOST_WORDS = 500_000  # from the top of a file, where the commonest are; 600 MB at 300 dimensions
MOST_DIMENSIONS = 8192  # twice those of the widest common encoders
LONGEST_LINE = 2**18  # bytes; room for that many numbers
_ROWS_AT_ONCE = 20_000  # whose words are folded together
_FLOAT_BYTES = 4
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_GZIP = b"\x1f\x8b"
_NUMBERS = re.compile(rb"[-+.\deE]+([ \t]+[-+.\deE]+)+\s*\n")
_UNPRINTABLE = re.compile(rb"[^\t\r\n -~]")

Rows = Iterator[tuple[bytes, bytes]]
"""Each word, and its vector as it is stored. Most of a large file is never needed, so it is not parsed."""
Parse = Callable[[bytes, bytes], Floats]


def read_vectors(path: Path, needed: Container[str] = ()) -> tuple[list[str], Floats, str]:
    """Words as term keys, their vectors, and a hash of both.

    They are the file's first `MOST_WORDS`, and those after them that are `needed`.
    """
    try:
        with gzip.open(path) if first_bytes(path, len(_GZIP)) == _GZIP else path.open("rb") as file:
            vectors = _by_key(*_rows(file), needed)
        if not vectors:
            raise ValueError("it holds no words")
        table = np.stack(list(vectors.values()))
        if not np.isfinite(table).all():
            raise ValueError("it holds values that are not finite")
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"Can't read word vectors from {path}: {error}. Expected word2vec (text or binary), GloVe or fastText .vec."
        ) from None
    digest = hashlib.sha256("\n".join(vectors).encode())
    digest.update(table.data)
    return list(vectors), table, digest.hexdigest()


def _by_key(rows: Rows, parse: Parse, needed: Container[str]) -> dict[str, Floats]:
    """Of the spellings of one key, the first in lower case counts (`polish`, not `Polish`), or else the first."""
    vectors: dict[str, Floats] = {}
    in_lower_case: set[str] = set()
    done = 0
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        # word2vec cuts long words in the middle of a character, and joins phrases with underscores.
        words = [word.decode(errors="replace").replace("_", " ") for word, _ in chunk]
        for number, (word, key, row) in enumerate(zip(words, term_keys(words), chunk, strict=True), done):
            if key in in_lower_case or (number >= MOST_WORDS and key not in needed):
                continue
            if word == word.lower():
                in_lower_case.add(key)
                vectors[key] = parse(*row)
            elif key not in vectors:
                vectors[key] = parse(*row)
        done += len(chunk)
        if done >= MOST_WORDS and not needed:
            break
    return vectors


def _rows(file: BufferedIOBase) -> tuple[Rows, Parse]:
    lines = iter(lambda: file.readline(LONGEST_LINE), b"")
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    if first.startswith(_FASTTEXT_MODEL):
        raise ValueError("it is a whole fastText model. Use the .vec file that comes with it")
    fields = first.split()
    has_header = len(fields) == 2 and all(map(bytes.isdigit, fields))
    width = int(fields[1]) if has_header else len(fields) - 1
    if not 2 <= width <= MOST_DIMENSIONS or not (has_header or _is_number(fields[-1])):
        raise ValueError(f"its first line is neither a header nor a word with 2 to {MOST_DIMENSIONS} numbers")
    if has_header and _is_binary(file, width):
        return _binary_rows(file, int(fields[0]), width), lambda _, stored: np.frombuffer(stored, "<f4")
    return _text_rows(lines if has_header else chain([first], lines), width), partial(_parse_text, width)


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _is_binary(file: BufferedIOBase, width: int) -> bool:
    """Both kinds of word2vec file begin with the same header, so the first vector decides."""
    start = file.tell()
    _, _, vector = file.read(LONGEST_LINE).partition(b" ")
    file.seek(start)
    return not _NUMBERS.match(vector) and bool(_UNPRINTABLE.search(vector[: _FLOAT_BYTES * width]))


def _binary_rows(file: BufferedIOBase, words: int, width: int) -> Rows:
    for number in range(words):
        word = b"".join(islice(iter(lambda: file.read(1), b" "), LONGEST_LINE))
        vector = file.read(_FLOAT_BYTES * width)
        if len(vector) < _FLOAT_BYTES * width:
            raise ValueError(f"it ends after {number:,} of its {words:,} words")
        yield word.strip(), vector


def _text_rows(lines: Iterator[bytes], width: int) -> Rows:
    for line in map(bytes.strip, filter(bytes.strip, lines)):
        # Some GloVe words hold a space. Splitting is slow, so only a line with a surprising count is split.
        word = line[: line.index(b" ")] if line.count(b" ") == width else line.rsplit(maxsplit=width)[0]
        yield word, line[len(word) :]


def _parse_text(width: int, word: bytes, stored: bytes) -> Floats:
    numbers = stored.split()
    with suppress(ValueError):
        if len(numbers) == width:
            return np.array(numbers, np.float32)
    raise ValueError(f"the line of {word[:40].decode(errors='replace')!r} does not have {width} numbers")
