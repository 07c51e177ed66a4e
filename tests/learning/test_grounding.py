"""The texts here are model-written, and combined from parts."""

import itertools
import logging
from pathlib import Path

import polars as pl
import pytest

import seedlex
from seedlex import InputError, Learner, Lexicon, Matcher
from seedlex.language import Language
from seedlex.learning.rerun import recorded_options

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
REVIEWS = pl.read_csv(EXAMPLE)
FOOD = {"restaurant": ["food", "waiter", "menu"]}
TOPICS = FOOD | {"hotel": ["room", "bed", "lobby"], "gadget": ["battery", "screen"]}


@pytest.fixture(scope="module")
def learner():
    return Learner(REVIEWS)


def terms(lexicon, category, *statuses):
    return set(lexicon.table.filter(pl.col("status").is_in(statuses or ["learned"]), category=category)["term"])


def combined(*parts):
    return [" ".join(words) for words in itertools.product(*(part.split("|") for part in parts))]


def f1(lexicon, category, truth, rows=slice(None)):
    return seedlex.agreement(truth[rows], Matcher(lexicon).classify(REVIEWS[rows])[category]).f1.value


def test_growing_agrees_better_with_the_codes_than_the_seeds_do(learner, tmp_path):
    truth, lexicon = REVIEWS["domain"] == "restaurant", learner.learn(FOOD)
    assert f1(lexicon, "restaurant", truth) > f1(Lexicon.from_terms(FOOD), "restaurant", truth) + 0.2
    lexicon.save(tmp_path / "food.csv")
    (tmp_path / "food.csv.run.json").unlink()
    assert Matcher(tmp_path / "food.csv").classify(REVIEWS).equals(Matcher(lexicon).classify(REVIEWS))


@pytest.mark.parametrize("seeds", [["noise", "loud", "noisy"], ["battery", "charge"]])
def test_a_side_topic_of_a_small_corpus_stays_rare(learner, seeds):
    assert (Matcher(learner.learn({"topic": seeds})).classify(REVIEWS)["topic"] >= 0.5).mean() < 0.12


def test_matches_stop_before_every_long_text_has_one():
    rows = REVIEWS.group_by("domain", run=pl.int_range(pl.len()).over("domain") // 4, maintain_order=True)
    long = rows.agg(pl.col("text").str.join(" "))
    matched = Matcher(seedlex.learn(long["text"], {"hotel": ["room", "hotel", "bed"]})).score(long)["hotel"] > 0
    assert matched.filter(long["domain"] == "hotel").mean() > 0.9
    assert matched.filter(long["domain"] != "hotel").mean() < 0.6


def test_a_blocklist_spares_the_everyday_words_of_abusive_texts():
    abuse = combined(
        "Hey,|Look,|Well,|Oh,|So,|Now,|Yes,|No,|Right,|Come on,",
        "I hate you,|shut up,|go away,",
        "you|stupid|filthy|imbecile",
        "idiot.|moron.|scum.",
    )
    matcher = Matcher(seedlex.learn([*abuse, *REVIEWS["text"]], {"abuse": ["idiot", "moron", "scum"]}))
    assert matcher.find("What an imbecile")
    assert not matcher.find("I hate to go away")
    assert matcher.classify(["away", "shut", "hate"])["abuse"].max() < 0.5


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_handful_of_words_gives_finite_chances():
    texts = ["room one nice", "room two bad", "room three ugly"]
    assert Matcher(seedlex.learn(texts, {"a": ["room"]})).classify(texts)["a"].is_between(0.5, 1).all()


def test_a_draft_keeps_every_entry(learner):
    draft = {"food": ["soup*", "Bread", "front desk", "waiter*"]}
    seeds = learner.learn(draft).table.filter(status="seed")
    assert seeds["term"].to_list() == draft["food"]
    assert (seeds["log_odds"].cast(float) > 0).all()


@pytest.mark.parametrize(
    "seeds", [{"abuse": ["idiot", "moron", "scum"]}, {"tone": {"nice": ["lovely"], "abuse": ["idiot", "moron"]}}]
)
def test_insults_and_negative_poles_never_learn_the_name_of_a_group(seeds):
    abuse = combined(
        "That gay|You Muslim|Every Mexican|This woman", "idiot|moron|scum|imbecile", "should shut up.|is filth."
    )
    lexicon = seedlex.learn([*abuse, *REVIEWS["text"]], seeds, size=100)
    raising = lexicon.table.filter(pl.col("log_odds").cast(float) > 0, category="abuse")["term"]
    assert "imbecile" in terms(lexicon, "abuse")
    assert not raising.str.contains("gay|muslim|mexican|woman").any()


def test_a_category_about_groups_learns_their_names():
    texts = combined("Many|Young|New", "immigrants|refugees|migrants", "crossed the border.|applied for visas.")
    assert "migrants" in terms(seedlex.learn([*texts, *REVIEWS["text"]], {"m": ["immigrants", "refugees"]}), "m")


def test_only_the_seeds_move_a_scale_whose_seeds_share_no_contrast(learner, caplog):
    seeds = {"axis": {"one": ["room", "pizza", "battery", "price"], "other": ["bed", "soup", "screen", "money"]}}
    with caplog.at_level(logging.INFO, "seedlex"):
        lexicon = learner.learn(seeds)
    assert "rooms" in terms(lexicon, "one")
    assert Matcher(lexicon).score(["rooms", "room", "soup"])["axis"].to_list() == [0, 1, -1]
    assert "do not agree on one contrast" in caplog.text


def test_terms_are_written_as_the_corpus_spells_them_and_lookalikes_stay_out():
    praise = combined("Das Essen|Der Film|Die Musik", "war gut und|war toll und", "großartig.|süß.|schön.")
    blame = combined("Das Wetter|Der Zug|Die Bahn", "war schlecht und|war schlimm und", "scheußlich.|hässlich.")
    offices = combined(
        "Das Gutachten|Der Bericht", "liegt dem Amt|liegt dem Gericht", "seit Montag vor.|seit März vor.|jetzt vor."
    )
    seeds = {"ton": {"plus": ["gut", "toll"], "minus": ["schlecht", "schlimm"]}}
    lexicon = seedlex.learn(praise + blame + offices, seeds)
    assert {"großartig", "süß"} <= terms(lexicon, "plus", "learned", "hint")
    assert "gutachten" not in terms(lexicon, "plus", "learned", "hint")
    assert lexicon.language == "de"


def test_seeds_in_the_language_of_a_minority_of_texts_are_refused():
    german = combined("Das Essen|Die Suppe|Der Wein", "war wirklich|ist leider nicht", "lecker.|köstlich.|frisch.")
    texts, seeds = [*german, *REVIEWS["text"]], {"essen": ["lecker", "köstlich"]}
    with pytest.raises(InputError, match="those that hold the seeds are in German"):
        seedlex.learn(texts, seeds)


@pytest.fixture(scope="module", params=[TOPICS, "sentiment"], ids=["topics", "poles"])
def lexicon(request, learner):
    return learner.learn(request.param)


class TestReadableList:
    def test_it_is_short_and_every_row_speaks_for_its_category(self, lexicon):
        assert lexicon.table["category"].unique_counts().max() <= 150
        assert (lexicon.log_odds.filter(lexicon.table["status"] != "base") > 0).all()
        assert not set(lexicon.table["term"]) & {*Language("en").words("function"), "!", "?"}

    def test_a_term_alone_is_no_surer_than_its_confidence(self, lexicon):
        terms = lexicon.table.filter(~pl.col("term").str.contains(" "), status="learned")
        chances = Matcher(lexicon).classify(terms["term"])
        for row, (category, confidence) in enumerate(terms.select("category", "confidence").rows()):
            assert chances[category][row] <= confidence + 0.01

    @pytest.mark.parametrize("filler", [0, 20, 20_000])
    def test_one_hint_is_never_a_yes(self, lexicon, filler):
        hints = lexicon.table.filter(status="hint").head(15 if filler > 20 else 500)
        for opening in "", "not ":
            chances = Matcher(lexicon).classify([opening + term + " the" * filler for term in hints["term"]])
            own = [chances[category][row] for row, category in enumerate(hints["category"])]
            assert 0 < max(own) < 0.5

    def test_a_text_without_a_sign_is_a_no(self, lexicon):
        assert Matcher(lexicon).classify(["No.", "!", ""]).drop("doc").to_numpy().max() < 0.1

    def test_plain_categories_occur_together(self, learner):
        matcher = Matcher(learner.learn(TOPICS))
        alone, both = matcher.classify(["The soup was here.", "The soup and mattress."]).rows(named=True)
        assert both["restaurant"] == alone["restaurant"] > 0.5
        assert both["hotel"] > 0.5

    def test_no_text_is_in_both_poles(self, learner):
        chances = Matcher(learner.learn("sentiment")).classify([*REVIEWS["text"], "Excellent and terrible."])
        assert (chances["positive"] + chances["negative"]).max() <= 1.000001

    def test_a_strong_word_outweighs_a_weak_one(self, learner):
        weights = dict(learner.learn("sentiment", hints=300).table.select("term", "weight").rows())
        assert min(weights["superb"], weights["lovely"], weights["gorgeous"]) > max(weights["good"], weights["okay"])

    def test_hints_can_be_asked_for_and_the_record_repeats_that(self, learner, cli, tmp_path):
        more, none = learner.learn(FOOD, hints=200), learner.learn(FOOD, hints=0)
        assert (len(terms(more, "restaurant", "hint")), terms(none, "restaurant", "hint")) == (200, set())
        assert terms(more, "restaurant") == terms(none, "restaurant")
        assert learner.learn(FOOD, **recorded_options(more.run)).table.equals(more.table)
        assert "below 0" in cli("learn", EXAMPLE, "--seeds", "sentiment", "--hints", -1).err

    def test_a_long_draft_still_grows(self, learner):
        draft = [*FOOD["restaurant"], *(f"dish{number}*" for number in range(200))]
        with pytest.warns(seedlex.SeedlexWarning):
            assert 0 < len(terms(learner.learn({"food": draft}), "food", "learned", "hint")) <= 30

    @pytest.mark.parametrize("is_coded", [False, True])
    def test_names_and_boilerplate_that_stand_nearby_stay_out(self, is_coded):
        speeches = combined(
            "Caption: Senator Quillby|Caption: Governor Marchetto",
            "will cut|would raise|opposed|praised",
            "taxes.|the tax on income.|taxation.|the budget deficit.|tariffs and levies.",
        )
        labels = ["tax"] * len(speeches) + ["none"] * len(REVIEWS) if is_coded else None
        lexicon = seedlex.learn([*speeches, *REVIEWS["text"]], {"tax": ["taxes", "tax", "deficit"]}, labels=labels)
        assert "taxation" in terms(lexicon, "tax")
        assert not lexicon.table["term"].str.contains("quillby|marchetto|caption").any()

    def test_a_form_in_another_sense_does_not_match(self):
        policy = combined(
            "The committee|Most members|Some members|The bank",
            "favoured|expected|announced",
            "further firming of rates.|a tightening of policy.|restrictive rates.|to tighten policy.",
        )
        shops = [f"{review} Few firms do that." for review in REVIEWS["text"][:40]]
        seeds = {"hawkish": ["firming", "tightening", "restrictive"]}
        learned = terms(seedlex.learn([*policy, *shops, *REVIEWS["text"][40:]], seeds), "hawkish")
        assert "tighten" in learned
        assert "firms" not in learned

    def test_far_growth_is_named(self, learner, caplog):
        with caplog.at_level(logging.INFO, "seedlex"):
            reach = learner.learn({"food": ["pasta", "salad"]}).run["reach"]["food"]
        assert f"food (from {reach['seeds']:.1%} of the texts to {reach['flagged']:.1%})" in caplog.text


class TestLabels:
    def test_codes_alone_give_categories_and_the_uncoded_texts_are_classified(self):
        coded = REVIEWS.with_columns(pl.when(pl.int_range(pl.len()) % 4 == 0).then("domain"))
        lexicon = seedlex.learn(coded, labels="domain")
        assert set(lexicon.categories) == set(REVIEWS["domain"])
        assert f1(lexicon, "hotel", REVIEWS["domain"] == "hotel", slice(1, None, 2)) > 0.6
        assert lexicon.run["labels"]["texts"] == len(lexicon.run["labels"]["hashes"]) == coded["domain"].count()

    def test_a_column_a_list_a_table_and_a_file_give_the_same(self, learner, tmp_path):
        table = REVIEWS.select("text", labels="domain")
        table.write_csv(tmp_path / "codes.csv")
        expected = learner.learn(FOOD, labels=table).table
        assert "coded so in" in expected["evidence"][0]
        for labels in "domain", REVIEWS["domain"].to_list(), tmp_path / "codes.csv":
            assert seedlex.learn(REVIEWS, FOOD, labels=labels).table.equals(expected)

    def test_coded_texts_need_not_be_in_the_corpus(self, learner):
        extra = pl.DataFrame({"text": combined("The|Our|My", "bar|tea|beer", "was there."), "labels": "restaurant"})
        extra = pl.concat([extra, pl.DataFrame({"text": combined("The|My", "van|phone", "broke."), "labels": "none"})])
        before, after = (Matcher(learner.learn(FOOD, labels=labels)).classify(["The bar"]) for labels in (None, extra))
        assert after["restaurant"].item() > before["restaurant"].item() + 0.2

    def test_ratings_give_a_dimension(self):
        lexicon = seedlex.learn(REVIEWS[::2], labels="stars")
        assert lexicon.dimensions == {"stars": ["high stars", "low stars"]}
        scores = Matcher(lexicon).score(REVIEWS[1::2]["text"]).with_columns(given=REVIEWS[1::2]["stars"])
        assert scores.select(pl.corr("stars", "given")).item() > 0.55

    def test_ratings_that_run_against_the_seeds_do_not_turn_their_dimension(self, learner):
        lexicon = learner.learn("sentiment", labels=REVIEWS.select("text", labels=-pl.col("stars")))
        assert "superb" in terms(lexicon, "positive")
        assert "filthy" in terms(lexicon, "negative")

    def test_yes_and_no_give_a_category_named_after_the_column(self):
        lexicon = seedlex.learn(REVIEWS.with_columns(angry=(pl.col("stars") == 1).cast(int)), labels="angry")
        assert lexicon.categories == ["angry"]

    @pytest.mark.parametrize(
        ("cells", "options", "message"),
        [
            ([None, None], {}, "every cell is blank"),
            ([3, 3], {}, "Every rating"),
            (["a", "b"], {"seeds": {"c": ["soup"]}}, "coded as c. It holds: a, b"),
            (["a", "a"], {"method": "pmi"}, "cannot learn from codes"),
            (["a"], {}, "2 texts and 1 labels"),
            (None, {}, "nothing to learn from"),
        ],
    )
    def test_bad_codes_get_one_message(self, cells, options, message):
        with pytest.raises(InputError, match=message):
            seedlex.learn(["soup", "bread"], labels=cells, **options)
