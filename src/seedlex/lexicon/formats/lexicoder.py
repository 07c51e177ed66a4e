"""Lexicoder .lc3: `+category#colour`, then a term on each line."""

import re

import polars as pl

from seedlex.lexicon.formats.source import Source


def read(source: Source) -> pl.DataFrame:
    category = None
    for number, line in source.lines():
        if line.startswith("+"):
            category = re.sub(r"#[0-9A-Fa-f]{6}$", "", line[1:]).strip()
        elif category is None:
            source.report(number, f"{line!r} stands before the first +category and is left out")
        else:
            source.add(number, line, category)
    return source.entries()
