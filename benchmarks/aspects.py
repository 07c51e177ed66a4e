"""The aspect report: its agreement with people on SemEval-2014, what it finds unaided, and its time beside `score`."""

import gzip
import json
from pathlib import Path

import polars as pl
from sklearn.metrics import accuracy_score, f1_score

import seedlex
from benchmarks.common import best_time, main, print_table, reviews

CORPORA = {"tripadvisor": "rating", "amazon_products": "label", "yelp": "rating"}
SHOWN_COMPLAINTS = 10


def agreement(data: Path, domain: str) -> dict:
    """Opinion words are learned from all sentences, without their labels. The test split's aspects are scored."""
    with gzip.open(data / "coded" / f"semeval14_{domain}_polarity.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    marked = [
        (doc, start, end, seen)
        for doc, row in enumerate(rows)
        for start, end, seen in row["aspects"]
        if row["split"] == "test" and seen != "conflict"
    ]
    terms = seedlex.Lexicon.from_terms(sorted({rows[doc]["text"][start:end].lower() for doc, start, end, _ in marked}))
    mentions = seedlex.aspect_mentions(terms, [row["text"] for row in rows], per="term")
    spans = mentions.select("doc", "start", "end", "seen", "basis").rows()
    at = {(doc, place): (seen, basis) for doc, start, end, seen, basis in spans for place in range(start, end)}
    found, bases = zip(*(at.get((doc, end - 1), ("neutral", "none")) for doc, _, end, _ in marked), strict=True)
    expected = [seen for *_, seen in marked]
    right = pl.DataFrame({"basis": bases, "right": [a == b for a, b in zip(expected, found, strict=True)]})
    return {
        "data": domain,
        "aspects": len(marked),
        "accuracy": accuracy_score(expected, found),
        "complaint F1": float(f1_score(expected, found, labels=["negative"], average="macro")),
        **{f"right, {basis}": right.filter(basis=basis)["right"].mean() for basis in ("own", "sentence")},
    }


def run(data: Path) -> None:
    """Measure the aspect report."""
    print_table("Polarity of marked aspects", [agreement(data, domain) for domain in ("restaurants", "laptops")])
    times = []
    for name, rating in CORPORA.items():
        texts = reviews(data, name)
        report = seedlex.aspects(texts, rating=rating, problems=False)
        complaints = report.complaints.filter("specific").head(SHOWN_COMPLAINTS)
        print_table(f"Complaints in {name}", complaints.select("aspect", "complaint", "reviews", "cost").to_dicts())
        themes, opinions = report.lexicons
        seconds = best_time(lambda: seedlex.aspects(themes, texts, opinions=opinions, rating=rating))  # noqa: B023
        scoring = best_time(lambda: seedlex.Matcher(opinions).score(texts))  # noqa: B023
        times.append({"corpus": name, "s": seconds, "score, s": scoring, "ratio": f"{seconds / scoring:.1f}×"})
    print_table("The report in memory, beside scoring with the same opinion words", times)


if __name__ == "__main__":
    main(run)
