"""Find a table's header row, and its columns by name."""

from collections.abc import Iterable, Sequence

HEADER_ROWS = 50
"""How far down a header is looked for."""


def plain(name: str) -> str:
    """A column's name without the differences that people do not see."""
    return " ".join(name.replace("_", " ").casefold().split())


def find_column(names: Iterable[str], wanted: str) -> str | None:
    names = list(names)
    return wanted if wanted in names else next((name for name in names if plain(name) == plain(wanted)), None)


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def named_header(rows: Sequence[Sequence[str]], expect: Sequence[str]) -> int | None:
    """The first row that holds an expected name, unless it is a lone title above a wider such row."""
    wanted = {plain(name) for name in expect}
    found = [index for index, row in enumerate(rows) if any(len(cell) < 200 and plain(cell) in wanted for cell in row)]
    if not found:
        return None
    wide = [index for index in found if filled(rows[index]) > 1]
    return wide[0] if wide and all(filled(row) < 2 for row in rows[: wide[0]]) else found[0]


def first_full_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is no title: one with several cells, or with any if most rows have just one."""
    used = [index for index, row in enumerate(rows) if filled(row)]
    wide = [index for index in used if filled(rows[index]) > 1]
    below = [index for index in used if wide and index >= wide[0]]
    is_table = wide and 2 * sum(len(rows[index]) > 1 for index in below) > len(below) and 2 * len(below) >= len(used)
    return wide[0] if is_table else used[0] if used else 0


def column_names(header: Sequence[str]) -> list[str]:
    """Distinct names: a blank one becomes `column 3`, and a repeated one `name (2)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell.strip() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
