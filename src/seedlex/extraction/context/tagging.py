"""What training and matching share: the lexicon as the network sees it, and spans from the network's scores."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from seedlex.extraction.context import crf
from seedlex.extraction.context.network import ForwardPass, Inputs, Weights
from seedlex.extraction.context.windows import Windows
from seedlex.runtime.arrays import Floats, Int64s
from seedlex.runtime.threads import one_blas_thread

_TOKENS_AT_ONCE = 256  # so that a pass stays in the processor's cache


def numbered(spans: pl.DataFrame, categories: Sequence[str]) -> pl.DataFrame:
    """The spans of these categories, with the `category_id` of each."""
    ids = pl.DataFrame({"category": categories, "category_id": range(len(categories))})
    return spans.join(ids, on="category", maintain_order="left")


def tags_of(spans: pl.DataFrame) -> tuple[Int64s, Int64s, Int64s]:
    return crf.span_tags(*(spans[name].to_numpy() for name in ("first", "last", "category_id")))


def lexicon_flags(terms: pl.DataFrame, tokens: Int64s, categories: int) -> Floats:
    """For each of `tokens` and each tag, the highest confidence of a term that would give the token that tag."""
    # A term that was seen once is less sure than its confidence of 1 says.
    trust = (terms["count"] / (terms["count"] + 0.5)).fill_null(1)
    covered, tags, term = tags_of(terms)
    first, size = tokens.min(), np.ptp(tokens) + 1
    near = (covered >= first) & (covered < first + size)
    flags = np.zeros((size, crf.tag_count(categories)), np.float32)
    np.maximum.at(flags, (covered[near] - first, tags[near]), (terms["confidence"] * trust).to_numpy()[term[near]])
    return np.asarray(flags[tokens - first])


def candidates(networks: Sequence[Weights], inputs: Inputs, windows: Windows) -> pl.DataFrame:
    """The spans that the networks together find likely: `first` and `last` token, `category_id`, `confidence`."""
    portions = np.array_split(np.arange(len(windows)), min(len(inputs.flags) // _TOKENS_AT_ONCE + 1, len(windows)) or 1)
    parts = (inputs.take(*inputs.rows(portion)) for portion in portions)
    with one_blas_thread:
        scores = np.vstack(
            [np.mean([ForwardPass(weights, part).scores for weights in networks], axis=0) for part in parts]
        )
    transitions = np.mean([weights["transitions"] for weights in networks], axis=0)
    spans = crf.likely_spans(scores, transitions, inputs.bounds)
    window = np.searchsorted(inputs.bounds, spans["first"], "right") - 1
    first, last = (windows.tokens[spans[name]] for name in ("first", "last"))
    in_core = (first >= windows.core_starts[window]) & (first < windows.core_ends[window])
    return spans.with_columns(first=first, last=last).filter(in_core)
