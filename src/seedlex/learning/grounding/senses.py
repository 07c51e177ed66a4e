"""Whether a term's passages are like those of a category's other seeds, or show that it has another sense here."""

import numpy as np
from scipy.sparse import csr_array

from seedlex.evidence.corpus_vectors import row_lengths
from seedlex.learning.grounding.passage_embedding import PassageEmbedding
from seedlex.runtime.arrays import Doubles, Flags, Floats, Int64s

OTHER_PASSAGES = 8  # of the other seeds; with fewer there is nothing to compare with
LEAST_USUAL = 1.0  # standard deviations; where the seeds' passages are less alike, none stands out


class SenseTest:
    """For one category. `by_term` is terms × passages, with 1 for a use, and `seeds` are rows of it."""

    def __init__(self, embedding: PassageEmbedding, by_term: csr_array, seeds: Int64s) -> None:
        self._embedding, self._by_term = embedding, by_term
        self._counts = by_term[seeds].sum(axis=1)
        # A frequent seed says more about the category, but must not speak for it alone.
        self._sums = by_term[seeds] @ embedding.vectors / np.sqrt(self._counts.clip(1))[:, None]
        own = self._likeness(seeds, seeds[:, None] == seeds)
        self._usual = float(np.average(own, weights=np.sqrt(self._counts) + 1e-6))

    def _likeness(self, rows: Int64s, left_out: Flags) -> Floats:
        """How like the seeds' passages those of some terms are, in standard deviations of a passage."""
        uses, directions = self._by_term[rows], ~left_out @ self._sums
        means = uses @ self._embedding.vectors / uses.sum(axis=1).clip(1)[:, None]
        spread = row_lengths(directions * np.sqrt(self._embedding.variances / len(self._embedding.vectors)))
        return np.asarray((means * directions).sum(axis=1) / (spread + 1e-6), np.float32)

    def are_foreign(self, rows: Int64s, left_out: Flags, share: Doubles | float) -> Flags:
        """Whether each row has less than a share of the seeds' usual likeness.

        `left_out` is rows × seeds: the seeds that a term is not compared with, such as those that it holds.
        """
        is_judged = (~left_out @ self._counts >= OTHER_PASSAGES) & (self._usual >= LEAST_USUAL)
        return np.asarray(is_judged & (self._likeness(rows, left_out) < share * self._usual))
