"""Users' names stay names, though polars takes `*` and `^…$` for patterns."""

from pathlib import Path

import polars as pl
import pytest

import seedlex
from seedlex import InputError, Lexicon, Matcher

REVIEWS = pl.read_csv(Path(__file__).parents[1] / "examples" / "reviews.csv").gather_every(3)


def results(name):
    rows = [("room", name, "x"), ("bed", name, None), ("soup", "restaurant", None), ("food", "restaurant", None)]
    lexicon = Lexicon(pl.DataFrame(rows, ["term", "category", name], orient="row").with_columns(status=pl.lit("seed")))
    coded = REVIEWS.with_columns(pl.col("domain").replace("hotel", name))
    learned = seedlex.learn(coded, lexicon, labels="domain", vectors="corpus")
    groups = Matcher(lexicon).score(coded, by="stars")
    return [
        learned.table["weight", "count", name].rows(),
        seedlex.learn(coded, labels="domain", vectors="corpus").table.height,
        Matcher(lexicon).match(coded, show=[name]).to_series(-1).to_list(),
        seedlex.group_chart(groups).table["value"].to_list(),
        seedlex.evaluate_texts(lexicon, coded, labels="domain", splits=0).agreement["f1"].to_list(),
    ]


@pytest.mark.filterwarnings("ignore::seedlex.SeedlexWarning")
def test_a_category_and_a_column_of_the_lexicon():
    assert results("*") == results("^a$") == results("+")


@pytest.mark.parametrize("name", ["*", "lodging"])
def test_a_group_column_named_like_a_pattern_or_a_category(name):
    matcher = Matcher(Lexicon.from_terms({"lodging": ["room"]}))
    usual = seedlex.group_chart(matcher.score(REVIEWS, by="stars")).table
    assert seedlex.group_chart(matcher.score(REVIEWS.rename({"stars": name}), by=name)).table.equals(usual)


def test_a_column_that_polars_cannot_hold_is_refused(tmp_path):
    with pytest.raises(InputError, match="Rename"):
        seedlex.frequencies(REVIEWS.rename({"stars": "^a$"}), by="^a$")
    (tmp_path / "wide.csv").write_text("word,^a$,b\nsoup,X,\n")
    with pytest.raises(InputError, match="Rename"):
        Lexicon.load(tmp_path / "wide.csv")
