"""What a user may say about a dictionary file, and the command that says it."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from seedlex.errors import InputError, argument, worded

Column = str | int
"""A column's name, or its number from 1."""
SEEDS = "seeds"  # as a format: any, and a sheet without a header of terms may have a column per category
_FLAGS = {"form": "--from"}


@dataclass(frozen=True)
class ReadOptions:
    form: str | None = None
    term_column: Column | None = None
    category_columns: tuple[Column, ...] = ()
    weight_columns: tuple[Column, ...] = ()
    midpoint: float | None = None

    def __post_init__(self) -> None:
        if self.midpoint is not None and not (isinstance(self.midpoint, int | float) and math.isfinite(self.midpoint)):
            raise InputError(f"The midpoint is a number, such as 5 on a scale from 1 to 9, not {self.midpoint!r}.")

    @property
    def columns(self) -> list[Column]:
        terms = [] if self.term_column is None else [self.term_column]
        return [*terms, *self.category_columns, *self.weight_columns]

    @property
    def are_about_columns(self) -> bool:
        return bool(self.columns) or self.midpoint is not None


NO_OPTIONS = ReadOptions()


def as_columns(given: Column | Sequence[Column] | None) -> tuple[Column, ...]:
    if given is None:
        return ()
    return (given,) if isinstance(given, str | int) else tuple(given)


def recipe(path: Path, settings: dict[str, object]) -> str:
    """The command, or the Python call, that reads a file with these settings of `Lexicon.load`."""
    given = {name: value for name, value in settings.items() if value is not None and value != []}
    flags = [
        argument(name, item, flag=_FLAGS.get(name))
        for name, value in given.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    keywords = [
        f"{name}={value[0] if isinstance(value, list) and len(value) == 1 else value!r}"
        for name, value in given.items()
    ]
    output = f"{path.name.partition('.')[0]}-lexicon.csv"
    return worded(
        command=" ".join(["seedlex convert", shlex.quote(str(path)), *flags, "-o", shlex.quote(output)]),
        python=f"seedlex.Lexicon.load({', '.join([repr(str(path)), *keywords])})",
    )
