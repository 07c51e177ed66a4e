"""Files that version 0.1.0 wrote must always open whole. Never write them again with a later version."""

import csv
import json
from pathlib import Path

import pytest

from seedlex import Lexicon, Matcher, Seeds
from seedlex.lexicon.regrowing import with_edits

HERE = Path(__file__).parent / "0.1.0"


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("name", "dropped"), [("reviewed.csv", {"salty", "depressing"}), ("fitted.csv", set())])
def test_every_cell_and_the_run_record_come_back(tmp_path, name, dropped):
    Lexicon.load(HERE / name).save(tmp_path / name)
    migrated = [row | {"status": "dropped"} if row["term"] in dropped else row for row in cells(HERE / name)]
    assert cells(tmp_path / name) == migrated
    records = [json.loads((folder / f"{name}.run.json").read_bytes()) for folder in (HERE, tmp_path)]
    assert records[0] == records[1]


@pytest.mark.parametrize("threshold", [None, 0])
def test_verdicts_hold(threshold):
    found = Matcher(HERE / "reviewed.csv", threshold=threshold).find("Salty eggs, depressing friends, stale, 24/7")
    assert [(match.term, match.category) for match in found] == [("eggs", "food"), ("stale", "cold"), ("24/7", "warm")]


def test_verdicts_and_notes_survive_learning_again():
    new = Lexicon({"term": term, "category": "food", "status": "learned"} for term in ("salty", "rice"))
    table = with_edits(new, Lexicon.load(HERE / "reviewed.csv")).table
    assert table.filter(category="food").select("term", "status", "note").rows() == [
        ("salty", "dropped", None),
        ("rice", "learned", None),
        ("broth", "pruned", "ask the café"),
        ("stale", "rejected", None),
        ("eggs", "accepted", None),
    ]


@pytest.mark.parametrize(
    ("name", "values"),
    [("log_odds", ["high", "1.5"]), ("language", ["English", "de"]), ("Language", ["en"]), ("log_odds", [""])],
)
def test_a_users_column_may_have_a_name_that_is_now_standard(tmp_path, name, values):
    rows = [row | {name: values[place % len(values)]} for place, row in enumerate(cells(HERE / "fitted.csv"))]
    with (tmp_path / "own.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    lexicon = Lexicon.load(tmp_path / "own.csv")
    assert (lexicon.language, lexicon.log_odds.count()) == (None, 0)
    lexicon.save(tmp_path / "saved.csv")
    assert cells(tmp_path / "saved.csv") == rows


def test_a_fitted_lexicon_keeps_its_threshold():
    assert [match.term for match in Matcher(HERE / "fitted.csv").find("a desk in the room")] == ["room"]
    assert len(Matcher(HERE / "fitted.csv", threshold=0.2).find("a desk in the room")) == 2


def test_seeds():
    assert Seeds.load(HERE / "seeds.toml").record() == Lexicon.load(HERE / "reviewed.csv").run["seeds"]


def test_a_cue_file():
    texts = ["nicht friendly", "sehr rude, aber kind", "nicht nur kind"]
    scores = Matcher(HERE / "reviewed.csv", cues=HERE / "cues.toml").score(texts)
    assert scores["tone"].to_list() == pytest.approx([-3, 0.470625, 1.757])
