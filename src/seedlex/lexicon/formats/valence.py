"""VADER, AFINN and SentiStrength: a term, a tab and a signed weight. Votes or remarks after it are not kept."""

import polars as pl

from seedlex.lexicon.columns import numbers
from seedlex.lexicon.formats.detection import WEIGHT_AFTER_GAP
from seedlex.lexicon.formats.ratings import valence_list
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.formats.totals import without_totals
from seedlex.tables import LINE


def read(source: Source) -> pl.DataFrame:
    cells = pl.col("line").str.splitn("\t", 3).struct
    if "\t" not in source.text:
        cells = pl.col("line").str.extract_groups(f"^(.*?[^\\s,;]){WEIGHT_AFTER_GAP}").struct
    rows = source.line_table().with_columns(term=cells[0].str.strip_chars(), weight=cells[1])
    rows = rows.with_columns(numbers(rows["weight"]))
    for number, line in rows.filter(pl.col("weight").is_null()).select(LINE, "line").iter_rows():
        if not line.startswith(("# ", "; ")):
            source.report(number, f"{line!r} has no weight and is left out")
    return valence_list(source, without_totals(source, rows.drop_nulls("weight").drop("line")))
