import math
import pickle

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher

ROWS = [
    ("tax*", "economy", "seed", 4.0),
    ("budget", "economy", "learned", 3.0),
    ("billion", "economy", "hint", 1.0),
    ("troops", "economy", "hint", -1.0),
    ("(any text)", "economy", "base", -3.0),
    ("troops", "defence", "seed", 5.0),
    ("budget", "defence", "hint", 0.5),
    ("(any text)", "defence", "base", -4.0),
]


def lexicon(*more, without=()):
    rows = [row for row in ROWS if row[0] not in without] + list(more)
    return Lexicon(pl.DataFrame(rows, ["term", "category", "status", "log_odds"], orient="row"))


def chance(lexicon, text, category="economy"):
    return Matcher(lexicon).classify([text])[category].item()


@given(st.lists(st.lists(st.sampled_from(["taxes", "budget", "billion", "troops", "the", "any", "text"]))))
def test_a_chance_follows_from_the_rows(texts):
    found = MATCHER.classify([" ".join(words) for words in texts])
    for words, row in zip(texts, found.iter_rows(named=True), strict=True):
        for category in "economy", "defence":
            odds = {term.replace("*", "es"): value for term, own, _, value in ROWS if own == category}
            log_odds = odds["(any text)"] + sum(odds.get(word, 0) for word in words) * 30 / (len(words) + 10)
            assert row[category] == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=1e-6)


MATCHER = Matcher(lexicon())


def test_hints_never_match():
    assert [match.term for match in MATCHER.find("a billion in any text budget")] == ["budget"]
    assert MATCHER.score(["a billion"])["economy"].item() == 0


def test_editing_a_row_does_what_one_expects():
    text = "the budget for this year and the next one is now ready to be read"
    assert chance(lexicon(), text) > 0.5
    nothing = chance(lexicon(), "the weather")
    assert chance(lexicon(without=["budget"]), text) == nothing
    assert chance(lexicon(("budget", "economy", "rejected", 3.0), without=["budget"]), text) == nothing
    assert chance(lexicon(("the budget", "economy", "excluded", None)), text) == nothing
    assert chance(lexicon(("weather", "economy", None, None)), "the weather this week is a little worse") > 0.9


def test_a_rejection_holds_in_its_own_category():
    edited = lexicon(("taxi", "economy", "rejected", None), ("troops", "economy", "rejected", None))
    assert chance(edited, "taxi") == chance(edited, "troops") == chance(edited, "weather")
    assert chance(edited, "troops", "defence") > 0.9


def test_any_dictionary_classifies_by_the_density_of_its_matches():
    plain = Lexicon.from_terms({"positive": ["clean"], "negative": ["dirty"]})
    texts = [
        "It was clean",
        "It was clean" + " and so on" * 10,
        "It was clean" + " and so on" * 100,
        "It was",
        "It was not clean",
        None,
    ]
    found = Matcher(plain).classify(texts)
    short, longer, long, none, negated, missing = found["positive"]
    assert short > longer > 0.5 > long > none == negated
    assert found["negative"][4] > 0.5
    assert missing is None


def test_the_terms_that_decided():
    row = MATCHER.classify(["Taxes pay troops" + " here" * 17], explain=2).row(0, named=True)
    assert (row["economy_terms"], row["defence_terms"]) == ("tax* (+4.0); troops (-1.0)", "troops (+5.0)")
    assert MATCHER.evidence(["no", "a billion"]).select("doc", "start", "term").rows() == [(1, 2, "billion")]


def test_portions_and_pickling_change_nothing(monkeypatch):
    texts = pl.DataFrame({"id": range(50), "text": ["budget", "troops"] * 25})
    whole = MATCHER.classify(texts)
    monkeypatch.setattr("seedlex.scoring.units.MOST_CELLS", 20)
    assert pickle.loads(pickle.dumps(MATCHER)).classify(texts).equals(whole)


def test_a_weighted_hint_counts_in_the_score_and_not_in_the_poles():
    rows = [("good", "up", "seed", 2.0), ("bad", "down", "seed", -2.0), ("hospital", "down", "hint", -1.0)]
    table = pl.DataFrame(rows, ["term", "category", "status", "weight"], orient="row").with_columns(
        dimension=pl.lit("tone")
    )
    scores = Matcher(Lexicon(table)).score(["a good hospital", "a hospital"])
    assert scores.select("up", "down", "tone").rows() == [(1, 0, 0.5), (0, 0, -1.0)]


def test_the_command(cli, tmp_path):
    lexicon().save(tmp_path / "lexicon.csv")
    (tmp_path / "texts.csv").write_text("id,text\na,The budget\n")
    header, row = cli("classify", tmp_path / "lexicon.csv", tmp_path / "texts.csv", "--explain").out.splitlines()
    assert header == "doc,id,economy,defence,economy_terms,defence_terms"
    assert row.startswith("0,a,0.98")


def with_length(words, rows=ROWS):
    table = pl.DataFrame(rows, ["term", "category", "status", "log_odds"], orient="row")
    return table.with_columns(count=pl.when(status="base").then(words))


@pytest.mark.parametrize(("words", "factor"), [(1, 1), (40, 1), (90, 0.5)])
def test_a_term_counts_in_full_up_to_the_length_that_was_learned_on(words, factor):
    matcher, text = Matcher(Lexicon(with_length(40))), "budget" + " the" * (words - 1)
    log_odds = -3 + 3 * factor + 0.1 * math.log((words + 10) / 50)
    assert matcher.classify([text])["economy"].item() == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=1e-6)
    assert matcher.evidence([text]).filter(category="economy")["log_odds"].item() == pytest.approx(3 * factor)


def test_learned_poles_share_one_chance():
    rows = [("good", "up", "seed", 5.0), ("bad", "down", "seed", 4.0)]
    rows += [("(any text)", pole, "base", -3.0) for pole in ("up", "down")]
    table = with_length(2, rows).with_columns(dimension=pl.lit("tone"), weight=pl.Series([1, -1, None, None]))
    _, up, down = Matcher(Lexicon(table)).classify(["good, bad"]).row(0)
    assert (up, down) == pytest.approx([odds / (1 + math.e**2 + math.e) for odds in (math.e**2, math.e)], abs=1e-6)


def test_a_lexicon_of_sentences_measures_a_document_through_them():
    base = {"term": "(any text)", "status": "base", "log_odds": -3, "count": 10}
    lexicon = Lexicon([base | {"category": "dovish"}, {"term": "easing", "category": "dovish", "log_odds": 5}])
    minutes = " ".join(["They favoured easing now.", *["The staff then gave a report."] * 3] * 25)
    texts, matcher = pl.DataFrame({"text": [minutes, "More easing.", None], "source": "a"}), Matcher(lexicon)
    assert matcher.classify(texts)["dovish"].round(1).to_list() == [0.2, 0.9, None]
    assert matcher.classify(texts, by="source").select("texts", "dovish").row(0) == (2, (0.25 + 1) / 2)
    sentences = matcher.classify(texts, unit="sentence", keep=["text"])
    assert sentences.select("doc", "sentence", "text").row(4) == (0, 4, "They favoured easing now.")
    by_sentence = matcher.classify(texts, by="source", unit="sentence")
    assert by_sentence.select("texts", "clusters", "dovish").row(0) == (101, 2, 26 / 101)
