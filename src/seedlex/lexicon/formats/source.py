"""A dictionary file while it is read: the user's options, its lines, the entries found, and what was left out."""

import math
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from seedlex.errors import MOST_NAMED, InputError, LimitError, argument, first_few, warn, worded
from seedlex.lexicon.columns import MAX_TERM_CHARACTERS
from seedlex.tables import LINE
from seedlex.tables.streams import decoded, whole_text

Column = str | int
"""A column's name, or its number from 1."""
SEEDS = "seeds"  # as a format: any, and a sheet without a header of terms may have a column per category
_FLAGS = {"form": "--from"}

MAX_DEPTH = 50
"""How deep categories may nest."""
MAX_ENTRIES = 5_000_000
MAX_PATH_CHARACTERS = 1_000
PATH_SEPARATOR = "."
_SCHEMA = {LINE: pl.Int64, "term": pl.String, "category": pl.String, "weight": pl.Float64}
_MOST_LINES_NAMED = 200
_LONGEST_PROBLEM = 300  # characters; the middle of a longer report is cut


@dataclass(frozen=True)
class ReadOptions:
    """What a user may say about a dictionary file."""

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


class Blank(str):
    """A setting's value that the user must fill in."""

    def __repr__(self) -> str:
        return str(self)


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


class Source:
    def __init__(self, path: Path, encoding: str | None, options: ReadOptions = NO_OPTIONS) -> None:
        self.path, self.encoding, self.options = path, encoding, options
        self._entries: list[tuple[int, str, str | None, float | None]] = []
        self._problems: list[tuple[int, str]] = []

    @cached_property
    def content(self) -> bytes:
        """The file as UTF-8. It is read once, since it may be a pipe."""
        return whole_text(self.path, self.encoding)

    @cached_property
    def text(self) -> str:
        return decoded(self.content)

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, numbered and without their trailing space."""
        return ((number, line.rstrip()) for number, line in enumerate(self.text.split("\n"), 1) if line.strip())

    def line_table(self) -> pl.DataFrame:
        """The same lines as the columns LINE and `line`, stripped at both ends."""
        lines = pl.Series("line", self.text.split("\n")).str.strip_chars().to_frame()
        return lines.with_columns(pl.int_range(1, pl.len() + 1).alias(LINE)).filter(pl.col("line") != "")

    def add(self, line: int, term: str, category: str | None, weight: float | None = None) -> None:
        if len(self._entries) >= MAX_ENTRIES:
            raise self.limit(line, f"there are over {MAX_ENTRIES:,} entries")
        if len(term) > MAX_TERM_CHARACTERS:
            raise self.limit(line, f"a term has over {MAX_TERM_CHARACTERS:,} characters")
        if category and len(category) > MAX_PATH_CHARACTERS:
            raise self.limit(line, f"a category's path has over {MAX_PATH_CHARACTERS:,} characters")
        if term.strip():
            self._entries.append((line, term, category, weight))
        else:
            self.report(line, "an empty entry is left out")

    def entries(self) -> pl.DataFrame:
        return pl.DataFrame(self._entries, _SCHEMA, orient="row")

    def category_path(self, line: int, names: Sequence[str]) -> str | None:
        if len(names) > MAX_DEPTH:
            raise self.limit(line, f"categories nest over {MAX_DEPTH} deep")
        if sum(map(len, names)) > MAX_PATH_CHARACTERS:
            raise self.limit(line, f"a category's path has over {MAX_PATH_CHARACTERS:,} characters")
        return PATH_SEPARATOR.join(names) or None

    def report(self, line: int, problem: str) -> None:
        if len(problem) > _LONGEST_PROBLEM:
            problem = f"{problem[: _LONGEST_PROBLEM // 2]}…{problem[-_LONGEST_PROBLEM // 2 :]}"
        self._problems.append((line, problem))

    def recipe(self, **settings: object) -> str:
        """How the user would read this file with these settings of `Lexicon.load`."""
        return recipe(self.path, {**settings, "encoding": self.encoding})

    def format_choice(self, forms: dict[str, str]) -> str:
        """The formats that the file may have, each with what it would mean, and how to name one."""
        cases = [f"  {worded(command=form, python=repr(form))} if {case}" for form, case in forms.items()]
        return "\n".join([f"  {self.recipe(form=Blank('FORMAT'))}", "FORMAT is:", *cases])

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")

    def limit(self, line: int, excess: str) -> LimitError:
        return LimitError(f"{self.path}, line {line}: {excess}, which is the limit.")

    def warn_of_problems(self) -> None:
        problems = sorted(set(self._problems))
        details = first_few([f"line {line}: {problem}" for line, problem in problems])
        if rest := [str(line) for line, _ in problems[MOST_NAMED:]]:
            details[-1] += f", on lines {', '.join(first_few(rest, limit=_MOST_LINES_NAMED))}"
        if details:
            warn(f"{self.path} has entries to check:", details)


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)", text, re.A) else None


def has_one_letter_wildcard(term: str) -> bool:
    """A `?` that a glob pattern reads as any one character. At the end of a phrase it is one too."""
    return bool(re.search(r"[\w*]\?|\?[\w*]", term))


class Outline:
    """The headings above the current line of an indented list."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def parents(self, line: str) -> list[str]:
        while self._open and self._open[-1][0] >= indent(line):
            self._open.pop()
        return [name for _, name in self._open]

    def open(self, line: str, name: str) -> None:
        self._open.append((indent(line), name))


def indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
