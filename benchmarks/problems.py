"""Problems: their agreement with the reasons that people gave, and their time beside k-means on sentence vectors."""

import gzip
import tempfile
import time
from pathlib import Path

import polars as pl
from sklearn.cluster import KMeans

import seedlex
from benchmarks.common import best_time, main, print_table, process_cost, reviews
from seedlex.evidence.vectors import sentence_vectors
from seedlex.runtime.progress import silent

REASONS = ["service", "late", "cancelled", "lost luggage", "bad flight", "booking", "attendants"]
TUNED_ON = 4000  # the first tweets
CLUSTERS = 15


def agreement(tweets: pl.DataFrame, found: pl.DataFrame) -> dict:
    """Each reason is paired with one problem, the best pairs first. `found` has `doc, problem`."""
    negative, positive = (set((tweets["rating"] == side).arg_true()) for side in ("negative", "positive"))
    reasons = {name: set(tweets["labels"].list.contains(name).arg_true()) & negative for name in REASONS}
    problems = {name: set(docs) & negative for name, docs in found.group_by("problem").agg("doc").rows()}
    pairs = [
        (2 * len(given & own) / (len(given) + len(own)), reason, problem)
        for reason, given in reasons.items()
        for problem, own in problems.items()
    ]
    scores, taken = {}, set()
    for f1, reason, problem in sorted(pairs, reverse=True):
        if reason not in scores and problem not in taken:
            scores[reason] = f1
            taken.add(problem)
    flagged, with_reason = set(found["doc"]), set().union(*reasons.values())
    return {
        "F1": sum(scores.values()) / len(REASONS),
        "explained": len(flagged & with_reason) / len(with_reason),
        "praise left alone": 1 - len(flagged & positive) / len(positive),
    }


def k_means(texts: pl.DataFrame) -> pl.DataFrame:
    """Clusters of the negative texts, which it is told."""
    negative = texts.with_row_index("doc").filter(rating="negative")
    vectors = sentence_vectors(english=True, progress=silent).reader.embed(negative["text"].to_list())
    return negative.select("doc", problem=KMeans(CLUSTERS, n_init=3, random_state=0).fit_predict(vectors))


def run(data: Path) -> None:
    """Measure and time the finding of problems."""
    with gzip.open(data / "coded/airline_tweets.jsonl.gz") as file:
        tweets = pl.read_ndjson(file.read())
    methods = {"problems": lambda texts: seedlex.problems(texts, rating="rating").mentions, "k-means": k_means}
    rows = []
    for part, texts in {"tuned on": tweets.head(TUNED_ON), "the rest": tweets.slice(TUNED_ON)}.items():
        for name, method in methods.items():
            start = time.perf_counter()
            figures = agreement(texts, method(texts))
            rows.append({"tweets": part, "method": name, **figures, "s": time.perf_counter() - start})
    print_table("Reasons for negative airline tweets", rows)
    rows = []
    for name in "yelp", "tripadvisor":
        with tempfile.TemporaryDirectory() as folder:
            corpus, saved = data / f"corpora/{name}.jsonl.gz", Path(folder, "problems.csv")
            command = "seedlex", "aspects", corpus, "--rating", "rating", "--problems"
            first = process_cost(*command, "--save-problems", saved, SEEDLEX_CACHE=folder)
            again = process_cost(*command, "--use-problems", saved, repeats=2)
            texts, lexicon = reviews(data, name), seedlex.Lexicon.load(saved)
            seconds = best_time(lambda: seedlex.problems(texts, lexicon=lexicon, rating="rating"), 3)  # noqa: B023
            rows.append({"corpus": name, "finding": first, "with the saved lexicon": again, "in Python, s": seconds})
    print_table("The time of problems", rows)


if __name__ == "__main__":
    main(run)
