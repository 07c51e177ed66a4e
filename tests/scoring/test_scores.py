import math

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher, SeedlexError
from seedlex.matching.searcher import Searcher

POLES = {
    "positive": ["good", "lovely", "cheap", "pretty", "clean", ":)"],
    "negative": ["bad", "dirty", "complaints", "no", ":(", "not worth"],
}
LEXICON = Lexicon({"term": term, "category": pole, "dimension": "mood"} for pole in POLES for term in POLES[pole])
MATCHER = Matcher(LEXICON)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("no complaints", [0, 0.5]),
        ("It isn’t dirty", [0.5]),
        ("not cheap, lovely though", [-1, 1]),
        ("good bed, not good food", [1, -1]),
        ("didn't sleep :(", [-1]),
        ("not clean or good", [-1, -1]),
        ("not clean and the food was good", [-1, 1]),
        ("not there\nGood food", [1]),
        ("not a 4.5 good", [-1]),
        ("not what we booked last time good", [1]),
        ("not only good", [1]),
        ("not worth good money", [-1, 1]),
        ("very good", [1.3]),
        ("not very good", [-1]),
        ("pretty bad", [0, -0.8]),
        ("Lovely. Good but dirty. Bad", [1, 0.5, -1.5, -1]),
    ],
)
def test_cues(text, values):
    assert MATCHER.match([text], show=["value"])["value"].to_list() == pytest.approx(values)
    counted = [value for value in values if value]
    assert MATCHER.score([text])["mood"].item() == pytest.approx(sum(counted) / len(counted))


def test_negation_shows_in_matches_and_leaves_counts_alone():
    assert [match.negated for match in MATCHER.find("good bed, not good food")] == [False, True]
    assert MATCHER.score(["not good"]).select("positive", "negative").row(0) == (1, 0)


def test_cues_can_be_replaced(tmp_path):
    (tmp_path / "es.toml").write_text('negators = ["nunca"]\n[intensifiers]\nmuy = 2')
    assert Matcher(LEXICON, cues=tmp_path / "es.toml").score(["nunca good", "muy good", "not good"])[
        "mood"
    ].to_list() == [-1, 2, 1]
    assert Matcher(LEXICON, cues="none").score(["not good"])["mood"].item() == 1


@pytest.mark.parametrize(
    "content", ['negators = "no"', "negator = []", "reach = 'far'", "clause_ends = ['so that']", "="]
)
def test_bad_cues(tmp_path, content):
    (tmp_path / "cues.toml").write_text(content)
    with pytest.raises(SeedlexError):
        Matcher(LEXICON, cues=tmp_path / "cues.toml")


def test_a_row_per_text():
    scores = MATCHER.score(["The chef's good-looking soup :)", None, "", "Bad soup. " * 50])
    assert scores.columns == ["doc", "words", "positive", "negative", "coverage", "mood"]
    assert scores.rows() == [
        (0, 5, 2, 0, 0.2, 1),
        (1, 0, 0, 0, None, None),
        (2, 0, 0, 0, 0, 0),
        (3, 100, 0, 50, 0.5, -1),
    ]
    assert MATCHER.score(["bad soup"], rate=True)["negative"].item() == 50
    assert MATCHER.score([]).columns == scores.columns


def test_coverage_counts_a_word_once():
    matcher = Matcher(Lexicon.from_terms({"a": ["hot tub", "hot", "h*"], "b": ["tub"]}), overlap="all")
    assert matcher.score(["hot tub"]).select("words", "a", "coverage").row(0) == (2, 3, 1)


def test_groups_have_intervals():
    texts = pl.DataFrame({"text": ["good", "bad", "good", None, "bad"], "stars": ["10", "10", "10", "10", "9"]})
    groups = MATCHER.score(texts, by="stars").select("stars", "texts", "mood", "mood_low", "mood_high")
    margin = 4.302653 * (4 / 3 / 3) ** 0.5
    assert groups.row(0) == ("9", 1, -1, None, None)
    assert groups.row(1)[1:] == pytest.approx((3, 1 / 3, 1 / 3 - margin, 1 / 3 + margin))


def groups_of(texts, lexicon=LEXICON, columns=None, **options):
    frame = pl.DataFrame({"text": texts, "group": "a", **(columns or {})})
    return Matcher(lexicon).score(frame, by="group", **options).row(0, named=True)


def test_a_rare_count_has_an_interval_above_zero():
    row = groups_of(["good bed"] + ["a bed"] * 999)
    assert (row["positive_low"], row["positive_high"]) == pytest.approx((0.0253e-3, 5.57e-3), rel=0.02)  # Poisson's
    assert (row["negative_low"], row["negative_high"]) == pytest.approx((0, 3.689e-3), rel=0.001)
    assert groups_of(["a bed"] * 1000, rate=True)["negative_high"] == pytest.approx(3.689 / 20, rel=0.001)
    assert (row["words_low"], row["words_high"]) == (2, 2)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["good", "bad bad day", "", None, "a good long day"]), min_size=1), st.booleans())
def test_intervals_stay_in_range(texts, pool):
    row = groups_of(pl.Series(texts, dtype=pl.String), rate=True, pool=pool)
    for name, most in ("positive", math.inf), ("words", math.inf), ("coverage", 1):
        if row[f"{name}_low"] is not None and row[f"{name}_high"] is not None:
            assert 0 <= row[f"{name}_low"] <= row[name] + 1e-9 <= row[f"{name}_high"] + 2e-9 <= most + 2e-9


def test_pooling_weighs_texts_by_their_words():
    texts = ["good", "bad bad bad " + "day " * 6]
    assert [groups_of(texts, rate=True)[name] for name in ("positive", "mood")] == [50, 0]
    assert [groups_of(texts, pool=True)[name] for name in ("positive", "mood")] == [10, -0.5]


def test_repeating_a_clusters_texts_does_not_narrow_the_interval(monkeypatch):
    monkeypatch.setattr("seedlex.scoring.units.MOST_CELLS", 20)  # clusters span batches
    texts = ["good", "bad", "good good", "day"]
    once, repeated = groups_of(texts), groups_of(texts * 10, columns={"who": list("abcd") * 10}, cluster="who")
    assert (repeated["texts"], repeated["clusters"]) == (40, 4)
    for name in "mood_low", "positive_high", "coverage_low":
        assert repeated[name] == pytest.approx(once[name])


def test_uneven_lengths_are_pointed_out(caplog):
    caplog.set_level("INFO", "seedlex")
    texts = pl.DataFrame({"text": ["good", "a good long day"], "party": ["a", "b"]})
    MATCHER.score(texts, by="party", rate=True)
    assert "words" not in caplog.text
    MATCHER.score(texts, by="party")
    assert "1 to 4 words" in caplog.text


def test_a_dimension_per_word_or_as_a_logit():
    texts = ["good clean bed, not lovely", "a bed", None]
    per_word = MATCHER.score(texts, scale="per-word").select("mood", "mood_se")
    assert per_word.rows() == [(0.2, pytest.approx(math.sqrt(3 - 1 / 5) / 5)), (0, 0), (None, None)]
    logit = MATCHER.score(texts, scale="logit").select("mood", "mood_se")
    assert logit.rows() == [pytest.approx((math.log(2.5 / 1.5), math.sqrt(1 / 2.5 + 1 / 1.5))), (0, 2), (None, None)]
    pooled = groups_of(texts[:1], scale="logit", pool=True)
    assert (pooled["mood"], pooled["mood_se"]) == pytest.approx(logit.row(0))


@pytest.mark.parametrize(("overlap", "total"), [("longest", 2), ("per-category", 2), ("all", 3)])
def test_a_level_counts_a_match_once(overlap, total):
    terms = {"economy.state": ["tax", "public debt"], "economy.market": ["tax", "debt"], "rural": ["farm"]}
    scores = Matcher(Lexicon.from_terms(terms), overlap=overlap).score(["farm tax and public debt"], level=1)
    assert scores.drop("coverage").row(0, named=True) == {"doc": 0, "words": 5, "economy": total, "rural": 1}


def test_only_the_words_near_a_target_count():
    texts = [
        "bad one two, good immigrants :) clean x dirty",
        "good",
        "not so good migration",
        "Immigrants, good immigrants",
    ]
    scores = MATCHER.score(texts, near=["immigra*", "migration"], window=2)
    assert scores.drop("doc").rows() == [
        (1, 4, 3, 0, 0.5, 1),
        (0, 0, 0, 0, None, None),
        (1, 2, 1, 0, 0.5, -1),
        (2, 1, 1, 0, 1, 1),
    ]
    assert MATCHER.score(["dirty clean"], near="dirty")["mood"].item() == 1
    assert MATCHER.score([], near="dirty").columns == scores.columns


def test_texts_are_cut_into_sentences_or_paragraphs():
    texts = pl.DataFrame({"text": [None, "Good café. Not clean!\n\nBad.", "Lovely"], "who": ["a", "b", "c"]})
    sentences = MATCHER.score(texts, unit="sentence", keep=["who", "text"])
    assert sentences.select("doc", "who", "sentence", "start", "end", "text", "mood").rows() == [
        (1, "b", 0, 0, 10, "Good café.", 1),
        (1, "b", 1, 11, 21, "Not clean!", -1),
        (1, "b", 2, 23, 27, "Bad.", -1),
        (2, "c", 0, 0, 6, "Lovely", 1),
    ]
    paragraphs = MATCHER.score(texts, unit="paragraph")
    assert paragraphs.select("doc", "paragraph", "words").rows() == [(1, 0, 4), (1, 1, 1), (2, 0, 1)]
    assert MATCHER.score([], unit="paragraph").columns == paragraphs.columns


def test_a_texts_sentences_form_a_cluster(monkeypatch):
    monkeypatch.setattr("seedlex.scoring.units.MOST_CELLS", 20)
    texts = ["Good. " * 9, "Bad. " * 9, "Lovely. " * 9]
    clustered, whole = groups_of(texts, unit="sentence"), groups_of(texts)
    assert (clustered["texts"], clustered["clusters"]) == (27, 3)
    assert clustered["mood_low"] == pytest.approx(whole["mood_low"])
    assert groups_of(texts, unit="sentence", cluster="sentence")["mood_low"] > whole["mood_low"] + 1


@pytest.mark.parametrize(
    "options",
    [{"unit": "word"}, {"scale": "log"}, {"level": 0}, {"near": " "}, {"pool": True}, {"by": "g", "cluster": "g"}],
)
def test_settings_that_mean_nothing_are_refused(options):
    with pytest.raises(SeedlexError):
        MATCHER.score(pl.DataFrame({"text": ["good"], "g": [1]}), **options)


def test_clashing_names_are_kept_apart():
    lexicon = Lexicon(
        [{"term": "a", "category": "words"}, {"term": "b", "category": "v", "dimension": "v", "weight": 2}]
    )
    scores = Matcher(lexicon).score(pl.DataFrame({"text": ["a b"], "doc": ["x"]}), keep=["doc"])
    assert scores.row(0, named=True) == {
        "doc": 0, "doc_corpus": "x", "words": 2, "words_count": 1, "v_count": 1, "coverage": 1, "v": 2
    }  # fmt: skip


_WORDS = st.sampled_from(["good", "bad", "café", "room", "very", "not", "but"])
_ROWS = st.fixed_dictionaries(
    {
        "term": st.lists(_WORDS | st.just("ro*"), min_size=1, max_size=3).map(" ".join),
        "category": st.sampled_from(["mood.up", "mood.down"]),
        "status": st.sampled_from(["seed", "hint", "hint", "rejected"]),
    }
)


@settings(max_examples=50)
@given(
    st.lists(_ROWS, min_size=2, max_size=10, unique_by=lambda row: (row["term"], row["category"])),
    st.lists(st.lists(_WORDS, max_size=12).map(" ".join), min_size=1, max_size=4),
    st.sampled_from(["longest", "per-category", "all"]),
    st.sampled_from([{}, {"level": 1}, {"near": "room", "window": 2}]),
)
def test_hints_weigh_like_entries_and_change_no_count(rows, texts, overlap, options):
    # A row that matches outranks a hint for its term in the other pole.
    seeds = {row["term"] for row in rows if row["status"] == "seed"}
    rows = [row for row in rows if row["status"] != "hint" or row["term"] not in seeds]

    def scores(hints_as):
        own = [row | {"status": hints_as} if row["status"] == "hint" else row for row in rows]
        own += [{"term": pole, "category": f"mood.{pole}", "status": "seed"} for pole in ("up", "down")]
        lexicon = Lexicon(row | {"dimension": "tone", "weight": 1 if "up" in row["category"] else -2} for row in own)
        return Matcher(lexicon, overlap=overlap, language="en").score(texts, **options)

    hinted = scores("hint")
    assert hinted.drop("tone").equals(scores("dropped").drop("tone"))
    assert hinted["tone"].equals(scores("seed")["tone"])


@pytest.mark.parametrize(("text", "variants"), [("#GoodBye", False), ("goood", True)])
def test_a_hint_takes_no_word_away_from_an_entry(text, variants):
    statuses = {"good": "seed", "goodbye": "hint", "god": "hint", "goood": "hint"}
    lexicon = Lexicon(
        {"term": term, "category": "up", "dimension": "tone", "weight": 1, "status": status}
        for term, status in statuses.items()
    )
    assert Matcher(lexicon, variants=variants).score([text])["up"].to_list() == [1]


def test_a_match_that_a_hint_displaces_is_not_among_the_weighed():
    rows = [{"term": "good", "status": "seed"}, {"term": "good grief", "status": "hint"}]
    matcher = Matcher(Lexicon(row | {"category": "up", "dimension": "tone", "weight": 1} for row in rows))
    assert Searcher(matcher.lexicon).with_hints().match(["Good grief, é good"])["text"].to_list() == [
        "Good grief",
        "good",
    ]
