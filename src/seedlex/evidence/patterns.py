"""Extraction patterns: the 4- and 5-grams around a term, such as "staff was _ and helpful"."""

from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, hstack

from seedlex.evidence.cooccurrence import positions
from seedlex.evidence.phrases import IdRuns, join_phrases, spaced_out
from seedlex.runtime.arrays import Flags, Int32s, Int64s, Integers
from seedlex.text.corpus import UNKNOWN, Corpus, Tokens

# Token ids are packed three to an integer, which sorts much faster than columns do.
_BITS = 21


@dataclass(frozen=True)
class Patterns:
    """The patterns that match two or more different terms. One that matches a single term can lead to no other."""

    counts: csr_array
    """Terms × patterns: how often each pattern matches each term."""
    term_totals: Int64s
    """Each term's matches with any pattern, those left out of `counts` included."""
    slots: Int32s
    """Patterns × 4: the token ids around the term, `UNKNOWN` where a 4-gram has none."""
    tokens: list[str]

    def text(self, pattern: int) -> str:
        words = ["" if token == UNKNOWN else self.tokens[token] for token in self.slots[pattern]]
        return " ".join([*words[:2], "_", *words[2:]]).strip()


def _pack(*columns: Integers) -> Int64s:
    return reduce(lambda key, column: key << _BITS | column, columns[1:], columns[0].astype(np.int64))


def _unpack(keys: pl.Series, columns: int) -> list[Int32s]:
    return [(keys.to_numpy() >> _BITS * n & 2**_BITS - 1).astype(np.int32) for n in reversed(range(columns))]


def _count_surroundings(tokens: Tokens, *, term_of: Int32s, phrases: IdRuns) -> pl.DataFrame:
    ids = spaced_out(join_phrases(tokens, phrases, len(term_of) - len(phrases)), 2, UNKNOWN)
    at = np.flatnonzero((term_of[ids[1:-1]] >= 0) & (ids[:-2] != UNKNOWN) & (ids[2:] != UNKNOWN)) + 1
    grams = {"head": _pack(ids[at - 2], ids[at - 1], ids[at + 1]), "tail": _pack(ids[at + 2], term_of[ids[at]])}
    return pl.DataFrame(grams).group_by("head", "tail").agg(count=pl.len().cast(pl.Int64))


def _shared(keys: Int64s, terms: Int32s) -> tuple[Int64s, Flags]:
    """Of rows in the order of their keys: those whose key has several terms, and whether each is its key's first."""
    first = np.diff(keys, prepend=-1) != 0
    group = first.cumsum()
    varied = np.bincount(group, ~first & (np.diff(terms, prepend=-1) != 0)) > 0
    rows = np.flatnonzero(varied[group])
    return rows, first[rows]


def find_patterns(corpus: Corpus, terms: ArrayLike, *, phrases: IdRuns = ()) -> Patterns:
    """Count the patterns around `terms`, given as ids as in `window_counts`. None crosses a text or holds a URL."""
    tokens = corpus.vocabulary.tokens
    tokens = tokens + [" ".join(tokens[token] for token in phrase) for phrase in phrases]
    grams = corpus.total(partial(_count_surroundings, term_of=positions(terms, len(tokens)), phrases=phrases))
    (far_left, left, right), (far_right, term) = _unpack(grams["head"], 3), _unpack(grams["tail"], 2)
    head, count = grams["head"].to_numpy(), grams["count"].to_numpy()
    # The rows come sorted by head and tail, which is the order of the first two shapes.
    five = (np.diff(head, prepend=-1) != 0) | (np.diff(far_right, prepend=-1) != 0)
    shapes = {(1, 1, 1, 1): five.cumsum(), (1, 1, 1, 0): head, (0, 1, 1, 1): _pack(left, right, far_right)}
    totals, blocks, slots = np.zeros(np.size(terms), np.int64), [], []
    for used, keys in shapes.items():
        rows = np.flatnonzero(((far_left != UNKNOWN) >= used[0]) & ((far_right != UNKNOWN) >= used[3]))
        rows = rows[np.argsort(keys[rows], kind="stable")]
        np.add.at(totals, term[rows], count[rows])
        kept, first = _shared(keys[rows], term[rows])
        rows = rows[kept]
        blocks.append(csr_array((count[rows], (term[rows], first.cumsum() - 1)), shape=(len(totals), first.sum())))
        surroundings = np.stack([slot[rows[first]] for slot in (far_left, left, right, far_right)], axis=1)
        slots.append(np.where(used, surroundings, UNKNOWN))
    return Patterns(hstack(blocks, format="csr"), totals, np.concatenate(slots), tokens)
