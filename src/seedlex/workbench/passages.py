"""The texts or sentences that may be coded, parted once and for all between learning and measuring."""

from itertools import pairwise
from typing import Any

import polars as pl

from seedlex.matcher import Matcher
from seedlex.tables.codes import TEST, TRAIN
from seedlex.text.batches import to_arrow
from seedlex.text.sample import text_hashes
from seedlex.text.sentences import sentence_spans

MOST_PASSAGES = 20_000  # in each queue; more would slow each step, and offer no better ones
_SET_ASIDE = 3  # one text in this many may come up in the random sample, and is never learned from
_CONTEXT = 200  # characters shown on either side of a sentence


def passages(texts: pl.Series, *, sentences: bool) -> pl.DataFrame:
    """`id, queue, doc, start, text` for distinct passages, in a random order that is the same in every session."""
    rows = texts.to_frame("text").with_row_index("doc").filter(pl.col("text").str.contains(r"\S"))
    rows = _drawn(rows.with_columns(start=0), pl.when(pl.col("draw") % _SET_ASIDE == 0).then(pl.lit(TEST)))
    if sentences:
        spans = sentence_spans(to_arrow(rows["text"])).cast(pl.Int64)
        start = pl.lit(spans["start"])
        cut = pl.col("text").str.slice(start, pl.lit(spans["end"]) - start)
        rows = _drawn(rows[spans["doc"]].with_columns(text=cut, start=start), pl.col("queue"))
    return rows.select("queue", "doc", "start", "text", id=pl.col("draw").cast(pl.String))


def _drawn(rows: pl.DataFrame, queue: pl.Expr) -> pl.DataFrame:
    rows = rows.with_columns(draw=text_hashes(rows["text"])).with_columns(queue=queue.fill_null(TRAIN))
    rows = rows.unique("draw", keep="first").sort("draw")
    return rows.filter(pl.int_range(pl.len()).over("queue") < MOST_PASSAGES)


def marked(passage: dict[str, Any], whole: str, matcher: Matcher) -> dict[str, Any]:
    """A passage for the page: its `parts`, each with the categories that match there, and the text around it."""
    text, start = passage["text"], passage["start"]
    matches = matcher.find(text)
    cuts = sorted({0, len(text), *(match.start for match in matches), *(match.end for match in matches)})
    categories: dict[int, dict[str, None]] = {}
    for match in matches:
        categories.setdefault(match.start, {})[match.category] = None
    end = start + len(text)
    before, following = whole[:start], whole[end:]
    return {
        "id": passage["id"],
        "parts": [{"text": text[at:to], "categories": list(categories.get(at, ()))} for at, to in pairwise(cuts)],
        "before": f"…{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before,
        "following": f"{following[:_CONTEXT]}…" if len(following) > _CONTEXT else following,
    }
