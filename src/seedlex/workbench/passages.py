"""The texts or sentences that may be coded: a random sample to test with, and the others to learn from."""

from itertools import pairwise
from typing import Any

import polars as pl

from seedlex.errors import InputError, argument
from seedlex.matcher import Matcher
from seedlex.tables.code_table import TEST, TRAIN
from seedlex.text.arrow import to_arrow
from seedlex.text.sample import is_set_aside, text_hashes
from seedlex.text.sentences import sentence_spans

MOST_PASSAGES = 20_000  # in each queue; more would slow each step, and offer no better ones
_CONTEXT = 200  # characters shown on either side of a sentence


def ids_of(texts: pl.Series) -> pl.Series:
    """By which the page names a text."""
    return pl.Series("id", text_hashes(texts)).cast(pl.String)


def passages(texts: pl.Series, *, sentences: bool) -> pl.DataFrame:
    """`queue, doc, start, text, id`, in a random order that is the same for every coder and in every session.

    The test queue is a sample of rows, so it has a repeated text as often as that was drawn.
    """
    rows = texts.to_frame("text").with_row_index("doc").filter(pl.col("text").str.contains(r"\S"))
    rows = _drawn(rows.with_columns(start=0), pl.when(is_set_aside(pl.col("draw"))).then(pl.lit(TEST)))
    if sentences:
        spans = sentence_spans(to_arrow(rows["text"])).cast(pl.Int64)
        start = pl.lit(spans["start"])
        cut = pl.col("text").str.slice(start, pl.lit(spans["end"]) - start)
        rows = _drawn(rows[spans["doc"]].with_columns(text=cut, start=start), pl.col("queue"))
    is_test = pl.col("queue") == TEST
    rows = rows.filter(is_test | (~is_test.any().over("text") & pl.col("text").is_first_distinct()))
    return rows.select("queue", "doc", "start", "text", ids_of(rows["text"]))


def check_unit_of_codes(codes: pl.DataFrame, texts: pl.Series, *, sentences: bool) -> None:
    """Coded sentences and coded texts together would be a sample of neither."""
    rows = (
        codes.select("text", pl.col("doc").cast(pl.UInt32, strict=False))
        .drop_nulls()
        .filter(pl.col("doc") < len(texts))
    )
    rows = rows.with_columns(whole=texts.gather(rows["doc"]).str.strip_chars(), text=pl.col("text").str.strip_chars())
    found = rows.filter(pl.col("whole").str.contains(pl.col("text"), literal=True))
    parts = found.filter(pl.col("text") != pl.col("whole")).height
    wholes = (sentence_spans(to_arrow(found["text"]))["doc"].unique_counts() > 1).sum()
    if (wholes > parts) if sentences else (parts > wholes):
        earlier, remedy = ("whole texts", "without") if sentences else ("sentences", "with")
        setting = argument("sentences", True)
        raise InputError(f"The codes so far are of {earlier}. To go on coding, start the review {remedy} {setting}.")


def _drawn(rows: pl.DataFrame, queue: pl.Expr) -> pl.DataFrame:
    copy = pl.int_range(pl.len()).over("text")
    lots = rows.select(pl.when(copy == 0).then("text").otherwise(pl.format("{}\n{}", "text", copy))).to_series()
    rows = rows.with_columns(draw=text_hashes(lots)).with_columns(queue=queue.fill_null(TRAIN)).sort("draw")
    return rows.filter(pl.int_range(pl.len()).over("queue") < MOST_PASSAGES)


def shown(text: str, start: int, whole: str, matcher: Matcher | None) -> dict[str, Any]:
    """A passage for the page: its `parts`, each with the categories that match there, and the text around it."""
    matches = matcher.find(text) if matcher else []
    cuts = sorted({0, len(text), *(match.start for match in matches), *(match.end for match in matches)})
    categories: dict[int, dict[str, None]] = {}
    for match in matches:
        categories.setdefault(match.start, {})[match.category] = None
    before, following = whole[:start], whole[start + len(text) :]
    return {
        "parts": [{"text": text[at:to], "categories": list(categories.get(at, ()))} for at, to in pairwise(cuts)],
        "before": f"…{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before,
        "following": f"{following[:_CONTEXT]}…" if len(following) > _CONTEXT else following,
    }
