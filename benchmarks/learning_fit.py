"""Fit the coefficients with which fusion adds up its signals, on the development tasks."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.learning_tasks import Task, in_lists, is_judged, learner, seeds_of
from benchmarks.regression import as_toml, logistic
from seedlex.learning.coefficients import Coefficients
from seedlex.learning.fusion.ranking import DECLARED, SetExpansion, shipped_rounds
from seedlex.learning.fusion.space import corpus_space
from seedlex.learning.seed_terms import corpus_categories

PENALTY = 2e-3
FIRST_GUESS = {"encoder": 1, "pieces": 1, "encoder pole": 0.5, "unknown": -2}
# Most gold lists are general, and lack the words that are polar only in one domain. The fit so undervalues the texts.
TEXTS_BOOST = 2


@dataclass
class Trial:
    task: Task
    expansion: SetExpansion
    right: np.ndarray
    counted: np.ndarray

    def best(self, scores: np.ndarray, column: int, count: int) -> np.ndarray:
        rows = np.flatnonzero(self.counted[:, column])
        return rows[np.argsort(-scores[rows, column], kind="stable")[:count]]


def trial(data: Path, task: Task, vectors: str | None = None) -> Trial:
    materials = learner(data, task.corpus, vectors).materials
    space = materials.keep(corpus_space, 1)
    categories = corpus_categories(seeds_of(task), materials.corpus, materials.language.code)
    right = [in_lists(data, task.gold[each.name], space.terms, inflected=task.inflected) for each in categories]
    judged = is_judged(data, task, space.terms) & (np.arange(len(space.terms)) < space.voters)
    counted = [judged & ~np.isin(space.terms, [term for each in categories for term in each.terms])] * len(categories)
    return Trial(task, SetExpansion(space, categories), np.stack(right, axis=1), np.stack(counted, axis=1))


def fit(trials: list[Trial], signals: list[dict], scores: list, names: list[str]) -> dict:
    """Logistic regression on the terms that rank high so far. Each category has its own intercept."""
    groups, parts = Counter(each.task.group for each in trials), []
    for each, found, score in zip(trials, signals, scores, strict=True):
        weight = 1 / groups[each.task.group] ** 0.5 / score.shape[1] ** 0.7
        for column in range(score.shape[1]):
            rows = each.best(score, column, 4 * each.task.top + 60)
            values = [np.broadcast_to(found.get(name, 0), score.shape)[rows, column] for name in names]
            parts.append((np.stack(values, 1), each.right[rows, column], np.full(len(rows), weight / len(rows))))
    fitted = logistic(parts, names, own_intercepts=True, penalty=PENALTY)
    return {name: fitted[name] for name in names}


def fit_rounds(trials: list[Trial], rounds: list[list[str]]) -> list[Coefficients]:
    """Coefficients for the signals named in each round."""
    signals = fixed = [each.expansion.from_seeds() for each in trials]
    coefficients, fitted = Coefficients(FIRST_GUESS, DECLARED), []
    for names in rounds:
        scores = [
            coefficients.weigh(found, absent=each.expansion.absent) for each, found in zip(trials, signals, strict=True)
        ]
        if fitted:
            signals = [
                found
                | each.expansion.from_scores(score)
                | (each.expansion.from_texts(score) if "texts" in names else {})
                for each, found, score in zip(trials, fixed, scores, strict=True)
            ]
        factors = fit(trials, signals, scores, names)
        if "texts" in names:
            factors["texts"] *= TEXTS_BOOST
        fitted.append(coefficients := Coefficients(factors, DECLARED))
    return fitted


def fusion_tables(data: Path, tasks: list[Task]) -> list[str]:
    """As TOML, with the signals that the shipped rounds have."""
    tables = []
    for kind, vectors in ("encoder", None), ("table", "corpus"):
        trials = [trial(data, task, vectors) for task in tasks]
        rounds = fit_rounds(trials, [list(shipped.factors) for shipped in shipped_rounds(kind)])
        tables += [as_toml(f"[[{kind}]]", coefficients.factors) for coefficients in rounds]
    return tables
