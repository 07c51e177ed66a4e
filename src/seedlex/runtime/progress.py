"""How long steps say where they are."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, int, int | None], None]
"""Called with a step's name, the work done so far, and the total if it is known."""

log = logging.getLogger("seedlex")
"""Notes for the user, such as why a category stopped growing. The command prints them to standard error."""


def silent(step: str, done: int, total: int | None) -> None:
    """Show no progress."""


@contextmanager
def without_notes() -> Iterator[None]:
    """Hold back this thread's notes, such as why a category stopped growing. Warnings still show."""
    thread = threading.get_ident()

    def is_foreign(record: logging.LogRecord) -> bool:
        return record.thread != thread

    log.addFilter(is_foreign)
    try:
        yield
    finally:
        log.removeFilter(is_foreign)
