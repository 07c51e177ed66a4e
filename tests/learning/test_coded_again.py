"""A lexicon that was learned from codes, and is then given as seeds."""

from pathlib import Path

import polars as pl
import pytest

from seedlex import Lexicon

REVIEWS = Path(__file__).parents[2] / "examples/reviews.csv"
QUICK = "--vectors", "corpus", "--language", "en"


@pytest.mark.parametrize("labels", ["domain", "codes.csv"])
def test_the_codes_are_used_again(cli, tmp_path, monkeypatch, labels):
    monkeypatch.chdir(tmp_path)
    reviews = pl.read_csv(REVIEWS)
    reviews.select("text", labels="domain").write_csv("codes.csv")
    assert cli("learn", REVIEWS, "--labels", labels, *QUICK, "-o", "a.csv").code == 0
    first = Lexicon.load("a.csv")
    assert str(tmp_path) not in Path("a.csv.run.json").read_text("utf-8")
    assert cli("learn", REVIEWS, "--seeds", "a.csv", *QUICK, "-o", "a.csv").code == 0
    assert Lexicon.load("a.csv").run["labels"] == first.run["labels"]

    Path("codes.csv").unlink()
    reviews.select("text").write_csv("bare.csv")
    before = Path("a.csv").read_bytes()
    refused = cli("learn", "bare.csv", "--seeds", "a.csv", *QUICK, "-o", "a.csv")
    assert (refused.code, "would lose what they taught" in refused.err) == (2, True)
    assert Path("a.csv").read_bytes() == before


@pytest.mark.parametrize("labels", ["domain", "stars"])
@pytest.mark.parametrize("term", ["room", "submarine"])
def test_one_typed_term_leaves_the_other_categories_in_place(cli, tmp_path, labels, term):
    path = tmp_path / "a.csv"
    cli("learn", REVIEWS, "--labels", labels, *QUICK, "-o", path)
    first = Lexicon.load(path)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{term},{first.categories[-1]}\n")
    assert cli("learn", REVIEWS, "--seeds", path, *QUICK, "-o", path).code == 0
    again = Lexicon.load(path)
    assert term in again
    assert set(again.table.filter(status="learned")["category"]) == set(first.categories)


def test_a_category_that_was_renamed_only_in_the_lexicon_is_refused(cli, tmp_path):
    path = tmp_path / "a.csv"
    cli("learn", REVIEWS, "--labels", "domain", *QUICK, "-o", path)
    path.write_text(path.read_text("utf-8").replace(",repair,", ",garage,"), "utf-8")
    assert "rename it in the codes too" in cli("learn", REVIEWS, "--seeds", path, *QUICK, "-o", path).err
