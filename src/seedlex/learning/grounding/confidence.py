"""The chance that a text belongs to a category, if a term is the best sign of that in the text."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from seedlex.learning.coefficients import Signals
from seedlex.learning.grounding.ground import Ground
from seedlex.learning.grounding.reading import Reading, behind, shipped
from seedlex.runtime.arrays import Flags, Floats

SIGNALS = (
    *("usual", "seeds", "score", "score by cohesion", "score by synonyms"),
    *("own texts", "texts behind", "texts like seeds", "texts like guesses", "texts like seed texts"),
)
POLE_SIGNALS = ("score", "leaning")
SCORE_CAP = 8  # standard deviations; higher scores say no more about membership
COHESION_RANGE = (0, 0.9)  # a single seed agrees with itself, which says nothing
DOUBT = 1  # passages like any other, added to those of every term
LEANINGS_TO_TRUST = 3  # with so many passages, a term's leaning counts half
TEXTS_TO_TRUST = 2  # with codes: so many of a term's passages count as much as all other evidence


class Brought(NamedTuple):
    """Terms × categories: sums over the passages in which the term is the category's best."""

    passages: Floats
    chances: Floats
    likeness: Floats
    """To the best guesses."""


def own_passages(ground: Ground, column: int) -> csr_array:
    """Passages × terms: 1 where no other term of the passage stands higher in a category."""
    present = ground.uses.present
    standing, lengths = ground.standing[present.indices, column], np.diff(present.indptr)
    best = np.maximum.reduceat(standing, present.indptr[:-1][lengths > 0]) if present.nnz else standing
    is_best = standing == np.repeat(best, lengths[lengths > 0])
    return csr_array((is_best.astype(np.float32), present.indices, present.indptr), shape=present.shape)


def brought_in(ground: Ground, reading: Reading) -> Brought:
    sums = []
    for column, log_odds in enumerate(reading.log_odds.T):
        values = [np.ones_like(log_odds), expit(log_odds), reading.signals["like guesses"][:, column]]
        sums.append(own_passages(ground, column).T @ np.stack(values, axis=1))
    return Brought(*np.stack(sums, axis=2).transpose(1, 0, 2))


def confidence_signals(ground: Ground, reading: Reading, brought: Brought) -> Signals:
    usual = reading.chances.mean(axis=0).clip(1e-4, 1 - 1e-4)
    score, passages = np.minimum(ground.scores, SCORE_CAP), ground.uses.passages[:, None] + DOUBT
    own = (brought.chances + DOUBT * usual) / (brought.passages + DOUBT)

    def of_its_texts(values: Floats) -> Floats:
        return np.asarray(ground.uses.present.T @ values / passages)

    return {
        "usual": logit(usual),
        "seeds": np.log(ground.seeds.sum(axis=0), dtype=np.float32),
        "score": score,
        "score by cohesion": score * ground.cohesion.clip(*COHESION_RANGE),
        # A word with many synonyms has many senses, so its score says less.
        "score by synonyms": ground.padded(ground.ranking.signals.get("synonym self", 0 * ground.ranking.scores)),
        "own texts": logit(own.clip(1e-4, 1 - 1e-4)) - logit(usual),
        "texts behind": of_its_texts(behind(reading.log_odds)),
        "texts like seeds": of_its_texts(reading.signals["likeness"]),
        "texts like guesses": of_its_texts(reading.signals["like guesses"]),
        "texts like seed texts": of_its_texts(reading.signals["like seed texts"]),
    }


def confidences(ground: Ground, reading: Reading, brought: Brought, is_coded: Flags) -> Floats:
    """Terms × categories. Where a category has codes, the chances of a term's passages can be taken at their word."""
    expected = expit(shipped("confidence", SIGNALS).weigh(confidence_signals(ground, reading, brought)))
    found = (TEXTS_TO_TRUST * expected + brought.chances) / (TEXTS_TO_TRUST + brought.passages)
    return np.asarray(np.where(is_coded, found, expected), np.float32)


def pole_signals(ground: Ground, term_leanings: Floats) -> Signals:
    passages = ground.uses.passages[:, None]
    trust = passages / (passages + LEANINGS_TO_TRUST)
    return {"score": np.minimum(ground.scores, SCORE_CAP), "leaning": trust * term_leanings}


def pole_confidences(ground: Ground, term_leanings: Floats) -> Floats:
    """Terms × categories: the chance that a text which affirms the term lies on that pole's side."""
    return np.asarray(expit(shipped("poles", POLE_SIGNALS).weigh(pole_signals(ground, term_leanings))))
