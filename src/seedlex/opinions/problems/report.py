"""The problems of a corpus as tables, with their quotes and the low ratings that none explains."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.lexicon import Lexicon, verdicts
from seedlex.matching.searcher import with_carried
from seedlex.opinions.problems.figures import compared, ranked
from seedlex.opinions.problems.finding import ProblemFinder
from seedlex.opinions.review_columns import RATING, group_values, is_low
from seedlex.scoring.chances import YES_FROM
from seedlex.tables.headers import free_name
from seedlex.text.arrow import to_polars
from seedlex.text.batches import Batch
from seedlex.text.sample import text_hashes

QUOTES = 3  # of a problem
QUOTE_CHARACTERS = (30, 200)
SHOWN_TERMS = 8
UNEXPLAINED = 8  # texts that are shown
UNEXPLAINED_CHARACTERS = 400


@dataclass(frozen=True)
class ProblemReport:
    """What `problems` found."""

    table: pl.DataFrame
    """A row per problem: `rank, problem, reviews, share, mean_rating, stars_each, stars_lost, terms, quote`."""
    mentions: pl.DataFrame
    """A row per text and problem: `doc`, the carried columns, `problem, rank, start, end, sentence, words, chance`."""
    quotes: pl.DataFrame
    """`problem, doc, id, rating, sentence`"""
    table_by: pl.DataFrame | None
    """With `by`, a row per group and problem: its `share`, the `other_share`, whether it `differs`, and a `quote`."""
    texts: int
    negative: int
    """The number of texts whose rating is in the lower half of the scale."""
    unexplained: int
    """The number of those that have no problem."""
    unexplained_texts: pl.DataFrame
    """`doc, id, rating, text` of a few of them, drawn at random from the lowest rating."""
    lexicon: Lexicon
    """Save it to edit it, and to apply it to other texts."""


class ProblemBatch(NamedTuple):
    texts: pl.DataFrame  # `doc, id, rating, group` of each
    found: pl.DataFrame  # the finder's rows, with `doc` counted from the corpus's start
    carried: pl.DataFrame  # the corpus's own columns, for each of those rows
    unexplained: pl.DataFrame  # `doc, text, draw`: the candidates to be shown


def read_batch(finder: ProblemFinder, by: str | None, batch: Batch) -> ProblemBatch:
    docs, found = np.arange(len(batch.texts)), finder.find(batch.texts)
    ids = batch.columns["id"].cast(pl.String) if "id" in batch.columns.columns else pl.lit(None, pl.String)
    texts = pl.DataFrame({"doc": docs + batch.first, "rating": batch.columns[RATING], "group": group_values(batch, by)})
    rest = texts.with_columns(text=to_polars(batch.texts), draw=text_hashes(batch.texts))
    rest = rest.filter(~np.isin(docs, found["doc"])).drop_nulls(["rating", "text"]).sort("rating", "draw")
    own = batch._replace(columns=batch.columns.drop(RATING))
    return ProblemBatch(
        texts.with_columns(id=ids),
        found.with_columns(pl.col("doc") + batch.first),
        with_carried(found.drop("doc").with_columns(rank=0), own, found["doc"].to_numpy()).drop(*found.columns, "rank"),
        rest.head(UNEXPLAINED).select("doc", "text", "draw"),
    )


def _in_quoting_order(found: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """First the sentences of low ratings that complain by themselves, and plainly of this problem. Ties are drawn."""
    rows = found.hstack(texts.select("id", "rating", "group", low=is_low(texts["rating"]))[found["doc"]])
    name = pl.col("problem").str.to_lowercase().str.extract_all(r"\w+")
    missing = name.list.set_difference(pl.col("sentence").str.to_lowercase().str.extract_all(r"\w+"))
    flaws = [
        missing.list.len() == name.list.len(),
        ~pl.col("low").fill_null(True),
        pl.col("chance") < pl.col("chance").max().over("doc", "start"),
        pl.col("chance") < YES_FROM,
        pl.col("tone") >= 0,
        ~pl.col("sentence").str.len_chars().is_between(*QUOTE_CHARACTERS),
        pl.col("words").str.count_matches(",") == 0,
    ]
    order = pl.sum_horizontal(flaws), pl.lit(text_hashes(rows["sentence"]))
    return rows.sort(*order, "doc").unique(["problem", "sentence", "group"], keep="first", maintain_order=True)


def _by_group(
    found: pl.DataFrame, texts: pl.DataFrame, table: pl.DataFrame, quoted: pl.DataFrame, by: str
) -> pl.DataFrame:
    counts = found.group_by(group=texts["group"].gather(found["doc"]), name="problem").agg(
        reviews=pl.len().cast(pl.Int64)
    )
    counts = table.select(name="problem").join(counts, "name", maintain_order="left")
    rows = compared(counts, texts.group_by("group").agg(texts=pl.len().cast(pl.Int64))).rename({"name": "problem"})
    quotes = quoted.group_by("group", "problem").agg(quote=pl.first("sentence"))
    rows = rows.join(table["problem", "rank"], "problem", maintain_order="left")
    rows = rows.join(quotes, ["group", "problem"], "left", maintain_order="left")
    rows = rows.select("group", "problem", "rank", pl.exclude("group", "problem", "rank"))
    return rows.rename({"group": free_name(by, rows.columns[1:], "_corpus")})


def problem_report(batches: Iterable[ProblemBatch], lexicon: Lexicon, by: str | None) -> ProblemReport:
    texts, found, carried, rest = (pl.concat(parts, how="vertical_relaxed") for parts in zip(*batches, strict=True))
    quoted = _in_quoting_order(found, texts)
    quotes = quoted.unique(["problem", "sentence"], keep="first", maintain_order=True)
    quotes = quotes.filter(pl.int_range(pl.len()).over("problem") < QUOTES)
    terms = lexicon.resolved().filter(verdicts.matches()).group_by(problem="category")
    table = (
        ranked(found, texts["rating"])
        .join(
            terms.agg(terms=pl.col("term").head(SHOWN_TERMS).str.join(", ")), "problem", "left", maintain_order="left"
        )
        .join(quotes.group_by("problem").agg(quote=pl.first("sentence")), "problem", "left", maintain_order="left")
    )
    ranks = found.select("problem").join(table, "problem", "left", maintain_order="left")["rank"]
    mentions = found.select("doc", *carried, "problem", ranks, "start", "end", "sentence", "words", "chance")
    negative = texts.filter(is_low(texts["rating"]))
    shown = negative.join(rest, "doc").sort("rating", "draw").head(UNEXPLAINED)
    is_long = pl.col("text").str.len_chars() > UNEXPLAINED_CHARACTERS
    text = pl.when(is_long).then(pl.col("text").str.head(UNEXPLAINED_CHARACTERS) + "…").otherwise("text")
    return ProblemReport(
        table=table,
        mentions=mentions.sort("doc", "rank"),
        quotes=quotes.select("problem", "doc", "id", "rating", "sentence"),
        table_by=None if by is None else _by_group(found, texts, table, quoted, by),
        texts=len(texts),
        negative=len(negative),
        unexplained=len(negative.join(found, "doc", "anti")),
        unexplained_texts=shown.select("doc", "id", "rating", text),
        lexicon=lexicon,
    )
