"""Every `by` forms the same groups."""

import polars as pl
import pytest

import seedlex
from seedlex import Lexicon, Matcher
from seedlex.tables.groups import GroupSpellings
from seedlex.text import batches

TONE = Lexicon.from_terms({"positive": ["great"], "negative": ["dirty"]})
REVIEWS = pl.DataFrame(
    {
        "text": ["A great room", "A dirty room", "A great room", "A great soup", "A dirty soup", "A room"],
        "kind": ["hotel", "Hotel ", "hotel", "Café", "CAFE\u0301", " "],
        "code": ["positive", "negative", "positive", "positive", "negative", "none"],
    }
)


@pytest.mark.parametrize("batch_bytes", [10, 10**6])
def test_case_and_spaces_make_no_new_group(monkeypatch, batch_bytes):
    monkeypatch.setattr(batches, "_BATCH_BYTES", batch_bytes)
    tables = [
        Matcher(TONE).score(REVIEWS, by="kind"),
        seedlex.emotions(Lexicon.from_terms({"joy": ["great"]}), REVIEWS, by="kind", language="en"),
        seedlex.aspects(Lexicon.from_terms(["room"]), REVIEWS, opinions=TONE, by="kind").groups,
    ]
    for table in tables:
        assert table.select("kind", "texts").rows() == [("Café", 2), ("hotel", 3), (None, 1)]


def test_reports_on_whole_corpora_agree():
    means = seedlex.evaluate_texts(TONE, REVIEWS, labels="code", by="kind", splits=0).group_means
    assert dict(means.select("group", "texts").rows()) == {"Café": 2, "hotel": 3}
    report = seedlex.audit(TONE, REVIEWS, by="kind", groups=["HOTEL", "café"], skip=["missing"])
    assert set(report["word-shift"].table["commoner_in"]) == {"kind hotel", "kind Café"}
    terms = seedlex.frequencies(REVIEWS, by="kind", max_words=1)
    assert terms.filter(term="room").select("kind", "count").rows() == [("hotel", 3)]


def test_clusters_are_spelled_like_groups():
    assert Matcher(TONE).score(REVIEWS.with_columns(all=1), by="all", cluster="kind")["clusters"].item() == 3


def test_long_numbers_and_leading_zeros_stay_apart():
    values = ["2", "2.0", "2", "02", "9007199254740993", "9007199254740992"]
    assert GroupSpellings().unified(pl.Series(values)).to_list() == ["2", "2", *values[2:]]
