"""The command that fits the coefficients, on the example reviews with a few model-labelled terms."""

import gzip
import shutil
import tomllib
from pathlib import Path

import polars as pl

from benchmarks import agreement_fit, agreement_tasks, fit, learning_tasks
from seedlex.learning.grounding.model import SIGNALS

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
FOOD = "soup bread pizza pasta salad steak chicken dessert sauce cheese"


def test_it_writes_every_coefficient_again(tmp_path, monkeypatch):
    for folder in "corpora", "gold", "fusion", "grounding":
        (tmp_path / folder).mkdir()
    reviews = pl.read_csv(EXAMPLE).write_ndjson().encode()
    (tmp_path / "corpora" / "reviews.jsonl.gz").write_bytes(gzip.compress(reviews))
    pl.DataFrame({"term": FOOD.split(), "category": "food", "value": 1}).write_csv(
        tmp_path / "gold" / "words.tsv", separator="\t"
    )
    files = [Path(folder, "coefficients.toml") for folder in ("fusion", "grounding")]
    shipped = [tomllib.loads(shutil.copy(fit.LEARNING / file, tmp_path / file).read_text("utf-8")) for file in files]
    topics = "restaurant: food waiter; hotel: room bed; product: battery screen; repair: mechanic fixed"
    coded = agreement_tasks.Task(agreement_tasks.EXAMPLES, topics, lambda name: pl.col("domain") == name)
    tone = agreement_tasks.Task(agreement_tasks.EXAMPLES, "sentiment")
    labels = {
        "Topics": {"restaurant": dict.fromkeys(FOOD.split(), True) | dict.fromkeys(["bed", "phone", "week"], False)},
        "Tone": {"positive": {"lovely": True, "superb": True, "friendly": True, "table": False, "dirty": False}},
    }
    words = learning_tasks.Task("topics", "reviews", "food: soup bread", {"food": ["words:food"]}, 10)
    monkeypatch.setattr(fit, "LEARNING", tmp_path)
    monkeypatch.setattr(fit, "DEVELOPMENT", [words])
    monkeypatch.setattr(agreement_fit, "term_labels", lambda _: labels)
    for name, tasks in {
        "FITTED": {"Topics": coded},
        "UNCODED": {"Tone": tone},
        "SIDE_TOPICS": {},
        "SCALES": {},
    }.items():
        monkeypatch.setattr(agreement_fit, name, tasks)

    fit.run(tmp_path)

    fusion, grounding = (tomllib.loads((tmp_path / file).read_text("utf-8")) for file in files)
    for kind, rounds in shipped[0].items():
        assert list(map(list, fusion[kind])) == list(map(list, rounds))
        assert fusion[kind] != rounds
    for name, signals in SIGNALS.items():
        assert list(grounding[name]) == list(shipped[1][name]) == [*signals, "constant"]
    assert grounding["passages"]["like seed passages"] > 0
    assert grounding["side"]["like best terms"] > 0
