"""How likely each passage is to belong to each category, going by the seeds alone.

Two rounds rank the passages. A third sum guesses how common the category is, which turns ranks into log odds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from seedlex.arrays import Floats
from seedlex.learning.coefficients import Coefficients, Signals, read_tables
from seedlex.learning.grounding.ground import Ground

FIRST = (
    *("likeness", "likeness of others", "likeness behind"),
    *("terms", "terms of others", "best term", "negated"),
    *("seeds", "like seed texts", "like seed texts of others", "length"),
)
SECOND = (*FIRST, "like guesses", "like guesses behind", "lift")
LEVEL = (
    *("seed texts stand out", "seeds among guesses", "score at seeds' reach"),
    *("tightness", "skew of lift", "agreement"),
    *("encoded", "draft", "reach of a draft"),
)

SOFT_MAXIMUM = 4  # the power of the mean that stands for a passage's best term
SEED_RIDGE = 5  # few passages hold a seed, so their regression is kept smooth
GUESS_RIDGE = 1
GUESS_FROM = 2  # standard deviations; a passage that scores so high counts half as a guess
GUESS_SLOPE = 2
LIFT_DOUBT = 3  # passages at the usual rate, added to those of every term
LENGTH_OFFSET = 3  # words
USUAL_REACH = 0.05  # of the passages, by a draft's category
USUAL_STANDING_OUT = 2  # standard deviations, by which a passage with a seed is like the others that have one
STANDING_OUT_DOUBT = 2  # passages that stand out so far, added to those with a seed
LEAST_TIGHTNESS = 0.001
BEST_CUT = -1.2  # log odds; a yes from a chance of about a quarter on agrees best with coders


@dataclass(frozen=True)
class Reading:
    log_odds: Floats
    """Passages × categories."""
    signals: Signals

    @cached_property
    def chances(self) -> Floats:
        return np.asarray(expit(self.log_odds))


@cache
def shipped(table: str, declared: tuple[str, ...]) -> Coefficients:
    return Coefficients(read_tables(Path(__file__).with_name("coefficients.toml"))[table], declared)


def standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6), np.float32)


def _others(values: Floats) -> Floats:
    """The other categories' values, summed and divided by the number of all."""
    return np.asarray((values.sum(axis=1, keepdims=True) - values) / values.shape[1])


def _behind(values: Floats) -> Floats:
    return np.asarray(values.max(axis=1, keepdims=True) - values)


def first_signals(ground: Ground) -> Signals:
    view, uses = ground.view, ground.uses
    directions = np.stack([view.direction(category) for category in ground.categories], axis=1)
    likeness = standardised(view.vectors @ directions)
    strength, length = np.exp(ground.standing), np.log(view.passages.words + LENGTH_OFFSET, dtype=np.float32)[:, None]
    total = np.log1p(uses.present @ strength)
    terms = standardised(total - length)
    like_seed_texts = standardised(view.predicted(np.sign(ground.seed_uses), SEED_RIDGE))
    return {
        "likeness": likeness,
        "likeness of others": _others(likeness),
        "likeness behind": _behind(likeness),
        "terms": terms,
        "terms of others": _others(terms),
        "best term": (np.log1p(uses.present @ strength.astype(float) ** SOFT_MAXIMUM) / SOFT_MAXIMUM).astype(
            np.float32
        ),
        "negated": total - np.log1p(uses.affirmed.sign() @ strength),
        "seeds": np.log1p(ground.seed_uses),
        "like seed texts": like_seed_texts,
        "like seed texts of others": _others(like_seed_texts),
        "length": standardised(length),
    }


def _guesses(scores: Floats) -> Floats:
    return np.asarray(expit(GUESS_SLOPE * (standardised(scores) - GUESS_FROM)))


def _lift(ground: Ground, guesses: Floats) -> Floats:
    """The sum, over a passage's terms, of the squared factor by which their other passages are more often guessed."""
    present, usual = ground.uses.present, guesses.mean(axis=0)
    # A term's factor is (whole - own guess) × step, and the square of that is multiplied out.
    step = 1 / ((ground.uses.passages[:, None].astype(float) - 1 + LIFT_DOUBT) * usual)
    whole = (present.T @ guesses + LIFT_DOUBT * usual) * step
    squares = present @ whole**2 - 2 * guesses * (present @ (whole * step)) + guesses**2 * (present @ step**2)
    return np.asarray(np.log1p(squares.clip(0)), np.float32)


def second_signals(ground: Ground, scores: Floats) -> Signals:
    """What the first round's best guesses say about the other passages."""
    guesses = _guesses(scores)
    like_guesses = standardised(ground.view.predicted(guesses, GUESS_RIDGE))
    return {
        "like guesses": like_guesses,
        "like guesses behind": _behind(like_guesses),
        "lift": standardised(_lift(ground, guesses)),
    }


def level_signals(ground: Ground, signals: Signals, scores: Floats) -> Signals:
    """By category: signs of how many of the best passages belong."""
    has_seed, guesses = ground.seed_uses > 0, _guesses(scores)
    reach, columns = has_seed.sum(axis=0), np.arange(scores.shape[1])
    # Where passages with a seed are a kind of their own, the seeds have found most of the category.
    standing_out = (signals["like seed texts"] * has_seed).sum(axis=0) + STANDING_OUT_DOUBT * USUAL_STANDING_OUT
    ranks = np.argsort(-signals["like guesses"], axis=0, kind="stable")
    is_first = np.arange(len(scores))[:, None] < reach
    among_guesses = (np.take_along_axis(has_seed, ranks, axis=0) & is_first).sum(axis=0)
    # The best guesses of a common category resemble each other. Those of a rare one are mostly chance.
    centres = guesses.T @ ground.view.vectors / guesses.sum(axis=0)[:, None]
    return {
        "seed texts stand out": standing_out / (reach + STANDING_OUT_DOUBT),
        "seeds among guesses": logit((among_guesses + 0.5) / (reach + 2)),
        "score at seeds' reach": np.sort(scores, axis=0)[::-1][np.minimum(reach, len(scores) - 1), columns],
        "tightness": np.log((centres**2).sum(axis=1) + LEAST_TIGHTNESS),
        "skew of lift": (signals["lift"] ** 3).mean(axis=0),
        "agreement": (signals["likeness"] * signals["terms"]).mean(axis=0),
        "encoded": np.full(len(columns), ground.view.is_encoded, np.float32),
        # A draft's author has said how far the category reaches.
        "draft": ground.is_draft.astype(np.float32),
        "reach of a draft": ground.is_draft * (logit((reach + 1) / (len(scores) + 2)) - logit(USUAL_REACH)),
    }


def read_passages(ground: Ground, coefficients: Callable[[str, tuple[str, ...]], Coefficients] = shipped) -> Reading:
    signals = first_signals(ground)
    signals |= second_signals(ground, coefficients("first", FIRST).weigh(signals))
    scores = coefficients("second", SECOND).weigh(signals)
    return Reading(scores + coefficients("level", LEVEL).weigh(level_signals(ground, signals, scores)), signals)
