"""Distil the passages' scores into log odds for a few terms, for `classify`, by elastic-net logistic regression."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, diags_array
from scipy.special import expit, logit

from seedlex.learning.grounding.passage_scores import BEST_CUT
from seedlex.learning.grounding.term_statistics import TermStatistics
from seedlex.runtime.arrays import Doubles, Flags, Floats, Int32s, Int64s
from seedlex.runtime.kernels import kernel
from seedlex.scoring.chances import NEGATED_SHARE, length_factors

SCREENED = 2000  # terms that are tried as hints
RIDGE = 0.05
LASSO = 0.05  # only while hints are chosen
SEED_CONFIDENCE = 0.5  # the least that a seed is taken to have
HIGHEST_BASE = -2.0  # however common a category is in its corpus, a text without any sign of it is a clear no
SHARPNESS = 1.7  # the fit sees log odds so much larger, which spends the rows on the texts near a yes
MOST_STRETCH = 2  # of the terms' log odds, to reach the number of yeses that the passages' scores give
SWEEPS = 12
LEAST_OF_A_MATCH = 0.5  # log odds in a passage of usual length


class Odds(NamedTuple):
    base: float
    terms: Doubles


@kernel
def _descend(
    bounds: Int32s, rows: Int32s, values: Floats, targets: Doubles, prior: Doubles, lowest: Doubles, lasso: Doubles
) -> tuple[float, Doubles]:
    """Logistic regression on the columns of a sparse matrix, by a Newton step for one column at a time."""
    odds, base = np.zeros(len(prior)), min(np.log(targets.mean() / (1 - targets.mean())), HIGHEST_BASE)
    sums = np.full(len(targets), base)
    chances = 1 / (1 + np.exp(-sums))
    for sweep in range(SWEEPS):
        for term in range(len(odds)):
            if odds[term] == 0 and sweep % 4:  # Most terms that were left out stay out.
                continue
            slope = curvature = 0.0
            for cell in range(bounds[term], bounds[term + 1]):
                chance = chances[rows[cell]]
                slope += values[cell] * (targets[rows[cell]] - chance)
                curvature += values[cell] ** 2 * chance * (1 - chance)
            pull = slope + curvature * odds[term] + RIDGE * prior[term]
            best = max(np.sign(pull) * max(abs(pull) - lasso[term], 0) / (curvature + RIDGE), lowest[term])
            step = min(max(best - odds[term], -1.5), 1.5)
            if step:
                odds[term] += step
                for cell in range(bounds[term], bounds[term + 1]):
                    sums[rows[cell]] += step * values[cell]
                    chances[rows[cell]] = 1 / (1 + np.exp(-sums[rows[cell]]))
        step = min(max((targets - chances).sum() / (chances * (1 - chances)).sum(), -1.0), 1.0)
        step = min(step, HIGHEST_BASE - base)
        base += step
        sums += step
        chances = 1 / (1 + np.exp(-sums))
    return base, odds


class OddsFitter:
    """Sees the passages as `classify` will."""

    def __init__(self, statistics: TermStatistics) -> None:
        features, self._log_odds = statistics.features, statistics.passage_scores.log_odds
        self._confidence = np.maximum(statistics.confidence, SEED_CONFIDENCE * features.seeds)
        self._is_amid_abuse = statistics.is_amid_abuse
        factors = length_factors(features.embedding.passages.words)
        self._usual = float(np.median(factors))
        uses = features.uses.affirmed + NEGATED_SHARE * features.uses.negated
        self._uses = csc_array(diags_array(factors / self._usual) @ uses, dtype=np.float32)
        self._squares = self._uses.power(2)
        self._sizes = self._squares.sum(axis=0) + 1

    def _targets(self, column: int) -> Doubles:
        return np.asarray(expit(SHARPNESS * (self._log_odds[:, column].astype(float) - BEST_CUT)).clip(1e-6, 1 - 1e-6))

    def _fit(self, column: int, matches: Int64s, hints: Int64s, lasso: float) -> tuple[Odds, Doubles]:
        """The odds, and how much each hint is worth. Without other evidence, a match gives its confidence."""
        rows, own = np.concatenate([matches, hints]), slice(len(matches))
        prior, lowest, lassos = np.zeros(len(rows)), np.full(len(rows), -np.inf), np.full(len(rows), lasso)
        prior[own] = SHARPNESS * (logit(self._confidence[matches, column]) - np.median(self._log_odds[:, column]))
        lowest[own], lassos[own] = LEAST_OF_A_MATCH, 0
        uses = self._uses[:, rows]
        bounds, places = uses.indptr.astype(np.int32), uses.indices.astype(np.int32)
        base, odds = _descend(bounds, places, uses.data, self._targets(column), prior, lowest, lassos)
        chances = expit(base + uses @ odds)
        worth = odds[len(matches) :] ** 2 * ((chances * (1 - chances)) @ self._squares[:, hints])
        return Odds(base, odds / self._usual), worth

    def best_hints(self, column: int, matches: Int64s, *, upward: Flags, downward: Flags, count: int) -> Int64s:
        """The terms that add most to the matches, best first, of those that may raise a chance or may lower it."""
        targets = self._targets(column)
        slopes = (targets - targets.mean()) @ self._uses
        gains = np.where(np.where(slopes > 0, upward, downward), slopes**2 / self._sizes, 0)
        tried = np.argsort(-gains, kind="stable")[: min(SCREENED, np.count_nonzero(gains))]
        odds, worth = self._fit(column, matches, tried, LASSO)
        worth *= np.where(odds.terms[len(matches) :] > 0, upward[tried], downward[tried])
        return np.asarray(tried[np.argsort(-worth, kind="stable")[: min(count, np.count_nonzero(worth))]])

    def odds(self, column: int, matches: Int64s, hints: Int64s) -> Odds:
        """For the matches, and then the hints. They are stretched to give as many yeses as the passages' scores."""
        fitted = self._fit(column, matches, hints, 0)[0]
        sums = self._uses[:, np.append(matches, hints)] @ fitted.terms * self._usual
        needed = np.quantile(sums, (self._log_odds[:, column] < BEST_CUT).mean())
        needed = np.clip(needed, -fitted.base / MOST_STRETCH, -fitted.base)
        base = min(fitted.base / SHARPNESS, HIGHEST_BASE)
        terms = fitted.terms * -base / needed
        if self._is_amid_abuse[column]:  # Only an insult may flag a text on its own, however short that is.
            terms[len(matches) :] = np.minimum(terms[len(matches) :], -base / length_factors(np.zeros(1, np.int64)))
        return Odds(base, terms)
