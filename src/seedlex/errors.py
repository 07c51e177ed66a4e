"""What seedlex raises, and how it reports problems that do not stop a run."""

import os
import shlex
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

MOST_NAMED = 20  # instances of a problem; a longer list hides its message

_in_command = False


class SeedlexError(Exception):
    """A problem that the user can mend. The message names the cause and the remedy."""


class InputError(SeedlexError, ValueError):
    """A file, a seed or an option is wrong."""


class LimitError(InputError):
    """An input is past a stated limit."""


class OutputError(SeedlexError):
    """An output could not be written. Whatever stood at its path is untouched."""


class ResourceError(SeedlexError):
    """A model or an optional library is not available."""


class SeedlexWarning(UserWarning):
    """Something was left out or looks wrong, and the run went on."""


def counted(count: int, one: str, many: str | None = None) -> str:
    """A number with its noun: "1 text", "2,000 texts"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def first_few(items: Sequence[str], *, limit: int = MOST_NAMED, total: int | None = None) -> list[str]:
    """The first items, then "and N more". Give `total` if `items` is only the start of a longer list."""
    shown = list(items[:limit])
    left = (len(items) if total is None else total) - len(shown)
    if left > 0:
        shown.append(f"and {left:,} more")
    return shown


@contextmanager
def in_command() -> Iterator[None]:
    """Word messages for the command line. This holds for the whole process, since workers raise errors too."""
    global _in_command
    before, _in_command = _in_command, True
    try:
        yield
    finally:
        _in_command = before


def worded(*, command: str, python: str) -> str:
    """The part of a message that differs between the command and Python. Call it when the message is made."""
    return command if _in_command else python


def argument(name: str, value: object = None, *, flag: str | None = None) -> str:
    """A setting as the user would type it: `--min-count 1` in the command, and `min_count=1` in Python.

    Without a value it is `--min-count` or `min_count=`. Give `flag` where it does not follow from the name.
    """
    flag = flag or f"--{name.replace('_', '-')}"
    if value is None:
        return worded(command=flag, python=f"{name}=")
    if value is True:
        return worded(command=flag, python=f"{name}=True")
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    typed = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return worded(command=f"{flag} {shlex.quote(typed)}", python=f"{name}={value!r}")


def warn(summary: str, details: Sequence[str] = ()) -> None:
    """Report a problem once, with a line for each of its instances."""
    warnings.warn("\n  ".join([summary, *details]), SeedlexWarning, stacklevel=3)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional library, so that its absence names the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'In the seedlex folder, run: pip install ".[{extra}]"'
        raise ResourceError(f"This needs the {extra} extra ({error}). {advice}") from error
