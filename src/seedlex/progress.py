"""How long steps say where they are."""

import logging
from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a step's name, the work done so far, and the total if it is known."""

log = logging.getLogger("seedlex")
"""Notes for the user, such as why a category stopped growing. The command prints them to standard error."""


def silent(step: str, done: int, total: int | None) -> None:
    """Show no progress."""
