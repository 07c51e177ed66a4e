import itertools
import logging
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import seedlex
from seedlex import Learner, Lexicon, Matcher, SeedlexError, SeedlexWarning, Seeds
from seedlex.learning.coefficients import Coefficients
from seedlex.learning.fusion import rank_terms
from seedlex.learning.fusion.ranking import DECLARED
from seedlex.learning.fusion.space import corpus_space
from seedlex.learning.method import Growth
from seedlex.learning.seed_terms import corpus_categories
from seedlex.text import corpus

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
GOOD, BAD = ["good", "great", "excellent"], ["bad", "terrible", "awful"]
SENTIMENT = {"sentiment": {"positive": GOOD, "negative": BAD}}
EXTRA = [
    *[f"Terrible, awful place on day {day}. A total rip off. Soggy fries." for day in range(8)],
    *[f"Great food on day {day}. The dining room is excellent and really good." for day in range(8)],
    *[f"It was not soggy on day {day}. Good, great and excellent." for day in range(8)],
]


@pytest.fixture(scope="module")
def texts():
    return pl.read_csv(EXAMPLE)["text"].to_list() + EXTRA


@pytest.fixture(scope="module")
def learner(texts):
    return Learner(texts)


@pytest.fixture(scope="module")
def lexicon(learner):
    return learner.learn(SENTIMENT)


def ranking(learner, seeds):
    categories = corpus_categories(Seeds.load(seeds), learner.corpus, "en")
    return rank_terms(learner.materials.keep(corpus_space, 3), categories)


def learned(lexicon, category):
    return lexicon.table.filter(category=category, status="learned")["term"].to_list()


def test_each_pole_gets_its_own_words(lexicon):
    positive, negative = learned(lexicon, "positive"), learned(lexicon, "negative")
    assert {"fantastic", "lovely", "superb"} <= set(positive[:30])
    assert {"horrible", "dreadful", "worst"} <= set(negative[:30])
    assert not set(positive) & set(negative)


def test_rows_are_complete_and_stand_best_first(lexicon):
    rows = lexicon.table.filter(category="negative", status="learned")
    assert rows["confidence"].is_sorted(descending=True)
    assert rows["confidence"].is_between(0.5, 1).all()
    assert (rows["weight"] < 0).all()
    assert (rows["count"] > 0).all()
    assert (
        lexicon.entries("horrible")["evidence"].str.contains(r"^in \d+ texts, leaning \+.* near (terrible|awful)").all()
    )
    assert lexicon.run["vectors"].startswith("sentence-transformers/")
    assert lexicon.language == "en"


def test_it_learns_units_and_domain_words_but_no_padding(learner, lexicon):
    assert "rip off" in learned(lexicon, "negative")
    assert lexicon.entries("soggy")["weight"].item() < 0
    assert not {"great food", "really good", "really"} & set(learned(learner.learn(SENTIMENT, size=400), "positive"))
    assert "dining room" in learned(learner.learn({"place": ["room", "lobby", "kitchen"]}, size=30), "place")


def test_a_coefficient_needs_a_declared_signal_and_every_one_is_given(learner):
    with pytest.raises(ValueError, match="synonyms"):
        Coefficients({"synonyms": 1}, DECLARED)
    assert set(ranking(learner, SENTIMENT).signals) >= DECLARED
    assert not ranking(learner, SENTIMENT).expansion.absent


def test_the_ranking_keeps_its_quality(learner):
    """Without WordNet's signals, this falls below the floor."""
    found = ranking(learner, {"conduct": {"kind": ["helpful", "polite"], "unkind": ["rude", "careless"]}})
    scores = dict(zip(found.expansion.space.terms, found.scores[:, 0] - found.scores[:, 1], strict=True))
    kind = np.mean(
        [scores[term] for term in ["courteous", "careful", "considerate", "gracious", "useful"] if term in scores]
    )
    unkind = np.mean(
        [scores[term] for term in ["unhelpful", "impolite", "negligent", "sloppy", "reckless"] if term in scores]
    )
    assert kind - unkind > 8.5


def test_seeds_are_weighed_like_learned_terms_unless_graded(learner, lexicon):
    assert lexicon.entries("excellent")["weight"].item() > lexicon.entries("good")["weight"].item()
    graded = lexicon.table.filter(status="seed").with_columns(weight=pl.Series([1, 2, 3, -1, -2, -3]))
    assert learner.learn(Lexicon(graded)).table.filter(status="seed")["weight"].to_list() == [1, 2, 3, -1, -2, -3]


def test_size_and_max_words_hold_for_poles_and_plain_categories(learner):
    result = learner.learn({**SENTIMENT, "food": ["soup"], "kind": ["lovely"]}, size=40, max_words=1)
    chosen = result.table.filter(status="learned")
    assert chosen["category"].unique_counts().to_list() == [40] * 4
    assert not result.table.filter(pl.col("status") != "base")["term"].str.contains(" ").any()
    assert "lovely" not in learned(result, "positive")


def test_it_says_why_it_stopped(learner, caplog):
    with caplog.at_level(logging.INFO, "seedlex"):
        result = learner.learn(SENTIMENT, size=5000)
    assert f"negative stopped at {len(learned(result, 'negative')):,} terms: the corpus has no more" in caplog.text


def test_a_wildcard_seed_pulls_and_its_words_are_not_learned_again(learner):
    terms = learned(learner.learn({"sad": ["disappoint*", "w*"]}, size=50), "sad")
    assert len(terms) == 50
    assert not [term for term in terms if " " not in term and term.startswith(("disappoint", "w"))]


def test_growing_takes_no_match_from_a_wildcard(learner, texts):
    seeds = {"place": ["room*", "front*", "bed*"], "inside": ["suite", "lobby"]}
    before, after = (
        set(Matcher(lexicon).match(texts).filter(pl.col("term").str.starts_with("front"))["doc", "start"].rows())
        for lexicon in (Lexicon.from_terms(seeds), learner.learn(seeds, size=10))
    )
    assert before and before == after
    inside = learned(learner.learn(seeds, size=50), "inside")
    assert not {"room", "rooms", "bed", "beds"} & set(inside)


def test_verdicts_and_notes_are_kept_and_neighbours_of_rejections_sink(learner):
    first = learner.learn({"stay": ["room", "soup"]}, size=100)
    verdicts = {"bread": "rejected", "salad": "rejected", "dessert": "rejected", "bed": "accepted"}
    rows = [{"term": term, "category": "stay", "status": status, "note": "x"} for term, status in verdicts.items()]
    reviewed = Lexicon([*first.table.filter(status="seed").to_dicts(), *rows])
    second = learner.learn(reviewed, size=100)
    assert dict(second.table.filter(note="x").select("term", "status").rows()) == verdicts
    before, after = learned(first, "stay"), learned(second, "stay")
    assert not verdicts.keys() & after
    food = {"chicken", "pasta", "pizza", "steak", "sauce", "fish", "rice", "cake", "coffee"}
    assert len(food & set(after)) < len(food & set(before)) / 2


def test_the_result_does_not_depend_on_shards_or_the_order_of_texts(texts, lexicon, monkeypatch):
    monkeypatch.setattr(corpus, "SMALL_CORPUS", 0)
    monkeypatch.setattr(corpus, "SHARD_TOKENS", 2000)
    assert seedlex.learn(texts[::-1], SENTIMENT).table.equals(lexicon.table)


def test_the_bytes_do_not_depend_on_cores_hashing_or_the_cache(tmp_path):
    def output(number):
        varied = dict.fromkeys(["SEEDLEX_THREADS", "PYTHONHASHSEED", "OPENBLAS_NUM_THREADS"], str(number))
        command = [
            sys.executable,
            "-c",
            "from seedlex.cli.main import main; main()",
            "learn",
            EXAMPLE,
            "--seeds",
            "occ",
        ]
        environment = os.environ | varied | {"SEEDLEX_CACHE": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    cold = output(2)
    assert cold.count(b",learned,") > 30
    assert output(1) == cold


def test_another_language_with_corpus_vectors():
    good, bad = ["buena", "genial", "preciosa", "divertida"], ["mala", "pésima", "aburrida", "lenta"]
    texts = [
        f"La película es {first} y {second}, {end}."
        for words, end in [(good, "me encantó"), (bad, "qué horror")]
        for first, second in itertools.permutations(words, 2)
    ]
    result = seedlex.learn(texts, {"tono": {"bien": good[:2], "mal": bad[:2]}}, vectors="corpus", size=3, max_words=1)
    assert set(learned(result, "bien")) == {*good[2:], "encantó"}
    assert set(learned(result, "mal")) == {*bad[2:], "horror"}
    assert not result.table["evidence"].str.contains("WordNet").any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("vectors", [None, "corpus"])
@pytest.mark.parametrize("tiny", [["good bad"], ["good", "bad", "", None, "nice"], ["good good good bad bad bad"] * 9])
def test_a_tiny_corpus_gives_finite_figures(tiny, vectors):
    table = seedlex.learn(tiny, {"s": {"up": ["good"], "down": ["bad"]}}, vectors=vectors).table
    assert np.isfinite(table.filter(pl.col("status") != "base").select("weight", "confidence").to_numpy()).all()
    assert table["log_odds"].cast(float).is_finite().all()


def test_missing_seeds_are_named_with_near_spellings(learner):
    with pytest.warns(SeedlexWarning, match=r"freindly \(the corpus has: friendly"):
        learner.learn({"kind": ["helpful", "freindly"]})
    with pytest.raises(SeedlexError, match=r"(?s)no seed of 'kind'.*friendly"):
        learner.learn({"kind": ["freindly"]})


def test_the_absent_entries_of_a_whole_dictionary_take_one_line(learner):
    absent = ["warl*", *(f"freindly{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")]
    with pytest.warns(SeedlexWarning, match=r"not in the corpus:\s+warl\*, freindlya, .* more$"):
        learner.learn({"kind": ["helpful", *absent]})


def test_a_category_without_a_seed_in_the_corpus_stays_as_it_is(learner):
    with pytest.warns(SeedlexWarning) as said:
        result = learner.learn({"food": ["soup"], "music": ["xylophone"]})
    assert "no seed of 'music'" in str(said[0].message)
    assert result.table.filter(category="music")["term"].to_list() == ["xylophone"]
    assert learned(result, "food")


def test_seeds_and_terms_may_be_tables_or_pairs(learner):
    table = pl.DataFrame({"term": ["soup", "room"], "category": ["food", "place"]})
    assert learner.learn(table.to_pandas(), size=1).categories == ["food", "place"]
    assert learner.learn([("kind", 1), ("rude", -1)], size=1).dimensions == {"sentiment": ["positive", "negative"]}
    assert seedlex.rate(table, SENTIMENT, corpus=learner.corpus)["term"].to_list() == ["soup", "room"]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], {}, "corpus is empty"),
        (["", "?!"], {}, "corpus is empty"),
        (["the 12"], {"vectors": "corpus"}, "no content words"),
        (["the"], {"method": "fuson"}, "Choose from: fusion"),
        (["the"], {"epochs": 3}, "epochs"),
        (["the"], {"size": 0}, "above 0"),
        (["the"], {"max_words": 9}, "1 to 5 words"),
    ],
)
def test_bad_input_gets_one_message(texts, options, message):
    with pytest.raises(SeedlexError, match=message):
        seedlex.learn(texts, ["the"], **options)


def test_a_method_is_a_plain_callable():
    def commonest(materials, categories, *, size, max_words):
        rows = {"term": materials.corpus.vocabulary.tokens[1:], "category": "terms", "confidence": 1, "evidence": "x"}
        return Growth(pl.DataFrame(rows), {})

    result = seedlex.learn(["a b b c c c"], ["c"], method=commonest, size=1)
    assert result.table.select("term", "status", "count").rows() == [("c", "seed", 3), ("b", "learned", 2)]


def test_the_command_grows_a_reviewed_lexicon_in_place_but_spares_a_seed_list(cli, tmp_path):
    path, plain = tmp_path / "lexicon.csv", tmp_path / "seeds.csv"
    first = cli("learn", EXAMPLE, "--seeds", "sentiment", "--size", 20, "-o", path)
    assert "negative (20 learned, " in first.err
    status = pl.when(term="worst").then(pl.lit("rejected")).otherwise("status")
    Lexicon(Lexicon.load(path).table.with_columns(status=status)).save(path)
    assert cli("learn", EXAMPLE, "--seeds", path, "-o", path).code == 0
    assert Lexicon.load(path).table.filter(term="worst")["status"].to_list() == ["rejected"]
    plain.write_text("term,category\nsoup,food\n")
    assert cli("learn", EXAMPLE, "--seeds", plain, "-o", plain).code == 2
    assert plain.read_text() == "term,category\nsoup,food\n"


class TestRate:
    @pytest.fixture(autouse=True)
    def _few_ordinary_words(self, monkeypatch):
        monkeypatch.setattr("seedlex.learning.rating.ORDINARY_WORDS", 1500)

    def test_a_column_for_each_dimension_and_plain_category(self):
        table = seedlex.rate(["Superb", "pasta", "dreadful"], {**SENTIMENT, "food": ["soup", "bread"]})
        assert table.columns == ["term", "sentiment", "food"]
        assert table["term"].to_list() == ["Superb", "pasta", "dreadful"]
        superb, pasta, dreadful = table["sentiment"]
        assert superb > 1 > pasta > -1 > dreadful
        assert table["food"].arg_max() == 1

    def test_a_rating_ignores_the_other_terms(self):
        alone, among = (seedlex.rate(terms, SENTIMENT)["sentiment"][0] for terms in (["vile"], ["vile", "foul", "x y"]))
        assert alone == pytest.approx(among, abs=0.002)

    def test_with_corpus_vectors_an_unused_term_has_no_rating(self, texts):
        with pytest.warns(SeedlexWarning, match="'xylophone'"):
            table = seedlex.rate(["soggy", "xylophone"], SENTIMENT, corpus=texts, vectors="corpus")
        assert table["sentiment"][0] < 0
        assert table["sentiment"][1] is None

    def test_the_command(self, cli, tmp_path):
        (tmp_path / "terms.txt").write_text("null\nsplendid\n")
        lines = cli("rate", tmp_path / "terms.txt", "--seeds", "sentiment").out.splitlines()
        assert [line.split(",")[0] for line in lines] == ["term", "null", "splendid"]
        assert "--corpus" in cli("rate", tmp_path / "terms.txt", "--seeds", "sentiment", "--vectors", "corpus").err


def test_check_seeds_finds_the_odd_ones(cli):
    seeds = "tone.up: good, great, excellent, dreadful, tuesday; tone.down: bad, terrible, awful, abysmally; food: soup"
    table = pl.read_csv(cli("check-seeds", EXAMPLE, "--seeds", seeds).out.encode())
    findings = dict(table.select("seed", "finding").rows())
    expected = {"great": "ok", "dreadful": "misplaced", "tuesday": "stray", "abysmally": "absent", "soup": "alone"}
    assert {seed: findings[seed] for seed in expected} == expected
