from pathlib import Path
from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import seedlex
from seedlex import Lexicon, SeedlexError
from seedlex.learning.seeds import PRESETS
from seedlex.lexicon.regrowing import as_proposed
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.opinion_learning import learn_pairs, opinion_seeds
from seedlex.opinions.aspects.reader import AspectReader
from seedlex.opinions.review_columns import with_ratings
from seedlex.text import batches

EXAMPLES = Path(__file__).parents[2] / "examples/reviews.csv"
ASPECTS = Lexicon.from_terms(["location", "room", "rooms", "staff", "bed", "pillows", "<i>bar</i>"])
POLES = {"positive": ["great", "clean", "friendly", "helpful"], "negative": ["dirty", "rude"]}
OPINIONS = Lexicon({"term": term, "category": pole, "dimension": "sentiment"} for pole in POLES for term in POLES[pole])
REVIEWS = pl.DataFrame(
    {
        "text": [
            "Great room. Clean rooms!",
            "The room was not clean",
            "A room",
            "Dirty room, great staff",
            None,
            "Rude <i>bar</i>",
        ],
        "stars": ["5", "5", "3", "1,0", None, "2"],
    }
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great location, but the room was dirty", {"location": "positive", "room": "negative"}),
        ("The room was very clean and staff were rude", {"room": "positive", "staff": "negative"}),
        ("Friendly and helpful staff", {"staff": "positive"}),
        ("The bed and the pillows weren't clean", {"bed": "negative", "pillows": "negative"}),
        ("clean room rude staff", {"room": "positive", "staff": "negative"}),
        ("We saw the room. Great.", {"room": "neutral"}),
    ],
)
def test_attribution(text, expected):
    assert dict(seedlex.aspect_mentions(ASPECTS, [text], opinions=OPINIONS).select("aspect", "seen").rows()) == expected


@pytest.mark.parametrize("batch_bytes", [10, 10**6])
def test_insights_table(monkeypatch, batch_bytes):
    monkeypatch.setattr(batches, "_BATCH_BYTES", batch_bytes)
    assert seedlex.aspects(ASPECTS, REVIEWS, opinions=OPINIONS, rating="stars").table.row(0, named=True) == {
        "aspect": "room",
        "reviews": 4,
        "share": 0.6667,
        "mentions": 5,
        "positive": 1,
        "negative": 2,
        "mixed": 0,
        "no_opinion": 1,
        "positive_share": 0.3333,
        "negative_share": 0.6667,
        "rating_if_positive": 5,
        "rating_if_negative": 3,
        "highest_if_negative": 0.5,
        "lowest_if_positive": 0,
        "positive_words": "great, clean",
        "negative_words": "dirty, not clean",
        "positive_quote": "Great room.",
        "negative_quote": "Dirty room, great staff",
        "terms": "room, rooms",
    }


def test_quotes_cut_between_characters():
    quote = seedlex.aspect_mentions(ASPECTS, ["é" * 300 + "😡 bed 😡" + "😡" * 300], opinions=OPINIONS)["quote"].item()
    assert quote.startswith("…")
    assert quote.endswith("…")
    assert "bed" in quote


def test_the_page_keeps_text_as_text(cli, tmp_path):
    for name, table in {"a.csv": ASPECTS.table, "o.csv": OPINIONS.table, "r.csv": REVIEWS}.items():
        table.write_csv(tmp_path / name)
    files = [tmp_path / "a.csv", tmp_path / "r.csv", "--opinions", tmp_path / "o.csv"]
    assert cli("aspects", *files, "--rating", "stars", "-o", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text()
    assert "&lt;i&gt;<b>bar</b>" in page
    assert "<i>" not in page


@pytest.mark.parametrize("texts", [[], ["nothing of note"]])
def test_no_mentions(texts):
    assert "No term" in seedlex.aspects(ASPECTS, texts, opinions=OPINIONS).to_html()
    assert seedlex.aspect_mentions(ASPECTS, texts, opinions=OPINIONS).is_empty()


def test_opinions_are_learned_when_not_given():
    words = seedlex.aspects(ASPECTS, EXAMPLES).table.filter(aspect="staff")
    assert words["positive"].item() > 0
    assert words["negative"].item() > 0


def test_bad_input():
    with pytest.raises(SeedlexError, match="no dimension"):
        seedlex.aspects(ASPECTS, REVIEWS, opinions=ASPECTS)
    with pytest.raises(SeedlexError, match="text 0 is 'five'"):
        seedlex.aspects(ASPECTS, REVIEWS.with_columns(stars=pl.lit("five")), opinions=OPINIONS, rating="stars")


def seen(text, aspects, opinions="opinions"):
    words = Lexicon.load(PRESETS[opinions]) if isinstance(opinions, str) else opinions
    found = seedlex.aspect_mentions(Lexicon.from_terms(aspects), [text], opinions=words, language="en")
    return found["seen"].to_list()


@pytest.mark.parametrize(
    ("text", "aspect", "expected"),
    [
        ("The fee is small.", "fee", "positive"),
        ("The pockets are small.", "pockets", "negative"),
        ("The wait was long.", "wait", "negative"),
        ("The warranty is long.", "warranty", "positive"),
        ("The seat is too soft.", "seat", "negative"),
        ("The fee was not too high.", "fee", "positive"),
        ("The staff were not too helpful.", "staff", "negative"),
        ("The mattress is not big enough.", "mattress", "negative"),
        ("The strap fell off within a week.", "strap", "negative"),
        ("There were no towels.", "towels", "negative"),
        ("There was no hot water.", "water", "negative"),
        ("There was no wait at all.", "wait", "positive"),
        ("No dish was bad.", "dish", "positive"),
        ("There is no room for a desk.", "room", None),
        ("I wish it had a timer.", "timer", "negative"),
        ("I wish the cord were shorter.", "cord", "negative"),
        ("We were hoping for a better view.", "view", "negative"),
        ("The view couldnt be better.", "view", "positive"),
        ("The noise was dreadful.", "noise", "negative"),
        ("The noise is low.", "noise", "positive"),
        ("The tent is small but sturdy.", "tent", "mixed"),
        ("We took the tent to the lake.", "tent", "neutral"),
        ("What a disaster, we spent all of our first day on the lake without the tent.", "tent", "negative"),
    ],
)
def test_opinions(text, aspect, expected):
    assert seen(text, [aspect]) == ([expected] if expected else [])


def test_a_setting_is_not_what_is_judged():
    found = seedlex.aspect_mentions(ASPECTS, ["The bed in our room was dirty"], opinions=OPINIONS)
    assert found.select("aspect", "basis").rows()[0] == ("bed", "own")
    assert (
        seedlex.aspects(ASPECTS, ["The bed in our room was dirty"], opinions=OPINIONS).complaints["aspect"].item()
        == "bed"
    )


def test_terms_side_by_side_are_one_mention():
    found = seedlex.aspect_mentions(Lexicon.from_terms(["hotel", "staff"]), ["Rude hotel staff"], opinions=OPINIONS)
    assert found.select("text", "aspect", "seen").rows() == [("hotel staff", "staff", "negative")]


def with_row(**row):
    added = pl.DataFrame([{"dimension": "sentiment", **row}])
    return Lexicon(pl.concat([OPINIONS.table, added], how="diagonal_relaxed"))


def test_a_row_can_hold_for_one_aspect():
    text, aspects = "The beer was cold. The soup was cold.", ["beer", "soup"]
    assert seen(text, aspects, OPINIONS) == ["negative", "negative"]
    assert seen(text, aspects, with_row(term="cold beer", aspect="beer", category="positive")) == [
        "positive",
        "negative",
    ]
    silenced = with_row(term="cold soup", aspect="soup", category="negative", status="rejected")
    assert seen(text, aspects, silenced) == ["negative", "neutral"]
    assert seen(text, aspects, with_row(term="cold", category="negative", status="rejected")) == ["neutral", "neutral"]
    assert seen("The soup was green", ["soup"], with_row(term="green", aspect="soup", category="negative")) == [
        "negative"
    ]


@pytest.mark.parametrize("catch_all", ["aspect", None])
def test_editing_some_categories_leaves_the_rest_alone(catch_all):
    categories = {"room": catch_all, "rooms": catch_all, "bed": catch_all, "staff": catch_all, "clerk": "staff"}
    lexicon = Lexicon({"term": term, "category": category} for term, category in categories.items())
    table = seedlex.aspects(lexicon, ["room", "rooms", "bed", "staff", "clerk"], opinions=OPINIONS).table
    assert table.select("aspect", "reviews").rows() == [("room", 2), ("staff", 2), ("bed", 1)]


STAYS = pl.DataFrame(
    [
        ("a", "Sadly the room was very small for two.", 2, "2024-01-05"),
        ("b", "Our room was tiny and it was rude of them to say otherwise.", 4, "2024-01-20"),
        ("c", "Other reviews say that the room is small. Great staff!", 5, "2024-02-01"),
        ("d", "Yes, the room is small, as it is anywhere in Paris.", 5, "2024-02-02"),
        ("e", "A clean bed.", 5, None),
    ],
    ["id", "text", "stars", "day"],
    orient="row",
)


def test_complaints_have_counts_costs_and_quotes():
    report = seedlex.aspects(ASPECTS, STAYS, opinions=OPINIONS, rating="stars")
    first = report.complaints.row(0)
    assert first == ("room", "small", 3, 0.6, 3.6667, 1.3333, True, "small, tiny")
    quotes = report.quotes.filter(complaint="small")
    assert quotes.select("id", "rating").sort("id").rows() == [("a", 2), ("b", 4)]
    assert "<b>room</b> was very <mark>small</mark> for two." in report.to_html()


def test_a_fault_that_names_no_aspect_is_a_complaint():
    texts = ["It stopped working.", "It quit working after a week.", "It was awful."]
    report = seedlex.aspects(ASPECTS, texts, opinions=Lexicon.load(PRESETS["opinions"]))
    assert report.complaints.select("aspect", "complaint", "reviews").rows() == [(None, "stopped working", 2)]


def test_dates_are_compared_by_month():
    report = seedlex.aspects(ASPECTS, STAYS, opinions=OPINIONS, by="day")
    shares = report.complaints_by.filter(complaint="small").select("day", "share")
    assert shares.rows() == [("2024-01", 1.0), ("2024-02", 0.5)]
    assert report.groups.rows() == [("2024-01", 2), ("2024-02", 2), (None, 1)]
    assert "Complaints by day" in report.to_html()


@pytest.mark.parametrize(
    ("cells", "mean"),
    [(["Negative", "positive"], -1), (["2 stars", "4/5"], 2), ([["neg"], []], -1), ([False, True], 0)],
)
def test_ratings_as_people_write_them(cells, mean):
    reviews = pl.DataFrame({"text": ["Dirty room", "Great room"], "label": cells})
    assert (
        seedlex.aspects(ASPECTS, reviews, opinions=OPINIONS, labels="label").table["rating_if_negative"].item() == mean
    )


WORDS = [
    *ASPECTS.table["term"],
    *OPINIONS.table["term"],
    "no",
    "not",
    "too",
    "small",
    "but",
    "in",
    ",",
    ".",
    "é😡",
    "wish",
]


@settings(max_examples=10, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join), max_size=8))
def test_the_report_does_not_depend_on_batches(texts):
    whole = seedlex.aspects(ASPECTS, texts, opinions=OPINIONS, language="en")
    with patch.object(batches, "_BATCH_BYTES", 10):
        parted = seedlex.aspects(ASPECTS, pl.Series(texts, dtype=pl.String), opinions=OPINIONS, language="en")
    for name in ("table", "complaints", "quotes"):
        assert getattr(whole, name).equals(getattr(parted, name))
    assert all(row["before"] + row["text"] + row["after"] in texts[row["doc"]] for row in whole.quotes.to_dicts())


def test_one_command_from_reviews_to_findings(cli, tmp_path):
    page, themes, words = (tmp_path / name for name in ("report.html", "themes.csv", "words.csv"))
    saving = ["--save-aspects", themes, "--save-opinions", words, "--save-problems", tmp_path / "problems.csv"]
    assert cli("aspects", EXAMPLES, "--rating", "stars", "-o", page, *saving).code == 0
    found = Lexicon.load(themes)
    assert {"room", "staff"} <= set(found.table.filter(found.matching())["term"])
    assert "reviews.csv" in page.read_text()
    saved = themes, "--opinions", words, "--use-problems", tmp_path / "problems.csv"
    assert cli("aspects", *saved, EXAMPLES, "--rating", "stars", "-o", tmp_path / "again.html").code == 0
    before, after = (path.read_text().partition("<main>") for path in (page, tmp_path / "again.html"))
    assert before[2] == after[2]
    assert "themes.csv" in after[0]


@pytest.mark.parametrize("text", ["I didn't get my money back for the room.", "They never gave a refund for the room."])
def test_a_denied_remedy_is_no_praise(text):
    opinions = Lexicon.load(PRESETS["opinions"])
    assert seedlex.aspect_mentions(ASPECTS, [text], opinions=opinions)["seen"].to_list() == ["negative"]


def test_a_saved_opinion_lexicon_has_no_duplicates(tmp_path):
    texts = ["I got no response, and the staff was rude.", "There was no response at all.", "Great staff."] * 5
    seedlex.aspects(Lexicon.from_terms(["response", "staff"]), texts, problems=False).lexicons.opinions.save(
        tmp_path / "words.csv"
    )
    assert Lexicon.load(tmp_path / "words.csv").table["term"].to_list().count("no response") == 1


def test_a_german_opinion_lexicon_has_its_seeds():
    seeds = opinion_seeds(AspectGrammar.load("de", None), None)
    assert seeds.source.table["status"].unique().to_list() == ["seed"]


def test_a_language_without_seeds_takes_those_of_the_tone():
    tone = seedlex.Seeds.load({"tone": {"praise": ["bra"], "complaint": ["dålig"]}}).lexicon
    seeds = opinion_seeds(AspectGrammar.load("sv", None), tone)
    assert seeds.lexicon.table["term", "category"].rows() == [("bra", "positive"), ("dålig", "negative")]


def test_pairs_are_learned_from_their_company():
    texts = ["The beer was cold and great."] * 9 + ["The soup was cold and dirty.", "The soup was too cold."] * 2
    reader = AspectReader(Lexicon.from_terms(["beer", "soup"]), OPINIONS, AspectGrammar.load("en", None))
    pairs = learn_pairs(reader, list(with_ratings(batches.text_batches(texts), None)))
    assert pairs.select("term", "aspect", "category").rows() == [
        ("cold beer", "beer", "positive"),
        ("cold soup", "soup", "negative"),
    ]


def test_outputs_never_replace_each_other(cli, tmp_path):
    same = tmp_path / "same.csv"
    assert cli("aspects", EXAMPLES, "--save-aspects", same, "--save-opinions", same).code == 2
    assert cli("aspects", EXAMPLES, "--save-aspects", same, "-o", same).code == 2
    assert not same.exists()


def test_a_language_without_seeds_asks_for_opinions():
    with pytest.raises(SeedlexError, match="no opinion seeds for Finnish"):
        seedlex.aspects(["Huone oli pieni."], language="fi")


@pytest.mark.filterwarnings("error")
def test_a_corpus_too_small_to_learn_from_is_read_with_the_seeds():
    found = seedlex.aspect_mentions(ASPECTS, ["The bed broke.", "A room."], language="en")
    assert found["seen"].to_list() == ["negative", "neutral"]


def test_a_wish_for_a_faint_word_of_praise_is_a_complaint():
    better = {"term": "better", "category": "positive", "dimension": "sentiment", "weight": 0.3}
    opinions = Lexicon([*OPINIONS.resolved().select(*better).to_dicts(), better])
    mentions = seedlex.aspect_mentions(ASPECTS, ["The bed could be better."], opinions=opinions)
    assert mentions["seen"].to_list() == ["negative"]


def test_saving_again_keeps_only_what_a_person_wrote(tmp_path, caplog):
    def learned(**groups):
        rows = [{"term": term, "weight": -1, "status": "learned", "group": group} for term, group in groups.items()]
        return as_proposed(Lexicon(rows, run={"themes": True}), ["aspect", "group"])

    def saved(**groups):
        return dict(learned(**groups).save(path).table.select("term", "group").rows())

    path = tmp_path / "opinions.csv"
    caplog.set_level("INFO", "seedlex")
    saved(leaked="leaks", tiny="small", rude=None, stale="old; dry")
    assert saved(leaked="drips", tiny="small", rude=None) == {"leaked": "drips", "tiny": "small", "rude": None}
    assert "Kept" not in caplog.text

    path.write_text(path.read_text("utf-8").replace(",drips", ",wet").replace(",small", ","), "utf-8")
    for _ in range(2):
        assert saved(leaked="leaks", tiny="small", rude="curt") == {"leaked": "wet", "tiny": None, "rude": "curt"}
    assert caplog.text.count("notes on 2 rows") == 2


def test_lemmas_match_the_forms_of_both_lexicons():
    things, words = Lexicon.from_terms(["tap"]), Lexicon.from_terms({"positive": ["shine"], "negative": ["drip"]})
    texts = ["The taps dripped"]
    assert seedlex.aspect_mentions(things, texts, opinions=words).is_empty()
    found = seedlex.aspect_mentions(things, texts, opinions=words, lemmas=True)
    assert found.select("text", "aspect", "seen").rows() == [("taps", "tap", "negative")]
