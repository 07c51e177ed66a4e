"""A line of evidence for each term: what its passages showed, a typical context, and the nearest seed."""

import numpy as np
from scipy.sparse import csr_array, hstack

from seedlex.errors import counted
from seedlex.language import is_content
from seedlex.learning.codes import CODED_SO
from seedlex.learning.grounding.passage_scores import PassageScores
from seedlex.learning.grounding.relevance import summed_leanings
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Floats, Int64s

CONTENT_APPEAL = 4  # how much a neighbour that is a content word is preferred
RARITY_POWER = 0.3  # how much a rare one is
FIRST_MEETING = 0.9  # the part of a count that is taken off, since one meeting says little
NEAR_SCORE = 2  # from this score on, a term's nearest seed is named


def _strongest(cells: csr_array) -> Int64s:
    """The column of each row's largest cell, or -1 if it has none above 0."""
    rows = np.repeat(np.arange(cells.shape[0]), np.diff(cells.indptr))
    order = np.lexsort((cells.indices, -cells.data, rows))
    order = order[cells.data[order] > 0]
    found, first = np.unique(rows[order], return_index=True)
    columns = np.full(cells.shape[0], -1)
    columns[found] = cells.indices[order[first]]
    return columns


class Explainer:
    def __init__(self, features: TermFeatures, passage_scores: PassageScores) -> None:
        self._features, present = features, features.uses.present
        self._chances: Floats = present.T @ passage_scores.chances
        self._leanings = summed_leanings(features, passage_scores)
        self._coded: Floats = present.T @ (~np.isnan(passage_scores.codes)).astype(np.float32)
        self._members: Floats = present.T @ np.nan_to_num(passage_scores.codes)
        sources = features.embedding.passages.sources
        self._unit = "text" if len(np.unique(sources)) == len(sources) else "passage"
        assert features.space.usage
        self._usage = features.space.usage
        vocabulary, ids = self._usage.corpus.vocabulary, np.arange(1, self._usage.before.shape[1] + 1)
        appeal = np.where(is_content(vocabulary, features.embedding.passages.language)[ids], CONTENT_APPEAL, 1)
        self._appeal = np.tile(vocabulary.is_word[ids] * appeal / vocabulary.counts[ids] ** RARITY_POWER, 2)

    def _contexts(self, rows: Int64s) -> dict[int, str]:
        """By row, the term with its most typical neighbour."""
        usage, space = self._usage, self._features.space
        rows, width = rows[rows < len(space.terms)], usage.before.shape[1]
        counts = csr_array(hstack([usage.before[rows], usage.after[rows]]), dtype=float)
        counts.data = (counts.data - FIRST_MEETING) * self._appeal[counts.indices]
        terms, contexts = space.spelled([space.terms[row] for row in rows]), {}
        for row, term, column in zip(rows.tolist(), terms, _strongest(counts).tolist(), strict=True):
            if column >= 0:
                neighbour = usage.corpus.vocabulary.spellings[column % width + 1]
                contexts[row] = f"{neighbour} {term}" if column < width else f"{term} {neighbour}"
        return contexts

    def _nearest_seeds(self, rows: Int64s, column: int) -> dict[int, str]:
        features, space, category = self._features, self._features.space, self._features.categories[column]
        rows = rows[(features.scores[rows, column] >= NEAR_SCORE) & ~features.seeds[rows, column]]
        view, seeds = space.columns["encoder"], space.spelled(category.terms, category.written)
        likeness = space.joint[rows, view] @ features.ranking.expansion.seed_vectors[column][:, view].T
        return {row: seeds[seed] for row, seed in zip(rows.tolist(), likeness.argmax(axis=1).tolist(), strict=True)}

    def _what_texts_showed(self, row: int, column: int) -> str:
        name, passages = self._features.categories[column].name, int(self._features.uses.passages[row])
        if not passages:
            return "in none of the texts read"
        line = f"in {counted(passages, self._unit)}"
        if self._features.is_polar[column]:
            line += f", leaning {self._leanings[row, column] / passages:+.1f} SD to {name}"
        else:
            line += f", on average {self._chances[row, column] / passages:.0%} likely {name}"
        if coded := int(self._coded[row, column]):
            line += f"; {CODED_SO} {self._members[row, column]:,.0f} of {coded:,}"
        return line

    def lines(self, rows: Int64s, column: int) -> list[str]:
        contexts, nearest, lines = self._contexts(rows), self._nearest_seeds(rows, column), []
        for row in rows.tolist():
            parts = [self._what_texts_showed(row, column)]
            if row in contexts:
                parts.append(f"as in “{contexts[row]}”")
            if row in nearest:
                parts.append(f"near {nearest[row]}")
            lines.append("; ".join(parts))
        return lines
