"""A sheet's further columns, which may hold categories or weights and so are not passed over in silence."""

import re
from collections.abc import Callable

import polars as pl

from seedlex.errors import first_few, warn
from seedlex.lexicon.columns import COLUMNS, LOG_ODDS, numbers
from seedlex.lexicon.conditions import CONDITIONS
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.formats.unclear import CATEGORIES, WEIGHTS
from seedlex.tables import LINE
from seedlex.tables.headers import plain

_BOOKKEEPING = re.compile(
    r"\b(id|no|nr|num|number|index|idx|row|seq|rank|count|freq|frequency|n|total|sd|std|stddev|stdev|deviation|se"
    r"|year|date|page|length|len|syllables|version|unnamed|notes?|comments?|definition|examples?|source)\b"
)


def further_columns(table: pl.DataFrame) -> list[str]:
    """The filled columns that are not standard, nor bookkeeping by their name or their serial numbers."""
    ours = (*COLUMNS, *CONDITIONS, LOG_ODDS, LINE)
    names = [name for name in table.columns if name not in ours and table[name].count()]
    return [name for name in names if not _BOOKKEEPING.search(plain(name)) and not _is_serial(numbers(table[name]))]


def _is_serial(values: pl.Series) -> bool:
    return values.count() > 2 and bool((values.drop_nulls().diff().drop_nulls() == 1).all())


def report(source: Source, names: list[str], header: str, say: Callable[[str], None] = warn) -> None:
    if names:
        listed = ", ".join(first_few([repr(name) for name in names]))
        recipe = source.recipe(term_column=header, category_column=CATEGORIES, weight_column=WEIGHTS)
        say(f"{source.path}: no categories or weights are taken from {listed}. If they should be, fill in: {recipe}")
