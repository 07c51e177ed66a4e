"""Keep a run that the user did not ask for from talking about itself."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from seedlex.progress import log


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
