"""Put the seeds and a method's rows together as a lexicon."""

from typing import Any

import polars as pl

from seedlex.evidence.phrase_index import term_counts
from seedlex.learning.seeds import Category, Seeds
from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import LOG_ODDS
from seedlex.lexicon.regrowing import finish_learning
from seedlex.text.corpus import Corpus, Vocabulary
from seedlex.text.terms import HAS_WILDCARD

DECIMALS = 3

_status = pl.col("status")


def _with_statuses(rows: pl.DataFrame, categories: list[Category], size: int | None) -> pl.DataFrame:
    """The best `size` new terms of each category are learned. A row for a given term only offers it a weight."""
    given = pl.DataFrame(
        [(term, each.name) for each in categories for term in each.terms + each.covered + each.rejected],
        {"term": pl.String, "category": pl.String},
        orient="row",
    )
    offered = rows.join(given, on=given.columns, how="semi").with_columns(evidence=pl.lit(None, pl.String))
    new = rows.join(given, on=given.columns, how="anti", maintain_order="left")
    new = new.filter(pl.int_range(pl.len()).over("category") < (size or len(new)))
    return pl.concat([new.with_columns(status=pl.lit("learned")), offered.with_columns(status=pl.lit("seed"))])


def _completed(rows: pl.DataFrame, categories: list[Category], vocabulary: Vocabulary) -> pl.DataFrame:
    """The rows of `categories`, with their dimension and the optional columns."""
    facts = pl.DataFrame(
        [(each.name, each.dimension, float(each.sign)) for each in categories],
        {"category": pl.String, "dimension": pl.String, "sign": pl.Float64},
        orient="row",
    )
    rows = rows.join(facts, on="category", maintain_order="left")
    if "weight" not in rows.columns:
        rows = rows.with_columns(weight=pl.when(_status != "seed").then("sign"))
    if "spelling" not in rows.columns:
        rows = rows.with_columns(spelling=pl.col("term").replace(vocabulary.tokens, vocabulary.spellings))
    numbers = [name for name in ("weight", "confidence", LOG_ODDS) if name in rows.columns]
    return rows.with_columns(pl.col(numbers).cast(float).round(DECIMALS)).drop("sign")


def _seed_rows(seeds: Seeds, rows: pl.DataFrame) -> pl.DataFrame:
    """The seeds and verdicts, with what the method found out about them.

    A dimension's seeds are put on the scale of its learned terms, unless their weights are graded already.
    """
    table = seeds.lexicon.table
    entries = table.select("category", term=seeds.lexicon.keys)
    offered = entries.join(rows.filter(status="seed"), on=["category", "term"], how="left", maintain_order="left")
    is_seed = (_status == "seed") & pl.col("dimension").is_not_null()
    is_ungraded = (pl.col("weight").abs().fill_null(1) == 1).filter(is_seed).all().over("dimension")
    pulls = _status != "rejected"
    table = table.with_columns(
        weight=pl.coalesce(pl.when(is_seed & is_ungraded).then(offered["weight"]), "weight"),
        evidence=pl.coalesce(pl.when(pulls).then(offered["evidence"]), "evidence"),
    )
    if LOG_ODDS in rows.columns:
        table = table.with_columns(pl.when(pulls).then(offered[LOG_ODDS]).alias(LOG_ODDS))
    return table.with_columns(entries["term"].alias("#key"))


def assemble(
    seeds: Seeds, categories: list[Category], rows: pl.DataFrame, corpus: Corpus, size: int | None, run: dict[str, Any]
) -> Lexicon:
    growing = [category for category in categories if not category.is_absent]
    if "status" not in rows.columns:
        rows = _with_statuses(rows, categories, size)
    rows = _completed(rows, growing, corpus.vocabulary)
    new = rows.filter(_status != "seed").rename({"term": "#key", "spelling": "term"})
    table = pl.concat([_seed_rows(seeds, rows), new], how="diagonal_relaxed")
    is_countable = ~pl.col("#key").str.contains(HAS_WILDCARD) & (_status != "base")
    counts = pl.Series(term_counts(corpus, table["#key"].to_list()))
    table = table.with_columns(count=pl.when(is_countable).then(counts)).drop("#key")
    place = {category.name: number for number, category in enumerate(categories)}
    order = pl.col("category").replace_strict(place, default=len(place)), _status == "rejected"
    return finish_learning(Lexicon(table.sort(*order, maintain_order=True), run=run), seeds.source)
