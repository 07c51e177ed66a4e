"""Extraction patterns: the 4- and 5-grams around a term, such as "staff was _ and helpful"."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from seedlex.evidence.cooccurrence import Phrases, positions
from seedlex.evidence.phrases import join_phrases, spaced_out
from seedlex.text.corpus import UNKNOWN, Corpus, Tokens

_OFFSETS = {"far_left": -2, "left": -1, "right": 1, "far_right": 2}
_SHAPES = (("far_left", "left", "right", "far_right"), ("far_left", "left", "right"), ("left", "right", "far_right"))


@dataclass(frozen=True)
class Patterns:
    """The patterns that match two or more different terms. One that matches a single term can lead to no other."""

    counts: csr_array
    """Terms × patterns: how often each pattern matches each term."""
    term_totals: NDArray[np.int64]
    """Each term's matches with any pattern, those left out of `counts` included."""
    slots: NDArray[np.int32]
    """Patterns × 4: the token ids around the term, `UNKNOWN` where a 4-gram has none."""
    tokens: list[str]

    def text(self, pattern: int) -> str:
        words = ["" if token == UNKNOWN else self.tokens[token] for token in self.slots[pattern]]
        return " ".join([*words[:2], "_", *words[2:]]).strip()


def _count_surroundings(tokens: Tokens, *, term_of: NDArray[np.int32], phrases: Phrases) -> pl.DataFrame:
    ids = spaced_out(join_phrases(tokens, phrases, len(term_of) - len(phrases)), 2, UNKNOWN)
    places = np.flatnonzero(term_of[ids] >= 0)
    grams = pl.DataFrame({name: ids[places + offset] for name, offset in _OFFSETS.items()})
    grams = grams.with_columns(term=term_of[ids[places]])
    return grams.group_by(grams.columns).agg(count=pl.len().cast(pl.Int64))


def find_patterns(corpus: Corpus, terms: ArrayLike, *, phrases: Phrases = ()) -> Patterns:
    """Count the patterns around `terms`, given as ids as in `window_counts`. None crosses a text or holds a URL."""
    tokens = corpus.vocabulary.tokens
    tokens = tokens + [" ".join(tokens[token] for token in phrase) for phrase in phrases]
    grams = corpus.total(partial(_count_surroundings, term_of=positions(terms, len(tokens)), phrases=phrases))
    totals, shared, term = np.zeros(np.size(terms), np.int64), [], pl.col("term")
    for shape in _SHAPES:
        matches = grams.filter(pl.all_horizontal(pl.col(shape) != UNKNOWN))
        np.add.at(totals, matches["term"].to_numpy(), matches["count"].to_numpy())
        unused = {name: pl.lit(UNKNOWN, pl.Int32) for name in _OFFSETS if name not in shape}
        shared.append(matches.filter((term.min() != term.max()).over(shape)).with_columns(**unused))
    table = pl.concat(shared).sort(*_OFFSETS).with_columns(pattern=pl.struct(*_OFFSETS).rle_id())
    slots = table.filter(pl.col("pattern").is_first_distinct()).select(*_OFFSETS).to_numpy()
    cells = table["term"].to_numpy(), table["pattern"].to_numpy()
    return Patterns(
        csr_array((table["count"].to_numpy(), cells), shape=(len(totals), len(slots))), totals, slots, tokens
    )
