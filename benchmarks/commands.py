"""Time and peak memory of every command, as a whole process, and of the function behind it."""

import sys
import tempfile
import warnings
from contextlib import chdir
from pathlib import Path

import polars as pl

import seedlex
from benchmarks.common import best_time, gold, main, print_table, process_cost, reviews

SIZES = {"ten texts": "tiny.jsonl", "Yelp": "yelp.jsonl", "ten times Yelp": "large.jsonl"}
ON_A_CORPUS = {
    "match": ("match opinions.csv {} -o out.csv", lambda texts: seedlex.Matcher("opinions.csv").match(texts)),
    "match --variants": (
        "match opinions.csv {} --variants -o out.csv",
        lambda texts: seedlex.Matcher("opinions.csv", variants=True).match(texts),
    ),
    "score": ("score opinions.csv {} -o out.csv", lambda texts: seedlex.Matcher("opinions.csv").score(texts)),
    "aspects": (
        "aspects aspects.txt {} --opinions opinions.csv -o out.html",
        lambda texts: seedlex.aspects("aspects.txt", texts, opinions="opinions.csv"),
    ),
    "emotions": ("emotions occ.csv {} -o out.csv", lambda texts: seedlex.emotions("occ.csv", texts)),
    "frequencies": ("frequencies {} -o out.csv", seedlex.frequencies),
    "audit": ("audit opinions.csv {} -o out.html", lambda texts: seedlex.audit("opinions.csv", texts)),
    "learn": ("learn {} --seeds sentiment", lambda texts: seedlex.learn(texts, "sentiment")),
    "learn --method polar": (
        "learn {} --seeds sentiment --method polar",
        lambda texts: seedlex.learn(texts, "sentiment", method="polar"),
    ),
    "learn --method pmi": (
        "learn {} --seeds sentiment --method pmi",
        lambda texts: seedlex.learn(texts, "sentiment", method="pmi"),
    ),
    "check-seeds": ("check-seeds {} --seeds sentiment", lambda texts: seedlex.check_seeds(texts, "sentiment")),
}
WITHOUT_A_CORPUS = {
    "convert, 6,800 terms": "convert opinions.csv -o out.dic",
    "rate, 6,800 terms": "rate opinions.csv --seeds sentiment -o out.csv",
    "evaluate --gold": "evaluate occ.csv --gold {data}/gold/occ_yelp.tsv -o out.csv",
    "fit, 2,600 sentences": "fit {spans}.train.jsonl --dev {spans}.dev.jsonl -o fitted.csv",
    "evaluate --spans": "evaluate fitted.csv --spans {spans}.test.jsonl -o out.csv",
    "fit --context": "fit {spans}.train.jsonl --dev {spans}.dev.jsonl -o fitted.csv --context context.model",
    "match --context, 800 sentences": "match fitted.csv {spans}.test.jsonl --context context.model -o out.csv",
}
SPACY = """
import spacy
from spacy.matcher import PhraseMatcher
nlp = spacy.blank("en")
PhraseMatcher(nlp.vocab, attr="LOWER").add("term", [nlp("front desk")])
"""


def write_inputs(data: Path) -> None:
    """The files that the commands name, in the working folder."""
    yelp = reviews(data, "yelp")
    for frame, name in zip([yelp.head(10), yelp, pl.concat([yelp] * 10)], SIZES.values(), strict=True):
        frame.write_ndjson(name)
    opinions = gold(data, "hu_liu").filter(~pl.col("term").str.contains("*", literal=True)).unique("term", keep="none")
    seedlex.Lexicon(opinions.sort("term").select("term", "category", dimension=pl.lit("sentiment"))).save(
        "opinions.csv"
    )
    Path("aspects.txt").write_text("food\nservice\nstaff\nprice\nmenu\nparking\nroom\nlocation\nbed\nbreakfast\n")
    seedlex.learn(yelp, "occ").save("occ.csv")


def start_up() -> None:
    steps = {
        "python -c pass": (sys.executable, "-c", "pass"),
        "import seedlex": (sys.executable, "-c", "import seedlex"),
        "seedlex --help": ("seedlex", "--help"),
        "seedlex score, ten texts and ten terms": ("seedlex", "score", "aspects.txt", "tiny.jsonl"),
        "a blank spaCy pipeline with a PhraseMatcher": (sys.executable, "-c", SPACY),
    }
    rows = [
        {"process": step, "ms": round(process_cost(*call, repeats=7).seconds * 1000)} for step, call in steps.items()
    ]
    with tempfile.TemporaryDirectory() as empty:
        first = process_cost("seedlex", "score", "aspects.txt", "tiny.jsonl", NUMBA_CACHE_DIR=empty)
    print_table("Start-up", [*rows, {"process": "the first score of an install", "ms": round(first.seconds * 1000)}])


def run(data: Path) -> None:
    """Time every command."""
    warnings.simplefilter("ignore", seedlex.SeedlexWarning)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(data)
        start_up()
        texts, rows = {size: pl.read_ndjson(file)["text"].to_list() for size, file in SIZES.items()}, []
        for name, (command, function) in ON_A_CORPUS.items():
            rows.append({"command": name})
            for size, file in SIZES.items():
                rows[-1][size] = process_cost("seedlex", *command.format(file).split(), repeats=2)
            times = (best_time(lambda some=some, call=function: call(some), 2) for some in texts.values())
            rows[-1]["in Python, s"] = " / ".join(f"{seconds:.3f}" for seconds in times)
        print_table("Commands on a corpus", rows)
        places, rows = {"data": data, "spans": data / "aspects/semeval14_restaurants"}, []
        for name, command in WITHOUT_A_CORPUS.items():
            arguments = [word.format(**places) for word in command.split()]
            first, later = (process_cost("seedlex", *arguments, SEEDLEX_CACHE=Path(folder, "cache")) for _ in range(2))
            rows.append({"command": name, "empty vector cache": first, "again": later})
        print_table("Other commands", rows)


if __name__ == "__main__":
    main(run)
