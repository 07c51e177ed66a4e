"""Turn scores into the chance that a term is right."""

import numpy as np

from seedlex.evidence.corpus_vectors import Floats
from seedlex.learning.fusion.scoring import Scored, coefficients_for, weighted_sum
from seedlex.learning.fusion.signals import Contest, Signals

LEADERS, SCORE_CAP, VOTERS_PER_MEMBER = 50, 2.5, 50


def confidence_signals(contest: Contest, scored: Scored) -> Signals:
    """A term's standing in its category, and signs of how large and how clear that category is."""
    space, standard = contest.space, contest.standardised(scored.scores)
    order = np.argsort(-standard[: space.voters], axis=0, kind="stable")
    leaders = space.joint[order[:LEADERS].T, space.columns["encoder"]]
    return {
        "score": standard,
        "capped score": np.minimum(standard, SCORE_CAP),
        # A broad category scores many terms high, and a narrow one only a few.
        "breadth": np.take_along_axis(standard, order[[space.voters // VOTERS_PER_MEMBER]], axis=0),
        "leaders' likeness": np.linalg.norm(leaders.mean(axis=1), axis=1),
        "leaders' nearness": np.take_along_axis(scored.signals["encoder"], order[: 2 * LEADERS], axis=0).mean(axis=0),
        "constant": np.ones(1, np.float32),
    }


def confidences(contest: Contest, scored: Scored) -> Floats:
    log_odds = weighted_sum(confidence_signals(contest, scored), coefficients_for(contest)["confidence"])
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2, np.float32)
