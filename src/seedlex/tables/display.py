"""Tables as text for a terminal."""

import io
import re
import shutil
from collections.abc import Callable, Container, Iterable
from typing import Literal

import polars as pl

LONGEST_CELL = 300  # characters; more would push the other columns off the screen
USUAL_WIDTH = 120  # characters, where there is no terminal to ask
_MOST_LEADING = 4
_GAP = 3  # characters between columns
_NARROWEST_PROSE = 16  # characters that a column of texts may be wrapped to
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def one_line(text: str) -> str:
    """A text without line breaks, and without the control characters that would steer a terminal."""
    return _CONTROLS.sub(" ", text)


def plain_cell(column: str, value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def table_text(
    table: pl.DataFrame, *, cell: Callable[[str, object], str] = plain_cell, unbroken: Container[str] = ()
) -> str:
    """All the rows, as wide as the terminal. `cell` spells a value, given its column's name.

    The columns in `unbroken` are never wrapped.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Table

    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, dtype in table.schema.items():
        justify: Literal["right", "left"] = "right" if dtype.is_numeric() else "left"
        drawn.add_column(_short(name), justify=justify, overflow="fold", no_wrap=name in unbroken)
    for row in table.iter_rows(named=True):
        drawn.add_row(*(_short(cell(name, value)) for name, value in row.items()))
    output = io.StringIO()
    console = Console(file=output, width=_width(), markup=False, emoji=False, color_system=None, force_jupyter=False)
    console.print(drawn)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def result_text(table: pl.DataFrame) -> str:
    """A command's table. Intervals stand in brackets, and columns that do not fit go on below, so no number is cut."""
    columns, bracketed = _with_intervals(table)
    # Each block repeats what tells the rows apart: the groups, which stand before `texts`, or else the first column.
    leading = max(table.columns.index("texts"), 1) if "texts" in table.columns[:_MOST_LEADING] else 1
    widths = {column.name: _least_width(column, may_wrap=column.name not in bracketed) for column in columns}
    blocks = [columns[:leading]]
    for column in columns[leading:]:
        is_full = sum(widths[each.name] + _GAP for each in blocks[-1]) + widths[column.name] > _width()
        if is_full and len(blocks[-1]) > leading:
            blocks.append(columns[:leading])
        blocks[-1].append(column)
    unbroken = bracketed | {column.name for column in columns if column.dtype.is_numeric()}
    note = ["In brackets, 95% intervals."] if bracketed else []
    return "\n\n".join([*(table_text(pl.DataFrame(block), unbroken=unbroken) for block in blocks), *note])


def _width() -> int:
    return shutil.get_terminal_size((USUAL_WIDTH, 0)).columns


def _with_intervals(table: pl.DataFrame) -> tuple[list[pl.Series], set[str]]:
    """The columns, in which each figure has taken in its `_low` and `_high`; and the names of those figures."""
    columns = {column.name: column for column in table}
    bracketed = set()
    for name in table.columns:
        triple = [columns.get(each) for each in (name, f"{name}_low", f"{name}_high")]
        if all(column is not None and column.dtype.is_float() for column in triple):
            rows = zip(columns[name], columns.pop(f"{name}_low"), columns.pop(f"{name}_high"), strict=True)
            columns[name] = pl.Series(name, [_with_interval(*row) for row in rows], pl.String)
            bracketed.add(name)
    return list(columns.values()), bracketed


def _with_interval(value: float | None, low: float | None, high: float | None) -> str:
    figure = plain_cell("", value)
    return figure if low is None or high is None else f"{figure} ({plain_cell('', low)}, {plain_cell('', high)})"


def _least_width(column: pl.Series, *, may_wrap: bool) -> int:
    longest = max((len(plain_cell(column.name, value)) for value in column.to_list()), default=0)
    return max(len(column.name), min(longest, _NARROWEST_PROSE) if may_wrap else longest)


def first_rows(frames: Iterable[pl.DataFrame], limit: int) -> tuple[pl.DataFrame, int]:
    """The start of a stream of frames, and how many rows it has in all."""
    heads, total = [], 0
    for frame in frames:
        if total < limit:
            heads.append(frame.head(limit - total))
        total += frame.height
    return pl.concat(heads, how="vertical_relaxed") if heads else pl.DataFrame(), total


def _short(text: str) -> str:
    return one_line(text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…")
