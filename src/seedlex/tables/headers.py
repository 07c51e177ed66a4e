"""Find a table's header row, and its columns by name."""

import re
from collections.abc import Iterable, Sequence

from seedlex.errors import InputError

HEADER_ROWS = 50
"""How far down a header is looked for."""


def plain(name: str) -> str:
    """A column's name without the differences that people do not see."""
    return " ".join(name.replace("_", " ").casefold().split())


def find_column(names: Iterable[str], wanted: str) -> str | None:
    alike = [name for name in names if plain(name) == plain(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)


def check_names(names: Iterable[str], owner: object) -> None:
    """polars takes a name such as `^a$` for a pattern, even where it is a lone column's own name."""
    for name in names:
        if name.startswith("^") and name.endswith("$"):
            raise InputError(f"A column's name cannot begin with ^ and end with $. Rename {name!r} in {owner}.")


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def named_header(rows: Sequence[Sequence[str]], expect: Sequence[str]) -> int | None:
    """The first row with an expected name that has only titles above it. Further down, such a name is data."""
    wanted = {plain(name) for name in expect}
    found = []
    for index, row in enumerate(rows):
        names = sum(len(cell) < 200 and plain(cell) in wanted for cell in row)
        if names and _has_only_titles(rows[:index], filled(row), names):
            found.append(index)
    return next((index for index in found if filled(rows[index]) > 1), found[0] if found else None)


def _has_only_titles(above: Sequence[Sequence[str]], width: int, names: int) -> bool:
    titles = [row for row in above if filled(row)]
    if not titles or names > 1 or all(filled(row) < width for row in titles):
        return True
    # A title that is as wide as the header shows by being a phrase, and short or set off by an empty row.
    phrases = [" " in " ".join(row).strip() and (" " in row[0].strip() or row[0].endswith(":")) for row in titles]
    return len(titles) <= 5 and ((phrases[0] and not filled(above[-1])) or (width == 1 and all(phrases)))


def first_full_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is no title: one with several cells, or with any if most rows have just one."""
    used = [index for index, row in enumerate(rows) if filled(row)]
    wide = [index for index in used if filled(rows[index]) > 1]
    below = [index for index in used if wide and index >= wide[0]]
    is_table = wide and 2 * sum(len(rows[index]) > 1 for index in below) > len(below) and 2 * len(below) >= len(used)
    return wide[0] if is_table else used[0] if used else 0


def is_name(cell: str) -> bool:
    """Whether a cell looks like a column's name rather than a text."""
    return bool(re.fullmatch(r"[^\W\d][\w.:#()/-]*( [\w#()/-]+){0,2}", cell)) and not cell.endswith(".")


def column_names(header: Sequence[str]) -> list[str]:
    """Distinct names: a blank one becomes `column 3`, and a repeated one `name (2)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell.strip() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def free_name(name: str, taken: Iterable[str], suffix: str) -> str:
    """A column name that no other column has."""
    taken = set(taken)
    while name in taken:
        name += suffix
    return name
