"""Fit the models with which `learn` scores passages and selects terms."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import brentq
from scipy.special import expit

from benchmarks.agreement_tasks import FITTED, SCALES, SIDE_TOPICS, UNCODED, Scale, Task, learner, table
from benchmarks.regression import logistic
from seedlex import Learner, Seeds
from seedlex.learning.coefficients import CONSTANT, Coefficients
from seedlex.learning.grounding import passage_scores
from seedlex.learning.grounding.model import SIGNALS, Model
from seedlex.learning.grounding.passage_embedding import embed_passages
from seedlex.learning.grounding.relevance import relevance_signals
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.learner import DEFAULT_MAX_WORDS
from seedlex.learning.seed_terms import corpus_categories
from seedlex.text.sample import text_hashes

MOST_OF_A_KIND = 400  # passages that belong, and that do not, for each category
SIDE_TOPIC_WEIGHT = 0.6
LEAST_PREVALENCE = 0.001

TermLabels = dict[str, dict[str, bool]]
"""By category and term: whether a reader accepts it."""


@dataclass
class Trial:
    features: TermFeatures
    truth: np.ndarray | None = None
    """Passages × categories."""
    labels: TermLabels = field(default_factory=dict)
    is_side_topic: bool = False
    """A dictionary stands in for coders, so only the share of its passages counts."""

    @property
    def weight(self) -> float:
        """Of each category. A task with many counts for more, but not in proportion."""
        return SIDE_TOPIC_WEIGHT if self.is_side_topic else len(self.features.categories) ** -0.5


def term_labels(name: str) -> dict[str, TermLabels]:
    """By task, from a file beside this one."""
    tasks = tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))

    def verdicts(lists: dict[str, str]) -> dict[str, bool]:
        return {term.replace("_", " "): kind == "accepted" for kind in lists for term in lists[kind].split()}

    return {task: {category: verdicts(lists) for category, lists in own.items()} for task, own in tasks.items()}


def term_features(source: Learner, seeds: Mapping | str) -> TermFeatures:
    materials = source.materials
    categories = corpus_categories(Seeds.load(seeds), materials.corpus, materials.language.code)
    return TermFeatures(materials.keep(embed_passages, DEFAULT_MAX_WORDS), categories)


def by_passage(features: TermFeatures, texts: pl.Series, values: pl.DataFrame) -> np.ndarray:
    values = values.with_columns(source=text_hashes(texts)).unique("source", keep="first")
    passages = pl.DataFrame({"source": features.embedding.passages.sources})
    return passages.join(values, on="source", how="left", maintain_order="left").drop("source").to_numpy()


def trial_of(data: Path, task: Task | Scale) -> Trial:
    features = term_features(learner(data, task.corpus, task.way), task.seeds)
    if isinstance(task, Task) and task.truth:
        return Trial(features, by_passage(features, table(data, task.corpus)["text"], task.codes(data)).astype(bool))
    return Trial(features)


def all_trials(data: Path) -> dict[str, Trial]:
    labels, trials = term_labels("labelled_terms.toml"), {}
    tasks: dict[str, Task | Scale] = FITTED | SIDE_TOPICS | UNCODED
    for name, task in (tasks | {f"{name}, scale": scale for name, scale in SCALES.items()}).items():
        trials[name] = replace(trial_of(data, task), labels=labels.get(name, {}), is_side_topic=name in SIDE_TOPICS)
    return trials


def fit_passages(trials: list[Trial], signals: list[dict], names: Sequence[str]) -> dict[str, float]:
    """Logistic regression on passages. Each category has its own intercept, and weighs the same however rare it is."""
    random, parts = np.random.default_rng(0), []
    for each, found in zip(trials, signals, strict=True):
        for column, truth in enumerate([] if each.is_side_topic else each.truth.T):
            share = truth.mean()
            kept = np.minimum(MOST_OF_A_KIND / np.where(truth, truth.sum(), (~truth).sum()), 1)
            rows = np.flatnonzero(random.random(len(truth)) < kept)
            entropy = -share * np.log(share) - (1 - share) * np.log(1 - share)
            values = [np.broadcast_to(found[name], each.truth.shape)[rows, column] for name in names]
            parts.append((np.stack(values, 1), truth[rows], each.weight / entropy / kept[rows] / len(truth)))
    return logistic(parts, names, own_intercepts=True)


def _shift(scores: np.ndarray, share: float) -> float:
    """What has to be added to the scores for their mean chance to be the true share."""
    return brentq(lambda shift: expit(scores + shift).mean() - max(share, LEAST_PREVALENCE), -40, 40)


def fit_prevalence(trials: list[Trial], signals: list[dict], scores: list, names: Sequence[str]) -> dict[str, float]:
    """Weighted least squares on each category's shift."""
    rows, shifts, weights = [], [], []
    for each, own_signals, own in zip(trials, signals, scores, strict=True):
        like_best = passage_scores.like_best_passages(each.features, own)
        found = passage_scores.prevalence_signals(each.features, own_signals, own, like_best)
        rows.append(np.stack([*(found[name] for name in names), np.ones(own.shape[1])], axis=1))
        shifts += map(_shift, own.T, each.truth.mean(axis=0))
        weights += [each.weight] * own.shape[1]
    roots = np.sqrt(weights)
    factors = np.linalg.lstsq(np.vstack(rows) * roots[:, None], shifts * roots, rcond=None)[0]
    return dict(zip([*names, CONSTANT], factors, strict=True))


def fit_relevance(trials: list[Trial], model: Model, names: Sequence[str], *, poles: bool = False) -> dict[str, float]:
    """Logistic regression on the labelled terms of the poles, or on those of the plain categories."""
    parts = []
    for each in trials:
        features = each.features
        signals = relevance_signals(features, passage_scores.score_passages(features, model))
        for column in np.flatnonzero(features.is_polar == poles):
            labels = each.labels.get(features.categories[column].name, {})
            terms = [term for term in labels if term in features.index]
            rows = np.array([features.index[term] for term in terms], int)
            values = [np.broadcast_to(signals[name], features.seeds.shape)[rows, column] for name in names]
            parts.append((np.stack(values, 1), np.array([labels[term] for term in terms], float), np.ones(len(rows))))
    return logistic(parts, names, own_intercepts=False)


def fit_model(trials: list[Trial], names: Mapping[str, Sequence[str]] = SIGNALS) -> Model:
    """Each model in turn, on the results of those before it."""
    model, coded = {}, [each for each in trials if each.truth is not None]

    def keep(name: str, factors: dict[str, float]) -> Coefficients:
        model[name] = Coefficients(factors, SIGNALS[name])
        return model[name]

    signals = [passage_scores.seed_signals(each.features) for each in coded]
    passages = keep("passages", fit_passages(coded, signals, names["passages"]))
    keep("prevalence", fit_prevalence(coded, signals, list(map(passages.weigh, signals)), names["prevalence"]))
    labelled = [each for each in trials if each.labels]
    keep("relevance", fit_relevance(labelled, model, names["relevance"]))
    keep("side", fit_relevance(labelled, model, names["side"], poles=True))
    return model
