"""Files, gzipped files and standard input as blocks of UTF-8, within stated limits."""

import codecs
import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path

import webencodings

from seedlex.errors import InputError, LimitError, worded
from seedlex.runtime.progress import Progress, silent

File = Path | zipfile.Path
"""A file on disk or in a zip archive."""

MB = 1 << 20
BLOCK_BYTES = 4 * MB  # read at a time; enough to keep a core busy
MAX_RECORD_BYTES = 64 * MB
"""The most that one line, row or text file of a corpus may hold."""
MAX_FILE_BYTES = 256 * MB
"""The most that a file which is read whole, such as a lexicon, may hold."""
MAX_FILE_LINES = 5_000_000  # of such a file; each becomes a Python object
MAX_EXPANSION = 500
"""How many times a compressed file may grow, once past MAX_RECORD_BYTES. Prose grows 3 to 5 times."""
_ENCRYPTED = 0x1  # among the flags of a file in a zip archive
_BINARY = re.compile(rb"PK\x03\x04|PAR1\x15|%PDF-|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\xd0\xcf\x11\xe0|\x1f\x8b")


def kind(path: File) -> str:
    """The suffix that tells a file's format, such as `.csv` for `reviews.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def label(path: File) -> str:
    return "standard input" if str(path) == "-" else str(path)


def raw_blocks(path: File, progress: Progress = silent) -> Iterator[bytes]:
    """The bytes of a file or of standard input (`-`), unpacked if they are gzipped."""
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            size = path.stat().st_size if isinstance(path, Path) and path.is_file() else None
            source = _Counted(file.read)
            buffered = io.BufferedReader(source, 1 << 16)
            stream = gzip.GzipFile(fileobj=buffered) if buffered.peek(2)[:2] == b"\x1f\x8b" else buffered
            unpacked = 0
            while block := stream.read(BLOCK_BYTES):
                unpacked += len(block)
                check_expansion(path, source.count, unpacked)
                progress("Reading", source.count, size)
                yield block
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{label(path)} is a truncated or damaged gzip file ({error}). Fetch it again.") from error
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(f"Cannot unpack {label(path)} ({error}). Unpack the archive with another program.") from error
    except OSError as error:
        raise InputError(f"Cannot read {label(path)}: {error.strerror or error}.") from error


def first_bytes(path: File, count: int) -> bytes:
    """The start of a file, or nothing if it cannot be read. Its reader will say why."""
    try:
        with path.open("rb") as file:
            return file.read(count)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError):
        return b""


@contextmanager
def opened_zip(path: Path) -> Iterator[zipfile.Path]:
    """An archive as a folder. Its files are read in place, and nothing is unpacked to the disk."""
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{path} is a truncated or damaged zip archive ({error}). Fetch it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    with archive:
        check_expansion(path, path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        if any(member.flag_bits & _ENCRYPTED for member in archive.infolist()):
            raise InputError(f"{path} is protected by a password. Unpack it first.")
        yield zipfile.Path(archive)


class _Counted(io.RawIOBase):
    """Counts the bytes read, which a pipe cannot tell."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self.source, self.count = read, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.source(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


def check_expansion(path: File, packed: int, unpacked: int) -> None:
    if unpacked > max(MAX_RECORD_BYTES, MAX_EXPANSION * packed):
        raise LimitError(
            f"{label(path)} expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust the file, unpack it first."
        )


def capped(blocks: Iterable[bytes], path: File, limit: int = MAX_FILE_BYTES) -> Iterator[bytes]:
    size = 0
    for block in blocks:
        size += len(block)
        if size > limit:
            raise LimitError(f"{label(path)} holds over {limit // MB} MB, which is the limit for such a file.")
        yield block


def utf8_blocks(blocks: Iterable[bytes], path: File, encoding: str | None) -> Iterator[bytes]:
    """Text as valid UTF-8 without a byte-order mark. Such a mark tells the encoding; else `encoding` does, or UTF-8."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    if _BINARY.match(first):
        raise InputError(
            f"{label(path)} is not a text file. A workbook must be named .xlsx, a Parquet file .parquet, a Word "
            "document .docx (save a .doc or .odt as that) and a zipped corpus .zip. Unpack other archives but gzip."
        )
    codec = _codec(first, encoding)
    decoder, lines, started = codec.incrementaldecoder(), 1, False
    try:
        for block in chain([first], blocks, [b""]):
            text = decoder.decode(block, final=not block)
            block = block if codec.name == "utf-8" else text.encode()
            if not started and b"\0" in block[:8]:
                raise UnicodeError
            yield block if started else block.removeprefix(codecs.BOM_UTF8)
            started = started or bool(block)
            lines += block.count(b"\n")
    except UnicodeError as error:
        lines += block.count(b"\n", 0, getattr(error, "start", 0))
        how = worded(
            command="--encoding. For a lexicon or seeds that go with other input, the option is --lexicon-encoding",
            python="encoding=. For texts, that is TextFile(path, encoding=…)",
        )
        raise InputError(
            f"{label(path)}, line {lines}: this is not {encoding or codec.name.upper()} text. Save it as UTF-8, or "
            f"name its encoding, such as cp1252 (Windows), utf-16-le or shift_jis, with {how}."
        ) from error


def _codec(start: bytes, encoding: str | None) -> codecs.CodecInfo:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(f"The encoding {encoding} is unknown. Try cp1252, latin-1, utf-16 or shift_jis.") from None
    named = codecs.lookup(encoding or "utf-8")
    if named.name.startswith("utf-32"):  # its mark begins with that of UTF-16
        return named
    _, marked = webencodings.decode(start[:4], webencodings.Encoding(named.name, named))
    codec: codecs.CodecInfo = marked.codec_info
    return codec


def read_text(path: str | Path, *, encoding: str | None = None) -> str:
    """A whole text file, with every kind of line end as `\\n`."""
    return decoded(whole_text(Path(path), encoding))


def decoded(content: bytes) -> str:
    return content.decode().replace("\r\n", "\n").replace("\r", "\n")


def whole_text(path: File, encoding: str | None) -> bytes:
    content = b"".join(utf8_blocks(capped(raw_blocks(path), path), path, encoding))
    if len(content) > MAX_FILE_LINES and max(content.count(b"\n"), content.count(b"\r")) > MAX_FILE_LINES:
        raise LimitError(f"{label(path)} has over {MAX_FILE_LINES:,} lines, which is the limit for such a file.")
    return content


def line_blocks(blocks: Iterable[bytes], path: File) -> Iterator[tuple[int, bytes]]:
    """Blocks of whole lines, each ending in a line break, with the number of their first line."""
    line, rest, lone_returns = 1, b"", None
    for block in blocks:
        rest += block
        if lone_returns is None and (end := re.search(rb"\n|\r[^\r\n]", rest)):
            lone_returns = not end[0].endswith(b"\n")  # Excel for the Mac ends lines so.
        if lone_returns:
            rest = re.sub(rb"\r\n|\r(?!\Z)", b"\n", rest)
        cut = rest.rfind(b"\n") + 1
        check_record(rest.find(b"\n") if cut else len(rest), path, line)
        if cut:
            yield line, rest[:cut]
            line, rest = line + rest.count(b"\n"), rest[cut:]
    if rest:
        yield line, rest + b"\n"


def check_record(size: int, path: File, line: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise LimitError(
            f"{label(path)}, line {line}: this record holds over {MAX_RECORD_BYTES // MB} MB, which is the limit. "
            "Split the text, or look for a quotation mark that is never closed."
        )
