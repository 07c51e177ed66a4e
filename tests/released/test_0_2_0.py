"""Files that version 0.2.0 wrote must always open whole. Never write them again with a later version.

The texts are model-written, from `examples/reviews.csv`, and the codes are model-labelled.

- `learned.csv` was learned from `reviews.csv`. On the review page, "buffet" was accepted, "location" rejected,
  "annoyed" dropped and "greasy" moved to food. Then, as in a spreadsheet, "filthy" was reweighted, "ice cream" typed
  in, "disgusting" deleted and the column `note` added.
- `learned.codes.csv` is from the same review page.
- `aspects.csv` and `opinions.csv` were saved by `aspects` from all the example reviews. To keep the latter small, the
  release saved it again without most of the seeds and hints that `reviews.csv` does not use.
"""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest

import seedlex

HERE = Path(__file__).parent / "0.2.0"
TEXTS = [
    "A greasy buffet and ice cream, but very friendly staff.",
    "Not comfortable: a filthy, disappointing room.",
    "The location annoyed us. Disgusting!",
    "The staff were patient.",
    "",
]


@pytest.fixture(autouse=True)
def _among_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE, tmp_path / "copies"))


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def printed(result, *columns):
    assert result.code == 0, result.err
    return [tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(result.out))]


@pytest.mark.parametrize("name", ["learned.csv", "aspects.csv", "opinions.csv"])
def test_every_cell_and_the_run_record_come_back(tmp_path, name):
    seedlex.Lexicon.load(name).save(tmp_path / name)
    rows = cells(HERE / name)
    packed = [row.pop("proposed_as") for row in rows]
    assert cells(tmp_path / name) == rows
    before, after = (json.loads((folder / f"{name}.run.json").read_bytes()) for folder in (HERE, tmp_path))
    proposed = list(csv.DictReader(after.pop("proposed")))
    assert before == after
    fields = "weight", "confidence", "log_odds", "category", "term"
    assert [[row[field] for field in fields] for row in proposed] == [cell.split("|")[1:] for cell in packed if cell]
    assert [row["status"] for row in proposed] == [re.match("[a-z]+", cell)[0] for cell in packed if cell]


def test_matches():
    matches = seedlex.Matcher("learned.csv").match(TEXTS)
    assert matches.select("doc", "start", "end", "term", "category", "weight", "confidence", "negated").rows() == [
        (0, 2, 8, "greasy", "food", 1, 1, False),
        (0, 9, 15, "buffet", "food", 1, 0.274, False),
        (0, 20, 29, "ice cream", "food", 1, 1, False),
        (0, 40, 48, "friendly", "warm", 2.018, 1, False),
        (0, 49, 54, "staff", "warm", 1.943, 0.742, False),
        (1, 4, 15, "comfortable", "warm", 1.642, 0.721, True),
        (1, 19, 25, "filthy", "cold", -3, 0.702, False),
        (1, 27, 40, "disappoint*", "cold", -1.099, 1, False),
        (3, 4, 9, "staff", "warm", 1.943, 0.742, False),
    ]


def test_scores():
    assert seedlex.Matcher("learned.csv").score(TEXTS).to_dict(as_series=False) == {
        "doc": [0, 1, 2, 3, 4],
        "words": [10, 6, 5, 4, 0],
        "food": [3, 0, 0, 0, 0],
        "warm": [2, 1, 0, 1, 0],
        "cold": [0, 2, 0, 0, 0],
        "coverage": pytest.approx([0.6, 0.5, 0, 0.25, 0]),
        "tone": pytest.approx([2.1877, -1.913667, 0.431, 1.943, 0]),
    }


def test_chances():
    assert seedlex.Matcher("learned.csv").classify(TEXTS).to_dict(as_series=False) == {
        "doc": [0, 1, 2, 3, 4],
        "food": pytest.approx([1, 0.119203, 0.179167, 0.040643, 0.119203], abs=2e-6),
        "warm": pytest.approx([0.999969, 0.119203, 0.074193, 0.996419, 0.119203], abs=2e-6),
        "cold": pytest.approx([0.036809, 1, 0.119203, 0.119203, 0.119203], abs=2e-6),
    }


@pytest.mark.parametrize("seeds", ["learned.csv", "food: breakfast; tone.warm: friendly; tone.cold: dirty"])
def test_edits_survive_learning_again(cli, seeds):
    result = cli("learn", "reviews.csv", "--seeds", seeds, "--vectors", "corpus", "--size", 6, "-o", "learned.csv")
    assert result.code == 0, result.err
    rows = {(row["term"], row["category"]): row for row in cells(Path("learned.csv"))}
    kept = {
        ("buffet", "food", "status"): "accepted",
        ("location", "warm", "status"): "rejected",
        ("annoyed", "cold", "status"): "dropped",
        ("greasy", "cold", "status"): "rejected",
        ("greasy", "food", "status"): "accepted",
        ("filthy", "cold", "weight"): "-3.0",
        ("ice cream", "food", "note"): "typed in",
        ("tea", "food", "note"): "ask the café",
    }
    assert {(term, category, column): rows[term, category][column] for term, category, column in kept} == kept
    assert [match.term for match in seedlex.Matcher("learned.csv").find("ice cream")] == ["ice cream"]


def test_only_the_edited_rows_are_taken_for_edits():
    seedlex.learn(["Fine wine.", "Red wine."], "drink: wine", vectors="corpus", language="en").save("learned.csv")
    kept = {row["term"] for row in cells(Path("learned.csv")) if row["category"] != "drink"}
    assert kept == {"buffet", "location", "annoyed", "greasy", "filthy", "ice cream", "tea"}


def test_evaluate_reads_the_codes(cli):
    result = cli("evaluate", "learned.csv", "--texts", "learned.codes.csv", "--labels", "test", "--splits", 0)
    assert printed(result, "category", "texts", "coded", "flagged", "f1", "seeds_f1") == [
        ("food", "9", "3", "1", "0.5", "0.5"),
        ("warm", "9", "3", "3", "1.0", "1.0"),
        ("cold", "9", "4", "4", "1.0", "0.4"),
    ]


def test_learn_reads_the_codes_and_leaves_out_the_random_sample(cli):
    options = ["--seeds", "learned.csv", "--labels", "learned.codes.csv", "--vectors", "corpus"]
    result = cli("learn", "reviews.csv", *options, "-o", "taught.csv")
    assert result.code == 0, result.err
    record = seedlex.Lexicon.load("taught.csv").run["labels"]
    assert (record["column"], record["texts"]) == ("train", 10)


def test_the_aspects_of_the_reviews(cli):
    result = cli("aspects", "aspects.csv", "reviews.csv", "--opinions", "opinions.csv", "--rating", "stars")
    assert printed(result, "aspect", "reviews", "positive", "negative")[:10] == [
        ("room", "11", "7", "4"),
        ("staff", "4", "4", "0"),
        ("bed", "3", "3", "0"),
        ("breakfast", "3", "2", "1"),
        ("food", "3", "0", "2"),
        ("hotel", "3", "1", "2"),
        ("location", "3", "3", "0"),
        ("bathroom", "2", "1", "1"),
        ("front desk", "2", "0", "2"),
        ("service", "2", "0", "2"),
    ]


def test_opinions_keep_their_aspects_and_groups():
    texts = ["A modern room, but slow service.", "The shower leaked.", "The shower leaks.", "A lovely place."]
    mentions = seedlex.aspect_mentions("aspects.csv", texts, opinions="opinions.csv")
    assert mentions.select("doc", "aspect", "seen", "value", "opinions").rows() == [
        (0, "room", "positive", pytest.approx(0.6), "modern"),
        (0, "service", "negative", pytest.approx(-0.54), "slow"),
        (1, "shower", "negative", -1, "leaked"),
        (2, "shower", "negative", -1, "leaks"),
    ]
    complaints = seedlex.aspects("aspects.csv", texts, opinions="opinions.csv").complaints
    assert complaints.select("aspect", "reviews").rows() == [("shower", 2), ("service", 1)]
