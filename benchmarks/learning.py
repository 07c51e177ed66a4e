"""The quality of fusion's word lists: against other methods, with parts left out, and in its use of verdicts."""

import copy
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import kendalltau
from sklearn.metrics import f1_score, roc_auc_score

import seedlex
from benchmarks import learning_rivals as rivals
from benchmarks import learning_tasks as tasks
from benchmarks.common import gold, main, print_table, reviews
from benchmarks.learning_fit import Trial, fit_rounds, trial
from benchmarks.learning_tasks import DEVELOPMENT, HELD_OUT, MAIN, SPANISH, VALIDATION, Task, learner, seeds_of
from seedlex.learning.fusion.ranking import SetExpansion, rank_terms, shipped_rounds

OTHER_ENCODER, EVERY_WORD, VERDICTS = "Xenova/all-MiniLM-L6-v2", 3000, 50
SPLITS = {"main": MAIN, "validation": VALIDATION, "held out": HELD_OUT}
SIGNALS = [list(shipped.factors) for shipped in shipped_rounds("encoder")]
# For each source of evidence: the signals that it gives, and its views in the joint vector.
SOURCES = {
    "nothing": ("", []),
    "the encoder's piece table": ("pieces.*", ["pieces"]),
    "near contexts": ("near.*", ["near"]),
    "listed pairs": ("listed.*", []),
    "WordNet": ("(form|synonym|antonym|kind|path|unknown).*", ["classes"]),
    "self-training": (".*guesses.*", []),
    "competition": (".* (pole|rival|dimension|opposite.*)", []),
}


def learned_precision(data: Path, task: Task, vectors: str | None = None, **options) -> float:
    size = EVERY_WORD if task.judged else task.top
    lexicon = learner(data, task.corpus, vectors).learn(seeds_of(task), size=size, max_words=1, **options)
    return tasks.precision(data, task, tasks.learned(lexicon))


def scores_of(each: Trial, rounds: list | None = None) -> np.ndarray:
    return rank_terms(each.expansion.space, each.expansion.categories, rounds).scores


def trial_precision(each: Trial, scores: np.ndarray) -> float:
    tops = (each.right[each.best(scores, column, each.task.top), column] for column in range(scores.shape[1]))
    return float(np.mean([top.sum() / each.task.top for top in tops]))


def against_rivals(data: Path) -> None:
    for split, named in SPLITS.items():
        rows = []
        for name, task in named.items():
            each = trial(data, task)
            expansion, space = each.expansion, each.expansion.space
            encoded, trained = space.vectors.embed(space.terms), rivals.skip_gram(data, task.corpus, space)
            figures = {
                "fusion": learned_precision(data, task),
                "fusion, all-MiniLM": learned_precision(data, task, OTHER_ENCODER),
                "fusion, corpus vectors": learned_precision(data, task, "corpus"),
                "SemAxis": trial_precision(each, rivals.semaxis(expansion, encoded)),
                "nearest": trial_precision(each, rivals.nearest(expansion, encoded)),
                "SentProp": trial_precision(each, rivals.sentprop(expansion)),
                "PMI": learned_precision(data, task, method="pmi"),
                "gensim": trial_precision(each, rivals.nearest(expansion, trained)),
            }
            rows.append({"Task": name, "N": task.top, **figures})
        means = {method: float(np.mean([row[method] for row in rows])) for method in figures}
        print_table(f"Precision at N, {split}", [*rows, {"Task": "Mean", **means}])


def without(trials: list[Trial], views: list[str]) -> list[Trial]:
    spaces = {space: copy.copy(space) for space in {each.expansion.space for each in trials}}
    for space in spaces.values():
        space.joint = space.joint.copy()
        vars(space).pop("whitening", None)
        vars(space).pop("covariance", None)
        for view in views:
            space.joint[:, space.columns[view]] = 0
    return [
        replace(each, expansion=SetExpansion(spaces[each.expansion.space], each.expansion.categories))
        for each in trials
    ]


def ablations(data: Path) -> None:
    tested, rows = [trial(data, task) for named in SPLITS.values() for task in named.values()], []
    for source, (signals, views) in SOURCES.items():
        trials = without(tested + [trial(data, task) for task in DEVELOPMENT], views)
        rounds = fit_rounds(
            trials[len(tested) :], [[name for name in names if not re.fullmatch(signals, name)] for names in SIGNALS]
        )
        found = [trial_precision(each, scores_of(each, rounds)) for each in trials[: len(tested)]]
        main_tasks, others = found[: len(MAIN)], found[len(MAIN) :]
        rows.append(
            {"Left out": source, "Main tasks": float(np.mean(main_tasks)), "Other tasks": float(np.mean(others))}
        )
    print_table("Mean precision with a source left out and the coefficients fitted again", rows)


def concept_left_out(data: Path) -> None:
    """Each main task, with coefficients fitted on no task of its concept."""
    rows = []
    for name, task in MAIN.items():
        rounds = fit_rounds([trial(data, other) for other in DEVELOPMENT if other.group != task.group], SIGNALS)
        each = trial(data, task)
        rows.append({"Task": name, "Precision": trial_precision(each, scores_of(each, rounds))})
    print_table("Precision with the task's whole concept left out of the fit", rows)


def feedback(data: Path) -> None:
    """The gold lists judge 50 terms drawn from the top of the list. Only terms without a verdict are then counted."""
    random, rows = np.random.default_rng(0), []
    for split, named in SPLITS.items():
        pairs = []
        for each in [trial(data, task) for task in named.values()] * 3:
            scores, terms = scores_of(each), np.array(each.expansion.space.terms)
            categories, counted = [], each.counted.copy()
            for column, category in enumerate(each.expansion.categories):
                pool = each.best(scores, column, max(each.task.top * 3 // 2, 60))
                seen = random.permutation(pool)[: VERDICTS // scores.shape[1]]
                right, counted[seen, column] = each.right[seen, column], False
                accepted, rejected = terms[seen[right]].tolist(), terms[seen[~right]].tolist()
                categories.append(replace(category, terms=category.terms + accepted, rejected=rejected))
            again, unseen = rank_terms(each.expansion.space, categories).scores, replace(each, counted=counted)
            pairs.append([trial_precision(unseen, scores), trial_precision(unseen, again)])
        before, after = np.mean(pairs, axis=0).tolist()
        rows.append({"Tasks": split, "Before": before, "After": after})
    print_table(f"Precision of unjudged terms, before and after {VERDICTS} verdicts", rows)


def documents(data: Path) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    rows, vader = [], SentimentIntensityAnalyzer()
    for corpus in (tasks.YELP, tasks.HOTELS, tasks.PRODUCTS):
        table = reviews(data, corpus).head(20_000)
        test = table[1::2].filter(pl.col("rating") != 3) if "rating" in table.columns else table[1::2]
        liked = test["rating"] > 3 if "rating" in table.columns else test["label"].str.starts_with("pos")
        lexicon = seedlex.learn(table[::2]["text"], seeds_of(MAIN["Sentiment, Yelp"]))
        plain = seedlex.Lexicon(lexicon.table.filter(pl.col("status") != "hint"))
        scores = {
            "fusion": seedlex.Matcher(lexicon).score(test["text"])["positive-negative"],
            "fusion, without hints": seedlex.Matcher(plain).score(test["text"])["positive-negative"],
            "VADER": [found["pos"] - found["neg"] for found in map(vader.polarity_scores, test["text"])],
        }
        rows.append({"Corpus": corpus, **{name: float(roc_auc_score(liked, own)) for name, own in scores.items()}})
    print_table("AUC in ranking unseen reviews", rows)


def ratings(data: Path) -> None:
    """Table 2a of Hamilton et al. (2016), with their seeds."""
    positive = "good lovely excellent fortunate pleasant delightful perfect loved love happy"
    negative = "bad horrible poor unfortunate unpleasant disgusting evil hated hate unhappy"
    seeds = {"sentiment": {"positive": positive.split(), "negative": negative.split()}}
    table = gold(data, "hamilton2016").pivot("category", index="term", values="value").drop_nulls("polarity")
    table, rows = table.filter(~pl.col("term").is_in(f"{positive} {negative}".split())), []
    for name, vectors in {"default": None, "all-MiniLM": OTHER_ENCODER}.items():
        rated = table.with_columns(seedlex.rate(table["term"], seeds, vectors=vectors)["sentiment"]).sort("sentiment")
        polar, normed = rated.filter(pl.col("polarity") != 0), rated.drop_nulls("valence")
        figures = {
            "AUC": roc_auc_score(polar["polarity"] > 0, polar["sentiment"]),
            "Ternary F1": f1_score(rated["polarity"], rated["polarity"].sort(), average="macro"),
            "τ": kendalltau(normed["sentiment"], normed["valence"]).statistic,
        }
        rows.append({"Encoder": name, **{figure: float(value) for figure, value in figures.items()}})
    print_table("Rating words without a corpus", rows)


def spanish(data: Path) -> None:
    """The gold list holds only lemmas, so the second figure leaves out the words that it does not have."""
    listed = replace(SPANISH, judged="socal_es:*")
    rows = [
        {
            "Vectors": name,
            "Precision at 200": learned_precision(data, SPANISH, vectors),
            "Right pole, of the first 200 listed": learned_precision(data, listed, vectors),
        }
        for name, vectors in {"multilingual encoder": None, "corpus": "corpus"}.items()
    ]
    print_table("Spanish film reviews", rows)


def run(data: Path) -> None:
    """Print fusion's quality figures."""
    warnings.simplefilter("ignore", seedlex.SeedlexWarning)
    for part in (feedback, documents, ratings, spanish, ablations, concept_left_out, against_rivals):
        part(data)


if __name__ == "__main__":
    main(run)
