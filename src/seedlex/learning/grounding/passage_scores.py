"""How likely each passage is to belong to each category, going by the seeds alone.

Two rounds rank the passages. A third sum guesses how common the category is, which turns ranks into log odds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from seedlex.learning.coefficients import Coefficients, Signals, read_tables
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Flags, Floats

FIRST = (
    *("likeness", "likeness of others", "likeness behind"),
    *("terms", "terms of others", "best term", "negated"),
    *("seeds", "like seed texts", "like seed texts of others", "length"),
)
SECOND = (*FIRST, "like guesses", "like guesses behind", "lift")
LEVEL = (
    *("score of seed texts", "seed texts like guesses", "top terms", "agreement"),
    *("draft", "reach of a draft", "words", "encoded", "WordNet"),
)

SOFT_MAXIMUM = 4  # the power of the mean that stands for a passage's best term
SEED_RIDGE = 5  # few passages hold a seed, so their regression is kept smooth
GUESS_RIDGE = 1
GUESS_FROM = 2  # standard deviations; a passage that scores so high counts half as a guess
GUESS_SLOPE = 2
LIFT_PSEUDO_COUNT = 3  # passages at the usual rate, added to those of every term
LENGTH_OFFSET = 3  # words
USUAL_REACH = 0.05  # of the passages, by a draft's category
USUAL_SEED_SCORE = 3  # standard deviations, of a passage with a seed
USUAL_SEED_LIKENESS = 2  # the same, in its likeness to the guesses
SEED_PSEUDO_COUNT = 2  # usual passages, added to those with a seed
TOP_SHARE = 0.01  # of the content words
FEWEST_TOP_TERMS = 5
COMMON_SEEDS = 0.1  # of the passages; from this share on, the seeds' passages bound a category's size
FILLING_POWER = 4  # so that the bound is loose unless they fill nearly all
BEST_CUT = -1.2  # log odds; a yes from a chance of about a quarter on agrees best with coders


@dataclass(frozen=True)
class PassageScores:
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


def behind(values: Floats) -> Floats:
    """How far each category's value lies below the best one's."""
    return np.asarray(values.max(axis=1, keepdims=True) - values)


def first_signals(features: TermFeatures) -> Signals:
    embedding, uses = features.embedding, features.uses
    directions = np.stack([embedding.direction(category) for category in features.categories], axis=1)
    likeness = standardised(embedding.vectors @ directions)
    strength, length = (
        np.exp(features.standing),
        np.log(embedding.passages.words + LENGTH_OFFSET, dtype=np.float32)[:, None],
    )
    total = np.log1p(uses.present @ strength)
    terms = standardised(total - length)
    like_seed_texts = standardised(embedding.leave_one_out_ridge(np.sign(features.seed_uses), SEED_RIDGE))
    return {
        "likeness": likeness,
        "likeness of others": _others(likeness),
        "likeness behind": behind(likeness),
        "terms": terms,
        "terms of others": _others(terms),
        "best term": (np.log1p(uses.present @ strength.astype(float) ** SOFT_MAXIMUM) / SOFT_MAXIMUM).astype(
            np.float32
        ),
        "negated": total - np.log1p(uses.affirmed.sign() @ strength),
        "seeds": np.log1p(features.seed_uses),
        "like seed texts": like_seed_texts,
        "like seed texts of others": _others(like_seed_texts),
        "length": standardised(length),
    }


def _guesses(scores: Floats) -> Floats:
    return np.asarray(expit(GUESS_SLOPE * (standardised(scores) - GUESS_FROM)))


def _lift(features: TermFeatures, guesses: Floats) -> Floats:
    """The sum, over a passage's terms, of the squared factor by which their other passages are more often guessed."""
    present, usual = features.uses.present, guesses.mean(axis=0)
    # A term's factor is (whole - own guess) × step, and the square of that is multiplied out.
    step = 1 / ((features.uses.passages[:, None].astype(float) - 1 + LIFT_PSEUDO_COUNT) * usual)
    whole = (present.T @ guesses + LIFT_PSEUDO_COUNT * usual) * step
    squares = present @ whole**2 - 2 * guesses * (present @ (whole * step)) + guesses**2 * (present @ step**2)
    return np.asarray(np.log1p(squares.clip(0)), np.float32)


def second_signals(features: TermFeatures, scores: Floats) -> Signals:
    """What the first round's best guesses say about the other passages."""
    guesses = _guesses(scores)
    like_guesses = standardised(features.embedding.leave_one_out_ridge(guesses, GUESS_RIDGE))
    return {
        "like guesses": like_guesses,
        "like guesses behind": behind(like_guesses),
        "lift": standardised(_lift(features, guesses)),
    }


def level_signals(features: TermFeatures, signals: Signals, scores: Floats) -> Signals:
    """By category: signs of how many of the best passages belong."""
    has_seed, passages = features.has_seed, features.embedding.passages
    reach, top = has_seed.sum(axis=0), max(int(TOP_SHARE * features.space.voters), FEWEST_TOP_TERMS)

    def of_seed_texts(values: Floats, usual: float) -> Floats:
        return np.asarray(
            ((values * has_seed).sum(axis=0) + SEED_PSEUDO_COUNT * usual) / (reach + SEED_PSEUDO_COUNT), np.float32
        )

    def for_all(value: float) -> Floats:
        return np.full(len(reach), value, np.float32)

    return {
        # The rarer a category is, the further its passages and its terms stand out from the rest.
        "score of seed texts": of_seed_texts(standardised(scores), USUAL_SEED_SCORE),
        "seed texts like guesses": np.log1p(of_seed_texts(signals["like guesses"], USUAL_SEED_LIKENESS).clip(0)),
        "top terms": np.sort(features.standing[: features.space.voters], axis=0)[-top:].mean(axis=0),
        # Two ways to read a passage agree more if there is much to find.
        "agreement": (signals["likeness"] * signals["terms"]).mean(axis=0),
        # A draft's author has said how far the category reaches.
        "draft": features.is_draft.astype(np.float32),
        "reach of a draft": features.is_draft * (logit((reach + 1) / (len(passages) + 2)) - logit(USUAL_REACH)),
        # The signs above run on other scales in other kinds of corpus.
        "words": for_all(np.log(passages.words.mean() + 1)),
        "encoded": for_all(features.embedding.is_encoded),
        "WordNet": for_all(bool(features.space.wordnet)),
    }


def _highest_level(scores: Floats, like_guesses: Floats, has_seed: Flags) -> float:
    """If common seeds fill the passages that are most like the guesses, few passages without a seed belong."""
    if has_seed.mean() < COMMON_SEEDS:
        return np.inf
    filled = has_seed[np.argsort(-like_guesses, kind="stable")[: has_seed.sum()]].mean()
    share = has_seed.mean() / max(filled**FILLING_POWER, 1e-6)
    return BEST_CUT - float(np.quantile(scores, 1 - share)) if share < 1 else np.inf


def score_passages(
    features: TermFeatures, coefficients: Callable[[str, tuple[str, ...]], Coefficients] = shipped
) -> PassageScores:
    signals = first_signals(features)
    signals |= second_signals(features, coefficients("first", FIRST).weigh(signals))
    scores = coefficients("second", SECOND).weigh(signals)
    levels = coefficients("level", LEVEL).weigh(level_signals(features, signals, scores))
    highest = map(_highest_level, scores.T, signals["like guesses"].T, features.has_seed.T)
    return PassageScores(scores + np.minimum(levels, np.fromiter(highest, np.float32)), signals)
