"""Learning beside gensim's training, and memory on large corpora."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import polars as pl

from benchmarks.commands import ON_A_CORPUS, write_inputs
from benchmarks.common import main, print_table, process_cost, reviews

GENSIM = """
import gzip, json, re, sys
from gensim.models import Word2Vec
texts = [re.findall(r"\\w+|\\S", json.loads(line)["text"].lower()) for line in gzip.open(sys.argv[1])]
Word2Vec(texts, vector_size=200, sg=1, workers=2)
"""
STREAMED_BYTES = 2_000_000_000


def beside_gensim(data: Path) -> None:
    rows = []
    for name, seeds, method in [
        ("yelp", "sentiment", "fusion"),
        ("yelp", "occ", "fusion"),
        ("yelp", "occ", "polar"),
        ("tripadvisor", "sentiment", "fusion"),
    ]:
        corpus = data / f"corpora/{name}.jsonl.gz"
        if not rows or rows[-1]["corpus"] != name:
            gensim = process_cost(sys.executable, "-c", GENSIM, corpus).seconds
        rows.append({"corpus": name, "seeds": seeds, "method": method, "gensim": f"{gensim:.1f} s"})
        with tempfile.TemporaryDirectory() as cache:
            for state, repeats in ("empty vector cache", 1), ("warm", 3):
                command = "seedlex", "learn", corpus, "--seeds", seeds, "--method", method
                cost = process_cost(*command, repeats=repeats, SEEDLEX_CACHE=cache)
                rows[-1][state] = f"{cost} ({gensim / cost.seconds:.1f}×)"
    print_table("Learning, beside gensim's skip-gram training", rows)


def write_large(path: str, hotels: pl.DataFrame, copies: int) -> None:
    """Each copy respells some long words in its own way, so that the vocabulary grows as a real one does."""
    with Path(path).open("wb") as file:
        for copy in range(copies):
            ending = "".join(chr(ord("a") + int(digit)) for digit in str(copy)) if copy else ""
            hotels.with_columns(pl.col("text").str.replace_all(r"(\b[b-m][a-z]{6,})", f"${{1}}{ending}")).write_ndjson(
                file
            )


def run(data: Path) -> None:
    """Time learning, and measure memory on 100M tokens and 2 GB."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(data)
        beside_gensim(data)
        hotels, rows = reviews(data, "tripadvisor"), []
        for copies in 1, 10:
            write_large("hotels.jsonl", hotels, copies)
            cost = process_cost(
                "seedlex", "learn", "hotels.jsonl", "--seeds", "sentiment", SEEDLEX_CACHE=f"{folder}/{copies}"
            )
            rows.append({"command": "learn, empty vector cache", "corpus": f"{10 * copies}M tokens", "cost": cost})
        write_large("hotels.jsonl", hotels, STREAMED_BYTES // hotels["text"].str.len_bytes().sum() + 1)
        for name in "match", "score", "aspects", "emotions":
            cost = process_cost("seedlex", *ON_A_CORPUS[name][0].format("hotels.jsonl").split())
            rows.append({"command": name, "corpus": "2 GB of text", "cost": cost})
        print_table("Large corpora", rows)


if __name__ == "__main__":
    main(run)
