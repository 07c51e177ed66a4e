"""Score only the words near a target, as in the tone around "immigra*"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from seedlex.errors import InputError, argument
from seedlex.matching.engine import Engine
from seedlex.runtime.arrays import Flags, Int64s, Records
from seedlex.text.encoding import encode, word_flags
from seedlex.text.terms import term_keys

WINDOW = 10  # words on each side of a target


class Nearby(NamedTuple):
    hits: Records
    tallies: Int64s  # each text's words in the windows, and those of them that the hits cover
    targets: Int64s  # by text


def _within(starts: Int64s, ends: Int64s, size: int) -> Flags:
    """Which of so many places lie in one of the ranges."""
    depth = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return np.asarray(depth.cumsum()[:size] > 0)


def _running(flags: Flags) -> Int64s:
    """How many flags are set before each place, and before the end."""
    return np.concatenate([[0], flags.cumsum()])


class Targets:
    def __init__(self, terms: Sequence[str], window: int) -> None:
        if window < 1:
            raise InputError(f"The window is a number of words on each side, such as 10. It cannot be {window}.")
        terms = [term for term, key in zip(terms, term_keys(terms), strict=True) if key]
        if not terms:
            raise InputError(f"The targets have no word. Name some, as in {argument('near', ['immigra*', 'asylum'])}.")
        self._engine, self._window = Engine.for_terms(terms), window

    def nearby(self, texts: pa.LargeStringArray, hits: Records) -> Nearby:
        """The hits and words in the windows. The targets themselves are left out, and no word counts twice.

        The hits come from the whole texts, so a negator just outside a window still negates.
        """
        encoded, _ = encode(texts)
        bounds, is_word = encoded.bounds, word_flags(encoded)
        # Offsets led by their text's number sort across the batch.
        token_docs = np.repeat(np.arange(len(texts)), np.diff(bounds)) << 32
        token_starts, token_ends = token_docs + encoded.spans[:, 0], token_docs + encoded.spans[:, 1]

        def tokens_of(found: Records) -> tuple[Int64s, Int64s]:
            base = found["doc"].astype(np.int64) << 32
            first = np.searchsorted(token_ends, base + found["start"], "right")
            return first, np.searchsorted(token_starts, base + found["end"])

        targets, _ = self._engine.search_batch(texts)
        (first, last), doc = tokens_of(targets), targets["doc"]
        words_before, window = _running(is_word), min(self._window, len(is_word))
        left = np.maximum(np.searchsorted(words_before, words_before[first] - window), bounds[doc])
        right = np.minimum(np.searchsorted(words_before, words_before[last] + window), bounds[doc + 1])
        near = _within(left, right, len(is_word)) & ~_within(first, last, len(is_word))

        (first, last), near_before = tokens_of(hits), _running(near)
        kept = near_before[last] > near_before[first]
        covering = kept & hits["counted"]
        covered = _within(first[covering], last[covering], len(is_word))
        tallies = [np.diff(_running(is_word & counted)[bounds]) for counted in (near, near & covered)]
        return Nearby(hits[kept], np.column_stack(tallies), np.bincount(doc, minlength=len(texts)))
