"""`emotions` against people's labels, on written sentences and on reviews, and its time beside `score`."""

import gzip
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

import polars as pl

import seedlex
from benchmarks.common import main, print_table, reviews
from seedlex.opinions.emotions import TYPES

SENTENCES = Path(__file__).with_name("emotion_sentences.csv")  # model-written and model-labelled
# For each corpus, the people's label that stands for a type.
LABELS = {
    "envent": {
        "joy": "joy",
        "distress": "sadness",
        "fear": "fear",
        "relief": "relief",
        "pride": "pride",
        "shame": "shame",
        "remorse": "guilt",
        "anger": "anger",
    },
    "goemotions": {
        "joy": "joy",
        "distress": "sadness",
        "hope": "optimism",
        "fear": "fear",
        "disappointment": "disappointment",
        "admiration": "admiration",
        "remorse": "remorse",
        "gratitude": "gratitude",
        "anger": "anger",
        "love": "love",
    },
}
# Rarer or looser pairs, which stay out of the means.
FURTHER_LABELS = {
    "envent": {"hate": "disgust"},
    "goemotions": {
        "relief": "relief",
        "pride": "pride",
        "shame": "embarrassment",
        "reproach": "disapproval",
        "hate": "disgust",
    },
}


def named_only(lexicon: seedlex.Lexicon) -> seedlex.Lexicon:
    return seedlex.Lexicon(lexicon.table.filter(pl.col("category").is_in(TYPES)))


def against_labels(data: Path, name: str) -> None:
    """The rules were developed on the even rows, so the table by type is of the odd ones."""
    with gzip.open(data / "coded" / f"{name}.jsonl.gz") as file:
        texts = pl.read_ndjson(file.read())
    learned = seedlex.learn(texts["text"], "occ")
    shown = {
        "learned": seedlex.emotions(learned, texts["text"], unit="text"),
        "seeds": seedlex.emotions(texts["text"], unit="text"),
        "named": seedlex.emotions(named_only(learned), texts["text"], unit="text"),
    }
    parts = {"odd rows": slice(1, None, 2), "even rows": slice(0, None, 2), "all": slice(None)}

    def agreement(lexicon: str, emotion: str, label: str, part: str = "odd rows") -> seedlex.Agreement:
        coded = texts["labels"].list.contains(label)
        return seedlex.agreement(coded[parts[part]], (shown[lexicon][emotion] == 1)[parts[part]])

    rows = []
    for emotion, label in (LABELS[name] | FURTHER_LABELS[name]).items():
        full, named = agreement("learned", emotion, label), agreement("named", emotion, label)
        figures = {"Precision": full.precision, "Recall": full.recall, "F1": full.f1, "F1, named alone": named.f1}
        rows.append(
            {"Type": emotion, "Label": label, "Texts": full.coded}
            | {title: f"{figure.value:.2f}" for title, figure in figures.items()}
            | {"Appraisal adds": f"{full.f1.value - named.f1.value:+z.2f}"}
        )
    print_table(f"{name}, odd rows", rows)
    means = [
        {"Lexicon": lexicon}
        | {part: mean(agreement(lexicon, *pair, part).f1.value for pair in LABELS[name].items()) for part in parts}
        for lexicon in shown
    ]
    print_table(f"{name}, mean F1", means)


def on_sentences() -> None:
    """A sentence is right if it gets its one type and no other, or none where it has none."""
    sentences = pl.read_csv(SENTENCES)
    found = seedlex.emotions(sentences["text"], unit="text")["emotions"]
    judged = sentences.with_columns(found=found, right=found == pl.col("emotion"))
    print_table("Sentences", judged.group_by("part", maintain_order=True).agg(pl.sum("right"), pl.len()).to_dicts())
    print_table("Wrong sentences", judged.filter(~pl.col("right")).drop("right").to_dicts())


def cpu_time(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=5))


def on_reviews(data: Path) -> None:
    yelp = reviews(data, "yelp")
    shares = seedlex.emotions(yelp, by="rating")
    rows = [
        {"Type": name} | {f"{stars}★": f"{share:.0%}" for stars, share in shares.select("rating", name).rows()}
        for name in TYPES
    ]
    print_table("Share of Yelp reviews with each type, by the seeds", rows)

    texts, seeds = pl.concat([yelp["text"]] * 5), seedlex.Seeds.load("occ").lexicon
    seconds = cpu_time(partial(seedlex.emotions, seeds, texts))
    scoring = cpu_time(lambda: seedlex.Matcher(seeds).score(texts))
    print_table(
        "CPU time on five times Yelp, in memory",
        [{"emotions, s": seconds, "score, s": scoring, "ratio": seconds / scoring}],
    )


def run(data: Path) -> None:
    """Measure the figures of docs/emotions.md."""
    for name in LABELS:
        against_labels(data, name)
    on_sentences()
    on_reviews(data)


if __name__ == "__main__":
    main(run)
