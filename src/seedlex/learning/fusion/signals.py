"""The signals that speak for or against a term's place in a category. Each is an array of terms × categories."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from seedlex.evidence.corpus_vectors import Floats, unit_rows
from seedlex.learning.fusion.leaning import text_leanings
from seedlex.learning.fusion.space import Space
from seedlex.learning.seeds import Category

Signals = dict[str, Floats]

GUESSES = {"best guesses": 25, "guesses": 150}
"""The rank at which a guess counts half, among `USUAL_VOTERS` or more."""
USUAL_VOTERS, GUESS_DECAY, RIVAL_MARGIN = 10_000, 1.5, 1.0
MOST_VERDICTS, VERDICT_NOISE = 1000, 0.3
PLAUSIBLE = 1.2
"""The standard score above which a term helps to judge the texts that it is in."""


class Contest:
    """Categories that compete for the terms of a space."""

    def __init__(self, space: Space, categories: list[Category]) -> None:
        self.space, self.categories = space, categories
        number = {category.name: place for place, category in enumerate(categories)}
        self.opposite = np.array([number[category.opposite or category.name] for category in categories])
        """The other pole of each category. For a plain category it is the category itself."""
        self.is_polar = self.opposite != np.arange(len(categories))
        self.seed_vectors = [space.locate(category.terms) for category in categories]
        self.seeds = self.marks(category.terms for category in categories)
        self.rejected = self.marks(category.rejected for category in categories)

    def marks(self, terms: Iterable[list[str]]) -> NDArray[np.bool_]:
        """Terms × categories, from a list of terms for each category."""
        marked = np.zeros((len(self.space.terms), len(self.categories)), bool)
        for column, listed in enumerate(terms):
            marked[self.space.rows(listed), column] = True
        return marked

    def standardised(self, values: Floats) -> Floats:
        voters = values[: self.space.voters]
        return np.asarray((values - voters.mean(axis=0)) / (voters.std(axis=0) + 1e-9), np.float32)

    def _contrasts(self, name: str, similarity: Floats) -> Signals:
        """A similarity; its lead over the other pole; any rival's lead over it; and its dimension's lead."""
        own = self.standardised(similarity)
        dimension = self.standardised(own + own[:, self.opposite])
        behind, lead = np.zeros_like(own), np.zeros_like(own)
        for column, opposite in enumerate(self.opposite):
            if rivals := [rival for rival in range(len(self.opposite)) if rival not in (column, opposite)]:
                behind[:, column] = np.maximum(own[:, rivals].max(axis=1) - own[:, column], 0)
                lead[:, column] = dimension[:, column] - dimension[:, rivals].max(axis=1)
        return {
            name: own,
            f"{name} pole": own - own[:, self.opposite],
            f"{name} rival": behind,
            f"{name} dimension": lead * self.is_polar,
        }

    def from_seeds(self) -> Signals:
        """Similarity to the mean seed in each view, and in all views at once after whitening; links to seeds."""
        space = self.space
        centres = np.stack([vectors.mean(axis=0) for vectors in self.seed_vectors], axis=1)
        signals = self._contrasts("whitened", space.joint @ (space.whitening[0] @ centres))
        for view in ("encoder", "pieces", "near"):
            if columns := space.columns.get(view):
                signals |= self._contrasts(view, space.joint[:, columns] @ centres[columns])
        return signals | self._links_to_seeds() | {name: prior[:, None] for name, prior in space.priors.items()}

    def _links_to_seeds(self) -> Signals:
        space, signals = self.space, {}
        seeds = self.seeds[: space.voters].astype(np.float32)
        if "synonym" in space.links:
            links = space.links["synonym"] + space.links["form"]
            one_step = links @ seeds
            signals["path to seeds"] = np.sqrt(one_step + links @ one_step[: space.voters])
        if "listed" in space.links:
            signals["listed with seeds"] = listed = np.sqrt(space.links["listed"] @ seeds)
            signals["listed with opposite seeds"] = listed[:, self.opposite] * self.is_polar
        return signals

    def with_verdicts(self, scores: Floats) -> Floats:
        """The voters' scores, with seeds at the top and rejected terms at no more than the mean."""
        voters = self.space.voters
        scores, seeds, rejected = scores[:voters], self.seeds[:voters], self.rejected[:voters]
        lowered = np.where(rejected, np.minimum(scores, scores.mean(axis=0)), scores)
        return np.where(seeds, scores.max(axis=0), lowered)

    def _from_guesses(self, scores: Floats) -> Signals:
        """Ridge regressions on soft labels that fall with rank. A term that a rival clearly wins is labelled 0."""
        space = self.space
        signals: Signals = {}
        ranks = np.empty_like(scores)
        np.put_along_axis(ranks, np.argsort(-scores, axis=0, kind="stable"), np.arange(len(scores))[:, None], axis=0)
        contends = scores >= scores.max(axis=1, keepdims=True) - RIVAL_MARGIN
        inverse, self_similarity = space.whitening
        for name, halfway in GUESSES.items():
            labels = contends / (1 + (ranks / (halfway * min(space.voters / USUAL_VOTERS, 1) ** 0.5)) ** GUESS_DECAY)
            fitted = space.joint @ (inverse @ (space.joint[: space.voters].T @ (labels - labels.mean(axis=0))))
            fitted[: space.voters] -= self_similarity * labels  # No term vouches for itself.
            signals |= self._contrasts(name, fitted)
        return signals

    def from_scores(self, scores: Floats) -> Signals:
        """What the other terms' scores say: through the vectors, and through the votes of linked terms."""
        judged = self.with_verdicts(scores)
        signals = self._from_guesses(judged)
        own, voting = self.standardised(scores), self.standardised(judged)
        for name, links in self.space.links.items():
            votes, linked = links @ voting, links.sum(axis=1)[:, None] * own
            signals[name], signals[f"{name} self"] = votes, linked
            signals[f"{name} opposite"] = (votes - linked)[:, self.opposite] * self.is_polar
        return signals

    def nearness_to_rejected(self) -> Floats:
        """From 0 to about 1: a kernel regression that is 1 at the rejected terms and 0 at the seeds."""
        space = self.space
        nearness = np.zeros((len(space.terms), len(self.categories)), np.float32)
        for column, category in enumerate(self.categories):
            if category.rejected:
                rejected = space.locate(category.rejected[:MOST_VERDICTS])
                judged = unit_rows(np.vstack([rejected, self.seed_vectors[column][:MOST_VERDICTS]]))
                kernel = np.maximum(judged @ judged.T, 0) ** 2 + VERDICT_NOISE * np.eye(len(judged), dtype=np.float32)
                pushes = np.linalg.solve(kernel, (np.arange(len(judged)) < len(rejected)).astype(np.float32))
                nearness[:, column] = np.maximum(space.joint @ judged.T / space.lengths[:, None], 0) ** 2 @ pushes
        return nearness

    def from_texts(self, scores: Floats) -> Signals:
        """For a pole: how far the texts that use a term lean its way, going by the other terms' scores."""
        leaning = np.zeros_like(scores)
        poles = np.flatnonzero(self.opposite > np.arange(len(self.opposite)))
        if self.space.usage and len(poles):
            strength = np.zeros_like(scores)
            strength[: self.space.voters] = np.maximum(self.standardised(self.with_verdicts(scores)) - PLAUSIBLE, 0)
            leaning[:, poles] = text_leanings(self.space.usage, (strength - strength[:, self.opposite])[:, poles])
            leaning[:, self.opposite[poles]] = -leaning[:, poles]
        return {"texts": leaning}
