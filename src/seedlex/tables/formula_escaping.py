"""Escape text that a spreadsheet would run as a formula when it opens a CSV file (CSV injection)."""

import re

import polars as pl

FORMULA = r"(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"-\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?"
_NAME = r"[\w\-@.]+"  # without brackets, spaces or `|`, a formula can call nothing
_WORDING = ("term", "text")  # a spreadsheet would show #NAME? for `-_-`, and these columns are read, not joined on


def guard(cells: pl.Expr, start: str = FORMULA, unless: str = f"^{_NUMBER}$") -> pl.Expr:
    """Put an apostrophe before cells that begin with `start`, and before those that `unguard` would change."""
    risky = cells.str.contains(f"^'*{start}") & ~cells.str.contains(unless)
    return pl.when(risky).then("'" + cells).otherwise(cells).name.keep()


def guard_results(frame: pl.DataFrame) -> pl.DataFrame:
    """Guard every string, but leave ids and other values that can run nothing as they are, so that joins find them."""
    return frame.with_columns(
        guard(pl.nth(place)) if name in _WORDING else guard(pl.nth(place), unless=f"^(?:{_NUMBER}|{_NAME})$")
        for place, (name, dtype) in enumerate(frame.schema.items())
        if dtype == pl.String
    )


def unguard_name(name: str) -> str:
    return name[1:] if re.match(f"'+{FORMULA}", name) else name


def unguard(cells: pl.Expr, start: str = FORMULA) -> pl.Expr:
    return pl.when(cells.str.contains(f"^'+{start}")).then(cells.str.slice(1)).otherwise(cells).name.keep()
