"""VADER and AFINN: a term, a tab and a signed weight. VADER's further columns, the raters' votes, are not kept."""

import polars as pl

from seedlex.lexicon.columns import numbers
from seedlex.lexicon.formats.source import Source, literal
from seedlex.lexicon.poles import by_sign
from seedlex.tables import LINE


def read(source: Source) -> pl.DataFrame:
    cells = pl.col("line").str.splitn("\t", 3).struct
    rows = source.line_table().with_columns(term=literal(cells[0]), weight=cells[1])
    rows = rows.with_columns(numbers(rows["weight"]))
    for number, line in rows.filter(pl.col("weight").is_null()).select(LINE, "line").iter_rows():
        if not line.startswith(("# ", "; ")):
            source.report(number, f"{line!r} has no weight after a tab and is left out")
    return by_sign(rows.drop_nulls("weight").drop("line"))
