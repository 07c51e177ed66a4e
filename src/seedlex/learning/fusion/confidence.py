"""Turn scores into the chance that a term is right."""

import numpy as np

from seedlex.evidence.corpus_vectors import Floats
from seedlex.learning.fusion.scoring import Scored, coefficients_for, weighted_sum
from seedlex.learning.fusion.signals import Contest, Signals

LEADERS, SCORE_CAP, VOTERS_PER_MEMBER = 50, 2.5, 50
VOTERS_PER_PATH, FEWEST_PATHS, MOST_SEEDS, LEAST_REACH = 30, 150, 300, 0.04
LEAST_SCORE, LEAST_SCORE_SLOPE = 1, 3


def confidence_signals(contest: Contest, scored: Scored) -> Signals:
    """A term's standing in its category, and signs of how large and how clear that category is."""
    space, standard = contest.space, contest.standardised(scored.scores)
    order = np.argsort(-standard[: space.voters], axis=0, kind="stable")
    ordered = np.take_along_axis(standard, order, axis=0)
    leaders = space.joint[order[:LEADERS].T, space.columns["encoder"]]
    signals = {
        "score": standard,
        "capped score": np.minimum(standard, SCORE_CAP),
        # A broad category scores many terms high, and a narrow one only a few.
        "breadth": ordered[space.voters // VOTERS_PER_MEMBER],
        "leaders' likeness": np.linalg.norm(leaders.mean(axis=1), axis=1),
        "leaders' nearness": np.take_along_axis(scored.signals["encoder"], order[: 2 * LEADERS], axis=0).mean(axis=0),
        "constant": np.ones(1, np.float32),
    }
    if space.wordnet:
        # Where WordNet leads from few seeds to many of the best terms, the list has not drifted from its concept.
        paths = np.take_along_axis(
            scored.signals["path to seeds"], order[: max(space.voters // VOTERS_PER_PATH, FEWEST_PATHS)], axis=0
        )
        signals["reach"] = np.log(paths.mean(axis=0) + LEAST_REACH)
        signals["seeds"] = np.log(contest.seeds.sum(axis=0).clip(1, MOST_SEEDS), dtype=np.float32)
    return signals


def confidences(contest: Contest, scored: Scored) -> Floats:
    signals = confidence_signals(contest, scored)
    model = "confidence" if contest.space.wordnet else "confidence_without_wordnet"
    log_odds = weighted_sum(signals, coefficients_for(contest)[model])
    # However broad a category looks, a term that hardly stands out from the rest is not likely to belong.
    log_odds = np.minimum(log_odds, LEAST_SCORE_SLOPE * (signals["score"] - LEAST_SCORE))
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2, np.float32)
