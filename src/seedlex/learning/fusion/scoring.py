"""Add the signals up, in rounds: each round also hears what the last one made of the other terms."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seedlex.evidence.corpus_vectors import Floats
from seedlex.learning.fusion.signals import Contest, Signals

COEFFICIENTS = tomllib.loads(Path(__file__).with_name("coefficients.toml").read_text("utf-8"))
REJECTION = 3


class Scored(NamedTuple):
    scores: Floats
    """Terms × categories, in log odds up to a constant for each category."""
    signals: Signals


def weighted_sum(signals: Signals, coefficients: Mapping[str, float]) -> Floats:
    """A signal that is not available, such as WordNet's outside English, adds nothing."""
    return np.asarray(sum(signals[name] * np.float32(value) for name, value in coefficients.items() if name in signals))


def coefficients_for(contest: Contest) -> dict[str, Any]:
    """Tables of word vectors tell opposites apart less well than an encoder, so they have their own coefficients."""
    return dict(COEFFICIENTS["encoder" if contest.space.vectors.is_encoder else "table"])


def score_terms(contest: Contest, rounds: Sequence[Mapping[str, float]] | None = None) -> Scored:
    rounds = rounds or coefficients_for(contest)["rounds"]
    signals = contest.from_seeds()
    scores = weighted_sum(signals, rounds[0])
    for coefficients in rounds[1:]:
        signals |= contest.from_scores(scores)
        if "texts" in coefficients:
            signals |= contest.from_texts(scores)
        scores = weighted_sum(signals, coefficients)
    if usage := contest.space.usage:
        # A word that mostly stands in one phrase has earned its score there, as "desk" does in "front desk".
        phrases, parts = (usage.parts > 0.5).nonzero()
        np.maximum.at(scores, phrases, scores[parts])
    return Scored(scores - REJECTION * contest.nearness_to_rejected(), signals)
