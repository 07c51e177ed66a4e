import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seedlex
from seedlex import Lexicon, SeedlexError, SeedlexWarning
from seedlex.learning.seeds import PRESETS
from seedlex.opinions.emotions import TYPES
from seedlex.opinions.emotions.rules import RULES

PRESET = Lexicon.load(PRESETS["occ"])

# Model-written. Each gives exactly one row with the preset: its type, words and reason.
ONE_ROW = [
    ("I had hoped to pass, and I did.", "satisfaction", "hoped, did", "prospect came true"),
    ("I feared I would fail, and I failed.", "fears-confirmed", "feared, failed", "prospect came true"),
    ("I was afraid I had failed, but I passed.", "relief", "afraid, passed", "prospect did not come true"),
    ("I expected a great meal, but it was awful.", "disappointment", "great, awful", "prospect did not come true"),
    ("I'm so happy for my cousin.", "happy-for", "happy, for my", "felt for another"),
    ("I feel terrible for him.", "pity", "terrible, for him", "felt for another"),
    ("I was delighted when my enemy failed.", "gloating", "delighted, failed", "felt at a rival's fortune"),
    ("I upset her.", "remorse", "upset", "another's feelings hurt"),
    ("I am terrified.", "fear", "terrified", "named"),
    ("I am proud of myself.", "pride", "proud", "named"),
    ("I felt guilty when I got angry and my dog died.", "remorse", "guilty", "named"),
    ("I was scared when I fell and broke my leg.", "fear", "scared", "named"),
    ("She made me sad.", "distress", "sad", "named"),
    ("He is so annoying.", "anger", "annoying", "named"),
    ("Hope you're well.", "hope", "Hope", "named"),
    ("The soup could have been better.", "disappointment", "better", "wished for in vain"),
    ("As expected, the show was excellent.", "satisfaction", "As expected, excellent", "outcome as expected"),
    ("The end was worse than I expected.", "disappointment", "worse, than I expected", "outcome against expectation"),
    ("I might lose my job.", "fear", "might, lose", "outcome in prospect"),
    ("A stranger followed me home.", "fear", "followed me", "danger or escape"),
    ("I wasn't hurt.", "relief", "not hurt", "danger or escape"),
    ("The lump turned out to be benign.", "relief", "benign", "danger or escape"),
    ("The storm could destroy our house.", "fear", "could, destroy", "outcome in prospect"),
    ("We won't repeat this wonderful trip.", "joy", "wonderful", "experience"),
    ("I don't fucking care.", "anger", "fucking", "named"),
    ("I had cancer and have recovered.", "relief", "recovered", "danger or escape"),
    ("My cat survived.", "relief", "survived", "danger or escape"),
    ("My rival got the job.", "resentment", "rival, got the job", "fortune of someone disliked"),
    ("My best friend died.", "distress", "died", "death"),
    ("The wonderful old poet died.", "distress", "died", "death"),
    ("My daughter graduated.", "pride", "daughter, graduated", "own child's achievement"),
    ("I was hoping for a prize and I got it.", "satisfaction", "hoping, and I got it", "prospect came true"),
    ("My ex was fired.", "gloating", "My ex, fired", "fortune of someone disliked"),
    ("I dreaded it, but the lump was benign.", "relief", "dreaded, benign", "prospect did not come true"),
    ("My sister got promoted.", "happy-for", "sister, promoted", "fortune of someone liked"),
    ("My neighbour lost his job.", "pity", "neighbour, lost", "fortune of someone liked"),
    ("I worked hard and won.", "gratification", "worked hard, won", "own conduct and its outcome"),
    ("The waiter was rude and ruined our night.", "anger", "rude, ruined", "conduct and its outcome"),
    ("I lied to my friend.", "remorse", "lied", "harm done to another"),
    ("I was very rude.", "shame", "rude", "own conduct"),
    ("A stranger helped me.", "gratitude", "helped", "conduct towards the writer"),
    ("We were ignored.", "anger", "ignored", "conduct towards the writer"),
    ("My boss lied.", "anger", "lied", "misdeed near the writer"),
    ("My brother broke my phone.", "anger", "broke", "harm done to the writer"),
    ("What an idiot.", "anger", "idiot", "insult"),
    ("I found him rude.", "reproach", "rude", "conduct"),
    ("I didn't get the job.", "disappointment", "not get the job", "good event did not happen"),
    ("I graduated in June.", "pride", "graduated", "own achievement"),
    ("Our beautiful house burned down.", "distress", "burned down", "own fortune"),
    ("The flight was cancelled.", "distress", "cancelled", "mishap"),
    ("It wasn't great.", "disappointment", "not great", "praise denied"),
    ("That kitten is adorable.", "love", "adorable", "appeal"),
    ("Good job on the report.", "admiration", "Good", "judgement of a person or work"),
    ("It was a horrible day in May.", "distress", "horrible", "experience"),
    ("It was very good.", "joy", "good", "experience"),
    ("This sofa is awful.", "hate", "awful", "judgement of a thing"),
]
NO_ROW = [
    "",
    "Well, Will and May arrive on Friday.",
    "We met Joy near the Great Wall.",
    "Hope is our new receptionist.",
    "I am not scared of the dark.",
    "Nobody was disappointed.",
    "The driver was not rude.",
    "It was good.",
    "It is fine.",
    "Happy hour starts at five.",
    "She was furious.",
    "If it were cheaper I would be happy.",
    "Was the film wonderful?",
    "It used to be wonderful.",
    "They will fail.",
    "I will be polite.",
    "Well, we met Joy in May, at happy hour.",
]


@pytest.fixture(scope="module")
def found():
    texts = [text for text, *_ in ONE_ROW] + NO_ROW
    rows = seedlex.emotions(texts, language="en")
    return {text: rows.filter(doc=doc) for doc, text in enumerate(texts)}


@pytest.mark.parametrize(("text", "emotion", "words", "reason"), ONE_ROW)
def test_each_rule(found, text, emotion, words, reason):
    assert found[text].select("emotion", "words", "reason").rows() == [(emotion, words, reason)]


@pytest.mark.parametrize("text", NO_ROW)
def test_what_gives_no_row(found, text):
    assert found[text].is_empty()


def test_the_examples_cover_every_type_and_every_rule_that_gives_one():
    assert {emotion for _, emotion, *_ in ONE_ROW} == set(TYPES)
    silent = {"a stranger's prospect", "other prospect"}
    assert {reason for *_, reason in ONE_ROW} == {rule.reason for rule in RULES} - silent


def test_the_preset_has_words_for_each_type_and_no_term_twice():
    assert set(TYPES) <= set(PRESET.categories)
    assert not PRESET.keys.is_duplicated().any()


def test_a_sentence_may_show_several_types():
    rows = seedlex.emotions(["I was so happy, but the waiter was rude. Great food and rude staff"], language="en")
    assert rows.select("emotion", "strength").rows() == [
        ("joy", 0.65),
        ("reproach", 1.5),
        ("admiration", 1),
        ("reproach", 1),
    ]


_SOUP = "I we she my me her was is did not and but , . ? ! will would if é 😍 for when Joy "
_SOUP += "hoped afraid happy died won rude lied friend rival great good awful"


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    st.lists(st.none() | st.lists(st.sampled_from(_SOUP.split()), max_size=12).map(" ".join), min_size=1, max_size=30)
)
def test_rows_hold_true_offsets_and_do_not_depend_on_the_neighbouring_texts(texts):
    rows = seedlex.emotions(texts, language="en")
    assert all(
        texts[doc][start:end] == text for doc, start, end, text in rows.select("doc", "start", "end", "text").rows()
    )
    backwards = seedlex.emotions(texts[::-1], language="en").with_columns(doc=len(texts) - 1 - pl.col("doc"))
    assert backwards.sort("doc", maintain_order=True).equals(rows)


def learned(*rows):
    """The preset, with learned rows of term, category and confidence."""
    poles = PRESET.resolved().unique("category").select("category", "dimension", "weight")
    new = pl.DataFrame(rows, ["term", "category", "confidence"], orient="row").join(poles, on="category")
    return Lexicon(pl.concat([PRESET.table, new.with_columns(status=pl.lit("learned"))], how="diagonal_relaxed"))


def test_learned_terms_count_by_their_confidence_and_hide_no_seed():
    lexicon = learned(
        ("tickled", "joy", 0.8), ("sunny", "joy", 0.4), ("well", "desirable", 0.9), ("felt guilty", "shame", 0.9)
    )
    texts = ["I am tickled", "It is sunny", "Well, it rains", "I felt guilty"]
    rows = seedlex.emotions(lexicon, texts, language="en")
    assert rows.select("doc", "emotion", "strength").rows() == [(0, "joy", 0.8), (3, "remorse", 1)]
    assert seedlex.emotions(lexicon, texts, threshold=0.9, language="en")["doc"].to_list() == [3]


def test_a_poles_learned_term_counts_only_as_a_judgement():
    texts = ["The soup was soggy.", "We crossed a soggy field.", "It was not soggy."]
    rows = seedlex.emotions(learned(("soggy", "undesirable", 0.8)), texts, language="en")
    assert rows.select("doc", "emotion").rows() == [(0, "distress")]


def test_a_rejected_phrase_shields_its_words_and_a_rejection_holds_in_its_category_only():
    rejected = pl.DataFrame({"term": ["mad max", "mad"], "category": ["anger", "fear"], "status": "rejected"})
    lexicon = Lexicon(pl.concat([PRESET.table, rejected], how="diagonal_relaxed"))
    assert seedlex.emotions(lexicon, ["we saw mad max", "I am mad"], language="en")["doc"].to_list() == [1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was great", ["joy"]),
        ("I hope it will be great", ["hope"]),
        ("It is probably awful", ["fear"]),
        ("We helped", ["pride"]),
        ("I was very rude", ["shame"]),
        ("She was kind", ["admiration"]),
        ("I helped and saved the day", ["gratification"]),
        ("I lied and ruined it", ["remorse"]),
        ("He helped and saved the day", ["gratitude"]),
        ("The waiter was rude and ruined our night", ["anger"]),
        ("The food was great and the staff rude", ["joy", "reproach"]),
        ("not awful, probably", []),
    ],
)
def test_a_lexicon_with_only_the_three_first_dimensions(text, expected):
    words = {
        ("desirability", 1): ["great", "saved"],
        ("desirability", -1): ["ruined", "awful", "rude"],
        ("praiseworthiness", 1): ["kind", "helped"],
        ("praiseworthiness", -1): ["rude", "lied"],
        ("likelihood", 1): ["definitely"],
        ("likelihood", -1): ["probably"],
    }
    lexicon = Lexicon(
        {"term": term, "category": f"{dimension}{sign}", "dimension": dimension, "weight": sign}
        for (dimension, sign), terms in words.items()
        for term in terms
    )
    assert seedlex.emotions(lexicon, [text], language="en")["emotion"].to_list() == expected


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "r.csv").write_text("text,stars\nI am happy. So proud!,5\nIt is a bus,5\nI am sad,1\n,1\n")
    return tmp_path / "r.csv"


def test_a_row_per_text(cli, reviews):
    rows = pl.read_csv(cli("emotions", reviews, "--unit", "text", "--keep", "stars").out.encode())
    assert rows.columns == ["doc", "stars", "emotions", *TYPES]
    assert rows.select("emotions", "joy").rows() == [("joy;pride", 1), ("none", 0), ("distress", 0), (None, None)]


def test_shares_by_group_with_an_option_between_the_files(cli, reviews, tmp_path):
    PRESET.save(tmp_path / "occ.csv")
    shares = pl.read_csv(cli("emotions", tmp_path / "occ.csv", "--by", "stars", reviews).out.encode())
    assert shares.select("stars", "texts", "joy", "distress").rows() == [(1, 1, 0, 1), (5, 2, 0.5, 0)]


@pytest.mark.filterwarnings("ignore:No text is coded")
def test_evaluate_compares_the_types_with_codes():
    texts = ["My friend died", "I am not sad", *(f"I am sad on day {day}" for day in range(9))]
    coded = pl.DataFrame({"text": texts, "code": ["grief", *["none"] * 10]})
    result = seedlex.evaluate_texts(
        PRESET, coded, labels="code", against={"distress": "grief"}, rule="emotions", language="en"
    )
    assert result.agreement.filter(category="distress").select("precision", "recall").row(0) == (0.1, 1)
    assert "sad" in result.errors["term"]


def test_a_text_without_punctuation_gives_rows_of_bounded_length():
    rows = seedlex.emotions(["I hoped and I was afraid but she died happy " * 500 + "and it did."], language="en")
    assert 0 < rows["text"].str.len_chars().sum() < 10 * 500 * 45


def test_an_empty_corpus_gives_the_columns():
    columns = ["doc", "start", "end", "text", "emotion", "strength", "words", "reason", "family"]
    assert seedlex.emotions([]).columns == columns


def test_families_sum_up_the_types(cli, tmp_path):
    texts = ["I am happy and proud.", "I am furious.", "A chair.", "Thank you!", None]
    summary = seedlex.emotions(texts, families=True)
    assert summary.filter(pl.col("texts") > 0)["family", "texts", "share"].rows() == [
        ("happiness", 1, 0.25),
        ("appreciation", 1, 0.25),
        ("anger", 1, 0.25),
    ]
    assert sorted(", ".join(summary["types"]).split(", ")) == sorted(TYPES)
    assert seedlex.emotions(texts)["family"].to_list() == ["happiness", "happiness", "anger", "appreciation"]
    by_text = seedlex.emotions(texts, families=True, unit="text")
    assert by_text["emotions"].to_list() == ["happiness", "anger", "none", "appreciation", None]
    assert seedlex.emotions([], families=True)["texts"].sum() == 0
    corpus, chart = tmp_path / "texts.csv", tmp_path / "chart.svg"
    pl.DataFrame({"text": texts[:4], "shop": list("aabb")}).write_csv(corpus)
    for options in [], ["--by", "shop"]:
        assert cli("emotions", corpus, "--families", "--chart", chart, *options).code == 0
        assert "appreciation" in chart.read_text()
    assert "--families" in cli("emotions", corpus, "--chart", chart).err


def test_hearsay_is_no_emotion():
    assert seedlex.emotions(["The food is allegedly disgusting.", "The food is disgusting."])["doc"].to_list() == [1]


GERMAN = ["Ich bin heute sehr glücklich und das Essen ist herrlich.", "Ich bin nicht glücklich mit diesem Zimmer."]


def test_the_preset_is_refused_for_another_language():
    with pytest.raises(SeedlexError, match="German"):
        seedlex.emotions(GERMAN)


def test_another_language_has_names_and_negation_without_grammar():
    with pytest.warns(SeedlexWarning, match="no grammar of emotions for German"):
        rows = seedlex.emotions(Lexicon.from_terms({"joy": ["glücklich"]}), GERMAN)
    assert rows.select("doc", "emotion").rows() == [(0, "joy")]


def test_a_cue_file_may_supply_the_grammar(tmp_path):
    (tmp_path / "de.toml").write_text('[words]\nemotion_writer = "ich"\nemotion_other = "er"\nemotion_link = "bin ist"')
    lexicon, texts = Lexicon.from_terms({"joy": ["froh"]}), ["Er ist froh", "Ich bin froh"]
    assert seedlex.emotions(lexicon, texts, language="de", cues=tmp_path / "de.toml")["doc"].to_list() == [1]


def test_a_lexicon_without_the_categories_is_refused():
    with pytest.raises(SeedlexError, match="neither"):
        seedlex.emotions(Lexicon.from_terms(["great"]), ["great"])


def test_lemmas_inflect_the_lexicon_and_not_the_grammar():
    lexicon = Lexicon.from_terms({"insult": ["belittle"], "fear": ["dread"]})
    texts = ["He belittled me.", "She dreads it.", "I am dreading it."]
    spelled_out = Lexicon.from_terms({"insult": ["belittled"], "fear": ["dreads", "dreading"]})
    found = seedlex.emotions(lexicon, texts, lemmas=True, language="en")
    assert len(found) >= 2 and found.equals(seedlex.emotions(spelled_out, texts, language="en"))
    assert seedlex.emotions(lexicon, texts, language="en").is_empty()
