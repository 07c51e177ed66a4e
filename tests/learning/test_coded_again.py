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
