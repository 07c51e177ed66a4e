"""Keep text from turning into a formula when a spreadsheet opens a CSV file."""

import re

import polars as pl

FORMULA = r"(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"^-\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?$"


def guard(cells: pl.Expr, start: str = FORMULA, unless: str = _NUMBER) -> pl.Expr:
    """Put an apostrophe before cells that begin with `start`, and before those that `unguard` would change."""
    risky = cells.str.contains(f"^'*{start}") & ~cells.str.contains(unless)
    return pl.when(risky).then("'" + cells).otherwise(cells).name.keep()


def unguard_name(name: str) -> str:
    return name[1:] if re.match(f"'+{FORMULA}", name) else name


def unguard(cells: pl.Expr, start: str = FORMULA) -> pl.Expr:
    return pl.when(cells.str.contains(f"^'+{start}")).then(cells.str.slice(1)).otherwise(cells).name.keep()
