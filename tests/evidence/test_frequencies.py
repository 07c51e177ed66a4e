import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seedlex

TEXTS = ["The front desk, the Front-Desk!", "the front", "desk https://example.com/front"]


def test_words():
    table = seedlex.frequencies(TEXTS)
    assert table.select("term", "count").rows() == [("desk", 3), ("front", 3), ("the", 3)]
    assert table["per_million"][0] == 333333.33


def test_phrases_cross_no_punctuation_and_no_text():
    table = seedlex.frequencies(TEXTS, min_words=2, max_words=4)
    assert table.drop("per_million").rows() == [("the front", 2, 3), ("front desk", 2, 2), ("the front desk", 3, 2)]
    assert seedlex.frequencies(TEXTS, min_words=2, content_only=True)["term"].to_list() == ["front desk"]


@given(st.lists(st.lists(st.sampled_from(["tea", "hot", ","]), max_size=12)), st.integers(2, 3))
def test_agrees_with_a_naive_count(texts, least):
    texts = [["tea"], *texts]
    runs = Counter(" ".join(text[i : i + n]) for text in texts for n in range(1, 5) for i in range(len(text) - n + 1))
    table = seedlex.frequencies([" ".join(text) for text in texts], max_words=4, min_count=least)
    assert dict(table.select("term", "count").rows()) == {r: n for r, n in runs.items() if n >= least and "," not in r}


def test_each_group_gets_the_terms_that_set_it_apart():
    texts = ["tax cuts, tax cuts for the people", "", "the unions and the people", "tax tax tax"]
    table = seedlex.frequencies(pl.DataFrame({"text": texts, "party": ["10", "9", "9", None]}), by="party", size=2)
    assert table.select("party", "term", "count").rows() == [
        ("9", "and", 1), ("9", "unions", 1), ("10", "tax cuts", 2), ("10", "cuts", 2)
    ]  # fmt: skip
    # Twice in 7 words against never in 5: the root of the log-likelihood ratio.
    assert table["keyness"][2] == pytest.approx(math.sqrt(2 * 2 * math.log(12 / 7)), abs=1e-3)


def test_a_text_may_have_several_labels_or_none():
    texts = pl.DataFrame({"text": ["tax war", "war", "hello there you"], "count": [["a", "b"], ["b"], []]})
    table = seedlex.frequencies(texts, by="count", size=1)
    assert table.select("count_corpus", "term", "count").rows() == [("a", "tax", 1), ("b", "war", 2)]
    with pytest.raises(seedlex.InputError, match="1 value"):
        seedlex.frequencies(texts.with_columns(count=1), by="count")


def test_terms_are_spelled_as_in_the_texts():
    table = seedlex.frequencies(["Große Tasse d'eau", "große tasse d'eau"], min_words=4)
    assert table["term"].to_list() == ["große tasse d'eau"]


def test_command(cli, tmp_path):
    corpus = tmp_path / "reviews.txt"
    corpus.write_text("\n".join(TEXTS))
    assert cli("frequencies", corpus, "--size", 1).out.splitlines()[1:] == ["desk,1,3,333333.33"]
    assert cli("frequencies", corpus, "--max-words", 2, "-o", tmp_path / "list.csv").code == 0
    assert "front desk" in seedlex.Lexicon.load(tmp_path / "list.csv")
    refused = cli("frequencies", corpus, "--min-words", 3, "--max-words", 2)
    assert refused.code == 2 and "3 to 2 words" in refused.err


def test_every_name_is_a_group_and_commas_part_known_ones():
    texts = pl.DataFrame(
        {"text": ["soup soup", "bed bed", "soup bed", "van van"], "by": ["NA", "EU", "NA, EU", "Paris, TX"]}
    )
    found = seedlex.frequencies(texts, by="by", max_words=1, size=1, language="en")
    assert found.select("by", "term", "count").rows() == [("EU", "bed", 3), ("NA", "soup", 3), ("Paris, TX", "van", 2)]


def test_keyness_is_a_z_score_where_groups_do_not_differ():
    random = np.random.default_rng(0)
    # Each text repeats its words, as real ones do.
    texts = [" ".join(f"w{word}" for word in random.integers(300, size=10).repeat(3)) for _ in range(2000)]
    table = pl.DataFrame({"text": texts, "side": random.choice(["a", "b"], 2000, p=[0.2, 0.8])})
    keyness = seedlex.frequencies(table, by="side", max_words=1, size=1000)["keyness"]
    assert (keyness**2).mean() ** 0.5 == pytest.approx(1, abs=0.1)
