import random
import sys
from html import unescape
from types import ModuleType

import numpy as np
import polars as pl
import pytest

import seedlex
from seedlex import InputError, Lexicon, SeedlexWarning
from seedlex.opinions.problems.figures import compared, stars_each
from seedlex.tables.objects import is_column
from seedlex.text import batches

# Model-written parts of sentences.
COMPLAINTS = {
    "luggage": (
        ["They lost my luggage", "My suitcase never arrived", "My luggage is missing", "They lost our suitcase"],
        ["in transit", "and it is still lost", "and the baggage desk is no use", "with all my clothes"],
    ),
    "delay": (
        ["We had a long delay", "We were delayed for hours", "The departure was hours late", "Another delay, so late"],
        ["on the runway", "and we kept waiting", "after hours of waiting", "until midnight"],
    ),
    "food": (
        ["The meal was cold", "The sandwich was stale", "Their food tasted stale", "The food was cold"],
        ["and inedible", "like the soggy bread", "so I left the meal", "and the coffee was bitter"],
    ),
}
PRAISE = (
    ["The crew was lovely", "A smooth landing", "Wonderful seats", "Thanks for a great trip", "The pilot was kind"],
    ["and I enjoyed it", "so I am happy", "with a beautiful view", "and an excellent film", "as always"],
)
WHEN = ["today", "again", "this time", "on Monday", "on Friday", "last week", "yesterday", "once more"]
STARS = {"luggage": 1, "delay": 2, "food": 2, None: 5}


def sentence(parts, draw):
    return " ".join(map(draw.choice, (*parts, WHEN))) + "."


@pytest.fixture(scope="module")
def reviews():
    draw, kinds = random.Random(0), ["luggage"] * 90 + ["delay"] * 60 + ["food"] * 40 + [None] * 250
    texts = [sentence(COMPLAINTS.get(kind, PRAISE), draw) for kind in kinds]
    return pl.DataFrame({"text": texts, "stars": [STARS[kind] for kind in kinds], "kind": kinds})


@pytest.fixture(scope="module")
def report(reviews):
    return seedlex.problems(reviews, rating="stars", keep=["kind"])


def test_problems_are_found_by_meaning_and_ranked_by_their_cost(report):
    kinds = report.mentions.group_by("rank").agg(pl.col("kind").mode().first(), pl.len()).sort("rank")
    assert kinds["kind"].to_list() == ["luggage", "delay", "food"]
    assert kinds["len"].to_list() == report.table["reviews"].to_list()
    assert report.mentions["kind"].null_count() == 0
    assert report.unexplained == report.negative - report.mentions["doc"].n_unique() < 20
    assert any(word in report.table["problem"][0].lower() for word in ("luggage", "suitcase"))


def test_a_saved_lexicon_gives_the_same_in_any_batches(report, reviews, tmp_path, monkeypatch):
    report.lexicon.save(tmp_path / "problems.csv")
    monkeypatch.setattr(batches, "_BATCH_BYTES", 2000)
    again = seedlex.problems(reviews, lexicon=tmp_path / "problems.csv", rating="stars", keep=["kind"])
    assert again.table.equals(report.table)
    assert again.mentions.equals(report.mentions)


def test_praise_of_the_same_thing_is_no_complaint(report):
    texts = ["Wonderful, lovely luggage service, thanks, excellent.", "They lost my luggage."]
    assert seedlex.problems(texts, lexicon=report.lexicon).mentions["doc"].to_list() == [1]


def test_without_ratings_and_with_a_model_s_names(reviews):
    def name(sentences):
        return "Lost bags" if "luggage" in " ".join(sentences) else "x" * 100

    with pytest.warns(SeedlexWarning, match="no usable name"):
        table = seedlex.problems(reviews["text"], coder=name).table
    assert table["problem"][0] == "Lost bags"
    assert "stars_lost" not in table.columns


@pytest.mark.parametrize("texts", [[], [None, ""], ["Too few."] * 3])
def test_too_few_texts_give_no_problem(texts):
    with pytest.warns(SeedlexWarning, match="Too few"):
        assert seedlex.problems(texts).table.is_empty()


OWN = Lexicon.from_terms({"<b>Dirt</b>": ["dirty"], "Noise": ["noisy"]})
STAYS = pl.DataFrame(
    {
        "text": ["Dirty. Very dirty."] * 20 + ["Fine."] * 20 + ["Noisy."] * 20 + ["Fine."] * 19 + ["Too <i>far</i>."],
        "stars": [1] * 20 + [5] * 20 + [3] * 20 + [5] * 19 + [1],
        "day": ["17/01/2024"] * 40 + ["03/02/2024"] * 40,
    }
)


def test_the_page_leads_with_problems_and_says_what_changed():
    words = Lexicon.from_terms({"positive": ["fine"], "negative": ["dirty"]})
    found = seedlex.aspects(Lexicon.from_terms(["room"]), STAYS, opinions=words, problems=OWN, rating="stars", by="day")
    changed = found.problems.table_by.drop_nulls("differs")["day", "problem", "differs"]
    assert changed.rows() == [("2024-02", "<b>Dirt</b>", "lower"), ("2024-02", "Noise", "higher")]
    page = found.to_html()
    assert "<b>Dirt" not in page.replace("<b>&lt;", "")
    assert "<i>far" not in page
    parts = "What to fix first", ">rose<", "1 of the 21 reviews", "Too <i>far</i>.", "What reviews talk about"
    places = [unescape(page).index(part) for part in parts]
    assert places == sorted(places)


def test_the_command_gives_tables_and_refuses_what_it_would_ignore(cli, tmp_path):
    corpus, saved = tmp_path / "stays.csv", tmp_path / "problems.csv"
    STAYS.write_csv(corpus)
    OWN.save(saved)
    table = cli("aspects", corpus, "--problems", "--use-problems", saved, "--rating", "stars").out
    assert table.startswith("rank,problem,reviews")
    assert cli("aspects", saved, corpus, "--problems", "--rating", "stars").out == table
    mentions = cli("aspects", saved, corpus, "--problems", "--mentions", "--keep", "day").out
    assert mentions.startswith("doc,day,problem,rank,start,end,sentence")
    for options in ["--problems", "--lemmas"], ["--mentions", "--save-problems", saved], ["--keep", "day"]:
        assert cli("aspects", corpus, *options).code == 2
    with pytest.raises(InputError, match="names already"):
        seedlex.problems(STAYS, lexicon=OWN, coder=str)


def test_a_weak_sign_counts_in_a_short_text_and_not_among_many_sentences():
    rows = [
        {"term": "(any text)", "category": "Waiting", "status": "base", "log_odds": -3.0, "count": 10},
        {"term": "minutes", "category": "Waiting", "status": "learned", "log_odds": 2.5},
        {"term": "queue", "category": "Waiting", "status": "learned", "log_odds": 4.0},
    ]
    story = "We came by train. " * 6
    texts = ["It took forty minutes.", story + "It took forty minutes.", story + "There was a queue."]
    assert seedlex.problems(texts, lexicon=Lexicon(rows)).mentions["doc"].to_list() == [0, 2]


def test_problems_of_one_review_share_its_loss():
    has = np.random.default_rng(0).random((4000, 2)) < 0.3
    has[:, 1] |= has[:, 0] & (np.arange(4000) % 2 == 0)
    docs, columns = np.nonzero(has)
    mentions = pl.DataFrame({"doc": docs, "problem": np.array(["costly", "harmless"])[columns]})
    each = stars_each(mentions, pl.Series(5.0 - 2 * has[:, 0]), ["costly", "harmless"])
    assert each == pytest.approx([2, 0], abs=0.02)


def test_one_review_of_a_small_group_is_no_finding():
    counts = pl.DataFrame({"group": ["tiny", "b", "c"], "name": "noise", "reviews": [1, 2, 40]})
    groups = pl.DataFrame({"group": ["tiny", "b", "c"], "texts": [8, 1000, 1000]})
    assert dict(compared(counts, groups)["group", "differs"].rows()) == {"tiny": None, "b": "lower", "c": "higher"}


def test_new_problems_never_replace_edited_ones(report, reviews, cli, tmp_path):
    saved, corpus = tmp_path / "problems.csv", tmp_path / "reviews.csv"
    for _ in range(2):
        report.lexicon.save(saved)
    edited = saved.read_text("utf-8").replace(f",{report.table['problem'][0]},", ",Bags,")
    saved.write_text(edited, "utf-8")
    with pytest.raises(seedlex.OutputError, match="holds your edits"):
        report.lexicon.save(saved)
    reviews.write_csv(corpus)
    assert "--use-problems" in cli("aspects", corpus, "--problems", "--save-problems", saved).err
    assert saved.read_text("utf-8") == edited
    assert "Bags" in cli("aspects", corpus, "--use-problems", saved).out


def test_a_lexicon_that_cannot_serve_is_named(report):
    with pytest.raises(InputError, match="lost a pole"):
        seedlex.problems(STAYS, lexicon=Lexicon(report.lexicon.table.filter(pl.col("category") != "praise")))
    with pytest.warns(SeedlexWarning, match="are in German"):
        seedlex.problems(["Das Zimmer war nicht sauber und ich bin sehr enttäuscht."], lexicon=report.lexicon)


def test_texts_are_read_while_another_thread_imports_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", ModuleType("pandas"))
    assert not is_column(["a text"])
