"""Fit the coefficients with which `learn` reads passages and judges terms, on texts that people coded."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d

from benchmarks.agreement_tasks import FITTED, SCALES, SIDE_TOPICS, Scale, Task, learner, table
from benchmarks.common import main
from benchmarks.regression import as_toml, logistic
from seedlex import SeedlexWarning, Seeds
from seedlex.learning.coefficients import Coefficients
from seedlex.learning.grounding import passage_scores, scales
from seedlex.learning.grounding.passage_embedding import embed_passages
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.grounding.term_statistics import (
    POLE_SIGNALS,
    SIGNALS,
    confidence_signals,
    own_passages,
    pole_signals,
    sum_by_best_term,
)
from seedlex.learning.seed_terms import corpus_categories
from seedlex.text.sample import text_hashes

MOST_OF_A_KIND = 600  # passages that belong, and that do not, for each category
UNCODED_WEIGHT = 0.6
LEVELS = np.linspace(-8, 6, 141)
LEVEL_SMOOTHING = 6  # steps of LEVELS
LEVEL_RIDGE = 0.005
LEVEL_STEPS = 150
TOLERATED_ERROR = 1  # in the log of the number of yeses
ERROR_COST = 0.04  # of F1 for each unit beyond that, as an F1 that is low already hardly notices
TERMS_FITTED = 300  # the best of each category


@dataclass
class Trial:
    features: TermFeatures
    truth: np.ndarray
    """Passages × categories."""
    is_coded: bool = True
    """By people, and not by a dictionary."""
    signals: dict = field(default_factory=dict)
    log_odds: np.ndarray | None = None

    @property
    def weight(self) -> float:
        """Of each category. A task with many counts for more, but not in proportion."""
        return self.truth.shape[1] ** -0.5 if self.is_coded else UNCODED_WEIGHT


def grounded(data: Path, task: Task | Scale) -> TermFeatures:
    materials = learner(data, task.corpus, task.way).materials
    embedding = materials.keep(embed_passages, 3)
    categories = corpus_categories(Seeds.load(task.seeds), materials.corpus, materials.language.code)
    return TermFeatures(embedding, categories)


def by_passage(features: TermFeatures, texts: pl.Series, values: pl.DataFrame) -> np.ndarray:
    values = values.with_columns(source=text_hashes(texts)).unique("source", keep="first")
    passages = pl.DataFrame({"source": features.embedding.passages.sources})
    return passages.join(values, on="source", how="left", maintain_order="left").drop("source").to_numpy()


def trial(data: Path, task: Task, *, is_coded: bool = True) -> Trial:
    features = grounded(data, task)
    return Trial(
        features, by_passage(features, table(data, task.corpus)["text"], task.codes(data)).astype(bool), is_coded
    )


def fit_ranks(trials: list[Trial], names: tuple[str, ...]) -> dict[str, float]:
    """Each category has an intercept of its own, and weighs the same however rare it is."""
    random, parts = np.random.default_rng(0), []
    for each in trials:
        for column, truth in enumerate(each.truth.T):
            share = truth.mean()
            kept = np.minimum(MOST_OF_A_KIND / np.where(truth, truth.sum(), (~truth).sum()), 1)
            rows = np.flatnonzero(random.random(len(truth)) < kept)
            entropy = -share * np.log(share) - (1 - share) * np.log(1 - share)
            values = [np.broadcast_to(each.signals[name], each.truth.shape)[rows, column] for name in names]
            parts.append((np.stack(values, 1), truth[rows], each.weight / entropy / kept[rows] / len(truth)))
    return logistic(parts, names, own_intercepts=True)


def f1_by_level(each: Trial) -> np.ndarray:
    """Categories × LEVELS: the F1 of a yes at that level, smoothed so that it has a slope. A wild count costs extra."""
    curves = []
    for scores, truth in zip(each.log_odds.T, each.truth.T, strict=True):
        order = np.argsort(-scores)
        flagged = np.searchsorted(-scores[order], LEVELS - passage_scores.BEST_CUT)
        f1 = 2 * np.append(0, truth[order].cumsum())[flagged] / (flagged + truth.sum())
        error = abs(np.log((flagged + 1) / (truth.sum() + 1)))
        curves.append(f1 - ERROR_COST * np.maximum(error - TOLERATED_ERROR, 0))
    return gaussian_filter1d(np.array(curves), LEVEL_SMOOTHING, axis=1, mode="nearest")


def fit_levels(trials: list[Trial], signals: list[dict], names: tuple[str, ...]) -> dict[str, float]:
    """Climb the mean F1, from a least-squares fit to each category's best level."""
    x = np.vstack([np.stack([found[name] for name in names], 1) for found in signals]).astype(float)
    curves = np.vstack([f1_by_level(each) for each in trials])
    weights = np.concatenate([np.full(each.truth.shape[1], each.weight**1.5) for each in trials])
    weights /= weights.sum()
    centre = weights @ x
    scale = np.sqrt(weights @ (x - centre) ** 2)
    x = np.column_stack([(x - centre) / scale, np.ones(len(x))])
    factors = np.linalg.solve(
        (x.T * weights) @ x + 0.05 * np.eye(x.shape[1]), (x.T * weights) @ LEVELS[curves.argmax(1)]
    )
    slopes, ridge = np.gradient(curves, LEVELS, axis=1), np.append(np.full(len(names), LEVEL_RIDGE), 0)
    for _ in range(LEVEL_STEPS):
        here = [np.interp(level, LEVELS, slope) for level, slope in zip(x @ factors, slopes, strict=True)]
        factors += 2 * (x.T @ (weights * here) - ridge * factors)
    return dict(zip(names, factors[:-1] / scale, strict=True)) | {
        "constant": factors[-1] - centre @ (factors[:-1] / scale)
    }


def fit_confidence(trials: list[Trial], names: tuple[str, ...]) -> dict[str, float]:
    """On the share of each term's own passages that belong, for the terms that rank high by score or by texts."""
    parts = []
    for each in trials:
        read = passage_scores.PassageScores(each.log_odds, each.signals)
        best_term_sums = sum_by_best_term(each.features, read)
        signals = confidence_signals(each.features, read, best_term_sums)
        for column, passages in enumerate(best_term_sums.passages.T):
            merit = np.where(
                (passages > 0) & ~each.features.seeds[:, column],
                each.features.standing[:, column] + signals["texts like guesses"][:, column],
                -np.inf,
            )
            rows = np.argsort(-merit, kind="stable")[: min(TERMS_FITTED, np.isfinite(merit).sum())]
            values = [np.broadcast_to(signals[name], best_term_sums.passages.shape)[rows, column] for name in names]
            weights = passages[rows] ** 0.7 / np.sqrt(np.arange(len(rows)) + 10)
            shares = (each.truth[:, column] @ own_passages(each.features, column))[rows] / passages[rows]
            parts.append((np.stack(values, 1), shares, each.weight * weights / weights.sum()))
    return logistic(parts, names, own_intercepts=False)


def fit_poles(data: Path, tables: dict[str, dict[str, float]]) -> dict[str, float]:
    """On the share of the passages that affirm a term, and that people rated on its pole's side of the mean."""
    parts = []
    for scale in SCALES.values():
        features, texts = grounded(data, scale), table(data, scale.corpus)
        values = by_passage(features, texts["text"], texts.select(scale.value.cast(float)))[:, 0]
        sides = np.nan_to_num(np.sign(values - np.nanmean(values)))
        read = passage_scores.score_passages(features, lambda name, declared: Coefficients(tables[name], declared))
        leanings = scales.term_leanings(features, scales.leanings(features, read, 0), 0)
        signals = pole_signals(features, np.stack([leanings, -leanings], axis=1))
        affirmed = features.uses.affirmed.sign()
        passages = abs(sides) @ affirmed
        for column, side in enumerate((1, -1)):
            merit = np.where(passages > 0, signals["score"][:, column] + 2 * signals["leaning"][:, column], -np.inf)
            rows = np.argsort(-merit, kind="stable")[: 2 * TERMS_FITTED]
            shares, weights = ((sides == side) @ affirmed)[rows] / passages[rows], np.sqrt(passages[rows])
            known = np.stack([signals[name][rows, column] for name in POLE_SIGNALS], 1)
            parts.append((known, shares, weights / weights.sum()))
    return logistic(parts, POLE_SIGNALS, own_intercepts=False)


def fit_all(trials: list[Trial]) -> dict[str, dict[str, float]]:
    tables, coded = {}, [each for each in trials if each.is_coded]
    for each in trials:
        each.signals = passage_scores.first_signals(each.features)
    tables["first"] = fit_ranks(coded, passage_scores.FIRST)
    for each in trials:
        scores = Coefficients(tables["first"], passage_scores.FIRST).weigh(each.signals)
        each.signals |= passage_scores.second_signals(each.features, scores)
    tables["second"] = fit_ranks(coded, passage_scores.SECOND)
    for each in trials:
        each.log_odds = Coefficients(tables["second"], passage_scores.SECOND).weigh(each.signals)
    signals = [passage_scores.level_signals(each.features, each.signals, each.log_odds) for each in trials]
    tables["level"] = fit_levels(trials, signals, passage_scores.LEVEL)
    for each, found in zip(trials, signals, strict=True):
        each.log_odds = each.log_odds + Coefficients(tables["level"], passage_scores.LEVEL).weigh(found)
    tables["confidence"] = fit_confidence(coded, SIGNALS)
    return tables


def run(data: Path) -> None:
    """Print the tables of src/seedlex/learning/grounding/coefficients.toml."""
    warnings.simplefilter("ignore", SeedlexWarning)
    trials = [trial(data, task) for task in FITTED.values()]
    tables = fit_all(trials + [trial(data, task, is_coded=False) for task in SIDE_TOPICS.values()])
    for name, factors in (tables | {"poles": fit_poles(data, tables)}).items():
        print(as_toml(f"[{name}]", factors))


if __name__ == "__main__":
    main(run)
