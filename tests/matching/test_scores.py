import polars as pl
import pytest

from seedlex import Lexicon, Matcher, SeedlexError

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


def test_clashing_names_are_kept_apart():
    lexicon = Lexicon(
        [{"term": "a", "category": "words"}, {"term": "b", "category": "v", "dimension": "v", "weight": 2}]
    )
    scores = Matcher(lexicon).score(pl.DataFrame({"text": ["a b"], "doc": ["x"]}), keep=["doc"])
    assert scores.row(0, named=True) == {
        "doc": 0, "doc_corpus": "x", "words": 2, "words_count": 1, "v_count": 1, "coverage": 1, "v": 2
    }  # fmt: skip
