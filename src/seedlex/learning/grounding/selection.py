"""Step 3, select terms: those that a reader would accept, and of these the ones that tell most about the passages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from seedlex.learning.grounding.eligibility import eligible, holding
from seedlex.learning.grounding.model import Model
from seedlex.learning.grounding.passage_scores import PassageScores
from seedlex.learning.grounding.relevance import relevance_signals
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Flags, Floats, Int64s

MOST_ROWS = 150  # of a category, with its seeds and its base
LEAST_ROOM = 30  # rows that it may gain, however many seeds it has
MATCH_RELEVANCE = 0.75  # from here on, about nine in ten of the terms that it was fitted on are accepted
HINT_RELEVANCE = 0.55  # and about seven hints in ten
MATCH_PRECISION = 0.5
PRECISION_SHARE = 0.3  # with a size: what a unit of its log odds counts beside a unit of score
YES_CHANCE = 0.13  # a passage is worth a yes from this chance on, since a list misses much of a category
YES_PER_PREVALENCE = 0.7  # in a common category it takes more, or a yes would be no better than a guess
SHARPNESS = 2  # the targets are nearer to 0 and 1 than the chances, which spends the rows on the passages near a yes


@dataclass(frozen=True)
class TermStatistics:
    targets: Floats
    """Passages × categories: the chance that `classify` should give."""
    relevance: Floats
    """Terms × categories, as are the rest."""
    precision: Floats
    """The mean target of the term's passages."""
    usefulness: Floats
    is_sure: Flags
    """The term is good enough to match."""


class Selection(NamedTuple):
    """A category's terms, as places in `TermFeatures.terms`."""

    seeds: Int64s
    matches: Int64s
    hints: Int64s

    @property
    def rows(self) -> Int64s:
        return np.concatenate(self)


def term_statistics(
    features: TermFeatures, passage_scores: PassageScores, given: Flags, model: Model
) -> TermStatistics:
    """`given` marks the user's seeds, which are relevant by definition."""
    prevalence = passage_scores.prevalence
    yes_from = np.maximum(YES_CHANCE, YES_PER_PREVALENCE * prevalence)
    targets = expit(SHARPNESS * (passage_scores.log_odds - logit(yes_from)))
    signals = relevance_signals(features, passage_scores)
    relevance = np.where(given, 1, expit(model["relevance"].weigh(signals)))
    precision = features.mean_over_passages(targets, relevance)
    is_sure = (precision >= MATCH_PRECISION) & (relevance >= MATCH_RELEVANCE)
    as_a_hint = np.maximum(relevance, features.is_polar * expit(model["side"].weigh(signals)))
    relevance = np.where(is_sure, relevance, as_a_hint)
    # χ² feature selection, up to a factor.
    effect = np.where(features.is_polar, signals["leaning"], precision - targets.mean(axis=0)).clip(0)
    usefulness = features.uses.passages[:, None] * (effect * relevance) ** 2
    return TermStatistics(targets, relevance, precision, usefulness, is_sure)


def _best(values: Floats, among: Flags, count: int) -> Int64s:
    rows = np.flatnonzero(among)
    return rows[np.argsort(-values[rows], kind="stable")[: max(count, 0)]]


def select_terms(
    features: TermFeatures, statistics: TermStatistics, given: Flags, *, size: int | None, hints: int | None
) -> list[Selection]:
    """`size` and `hints` ask for so many matching terms and hints, however relevant they are."""
    relevance, precision = statistics.relevance, statistics.precision
    is_plausible = relevance >= HINT_RELEVANCE
    is_open = eligible(features, given, relevance, is_plausible)
    is_open &= ~features.is_polar | (relevance > relevance[:, features.opposite])
    # What another category's seed finds is a hint at most, so that it keeps its match.
    may_match = is_open & ~(given | features.covered).any(axis=1, keepdims=True)
    # Overlapping terms all count, so such a hint would add up with its own word to a yes.
    is_doubled = holding(features, given | (is_open & is_plausible))
    # A size asks for a word list, in which likeness to the seeds is the better order.
    likeness = features.scores + PRECISION_SHARE * logit(precision.clip(0.01, 0.99))

    def by_relevance(rows: Int64s, column: int) -> Int64s:
        return rows[np.argsort(-relevance[rows, column], kind="stable")]

    def of_category(column: int) -> Selection:
        seeds, useful = np.flatnonzero(given[:, column]), statistics.usefulness[:, column]
        room = max(MOST_ROWS - len(seeds) - 1, LEAST_ROOM)
        may_hint = is_open[:, column] & (useful > 0)
        is_readable = may_hint & is_plausible[:, column]
        if size:
            matches = _best(likeness[:, column], may_match[:, column], size)
        else:
            chosen = _best(useful, is_readable, room)
            matches = by_relevance(chosen[(statistics.is_sure & may_match)[chosen, column]], column)
        for barred in matches, is_doubled[:, column]:
            may_hint[barred] = is_readable[barred] = False
        weak = _best(useful, is_readable, room - len(matches)) if hints is None else _best(useful, may_hint, hints)
        return Selection(seeds, matches, by_relevance(weak, column))

    return [of_category(column) for column in range(len(features.categories))]
