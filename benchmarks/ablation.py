"""What each part of the default method gains, on the tasks that it is fitted on."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score, cohen_kappa_score, f1_score

from benchmarks.agreement_fit import Trial, all_trials, fit_model, trial_of
from benchmarks.agreement_tasks import EVENTS, FITTED, HARD, SCALES, THINNED, UNREAD, learner, table
from benchmarks.common import main, print_table
from seedlex import Matcher, SeedlexWarning
from seedlex.learning.codes import TrainingCodes
from seedlex.learning.coefficients import CONSTANT, Coefficients
from seedlex.learning.grounding import calibration, growth, selection, supervision
from seedlex.learning.grounding.growth import TermList, term_list
from seedlex.learning.grounding.model import SIGNALS, Model
from seedlex.learning.grounding.passage_scores import score_passages
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.scoring import chances
from seedlex.text.sample import text_hashes

CODED = 500
WITH_CODES = {
    "rare categories with codes": ("Policy", "Comments", "Memories", "Hate", "Violation"),
    "common categories with codes": ("German", "Spanish", "Restaurants", "Economy"),
    **{f"{name.lower()} with codes": (name,) for name in HARD},
}
FIGURES = ("F1", "κ", "AP", "F1 of matches")
# The preset's poles have many rival categories.
PRESET_SCALES = {"desirability": -pl.col("unpleasantness"), "praiseworthiness": -pl.col("standards")}
# Each is left out of its models, which are then fitted again.
SIGNAL_GROUPS = {
    "Passages: likeness to the seeds": ("likeness", "likeness behind", "like seed passages"),
    "Passages: their terms": ("terms", "terms of others"),
    "Passages: rival categories": ("likeness behind", "terms of others"),
    "Prevalence": ("score of seed passages", "seed passages like best", "agreement", "words", "encoded"),
    "Relevance: the term's passages": ("passages like best",),
    "Relevance: the best terms, word pieces": ("like best terms", "word pieces"),
    "Relevance: the concept's breadth": ("prevalence", "close terms", "distant terms"),
}
# Each is turned off by a value of one constant.
RULES = {
    "A match needs precision": (selection, "MATCH_PRECISION", 0),
    "A higher cut for common categories": (selection, "YES_PER_PREVALENCE", 0),
    "Sharpened targets": (selection, "SHARPNESS", 1),
    "The regression after naive Bayes": (calibration, "RIDGE", 1e4),
    "The term for length": (chances, "LENGTH_SLOPE", 0),
    "Codes: distinctive words pull": (supervision, "DISTINCTIVE_WORDS", 0),
    "Codes: the passages' vectors": (supervision, "VECTOR_SPREAD", 0),
    "One hint is never a yes": (calibration, "STRONGEST_HINT", calibration.STRONGEST_MATCH),
    "A hint needs relevance": (selection, "HINT_RELEVANCE", 0),
}


def kind(name: str, trial: Trial) -> str:
    if trial.features.embedding.passages.language != "en":
        return "not English"
    marks = {"draft": "drafts", "small": "small corpora", THINNED: "rare categories", UNREAD: "large corpora"}
    return next((own for mark, own in marks.items() if mark in name), "a few seeds")


def figures(trial: Trial, found: TermList, tested: np.ndarray | slice) -> np.ndarray:
    """`FIGURES` on the tested passages, as means over the categories."""
    features, rows = trial.features, []
    words, usual = features.embedding.passages.words, np.array([calibration.usual_words(features)])
    for column, (chosen, log_odds) in enumerate(zip(found.selections, found.log_odds, strict=True)):
        sums = (features.uses.affirmed + chances.NEGATED_SHARE * features.uses.negated)[:, chosen.rows] @ log_odds
        scores = chances.text_log_odds(sums[None], words, np.array([calibration.BASE]), usual, {})[0][tested]
        matches = features.uses.present[:, np.append(chosen.seeds, chosen.matches)].sum(axis=1)[tested]
        truth = trial.truth[tested, column]
        flagged = scores >= 0
        agreement = f1_score(truth, flagged), cohen_kappa_score(truth, flagged)
        rows.append([*agreement, average_precision_score(truth, scores), f1_score(truth, matches > 0)])
    return np.mean(rows, axis=0)


def with_codes(data: Path, name: str, trial: Trial, model: Model) -> np.ndarray:
    features, task = trial.features, (FITTED | HARD)[name]
    coded = task.codes(data).with_columns(table(data, task.corpus)["text"])
    coded = coded.filter(pl.Series(np.isin(text_hashes(coded["text"]), features.embedding.passages.sources)))
    coded = coded.sample(CODED, seed=0)
    teacher = supervision.Supervision(features.embedding, TrainingCodes("", coded["text"], coded.drop("text"), {}))
    categories, features = features.categories, TermFeatures(features.embedding, teacher.expanded(features.categories))
    scores = teacher.corrected(features, score_passages(features, model), categories)
    is_uncoded = np.isnan(scores.codes[:, 0])
    return figures(replace(trial, features=features), term_list(features, scores, features.seeds, model), is_uncoded)


def correlations(data: Path, corpus: str, seeds: dict | str, ratings: dict[str, pl.Expr], model: Model) -> list[float]:
    """Of each dimension's score with people's ratings."""
    texts = table(data, corpus)
    with patch.object(growth, "shipped_model", lambda: model):
        scores = Matcher(learner(data, corpus).learn(seeds)).score(texts["text"])
    pairs = (texts.select(rating=value.cast(float), score=scores[name]).drop_nulls() for name, value in ratings.items())
    return [pair.select(pl.corr("rating", "score")).item() for pair in pairs]


def by_kind(data: Path, trials: dict[str, Trial], model: Model) -> dict[tuple[str, str], float]:
    """By figure and kind of task, the mean."""
    found = defaultdict(list)
    for name in FITTED:
        trial, features = trials[name], trials[name].features
        listed = term_list(features, score_passages(features, model), features.seeds, model)
        found[kind(name, trial)].append(figures(trial, listed, slice(None)))
    for coded_kind, names in WITH_CODES.items():
        found[coded_kind] = [with_codes(data, name, trials[name], model) for name in names]
    means = {
        (figure, name): mean
        for name, own in found.items()
        for figure, mean in zip(FIGURES, np.mean(own, axis=0), strict=True)
    }
    own = [correlations(data, each.corpus, each.seeds, {"scale": each.value}, model) for each in SCALES.values()]
    preset = correlations(data, EVENTS, "occ", PRESET_SCALES, model)
    return means | {("r", "dimensions"): np.mean(own), ("r", "a preset's dimensions"): np.mean(preset)}


def variants(trials: list[Trial], whole: Model) -> Iterator[tuple[str, Model, AbstractContextManager]]:
    for part, left_out in SIGNAL_GROUPS.items():
        names = {model: [name for name in own if name not in left_out] for model, own in SIGNALS.items()}
        yield part, fit_model(trials, names), nullcontext()
    yield "The model for the hints of poles", {**whole, "side": Coefficients({CONSTANT: -50}, ())}, nullcontext()
    for part, change in RULES.items():
        yield part, whole, patch.object(*change)


def run(data: Path) -> None:
    """Print the table of docs/fusion.md."""
    warnings.simplefilter("ignore", SeedlexWarning)
    trials = all_trials(data)
    fitted = list(trials.values())
    trials |= {name: trial_of(data, task) for name, task in HARD.items()}
    model = fit_model(fitted)
    whole, rows = by_kind(data, trials, model), []
    for part, variant, change in variants(fitted, model):
        with change:
            gains = {key: whole[key] - own for key, own in by_kind(data, trials, variant).items()}
        row = {"Part": part}
        for figure in "F1", "AP":
            row[figure] = f"{np.mean([gain for (own, _), gain in gains.items() if own == figure]):+.3f}"
        best = max(gains, key=gains.get)
        rows.append(row | {"At most": f"{gains[best]:+.3f} in {best[0]}, {best[1]}"})
    print_table("What each part gains", rows)


if __name__ == "__main__":
    main(run)
