"""SentiWordNet 3.0: a synset on each line, with its PosScore and NegScore and its words, such as `run_down#2`."""

import polars as pl

from seedlex.lexicon.columns import entry_keys, numbers
from seedlex.lexicon.formats.ratings import DECIMALS
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.poles import by_sign
from seedlex.tables import LINE
from seedlex.text.terms import literal

_SYNSET = r"^[anvrs]\t\d+\t(?P<positive>\d(?:\.\d+)?)\t(?P<negative>\d(?:\.\d+)?)\t(?P<sense>(?:\S+#[1-9]\d? ?)+)"


def read(source: Source) -> pl.DataFrame:
    """A word's weight is the mean of PosScore − NegScore over its senses, in which sense number n counts 1/n."""
    lines = source.line_table().filter(~pl.col("line").str.contains(r"^(#|POS\t)"))
    synsets = lines.with_columns(pl.col("line").str.extract_groups(_SYNSET).struct.unnest())
    for number, line in synsets.filter(pl.col("sense").is_null()).select(LINE, "line").iter_rows():
        source.report(number, f"{line!r} is no synset and is left out")
    senses = synsets.select(
        LINE,
        pl.col("sense").str.extract_all(r"\S+#\d+"),
        weight=numbers(synsets["positive"]) - numbers(synsets["negative"]),
    )
    senses = senses.drop_nulls("sense").explode("sense")
    senses = senses.with_columns(
        term=literal(pl.col("sense").str.replace(r"#\d+$", "").str.replace_all("_", " ", literal=True)),
        share=1 / pl.col("sense").str.extract(r"(\d+)$").cast(pl.Float64),
    )
    mean = pl.col("weight").dot("share") / pl.sum("share")
    words = senses.group_by(entry_keys(senses), maintain_order=True).agg(pl.first(LINE, "term"), mean.round(DECIMALS))
    return by_sign(words.drop("key"))
