"""Matches as users get them: the `Match` objects of `find`, and the columns of a table."""

from collections.abc import Mapping
from html import escape
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from seedlex.runtime.arrays import Flags, Int64s, Records
from seedlex.runtime.kernels import kernel
from seedlex.text.arrow import buffers
from seedlex.text.excerpts import cut_bytes


class _MatchFields(NamedTuple):
    start: int
    end: int
    text: str
    term: str
    category: str
    weight: float
    confidence: float
    negated: bool = False
    variant: bool = False


class Match(_MatchFields):
    """One term of one category, found at `text[start:end]` of the original text."""

    _entry: Mapping[str, Any] = MappingProxyType({})

    @property
    def entry(self) -> dict[str, Any]:
        """The lexicon's row by column, your own included, as in `match.entry["id"]`. A blank cell is None."""
        return dict(self._entry)


class Matches(list[Match]):
    """A list of matches that a notebook shows as highlighted text."""

    __slots__ = ("text",)
    text: str

    def _repr_html_(self) -> str:
        stretches: list[list[Match]] = []  # matches that overlap share one highlight
        end = 0
        for match in self:
            if match.start >= end:
                stretches.append([])
            stretches[-1].append(match)
            end = max(end, match.end)
        parts, end = [], 0
        for stretch in stretches:
            start, previous, end = stretch[0].start, end, max(match.end for match in stretch)
            labels = ", ".join(dict.fromkeys("not " * match.negated + match.category for match in stretch))
            colour = "#f9d3cf" if (stretch[0].weight < 0) != stretch[0].negated else "#cfe8f9"
            parts.append(
                f'{escape(self.text[previous:start])}<mark style="background:{colour};color:#111;padding:.1em .3em;'
                f'border-radius:.3em">{escape(self.text[start:end])} <small>{escape(labels)}</small></mark>'
            )
        return f'<div style="white-space:pre-wrap;line-height:2">{"".join(parts)}{escape(self.text[end:])}</div>'


class HitColumns(NamedTuple):
    doc: Int64s
    start: Int64s
    end: Int64s
    text: pl.Series
    row: pl.Series
    negated: Flags


@kernel
def _spread(
    hits: Records, offsets: Int64s, places: Int64s, bounds: Int64s, rows: NDArray[np.uint32], negated: Flags
) -> None:
    for at in range(len(hits)):
        hit = hits[at]
        first = offsets[hit["doc"]]
        places[0, at], places[1, at], places[2, at] = hit["doc"], hit["start"], hit["end"]
        bounds[0, at], bounds[1, at] = first + hit["first_byte"], first + hit["last_byte"]
        rows[at], negated[at] = hit["row"], hit["negated"]


def hit_columns(texts: pa.LargeStringArray, hits: Records) -> HitColumns:
    (data, offsets), _ = buffers(texts)
    places, bounds = np.empty((3, len(hits)), np.int64), np.empty((2, len(hits)), np.int64)
    rows, negated = np.empty(len(hits), np.uint32), np.empty(len(hits), bool)
    _spread(hits, offsets, places, bounds, rows, negated)
    return HitColumns(places[0], places[1], places[2], cut_bytes(data, bounds[0], bounds[1]), pl.Series(rows), negated)
