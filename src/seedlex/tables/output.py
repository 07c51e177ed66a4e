"""Outputs are written whole or not at all, and never over an input or over a person's work."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from seedlex.errors import InputError, OutputError
from seedlex.tables.corpus import corpus_files
from seedlex.tables.overwrite_check import judged_table, workbook_extras

LOCK_SECONDS = 60  # to wait for another writer; saving even a very large lexicon takes less
_PRIVATE = 0o600
_SHARED = 0o666  # a lock must open for everyone who may write the file

_locked: ContextVar[Path | None] = ContextVar("in_charge", default=None)


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Give a private temporary file with the same suffix, which replaces `path` if the block ends without an error."""
    path = Path(path)
    _check_target(path)
    with _as_output_error(path):
        if _is_device(path):
            yield path
            return
        target = path.resolve()  # A link keeps pointing at its file.
        if _locked.get() != target:
            refuse_work(path)
        temporary = target.with_name(f".seedlex-{os.urandom(6).hex()}{path.suffix}")
        try:
            mode = _mode_for(target, temporary)
            temporary.touch(_PRIVATE, exist_ok=False)
            yield temporary
            temporary.chmod(mode)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def write_lock(path: Path) -> Iterator[None]:
    """Lock a file against other seedlex programs, from looking at what it holds until it is replaced.

    Whoever holds the lock answers for the work in the file, so `atomic_write` does not refuse it.
    """
    from filelock import FileLock, Timeout

    _check_target(path)
    if _is_device(path) or str(path) == "-":
        yield
        return
    target = path.resolve()
    lock_path = target.with_name(f".{target.name}.lock")
    lock = FileLock(lock_path, timeout=LOCK_SECONDS, mode=_SHARED)
    with _as_output_error(path):
        try:
            lock.acquire(poll_interval=0.005)
        except Timeout:
            raise OutputError(f"Cannot write {path}: another seedlex program has been writing it for long.") from None
    token = _locked.set(target)
    try:
        yield
    finally:
        _locked.reset(token)
        with suppress(OSError):  # A waiter sees that its lock file is gone, and makes a new one.
            lock_path.unlink()
        lock.release()


def numbered_copy(path: Path) -> Path:
    """Keep a file as it is now, under the first free name such as NAME.old-1.csv."""
    names = (path.with_name(f"{path.stem}.old-{number}{path.suffix}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    with atomic_write(copy) as temporary:
        temporary.write_bytes(path.read_bytes())
    return copy


def refuse_work(path: Path, *, tables: bool = True) -> None:
    """Raise if replacing the file would destroy a person's work. Without `tables`, the caller keeps its rows itself."""
    if not path.is_file():
        return
    if extras := workbook_extras(path):
        raise OutputError(f"{path} holds {' and '.join(extras)}, which would be lost. Give the output another name.")
    if tables and (what := judged_table(path)):
        raise OutputError(f"{path} holds {what}, which would be lost. Give the output another name, or delete it.")


@contextmanager
def _as_output_error(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _is_device(path: Path) -> bool:
    """A device or a named pipe must be written to, not replaced."""
    return path.exists() and not path.is_file()


def _mode_for(target: Path, probe: Path) -> int:
    """The permissions of the file that is replaced, or those that a new file gets in its folder."""
    if target.exists():
        return stat.S_IMODE(target.stat().st_mode)
    probe.touch(exist_ok=False)
    mode = stat.S_IMODE(probe.stat().st_mode)
    probe.unlink()
    return mode


def protect_inputs(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Raise, before any work is done, if `output` cannot be written or would replace one of the inputs."""
    if output is None:
        return
    output = Path(output)
    _check_target(output)
    if not _is_device(output) and str(output) != "-":
        with _as_output_error(output):  # Only trying tells of a read-only folder, disk or share alike.
            tempfile.TemporaryFile(dir=output.resolve().parent).close()
    if not output.is_file():
        return
    for source in filter(None, inputs):
        if _holds(str(source), output):
            name = "standard input" if str(source) == "-" else source
            raise InputError(f"The output {output} would replace an input ({name}). Give it another name.")
    refuse_work(output, tables=False)


def _holds(source: str, output: Path) -> bool:
    try:
        status = os.fstat(0) if source == "-" else Path(source).stat()
    except OSError:  # A preset's name, say, or a missing file that its reader will report.
        return False
    if os.path.samestat(status, output.stat()):
        return True
    folder = Path(source)
    return folder.resolve() in output.resolve().parents and any(
        output.samefile(folder / name) for name in corpus_files(folder)
    )


def _check_target(path: Path) -> None:
    if path.is_dir():
        raise OutputError(f"Cannot write {path}: it is a folder. Name a file, such as {path / 'out.csv'}.")
    if not path.parent.is_dir():
        raise OutputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"Cannot write {path}: the file is read-only.")
