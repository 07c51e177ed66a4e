"""How well learned lexicons agree with people's codes, beside the seeds alone and a model-written dictionary."""

import warnings
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, f1_score

from benchmarks.agreement_fit import term_labels
from benchmarks.agreement_tasks import HELD_OUT, SPEECHES, UNREAD, Task, learner, table
from benchmarks.common import best_time, main, print_table, reviews
from seedlex import Learner, Lexicon, Matcher, SeedlexWarning

CODED = 500
HINTS = 400


def tested(data: Path, task: Task) -> tuple[pl.Series, pl.DataFrame]:
    """Every other text and its codes. The rest may show theirs to the learner."""
    return table(data, task.corpus)["text"].gather_every(2), task.codes(data).gather_every(2)


def figures(data: Path, task: Task, lexicon: Lexicon) -> np.ndarray:
    """Means over the categories: the F1 of any match, and the average precision and F1 of `classify`."""
    (texts, codes), matcher = tested(data, task), Matcher(lexicon)
    counts, chances = matcher.score(texts), matcher.classify(texts)
    rows = [
        (
            f1_score(coded, counts[coded.name] > 0),
            average_precision_score(coded, chances[coded.name]),
            f1_score(coded, chances[coded.name] >= 0.5),
        )
        for coded in codes
    ]
    return np.mean(rows, axis=0)


def some_codes(data: Path, task: Task) -> pl.DataFrame:
    names = pl.concat_list(pl.when(pl.col(name)).then(pl.lit(name)) for name in task.seeds).list.drop_nulls()
    coded = task.codes(data).select(text=table(data, task.corpus)["text"], labels=names)
    return coded.gather_every(2, offset=1).sample(CODED, seed=0)


def codebook(task: Task) -> pl.DataFrame:
    table = pl.read_csv(Path(__file__).with_name("codebooks.csv"))
    return table.filter(pl.col("category").is_in(list(task.seeds)), corpus=task.corpus).drop("corpus")


def against_codes(data: Path) -> None:
    ways = {
        "The seeds alone": lambda task: Lexicon.from_terms(task.seeds),
        "A model-written dictionary": lambda task: Lexicon.from_terms(task.drafted.seeds),
        "Learned from the seeds": lambda task: learner(data, task.corpus).learn(task.seeds),
        "The same, without encoding texts": lambda task: learner(data, task.corpus, UNREAD).learn(task.seeds),
        f"The same, with {HINTS} hints": lambda task: learner(data, task.corpus).learn(task.seeds, hints=HINTS),
        "Learned from the dictionary": lambda task: learner(data, task.corpus).learn(task.drafted.seeds),
        "Learned from a codebook": lambda task: learner(data, task.corpus).learn(codebook(task)),
        f"A codebook and {CODED} codes": lambda task: learner(data, task.corpus).learn(
            codebook(task), labels=some_codes(data, task)
        ),
        f"Seeds and {CODED} codes": lambda task: learner(data, task.corpus).learn(
            task.seeds, labels=some_codes(data, task)
        ),
    }
    rows = []
    for way, build in ways.items():
        found = {name: figures(data, task, build(task)) for name, task in HELD_OUT.items()}
        found["Mean"] = np.mean(list(found.values()), axis=0)
        rows.append({"Lexicon": way} | {name: ", ".join(f"{x:.2f}" for x in own) for name, own in found.items()})
    print_table("Concepts held out from the design: F1 of matches, average precision, F1 of classify", rows)


def readability(data: Path) -> None:
    labels, rows = term_labels("held_out_terms.toml"), []
    for name, own in labels.items():
        task = HELD_OUT[name]
        for way, codes in ("seeds", None), (f"{CODED} codes", some_codes(data, task)):
            lexicon = learner(data, task.corpus).learn(task.seeds, labels=codes)
            row = {"Task": name, "From": way, "Most rows": lexicon.table["category"].unique_counts().max()}
            for status, heading in ("learned", "Terms"), ("hint", "Hints"):
                listed = lexicon.table.filter(status=status).select("category", "term").rows()
                verdicts = [own[category][term] for category, term in listed if term in own[category]]
                row[heading] = f"{np.mean(verdicts):.2f} of {len(verdicts)}"
                row["Unlabelled"] = row.get("Unlabelled", 0) + len(listed) - len(verdicts)
            rows.append(row)
    print_table("The share that a reader accepts, model-labelled", rows)


def speed(data: Path) -> None:
    task = next(task for task in HELD_OUT.values() if task.corpus == SPEECHES)
    jobs = {
        "3 topics, sentences": (
            learner(data, SPEECHES).learn(task.seeds),
            pl.concat([table(data, SPEECHES)["text"]] * 40),
        ),
        "Sentiment, reviews": (
            Learner(reviews(data, "yelp")["text"]).learn("sentiment"),
            reviews(data, "tripadvisor")["text"],
        ),
    }
    rows = []
    for name, (lexicon, texts) in jobs.items():
        matcher, listed = Matcher(lexicon), texts.to_list()
        vectoriser = TfidfVectorizer().fit(listed[:20_000])
        seconds = {
            "classify": best_time(lambda matcher=matcher, texts=texts: matcher.classify(texts)),
            "score": best_time(lambda matcher=matcher, texts=texts: matcher.score(texts)),
            "tf-idf": best_time(lambda vectoriser=vectoriser, listed=listed: vectoriser.transform(listed), repeats=1),
        }
        rows.append({"Lexicon, texts": name, "MB": texts.str.len_bytes().sum() // 10**6} | seconds)
    print_table("Seconds", rows)


def run(data: Path) -> None:
    """Print the figures of agreement with coders."""
    warnings.simplefilter("ignore", SeedlexWarning)
    for part in against_codes, readability, speed:
        part(data)


if __name__ == "__main__":
    main(run)
