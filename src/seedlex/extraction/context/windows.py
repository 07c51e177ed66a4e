"""Texts cut into the stretches that the tagger reads at once: sentences, or overlapping parts of long ones."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.evidence.token_vectors import LONGEST_SENTENCE
from seedlex.runtime.arrays import Floats, Int64s
from seedlex.text.excerpts import excerpts
from seedlex.text.sentences import sentence_spans
from seedlex.text.words import token_table

MARGIN = 16
"""The tokens of context that a part of a long sentence has on each side of its core."""
_CORE = LONGEST_SENTENCE - 2 * MARGIN
_SHAPES = {
    "capitalised": r"^\p{Lu}",
    "upper": r"^\p{Lu}{2,}$",
    "digit": r"\d",
    "mark": r"^[^\p{L}\p{N}]",
}
SHAPE_FEATURES = len(_SHAPES) + 3


def ranges(starts: Int64s, sizes: Int64s) -> Int64s:
    """The ranges of these sizes from these starts, end to end."""
    return np.asarray(np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum()))


def bounds_of(sizes: Int64s) -> Int64s:
    return np.concatenate([[0], sizes.cumsum()])


class TokenTable:
    """The tokens of a batch of texts, numbered through the batch."""

    def __init__(self, texts: pa.LargeStringArray) -> None:
        table = token_table(texts).with_columns(
            previous=pl.col("end").shift().over("doc").fill_null(pl.col("start")),
        )
        openings = sentence_spans(texts).select("doc", "start", opens_sentence=True)
        table = table.join(openings, on=["doc", "start"], how="left", maintain_order="left").fill_null(False)
        doc, previous, start, end = (table[name].to_numpy() for name in ("doc", "previous", "start", "end"))
        self.table = table.with_columns(
            gap=excerpts(texts, doc, previous, start), spelling=excerpts(texts, doc, start, end)
        )

    def locate(self, spans: pl.DataFrame) -> pl.DataFrame:
        """Add the `first` and `last` token of each span. A span whose edges are not those of tokens is left out."""
        for edge, name in (("start", "first"), ("end", "last")):
            numbers = self.table.select("doc", edge, pl.int_range(pl.len()).alias(name))
            spans = spans.join(numbers, on=["doc", edge], maintain_order="left")
        return spans

    def places(self, spans: pl.DataFrame) -> pl.DataFrame:
        """Add `doc, start, end` to spans that are given by their `first` and `last` token."""
        first, last = spans["first"], spans["last"]
        return spans.with_columns(*self.table.select("doc", "start")[first], self.table["end"].gather(last))

    def words_within(self, spans: pl.DataFrame, texts: int) -> Int64s:
        """For each text, how many of its words lie in the located spans, which do not overlap."""
        covered = self.table[ranges(spans["first"].to_numpy(), (spans["last"] - spans["first"] + 1).to_numpy())]
        return np.bincount(covered.filter("is_word")["doc"].to_numpy(), minlength=texts)

    def sentence_starts(self, terms: pl.DataFrame) -> Int64s:
        """The first token of each sentence. None starts inside one of the located `terms`."""
        mask = self.table["opens_sentence"].to_numpy(writable=True)
        mask[ranges(terms["first"].to_numpy() + 1, (terms["last"] - terms["first"]).to_numpy())] = False
        return np.flatnonzero(mask)


@dataclass(frozen=True)
class Windows:
    """Window n reads `sizes[n]` tokens from `starts[n]`, and answers for the spans that begin in its core.

    Arrays about windows have a row per token of each window, so a token in an overlap has two.
    """

    starts: Int64s
    sizes: Int64s
    core_starts: Int64s
    core_ends: Int64s

    @classmethod
    def over(cls, tokens: TokenTable, terms: pl.DataFrame) -> "Windows":
        firsts = tokens.sentence_starts(terms)
        lengths = np.diff(firsts, append=len(tokens.table))
        parts = np.where(lengths <= LONGEST_SENTENCE, 1, -(-lengths // _CORE))
        part = ranges(np.zeros_like(parts), parts)
        first, length, count = (np.repeat(values, parts) for values in (firsts, lengths, parts))
        core_starts, core_ends = first + length * part // count, first + length * (part + 1) // count
        starts = np.maximum(core_starts - MARGIN, first)
        return cls(starts, np.minimum(core_ends + MARGIN, first + length) - starts, core_starts, core_ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: slice | Int64s) -> "Windows":
        return Windows(self.starts[chosen], self.sizes[chosen], self.core_starts[chosen], self.core_ends[chosen])

    @property
    def bounds(self) -> Int64s:
        return bounds_of(self.sizes)

    @property
    def tokens(self) -> Int64s:
        """The token of each row."""
        return ranges(self.starts, self.sizes)

    def owners(self, tokens: Int64s) -> Int64s:
        """The window in whose core each token lies."""
        return np.asarray(np.searchsorted(self.core_starts, tokens, "right") - 1)

    def read(self, tokens: TokenTable) -> tuple[pl.Series, Floats]:
        """For each row, the token as the encoder is to read it, and `SHAPE_FEATURES` flags."""
        opens = np.zeros(self.sizes.sum(), bool)
        opens[self.bounds[:-1]] = True
        rows = tokens.table.select("gap", "spelling")[self.tokens].with_columns(opens=opens)
        gap, word = pl.col("gap"), pl.col("spelling")
        hyphen = gap.str.contains(r"^\p{Pd}$") & ~pl.col("opens")
        lead = pl.when(hyphen).then(pl.lit("-")).when((gap != "") | pl.col("opens")).then(pl.lit(" ")).otherwise(gap)
        shapes = rows.select(
            *(word.str.contains(pattern).alias(name) for name, pattern in _SHAPES.items()),
            "opens",
            after_hyphen=hyphen,
            before_hyphen=hyphen.shift(-1, fill_value=False),
        )
        return rows.select(lead + word).to_series(), shapes.to_numpy().astype(np.float32)
