"""Notes, warnings and progress on standard error."""

import logging
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from seedlex.errors import SeedlexWarning
from seedlex.runtime.progress import Progress, log

REDRAW_SECONDS = 0.2  # on a terminal
LOG_SECONDS = 5.0  # in a file or a pipe, where every report stays


class _StatusLine(logging.Handler):
    """One line that a terminal redraws in place. A log file gets a new line now and then."""

    def __init__(self) -> None:
        super().__init__()
        self.live = sys.stderr.isatty()
        self.pause = REDRAW_SECONDS if self.live else LOG_SECONDS
        self.due = time.monotonic() + self.pause
        self.width = 0

    def progress(self, step: str, done: int, total: int | None) -> None:
        if done == total:
            self.clear()
        elif time.monotonic() >= self.due:
            self.due = time.monotonic() + self.pause
            line = f"{step}: {done / total:.0%}" if total else f"{step}: {done:,}"
            self.clear()
            print(line, end="\r" if self.live else "\n", file=sys.stderr, flush=True)
            self.width = len(line) if self.live else 0

    def clear(self) -> None:
        if self.width:
            print(" " * self.width, end="\r", file=sys.stderr, flush=True)
            self.width = 0

    def say(self, message: str) -> None:
        self.clear()
        print(message, file=sys.stderr)

    def emit(self, record: logging.LogRecord) -> None:
        self.say(record.getMessage())


@contextmanager
def messages() -> Iterator[Progress]:
    """Send the library's notes and warnings to standard error, and give a progress callback."""
    line = _StatusLine()
    log.addHandler(line)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", SeedlexWarning)
            warnings.showwarning = lambda message, *_, **__: line.say(f"seedlex: warning: {message}")
            yield line.progress
    finally:
        line.clear()
        log.removeHandler(line)
