"""Outputs are written whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seedlex.errors import InputError, OutputError
from seedlex.tables.corpus import corpus_files


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Give a temporary path with the same suffix, which replaces `path` if the block ends without an error."""
    path = Path(path)
    _check_target(path)
    # A device or a named pipe must be written to, not replaced. A link keeps pointing at its file.
    in_place = path.exists() and not path.is_file()
    target = path.resolve()
    temporary = path if in_place else target.with_name(f".seedlex-{os.urandom(6).hex()}{path.suffix}")
    try:
        yield temporary
        if not in_place:
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if not in_place:
            temporary.unlink(missing_ok=True)


def protect_inputs(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Raise, before any work is done, if `output` cannot be written or would replace one of the inputs."""
    if output is None:
        return
    output = Path(output)
    _check_target(output)
    if not output.is_file():
        return
    for source in filter(None, inputs):
        if _holds(str(source), output):
            name = "standard input" if str(source) == "-" else source
            raise InputError(f"The output {output} would replace an input ({name}). Give -o another name.")


def _holds(source: str, output: Path) -> bool:
    try:
        status = os.fstat(0) if source == "-" else Path(source).stat()
    except OSError:  # A preset's name, say, or a missing file that its reader will report.
        return False
    if os.path.samestat(status, output.stat()):
        return True
    folder = Path(source)
    return folder.resolve() in output.resolve().parents and any(
        output.samefile(folder / name) for name in corpus_files(folder)[0]
    )


def _check_target(path: Path) -> None:
    if path.is_dir():
        raise OutputError(f"Cannot write {path}: it is a folder. Name a file, such as {path / 'out.csv'}.")
    if not path.parent.is_dir():
        raise OutputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"Cannot write {path}: the file is read-only.")
